# Between them these scenarios give every released key and every choice, mostly off its default.
top level:
  format: 1
  model: multibody
  duration: 3
  stop_at_end: true
  step: 0.02
  seed: 5
  record: full
  record_every: 2
  stop_on: [skid, capsize, jackknife, guide_lost, collision, blocked, battery_empty, load_shift]
  start: {x: 1, y: 2, yaw: 0.1, turn_radius: 10, speed: 0.2}
  battery:
    {capacity: 900, charge: 0.8, full_voltage: 50, empty_voltage: 40, resistance: 0.03,
     idle_power: 20}
  tyre: {longitudinal_slip: 0.01, lateral_slip: 0.05, wear_rate: 0.000001}
  sensors: {guide_noise: 0.001, speed_noise: 0.01, guide_offset: 0.3, guide_width: 0.5}
  speed: 0.7
  map: site/map.yaml
  keep_out: site/map.yaml
  safety: {clearance: 0.4, crawl_clearance: 0.2, crawl_speed: 0.2, top_speed: 1.5, margin: 0.3}
iterative: {model: iterative, record: standard}
kinematic: {model: kinematic}

hybrid tractor:
  tractor:
    type: hybrid
    mass: 200
    inertia: 30
    cm: [0.4, 0.01, 0.35]
    wheelbase: 1.1
    track: 0.8
    hitch_offset: 0.35
    body: {front: 1.3, rear: 0.2, width: 0.9, height: 0.5}
    packages: [{mass: 20, position: [0.5, 0, 0.7], size: [0.3, 0.2, 0.3], deck_friction: 0.5}]
    wheel_stiffness: 150000
    pivot_height: 0.25
    wheels:
      rear_left: &worn {radius: 0.09, dry_friction: 0.1, viscous_friction: 0.01}
      rear_right: *worn
    drive_unit:
      mass: 60
      inertia: 2
      track: 0.5
      wheel_radius: 0.11
      max_force: 350
      brake_force: 300
      max_steering_angle: 1.2
      steering_damping: 15
      wheels: {left: *worn, right: *worn}
      motor:
        {resistance: 0.3, inductance: 0.001, torque_constant: 0.09, gear: 16, max_current: 30,
         max_voltage: 40}
differential tractor:
  tractor:
    type: differential
    rear_casters: 0.5
    axle_load_share: 0.7
    wheels: {front_left: *worn, front_right: *worn}
tracked tractor: {tractor: {type: tracked, road_wheels: 3, belt_width: 0.2}}
front drive: {tractor: {type: steered, drive: front, servo: {lag: 0.1, max_rate: 1.5}}}
rear drive: {tractor: {type: steered, drive: rear}}
all-wheel drive: {tractor: {type: steered, drive: all}}

trailers:
  trailers:
    - steering: fixed_axle
      count: 2
      mass: 80
      inertia: 12
      cm: [0.45, 0.01, 0.4]
      wheelbase: 0.9
      length: 1.4
      track: 0.7
      hitch_offset: 0.25
      body: {front: 1, rear: 0.15, width: 0.8, height: 0.5}
      packages: [{mass: 20, position: [0.5, 0, 0.7], size: [0.3, 0.2, 0.3], deck_friction: 0.5}]
      wheel_stiffness: 150000
      hitch_height: 0.25
      hitch_stiffness: 50000
      hitch_damping: 400
      hitch_slack: 0.01
      brake_force: 50
      max_hitch_angle: 1.3
      wheels: {front_left: *worn, front_right: *worn, rear_left: *worn, rear_right: *worn}
    - steering: centre_axle
      axle_load_share: 0.7
      wheels: {centre_left: *worn, centre_right: *worn}
    - {steering: turntable, drawbar_length: 0.6}
    - {steering: quad_steer, drawbar_length: 0.6}
    - {steering: two_wheel}

