# The second trailer carries a tall, heavy load. As the speed rises it lifts a wheel, then tips.
format: 1
duration: 40
tractor: {mass: 400, drive_unit: {max_force: 800}}
trailers:
  - mass: 300
  - packages: [{mass: 200, position: [0.4, 0, 1.5], size: [0.7, 0.6, 1.8]}]
floor: {friction: 0.9}
path: {type: circle, radius: 3}
speed: {type: table, points: [[0, 0], [6, 2], [40, 4]]}
