# Figures 23 and 24: a swinging speed along the s-curve. Try it with controller:=fuzzy too.
# The vehicle is that of the paper's Table 3; docs/paper.md lists what is assumed.
format: 1
duration: 60
start: {yaw: 1.5707963267949}
path: {type: s_curve, radius: 5, angle: -3.14159265358979}
speed: {type: sine, mean: 0.5, amplitude: 0.5, period: 20}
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
