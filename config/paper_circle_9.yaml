# Figures 20 and 21: nine trailers, for two laps of the 10 m circle.
# The vehicle is that of the paper's Table 3; docs/paper.md lists what is assumed.
format: 1
duration: 252
path: {type: circle, center: [0, 10], radius: 10}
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
