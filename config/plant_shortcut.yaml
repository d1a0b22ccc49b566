# A short cut between the racks and the machines, which fails: the trailers cut the corners.
map: plant/hall.yaml
keep_out: plant/walkways.yaml
path:
  type: waypoints
  points: [[12, 5.2], [22.2, 5.2], [22.2, 20.6], [8, 20.6]]
  corner_radius: 3
speed: 1.2
tractor: {mass: 400, drive_unit: {mass: 100, max_force: 700}}
trailers:
  - {count: 4, length: 1.8, wheelbase: 1.2, track: 0.7, mass: 120,
     packages: [{mass: 200, size: [1.2, 1.0, 0.6]}]}
