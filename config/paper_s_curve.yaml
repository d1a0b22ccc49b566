# Figure 22, right: nine trailers along an s-curve.
# The vehicle is that of the paper's Table 3; docs/paper.md lists what is assumed.
format: 1
duration: 72
start: {yaw: 1.5707963267949}
path: {type: s_curve, radius: 5, angle: -3.14159265358979}
speed: 0.5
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
  - count: 9
    steering: two_wheel
    mass: 50
    cm: [0.2, 0, 0.18]
    length: 0.8
    track: 1.1
    hitch_offset: 0.15
    hitch_height: 0.18
    body: {front: 0.4, rear: 0, width: 1.1}
