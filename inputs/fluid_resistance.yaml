# A body that coasts against a drag of k·v². Its energy and momentum die away, and yet something is conserved.
title: Fluid resistance, and what it conserves

lagrangian:
  coordinates: [q]
  parameters: {m: 2, k: 0.5}
  L: m*q_dot^2/2
  dissipation: k*q_dot^3/3    # for forward motion; write abs(q_dot)^3 for both ways
  domain: {q_dot: [0, 10]}

probes:
  distance: {expression: q}
  invariant: {expression: m*exp(k*q/m)*q_dot}

analyses:
  - {name: coasting, type: transient, dt: 0.02, duration: 4, initial: {q_dot: 3}}
  - {type: invariants, candidates: {f: m*exp(k*q/m)*q_dot, momentum: m*q_dot}}
  - name: family    # a solution for every p0
    type: hamilton_jacobi
    parameters: {p0: 6}
    velocity_field: {q: p0*exp(-k*q/m)/m}
    initial: {q: 0}
    dt: 0.02
    duration: 4
  - {name: computed, type: hamilton_jacobi, through: {q: 0, q_dot: 3}, to: 5}
