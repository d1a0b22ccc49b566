# A case of `agv-multitrailer score`: a left and a right bend, then a stop at the end.
format: 1
duration: 25
path: {type: s_curve, radius: 4, angle: 1.5}
speed: 1
