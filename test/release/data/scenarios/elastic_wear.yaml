format: 1
duration: 4
record: full
tyre: {wear_rate: 0.0001}
trailers:
  - steering: turntable
    hitch_stiffness: 20000
    hitch_slack: 0.01
    wheels: {rear_left: {dry_friction: 1, viscous_friction: 0.05}}
path: {type: circle, radius: 5}
speed: 1
