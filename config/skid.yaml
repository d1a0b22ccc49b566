# A wet floor and a rising speed: the tractor's rear axle lets go near 1.6 m/s,
# where the point-mass formula sqrt(mu g R) would still allow 2.1 m/s.
format: 1
duration: 40
trailers: [{count: 1}]
floor: {friction: 0.15, rolling_resistance: 0.005}
path: {type: circle, radius: 3}
speed: {type: table, points: [[0, 0], [8, 1.3], [40, 2.3]]}
