# A tugger train of 6.1 t, written as from a data sheet: a 1.3 t tow tractor and four braked carts of
# 1.2 t. The figures are plausible for its class, but they are not any maker's.
tractor:
  type: steered
  mass: 1260
  wheelbase: 1.19
  track: 0.86
  body: {front: 1.45, rear: 0.28, width: 1.0}
  data_sheet:
    rated_drawbar_pull: 1200
    peak_drawbar_pull: 3700
    braking_deceleration: 1.5     # of the tractor alone; much more pushes an empty first cart aside
    outer_turning_radius: 1.9
    drive_efficiency: 0.75
    regenerative_braking: true
battery: {capacity: 15000, charge: 0.8, idle_power: 150}
trailers:
  - count: 4
    steering: quad_steer
    mass: 350
    wheelbase: 1.3
    drawbar_length: 0.9
    track: 0.8
    brake_force: 150
    body: {front: 1.5, rear: 0.2, width: 1.0}
    packages: [{mass: 850, size: [1.2, 0.8, 1.0]}]
path: {type: waypoints, points: [[0, 0], [15, 0], [15, 18]], corner_radius: 4}
speed: 1.2
