# Figure 25: at 15 s the lateral friction falls to half of what the curve needs.
# The vehicle is that of the paper's Table 3; docs/paper.md lists what is assumed.
format: 1
duration: 40
stop_on: []
path: {type: circle, center: [0, 10], radius: 10}
speed: 1
floor:
  lateral_friction: {type: table, points: [[15, 0.7], [15, 0.005]]}
tractor:
  mass: 50
  cm: [0.2, 0, 0.18]
  wheelbase: 0.4
  track: 1.1
  hitch_offset: 0.15
  pivot_height: 0.4
  body: {front: 0.4, rear: 0, width: 1.1}
  drive_unit: {mass: 50, track: 0.52}
trailers:
  - count: 1
    steering: two_wheel
    mass: 50
    cm: [0.2, 0, 0.18]
    length: 0.8
    track: 1.1
    hitch_offset: 0.15
    hitch_height: 0.18
    body: {front: 0.4, rear: 0, width: 1.1}
