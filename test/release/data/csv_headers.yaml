# In order. The samples in traces/ hold the further columns of trace.csv.
trace.csv: [t, force_left, force_right, guide_error, drive_unit.x, drive_unit.y, drive_unit.yaw,
  drive_unit.speed, drive_unit.skid_margin, drive_unit.capsize_margin, drive_unit.load_left, drive_unit.load_right,
  tractor.x, tractor.y, tractor.yaw, tractor.speed, tractor.skid_margin, tractor.capsize_margin,
  tractor.load_rear_left, tractor.load_rear_right, trailer_1.x, trailer_1.y, trailer_1.yaw, trailer_1.speed,
  trailer_1.skid_margin, trailer_1.capsize_margin, trailer_1.load_front_left, trailer_1.load_front_right,
  trailer_1.load_rear_left, trailer_1.load_rear_right]
safe_speed.csv: [station, x, y, speed]
sweep.csv: [case, seed, speed, floor.friction, tractor.mass, tyre.lateral_slip, 'trailers[0].mass',
  sensors.guide_offset, trailers.count, 'trailers[0].steering', outcome, safe, conclusive, time,
  capsize, jackknife, collision, skid, guide_lost, blocked, battery_empty, load_shift, too_close,
  jolt, wheel_lift, wheel_spin, min_skid_margin, min_capsize_margin, min_clearance, max_guide_error,
  guiding_mse, speed_rms_error, control_effort, max_hitch_angle, max_hitch_force, distance, energy_wh,
  wh_per_lap, final_charge, max_wear, unsettled_steps, warning, error]
