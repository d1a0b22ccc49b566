# Every disturbance of the paper's Table 2 at once. The train stays on its line; encoder_odom does not.
format: 1
duration: 60
seed: 1
path: {type: circle, radius: 6}
speed: 1.2
sensors: {guide_noise: 0.001, speed_noise: 0.01}
tractor:
  mass: 250
  packages: [{mass: {type: pulses, values: [30, 60], period: 25}}]
  drive_unit:
    wheels:  # wear, far faster than in life
      left: {radius: {type: table, points: [[0, 0.1], [60, 0.098]]}}
      right: {radius: {type: table, points: [[0, 0.1], [60, 0.099]]}}
trailers:
  - count: 2
    packages: [{mass: {type: pulses, between: [20, 150], start: 5, period: 15}}]
  - wheels:
      rear_left:  # something jams it from 30 to 40 s
        dry_friction: {type: table, points: [[30, 0], [30, 10], [40, 10], [40, 0]]}
      rear_right:
        viscous_friction: {type: table, points: [[0, 0], [60, 0.2]]}
floor:
  friction: {type: sine, mean: 0.7, amplitude: 0.05, period: 40}
  friction_field: {type: random, amplitude: 0.4, wavelength: 8}
  zones:
    - {center: [6, 6], radius: 1.5, blend: 0.5, friction: 0.3}
    - {center: [-4.2, 10.2], size: [2, 3], yaw: 0.8, rolling_resistance: 0.04}
