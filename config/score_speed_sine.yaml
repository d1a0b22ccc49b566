# A case of `agv-multitrailer score`: a speed that swings between 0 and 1 m/s.
format: 1
duration: 30
path: {type: circle, radius: 5}
speed: {type: sine, mean: 0.5, amplitude: 0.5, period: 15}
