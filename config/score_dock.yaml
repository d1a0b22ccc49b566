# An optional case of `agv-multitrailer score`: two trailers back round a bend, to within 2 cm of a dock.
format: 1
trailers: [{count: 2}]
path: {type: legs, legs: [{reverse: true, points: [[0, 0], [-10, 0], [-10, -10]], corner_radius: 6}]}
stops: [{at: [-10, -10], tolerance: 0.02}]
speed: 0.5
sensors: {guide_noise: 0.001}
