# A case of `agv-multitrailer score`: a wet patch on the curve.
format: 1
duration: 20
path: {type: circle, radius: 5}
speed: 1.2
floor:
  zones: [{center: [5, 5], radius: 2, friction: 0.15}]
