# A coil, a resistor and a capacitor in series. The charge is the coordinate, and the current its velocity.
title: RLC circuit

lagrangian:
  coordinates: [Q]
  parameters: {L: 0.5, C: 0.02, R: 0.8}    # H, F, Ω
  L: L*Q_dot^2/2 - Q^2/(2*C)
  dissipation: R*Q_dot^2/2

probes:
  charge: {expression: Q, unit: C}
  current: {expression: Q_dot, unit: A}

analyses:
  - {name: discharge, type: transient, dt: 0.005, duration: 4, initial: {Q: 1}}
  - {name: modes, type: modal}    # 10 rad/s, with a damping ratio of 8%
  - {name: resonance, type: harmonic, sweep: {from: 0.2, to: 5}, forces: {Q: 1}}    # 1 V