floor:
  floor:
    friction: 0.6
    lateral_friction: 0.5
    rolling_resistance: 0.02
    slope: [0.01, -0.01]
    zones:
      - {center: [5, 1], size: [2, 3], yaw: 0.2, blend: 0.3, friction: 0.3, lateral_friction: 0.2,
         rolling_resistance: 0.03}
      - {center: [9, 5], radius: 2, friction_angle: 0.6, cohesion: 1000, shear_modulus: 0.03}
    friction_field: {type: grid, factors: [[1, 0.9], [0.8, 1]], origin: [1, 2], spacing: 3}
random friction: {floor: {friction_field: {type: random, amplitude: 0.2, wavelength: 5}}}
relief:
  floor:
    relief:
      - {type: ramp, at: [5, 0], yaw: 0.1, width: 3, side: left, length: 2, slope: 0.05, top: 1}
      - {type: bump, at: [6, 0], yaw: 0.1, width: 3, side: both, height: 0.01, slope: 0.1, top: 0.3}
      - {type: step, at: [7, 0], yaw: 0.1, width: 3, side: right, height: 0.01, top: 1}
      - {type: pothole, at: [8, 0], yaw: 0.1, width: 3, side: right, depth: 0.01, slope: 0.5,
         bottom: 0.2}
      - {type: gap, at: [9, 0], yaw: 0.1, width: 3, side: left, length: 0.02, depth: 0.1}
      - {type: profile, at: [10, 0], yaw: 0.1, width: 3, points: [[0, 0, 0], [1, 0.01, 0]]}
      - {type: profile, at: [12, 0], file: site/profile.csv}

table: {speed: &table {type: table, points: [[0, 0.2], [5, 0.6], [5, 0.4]]}}
sine: {speed: &sine {type: sine, mean: 0.4, amplitude: 0.1, period: 5, phase: 1}}
pulses: {speed: &pulses {type: pulses, values: [0.4, 0.6], base: 0.2, start: 1, period: 4, duty: 0.3}}
random pulses: {speed: {type: pulses, between: [0.2, 0.8]}}
safe speed: {speed: {type: safe}}
every place of a schedule:
  floor:
    friction: *sine
    lateral_friction: *pulses
    rolling_resistance: &small {type: table, points: [[0, 0.09], [9, 0.08]]}
    zones:
      - {center: [5, 1], radius: 1, friction: *table, lateral_friction: *sine,
         rolling_resistance: *small}
  trailers:
    - packages: [{mass: *pulses}]
      wheels: {rear_left: {radius: *small, dry_friction: *table, viscous_friction: *sine}}

circle: {path: {type: circle, center: [0, 6], radius: 6}}
line: {path: {type: line, origin: [-1, 0], yaw: 0.01, length: 9}}
square: {path: {type: square, center: [0, 6], yaw: 0.01, side: 12, corner_radius: 4}}
s_curve: {path: {type: s_curve, origin: [-1, 0], yaw: 0.01, radius: 6, angle: 1, straight: 3}}
waypoints:
  path: {type: waypoints, points: [[0, 0], [20, 0], [20, 20], [0, 20]], corner_radius: 4, closed: true}
file: {path: {type: file, file: site/route.csv, corner_radius: 4, closed: true}}
Nav2 graph:
  path: {type: graph, file: site/graph.geojson, nodes: ["1", "3"], corner_radius: 4, closed: false}
LIF graph: {path: {type: graph, file: site/layout.lif, nodes: [a, b], vehicle_type: tugger}}

pid:
  controller:
    type: pid
    max_force: 200
    max_reverse_force: 150
    preview_time: 0.1
    max_acceleration: 0.3
    max_deceleration: 0.4
    speed_pid: {kp: 800, ki: 700, kd: 1, filter: 0.04}
    guide_pid: {kp: 2000, ki: 2500, kd: 250, filter: 0.01}
fuzzy:
  controller:
    type: fuzzy
    fuzzy:
      error_scale: 0.4
      rate_scale: 0.6
      output_scale: 800
      error_sets: &sets {low: [-2, -1.5, -1, 1], high: [-1, 1, 2]}
      rate_sets: *sets
      output_sets: *sets
      rules: {low: [low, low], high: [low, high]}
forces:
  tractor: {type: steered}
  controller: {type: forces, points: [[0, 80, 82, 0, 0], [5, 0, 0, 0.1, 0.2]]}
