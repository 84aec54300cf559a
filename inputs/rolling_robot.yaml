# A robot on wheels that roll without slipping, with its centre of mass a distance d ahead of their axle.
# L and the constraints do not depend on x and y, so it is a Čaplygin system; d gives its reduced form a force.
title: Rolling robot

lagrangian:
  coordinates: [x, y, theta, psi]    # the axle's middle, the heading, and the wheels' turn
  parameters: {m: 3, J: 0.4, Jw: 0.05, R: 0.2, d: 0.15}
  definitions:
    vx: x_dot - d*sin(theta)*theta_dot
    vy: y_dot + d*cos(theta)*theta_dot
  L: m*(vx^2 + vy^2)/2 + J*theta_dot^2/2 + Jw*psi_dot^2/2
  constraints:
    - x_dot*sin(theta) - y_dot*cos(theta)
    - x_dot*cos(theta) + y_dot*sin(theta) - R*psi_dot

probes:
  x: {expression: x}
  y: {expression: y}

analyses:    # it straightens out without any damping, and both methods give one path
  - {name: full, type: transient, dt: 0.02, duration: 8, initial: &start {theta_dot: 2, psi_dot: 1, x_dot: R}}
  - {name: reduced, type: transient, method: reduced, dt: 0.02, duration: 8, initial: *start}
