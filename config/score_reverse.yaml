# An optional case of `agv-multitrailer score`: one trailer backs along a straight, from 1° askew.
format: 1
trailers: [{count: 1}]
path: {type: legs, legs: [{reverse: true, points: [[0, 0], [-10, 0]]}]}
start: {hitch_angles: [0.017]}
speed: 0.5
sensors: {guide_noise: 0.001}
