# The length of a curve y(x), with t for x. The shortest is the straight line, whatever the search starts from.
title: Shortest path on a plane

lagrangian:
  coordinates: [y]
  L: sqrt(1 + y_dot^2)

probes:
  y: {expression: y}

analyses:    # its length is 5
  - {type: extremal, from: {t: 0, y: 0}, to: {t: 4, y: 3}, guess: {y: sin(pi*t/4)}}
