# The length of a curve z(φ) on a cylinder, with t for the angle φ. Each way round has its own helix.
title: Shortest paths on a cylinder

lagrangian:
  coordinates: [z]
  parameters: {R: 2}
  L: sqrt(R^2 + z_dot^2)

probes:
  z: {expression: z}

analyses:
  - {name: direct, type: extremal, from: {t: 0, z: 0}, to: {t: 2, z: 3}}    # its length is 5
  - {name: once_round, type: extremal, from: {t: 0, z: 0}, to: {t: 2 + 2*pi, z: 3}}
