# Figures 30 and 31: h = 0.5 m and b2 = 0.62 m, on a floor too rough to skid on, until it tips.
# With `multibody` it rises onto two wheels, which ends the run: it can no longer steer.
# The vehicle is that of the paper's Table 3; docs/paper.md lists what is assumed.
format: 1
duration: 60
stop_on: [skid, capsize, jackknife, guide_lost, collision, side_lift]
path: {type: circle, radius: 1}
speed: {type: table, points: [[0, 1], [60, 4.5]]}
floor: {friction: 3}
tractor:
  mass: 50
  cm: [0.2, 0, 0.5]
  wheelbase: 0.4
  track: 1.24
  hitch_offset: 0.15
  pivot_height: 0.4
  body: {front: 0.4, rear: 0, width: 1.24}
  drive_unit: {mass: 50, track: 0.52}
trailers:
  - count: 0
    steering: two_wheel
    mass: 50
    cm: [0.2, 0, 0.18]
    length: 0.8
    track: 1.1
    hitch_offset: 0.15
    hitch_height: 0.18
    body: {front: 0.4, rear: 0, width: 1.1}
