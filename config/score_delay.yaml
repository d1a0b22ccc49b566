# An optional case of `agv-multitrailer score`: each command takes 50 ms to reach the drive.
format: 1
duration: 20
path: {type: circle, radius: 5}
speed: 1
command_delay: 0.05
