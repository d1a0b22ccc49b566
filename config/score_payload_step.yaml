# A case of `agv-multitrailer score`: the train doubles its mass at 10 s.
format: 1
duration: 20
path: {type: circle, radius: 5}
speed: 1
trailers:
  - count: 3
    packages: [{mass: {type: table, points: [[10, 0], [10, 150]]}, position: [0.4, 0, 0.8]}]
