# The first mode of a tower (2000 t, 0.5 Hz, 1% damping) with a 60 t pendulum, which swings too far to be linear.
# Den Hartog's tuning gives its length and its damper. The bare tower stands beside it, for comparison.
title: Building with a pendulum damper
units: {length: m, force: kN}    # so mass is in tonnes

lagrangian:
  coordinates: [u, theta, u_bare]    # the tower's sway over the ground, and the pendulum's angle
  parameters:
    M: 2000
    omega: 2*pi*0.5
    zeta: 0.01
    m: 60
    g: 9.80665
    mu: m/M
    l: g*(1 + mu)^2/omega^2
    c: 2*m*l^2*sqrt(g/l)*sqrt(3*mu/(8*(1 + mu)^3))
  records:
    ag: {file: records/synthetic_h1.AT2}
  definitions:
    vx: u_dot + l*cos(theta)*theta_dot    # the pendulum's mass
    vz: l*sin(theta)*theta_dot
    T: M*(u_dot^2 + u_bare_dot^2)/2 + m*(vx^2 + vz^2)/2
    V: M*omega^2*(u^2 + u_bare^2)/2 + m*g*l*(1 - cos(theta))
  L: T - V
  dissipation: zeta*M*omega*(u_dot^2 + u_bare_dot^2) + c*theta_dot^2/2
  forces:    # of inertia, in the frame of the ground
    u: -(M + m)*ag(t)
    theta: -m*l*cos(theta)*ag(t)
    u_bare: -M*ag(t)

probes:
  with_damper: {expression: u, unit: m}
  without_damper: {expression: u_bare, unit: m}
  swing: {expression: theta*180/pi, unit: °}
  top_acceleration: {expression: (u_ddot + ag(t))/g, unit: g}

analyses:
  - {name: modes, type: complex_modal}    # the damper splits the tower's mode in two
  - {name: quake, type: transient, duration: 40}
  - name: resonance                       # small motions, under a ground acceleration of 0.1 m/s²
    type: harmonic
    sweep: {from: 0.3, to: 0.7}
    ground_acceleration: {ag: 0.1}
    probes: [with_damper, without_damper]
