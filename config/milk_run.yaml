# A tour of the sample plant: load at the store, leave a full cart at the line, and fetch an empty one.
format: 1
map: plant/hall.yaml
keep_out: plant/walkways.yaml
speed: 1
tractor: {mass: 400, drive_unit: {mass: 100, max_force: 700}}
battery: {capacity: 2000, charge: 0.8, idle_power: 60}
trailers:
  - &cart
    count: 3
    length: 1.6
    wheelbase: 1.1
    track: 0.7
    mass: 120
    brake_force: 100
    packages: [{mass: 0, size: [1.0, 0.7, 0.6]}]
parked: [{x: 22, y: 10, yaw: 1.5708, trailer: {<<: *cart, count: 1}}]
path:
  type: legs
  corner_radius: 4
  legs:
    - points: [[16, 3.5], [37.5, 3.5], [37.5, 22], [11, 22]]
    - {reverse: true, points: [[16, 22], [22, 22], [22, 11.9]]}
    - points: [[22, 11.9], [22, 22], [4.5, 22], [4.5, 3.5], [16, 3.5]]
stops:
  - {at: [24, 3.5], dwell: 20, charge: 1500, load: {trailer_1: 200, trailer_2: 200, trailer_3: 150}}
  - {at: [37.5, 15], dwell: 8, drop: 1}
  - {at: [22, 11.9], dwell: 5, pick_up: 1}
