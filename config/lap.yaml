# One lap of a rounded square with four loaded trailers. Nothing goes wrong.
format: 1
duration: 44
tractor: {mass: 200}
trailers:
  - count: 4
    packages: [{mass: 60, position: [0.4, 0, 0.8], size: [0.6, 0.5, 0.4]}]
path: {type: square}
speed: 1.5
