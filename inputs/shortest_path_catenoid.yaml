# The length of a curve z(φ) on the catenoid r = cosh z, with t for the angle φ. The shortest dips towards the waist.
title: Shortest path on a catenoid

lagrangian:
  coordinates: [z]
  L: cosh(z)*sqrt(1 + z_dot^2)

probes:
  z: {expression: z}
  clairaut: {expression: cosh(z)/sqrt(1 + z_dot^2)}    # constant on any surface of revolution

analyses:
  - {type: extremal, from: {t: 0, z: 1}, to: {t: 2, z: 1}}
