# Three unlike trailers drive past a dock and back into it, with noisy and late sensors.
format: 1
tractor: {mass: 300}
trailers:
  - {length: 1.6, packages: [{mass: 80}]}
  - {steering: two_wheel, length: 1.8}
  - {length: 1.4, packages: [{mass: 50}]}
path:
  type: legs
  legs:
    - points: [[0, 0], [30, 0]]
    - {reverse: true, points: [[22, 0], [10, 0], [10, -12]], corner_radius: 6}
stops: [{at: [10, -12], dwell: 5, load: {trailer_3: 0}, tolerance: 0.02}]
speed: 1
sensors:
  pose: {noise: 0.002, yaw_noise: 0.001, rate: 50, delay: 0.05}
  hitch_noise: 0.002
