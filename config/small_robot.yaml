# A car-like robot alone, after the O3DE mobile robot note: a 40 kg chassis of 0.82 x 0.3 x 0.15 m on
# four 3 kg wheels of 0.3 m, with eight 1 kg arms, knuckles and rods. The note gives no wheelbase,
# track, heights or forces, so those are assumed.
tractor:
  type: steered
  drive: all
  mass: 48               # the chassis, and the rear wheels and arms
  cm: [0.25, 0, 0.21]
  wheelbase: 0.6
  track: 0.5
  hitch_offset: 0.2
  pivot_height: 0.15
  body: {front: 0.71, rear: 0.11, width: 0.3, height: 0.3}
  drive_unit: {mass: 12, wheel_radius: 0.15, max_force: 120, max_steering_angle: 0.6}
trailers: []
path: {type: square, side: 10, corner_radius: 2}
speed: 1.5
duration: 30
