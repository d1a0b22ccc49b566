# A case of `agv-multitrailer score`: straights and corners.
format: 1
duration: 30
path: {type: square, side: 10, corner_radius: 3}
speed: 1
