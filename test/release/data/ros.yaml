# The nodes of the release, running scenarios/every_topic.yaml.
simulator:
  endpoints:
    publishes:
      /battery_state: {type: sensor_msgs/msg/BatteryState, durability: VOLATILE, reliability: RELIABLE}
      /clock: {type: rosgraph_msgs/msg/Clock, durability: VOLATILE, reliability: RELIABLE}
      /diagnostics: {type: diagnostic_msgs/msg/DiagnosticArray, durability: VOLATILE, reliability: RELIABLE}
      /drive_unit/odom: {type: nav_msgs/msg/Odometry, durability: VOLATILE, reliability: RELIABLE}
      /encoder_odom: {type: nav_msgs/msg/Odometry, durability: VOLATILE, reliability: RELIABLE}
      /guide: {type: geometry_msgs/msg/PoseStamped, durability: VOLATILE, reliability: RELIABLE}
      /joint_states: {type: sensor_msgs/msg/JointState, durability: VOLATILE, reliability: RELIABLE}
      /keep_out_mask: {type: nav_msgs/msg/OccupancyGrid, durability: TRANSIENT_LOCAL, reliability: RELIABLE}
      /map: {type: nav_msgs/msg/OccupancyGrid, durability: TRANSIENT_LOCAL, reliability: RELIABLE}
      /markers: {type: visualization_msgs/msg/MarkerArray, durability: TRANSIENT_LOCAL, reliability: RELIABLE}
      /outcome: {type: std_msgs/msg/String, durability: TRANSIENT_LOCAL, reliability: RELIABLE}
      /path: {type: nav_msgs/msg/Path, durability: TRANSIENT_LOCAL, reliability: RELIABLE}
      /robot_description: {type: std_msgs/msg/String, durability: TRANSIENT_LOCAL, reliability: RELIABLE}
      /speed_reference: {type: geometry_msgs/msg/TwistStamped, durability: VOLATILE, reliability: RELIABLE}
      /tf: {type: tf2_msgs/msg/TFMessage, durability: VOLATILE, reliability: RELIABLE}
      /tf_static: {type: tf2_msgs/msg/TFMessage, durability: TRANSIENT_LOCAL, reliability: RELIABLE}
      /tractor/odom: {type: nav_msgs/msg/Odometry, durability: VOLATILE, reliability: RELIABLE}
      /trailer_1/odom: {type: nav_msgs/msg/Odometry, durability: VOLATILE, reliability: RELIABLE}
      /trailer_2/odom: {type: nav_msgs/msg/Odometry, durability: VOLATILE, reliability: RELIABLE}
      /trailer_2_drawbar/odom: {type: nav_msgs/msg/Odometry, durability: VOLATILE, reliability: RELIABLE}
    subscribes:
      /cmd_vel: {type: geometry_msgs/msg/Twist, durability: VOLATILE, reliability: BEST_EFFORT}
      /initialpose: {type: geometry_msgs/msg/PoseWithCovarianceStamped, durability: VOLATILE,
        reliability: BEST_EFFORT}
      /joint_commands: {type: sensor_msgs/msg/JointState, durability: VOLATILE, reliability: BEST_EFFORT}
      /route: {type: nav_msgs/msg/Path, durability: VOLATILE, reliability: RELIABLE}
      /wheel_forces: {type: sensor_msgs/msg/JointState, durability: VOLATILE, reliability: BEST_EFFORT}
    services: {/simulator/pause: std_srvs/srv/Trigger, /simulator/reset: std_srvs/srv/Trigger,
      /simulator/resume: std_srvs/srv/Trigger, /simulator/step: std_srvs/srv/Trigger}
  parameters:
    overrides: []
    lockstep: false
    wait_for_controller: true
    give_up_after: 0.0
    out: ''
    force: false
    on_end: hold
    frame_prefix: ''
    publish_map_tf: true
    publish_clock: true
    enable_stamped_cmd_vel: false
    max_speed: 4.0
    free_rolling: false
    real_time_factor: 1.0
    payload.tractor: 0.0
    payload.trailer_1: 0.0
    payload.trailer_2: 0.0
    wheel_radius: 0.1
    drive_track: 0.52
    max_force: 400.0
    total_mass: 370.0
    step: 0.01
  parameters_with_free_defaults: [scenario]
  live: [max_speed, free_rolling, real_time_factor, payload.tractor, payload.trailer_1, payload.trailer_2]
controller:
  endpoints:
    publishes:
      /wheel_forces: {type: sensor_msgs/msg/JointState, durability: VOLATILE, reliability: RELIABLE}
    subscribes:
      /guide: {type: geometry_msgs/msg/PoseStamped, durability: VOLATILE, reliability: BEST_EFFORT}
      /joint_states: {type: sensor_msgs/msg/JointState, durability: VOLATILE, reliability: BEST_EFFORT}
      /speed_reference: {type: geometry_msgs/msg/TwistStamped, durability: VOLATILE, reliability: BEST_EFFORT}
  parameters:
    overrides: []
    type: pid
    speed: 0.5
    use_speed_reference: true
  parameters_with_free_defaults: [scenario, max_force, max_reverse_force, preview_time, max_acceleration,
    max_deceleration, speed_pid.kp, speed_pid.ki, speed_pid.kd, speed_pid.filter, guide_pid.kp,
    guide_pid.ki, guide_pid.kd, guide_pid.filter, fuzzy.error_scale, fuzzy.rate_scale, fuzzy.output_scale]
  live: [type, max_force, max_reverse_force, preview_time, max_acceleration, max_deceleration,
    speed_pid.kp, speed_pid.ki, speed_pid.kd, speed_pid.filter, guide_pid.kp, guide_pid.ki, guide_pid.kd,
    guide_pid.filter, fuzzy.error_scale, fuzzy.rate_scale, fuzzy.output_scale, speed, use_speed_reference]
