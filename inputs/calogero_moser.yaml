# Two particles that repel each other, under equal and opposite forces. Moving both changes nothing, and the forces
# leave the total momentum alone, so the problem reduces to their distance.
title: Calogero-Moser particles with equal and opposite forces

lagrangian:
  coordinates: [a, b]
  L: (a_dot^2 + b_dot^2 - 1/(a - b)^2)/2
  forces: {a: -(a_dot + b_dot), b: a_dot + b_dot}

probes:
  a: {expression: a}
  b: {expression: b}

analyses:
  - {name: motion, type: transient, dt: 0.01, duration: 3, initial: {a: 1, b: -1, a_dot: 1.5, b_dot: -1}}
  - type: invariants
    candidates:
      total: a_dot + b_dot
      relative: (a_dot - b_dot)^2/4 + 1/(2*(a - b)^2) + (a_dot + b_dot)*(a - b)
      first: a_dot
  - name: computed    # reduce at this state's momentum, solve until a − b is 5, and rebuild the motion
    type: hamilton_jacobi
    symmetry: {a: 1, b: 1}
    through: {a: 1, b: -1, a_dot: 1.5, b_dot: -1}
    to: 5
  - name: family      # the same in closed form; here a stands for a − b
    type: hamilton_jacobi
    symmetry: {a: 1, b: 1}
    parameters: {mu: 0.5, h: 2.6875}
    momentum: mu
    velocity_field: {a: sqrt(4*h - 2/a^2 - 4*mu*a)}
    initial: {a: 1, b: -1}
    dt: 0.01
    duration: 1.5
