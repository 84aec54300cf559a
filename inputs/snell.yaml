# Fermat's principle for a ray y(x), with t for x, that passes from air into glass at x = 0.
title: Snell's law

lagrangian:
  coordinates: [y]
  parameters: {n1: 1, n2: 1.5}
  definitions:
    n: n1 + (n2 - n1)*step(t)
  L: n*sqrt(1 + y_dot^2)

probes:
  y: {expression: y}
  n_sine: {expression: n*y_dot/sqrt(1 + y_dot^2)}    # the same on both sides

analyses:
  - {type: extremal, from: {t: -1, y: 0}, to: {t: 2, y: 2}}
