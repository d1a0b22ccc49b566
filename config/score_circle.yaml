# A case of `agv-multitrailer score`: a steady curve, from rest.
format: 1
duration: 20
path: {type: circle, radius: 5}
speed: 1
