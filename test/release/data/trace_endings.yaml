# How each run in traces/ ended in the release.
capsize:
  outcome: capsize
  time: 25.1
  rows: 2511
  events:
  - {t: 23.2, kind: wheel_lift, unit: trailer_2}
  - {t: 25.1, kind: capsize, unit: trailer_2}
circle:
  outcome: completed
  time: 120.0
  rows: 12001
  events: []
disturbances:
  outcome: completed
  time: 60.0
  rows: 6001
  events: []
free:
  outcome: completed
  time: 3600.0
  rows: 36001
  events: []
fuzzy:
  outcome: completed
  time: 80.0
  rows: 8001
  events: []
lap:
  outcome: completed
  time: 44.0
  rows: 4401
  events: []
paper_capsize:
  outcome: capsize
  time: 41.39
  rows: 4140
  events:
  - {t: 40.94, kind: wheel_spin, unit: drive_unit}
  - {t: 41.39, kind: capsize, unit: drive_unit}
paper_circle:
  outcome: completed
  time: 252.0
  rows: 25201
  events: []
paper_circle_9:
  outcome: completed
  time: 252.0
  rows: 25201
  events: []
paper_friction_drop:
  outcome: completed
  time: 40.0
  rows: 4001
  events:
  - {t: 15.09, kind: skid, unit: trailer_1}
  - {t: 15.1, kind: skid, unit: drive_unit}
  - {t: 15.13, kind: skid, unit: tractor}
  - {t: 30.46, kind: guide_lost, unit: drive_unit}
  - {t: 34.81, kind: collision, unit: tractor}
  - {t: 34.81, kind: collision, unit: trailer_1}
  - {t: 35.3, kind: jackknife, unit: trailer_1}
  - {t: 35.48, kind: collision, unit: drive_unit}
paper_s_curve:
  outcome: completed
  time: 72.0
  rows: 7201
  events: []
paper_skid:
  outcome: skid
  time: 29.34
  rows: 2935
  events:
  - {t: 29.34, kind: skid, unit: drive_unit}
paper_speed_sine:
  outcome: completed
  time: 60.0
  rows: 6001
  events: []
paper_square:
  outcome: completed
  time: 165.0
  rows: 16501
  events: []
paper_trailer_count:
  outcome: completed
  time: 126.0
  rows: 12601
  events: []
plant_ring:
  outcome: completed
  time: 85.43
  rows: 8544
  events: []
plant_shortcut:
  outcome: collision
  time: 17.31
  rows: 1732
  events:
  - {t: 17.31, kind: collision, unit: trailer_4}
score_circle:
  outcome: completed
  time: 20.0
  rows: 2001
  events: []
score_noise:
  outcome: completed
  time: 20.0
  rows: 2001
  events: []
score_payload_step:
  outcome: completed
  time: 20.0
  rows: 2001
  events: []
score_s_curve:
  outcome: completed
  time: 25.0
  rows: 2501
  events: []
score_speed_sine:
  outcome: completed
  time: 30.0
  rows: 3001
  events: []
score_square:
  outcome: completed
  time: 30.0
  rows: 3001
  events: []
score_wet_patch:
  outcome: completed
  time: 20.0
  rows: 2001
  events: []
skid:
  outcome: skid
  time: 18.88
  rows: 1889
  events:
  - {t: 18.88, kind: skid, unit: tractor}
small_robot:
  outcome: completed
  time: 30.0
  rows: 3001
  events: []
differential:
  outcome: completed
  time: 4.0
  rows: 401
  events: []
elastic_wear:
  outcome: completed
  time: 4.0
  rows: 401
  events: []
forces_brakes:
  outcome: completed
  time: 3.0
  rows: 301
  events:
  - {t: 1.8, kind: guide_lost, unit: drive_unit}
fuzzy_noise:
  outcome: completed
  time: 4.0
  rows: 401
  events: []
iterative:
  outcome: completed
  time: 4.0
  rows: 401
  events: []
kinematic:
  outcome: completed
  time: 6.0
  rows: 601
  events: []
motor_battery:
  outcome: completed
  time: 4.0
  rows: 401
  events: []
relief:
  outcome: completed
  time: 5.0
  rows: 501
  events:
  - {t: 3.67, kind: wheel_lift, unit: trailer_1}
  - {t: 4.9, kind: jolt, unit: trailer_1}
steered_drawbars:
  outcome: completed
  time: 4.0
  rows: 401
  events: []
tracked_soil:
  outcome: completed
  time: 4.0
  rows: 401
  events: []
