# The area of a film of radius w(x) between two unit rings, with t for x. Two catenoids fit, and the wider is the one
# that forms. Beyond a gap of 1.3255 there is none: --set lagrangian.parameters.gap=1.4 ends with exit status 3.
title: Soap film between two rings

lagrangian:
  coordinates: [w]
  parameters: {gap: 1}
  L: 2*pi*w*sqrt(1 + w_dot^2)

probes:
  radius: {expression: w}

analyses:
  - {name: stable, type: extremal, from: &left {t: -gap/2, w: 1}, to: &right {t: gap/2, w: 1}}
  - {name: unstable, type: extremal, from: *left, to: *right, guess: {w: 0.25*cosh(4*t)}}
