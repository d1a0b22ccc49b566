# A case of `agv-multitrailer score`: noise on both sensors.
format: 1
duration: 20
path: {type: circle, radius: 5}
speed: 1
sensors: {guide_noise: 0.002, speed_noise: 0.02}