web_view:
  endpoints:
    subscribes:
      /diagnostics: {type: diagnostic_msgs/msg/DiagnosticArray, durability: VOLATILE, reliability: BEST_EFFORT}
      /drive_unit/odom: {type: nav_msgs/msg/Odometry, durability: VOLATILE, reliability: BEST_EFFORT}
      /guide: {type: geometry_msgs/msg/PoseStamped, durability: VOLATILE, reliability: BEST_EFFORT}
      /keep_out_mask: {type: nav_msgs/msg/OccupancyGrid, durability: TRANSIENT_LOCAL, reliability: RELIABLE}
      /map: {type: nav_msgs/msg/OccupancyGrid, durability: TRANSIENT_LOCAL, reliability: RELIABLE}
      /markers: {type: visualization_msgs/msg/MarkerArray, durability: TRANSIENT_LOCAL, reliability: RELIABLE}
      /speed_reference: {type: geometry_msgs/msg/TwistStamped, durability: VOLATILE, reliability: BEST_EFFORT}
      /tf: {type: tf2_msgs/msg/TFMessage, durability: VOLATILE, reliability: BEST_EFFORT}
      /tf_static: {type: tf2_msgs/msg/TFMessage, durability: TRANSIENT_LOCAL, reliability: RELIABLE}
  parameters: {port: 8080}
keyboard:
  endpoints:
    publishes:
      /cmd_vel: {type: geometry_msgs/msg/Twist, durability: VOLATILE, reliability: RELIABLE}
  parameters: {enable_stamped_cmd_vel: false}
messages:
  tf_parents: {drive_unit: base_link, base_link: odom, trailer_1: base_link, trailer_2_drawbar: trailer_1,
    trailer_2: trailer_2_drawbar, left_wheel: drive_unit, right_wheel: drive_unit}
  tf_static_parents: {guide_sensor: drive_unit, trailer_1_eye: trailer_1, trailer_2_drawbar_eye: trailer_2_drawbar,
    trailer_2_eye: trailer_2, odom: map}
  frames: {guide: guide_sensor, speed_reference: drive_unit, path: map, map: map, battery_state: base_link,
    encoder_odom: odom, drive_unit/odom: odom, tractor/odom: odom, trailer_1/odom: odom, trailer_2/odom: odom}
  child_frames: {encoder_odom: base_link, drive_unit/odom: drive_unit, tractor/odom: base_link,
    trailer_1/odom: trailer_1, trailer_2/odom: trailer_2}
  joints: [left_wheel, right_wheel, steering, hitch_1, hitch_2, drawbar_2]
  marker_namespaces: [floor_zones, floor_field, floor_relief, bodies, wheels, packages, drawbars,
    wheel_loads, guide_line, envelope, trails]
  diagnostics:
    'simulator: drive_unit': [skid_margin, capsize_margin, alarms]
    'simulator: tractor': [skid_margin, capsize_margin, alarms]
    'simulator: trailer_1': [skid_margin, capsize_margin, alarms]
    'simulator: trailer_2_drawbar': [skid_margin, capsize_margin, alarms]
    'simulator: trailer_2': [skid_margin, capsize_margin, alarms]
    'simulator: command': [command_age, outcome, run_time, paused]
recording:
  /speed_reference: {type: geometry_msgs/msg/TwistStamped, durability: VOLATILE}
  /guide: {type: geometry_msgs/msg/PoseStamped, durability: VOLATILE}
  /joint_states: {type: sensor_msgs/msg/JointState, durability: VOLATILE}
  /wheel_forces: {type: sensor_msgs/msg/JointState, durability: VOLATILE}
  /tf: {type: tf2_msgs/msg/TFMessage, durability: VOLATILE}
  /drive_unit/odom: {type: nav_msgs/msg/Odometry, durability: VOLATILE}
  /tractor/odom: {type: nav_msgs/msg/Odometry, durability: VOLATILE}
  /trailer_1/odom: {type: nav_msgs/msg/Odometry, durability: VOLATILE}
  /trailer_2_drawbar/odom: {type: nav_msgs/msg/Odometry, durability: VOLATILE}
  /trailer_2/odom: {type: nav_msgs/msg/Odometry, durability: VOLATILE}
  /encoder_odom: {type: nav_msgs/msg/Odometry, durability: VOLATILE}
  /tf_static: {type: tf2_msgs/msg/TFMessage, durability: TRANSIENT_LOCAL}
  /robot_description: {type: std_msgs/msg/String, durability: TRANSIENT_LOCAL}
  /path: {type: nav_msgs/msg/Path, durability: TRANSIENT_LOCAL}
  /map: {type: nav_msgs/msg/OccupancyGrid, durability: TRANSIENT_LOCAL}
  /keep_out_mask: {type: nav_msgs/msg/OccupancyGrid, durability: TRANSIENT_LOCAL}
  /battery_state: {type: sensor_msgs/msg/BatteryState, durability: VOLATILE}
  /clock: {type: rosgraph_msgs/msg/Clock, durability: VOLATILE}
  /markers: {type: visualization_msgs/msg/MarkerArray, durability: TRANSIENT_LOCAL}
  /diagnostics: {type: diagnostic_msgs/msg/DiagnosticArray, durability: VOLATILE}
  /outcome: {type: std_msgs/msg/String, durability: TRANSIENT_LOCAL}
