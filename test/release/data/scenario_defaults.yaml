# What format 1 fills in. The controller's gains, ramps, force limits and fuzzy rules are free.
an empty file:
  given: {}
  defaults:
    format: 1
    model: multibody
    duration: 120.0
    stop_at_end: false
    step: 0.01
    seed: 0
    record: standard
    record_every: 1
    stop_on: [skid, capsize, jackknife, guide_lost, collision]
    start: {x: 0.0, y: 0.0, yaw: 0.0, turn_radius: null, speed: 0.0}
    tractor:
      mass: 100.0
      inertia: 18.090833333333
      cm: [0.5, 0.0, 0.3]
      wheelbase: 1.0
      track: 0.7
      hitch_offset: 0.3
      body: {front: 1.125, rear: 0.125, width: 0.78, height: 0.36}
      packages: []
      wheel_stiffness: 200000.0
      type: hybrid
      rear_casters: null
      axle_load_share: null
      road_wheels: null
      belt_width: null
      drive: null
      servo: null
      pivot_height: 0.2
      drive_unit: {mass: 50.0, inertia: 1.793333333333, track: 0.52, wheel_radius: 0.1, max_force: 400.0,
        brake_force: 400.0, max_steering_angle: 1.4, steering_damping: 17.933333333333, motor: null,
        wheels: null}
      wheels: null
    trailers:
    - mass: 100.0
      inertia: 10.603333333333
      cm: [0.4, 0.0, 0.5]
      wheelbase: 0.8
      track: 0.6
      hitch_offset: 0.3
      body: {front: 0.8, rear: 0.1, width: 0.68, height: 0.6}
      packages: []
      wheel_stiffness: 200000.0
      count: 3
      steering: fixed_axle
      length: 1.2
      drawbar_length: null
      axle_load_share: null
      hitch_height: 0.2
      hitch_stiffness: null
      hitch_damping: null
      hitch_slack: null
      brake_force: 0.0
      max_hitch_angle: 1.570796326795
      wheels: null
    battery: null
    tyre: {longitudinal_slip: 0.006, lateral_slip: 0.075, wear_rate: 0.0}
    floor:
      friction: 0.7
      lateral_friction: 0.7
      rolling_resistance: 0.015
      slope: [0.0, 0.0]
      zones: []
      friction_field: null
      relief: []
    sensors: {guide_noise: 0.0, speed_noise: 0.0, guide_offset: 0.25, guide_width: 0.4}
    path:
      type: circle
      center: [0.0, 10.0]
      radius: 10.0
    speed: 0.5
    controller: {type: pid}
    map: null
    keep_out: null
    safety: {clearance: 0.5, crawl_clearance: 0.5, crawl_speed: 0.3, top_speed: 2.0, margin: 0.2}
differential tractor:
  given:
    tractor: {type: differential}
  defaults:
    tractor:
      mass: 100.0
      inertia: 18.090833333333
      cm: [0.25, 0.0, 0.3]
      wheelbase: 1.0
      track: 0.7
      hitch_offset: 0.3
      body: {front: 1.125, rear: 0.125, width: 0.78, height: 0.36}
      packages: []
      wheel_stiffness: 200000.0
      type: differential
      rear_casters: null
      axle_load_share: null
      road_wheels: null
      belt_width: null
      drive: null
      servo: null
      pivot_height: 0.2
      drive_unit: {mass: 50.0, inertia: 1.793333333333, track: 0.52, wheel_radius: 0.1, max_force: 400.0,
        brake_force: 400.0, max_steering_angle: 1.4, steering_damping: 17.933333333333, motor: null,
        wheels: null}
      wheels: null
tracked tractor:
  given:
    tractor: {type: tracked}
  defaults:
    tractor:
      mass: 100.0
      inertia: 18.090833333333
      cm: [0.5, 0.0, 0.3]
      wheelbase: 1.0
      track: 0.7
      hitch_offset: 0.3
      body: {front: 1.125, rear: 0.125, width: 0.78, height: 0.36}
      packages: []
      wheel_stiffness: 6131.25
      type: tracked
      rear_casters: null
      axle_load_share: null
      road_wheels: 4
      belt_width: 0.15
      drive: null
      servo: null
      pivot_height: 0.2
      drive_unit: {mass: 50.0, inertia: 2.708333333333, track: 0.7, wheel_radius: 0.1, max_force: 735.75,
        brake_force: 735.75, max_steering_angle: 1.4, steering_damping: 27.083333333333, motor: null,
        wheels: null}
      wheels: null
steered tractor:
  given:
    tractor: {type: steered}
  defaults:
    tractor:
      mass: 100.0
      inertia: 18.090833333333
      cm: [0.5, 0.0, 0.3]
      wheelbase: 1.0
      track: 0.7
      hitch_offset: 0.3
      body: {front: 1.125, rear: 0.125, width: 0.78, height: 0.36}
      packages: []
      wheel_stiffness: 200000.0
      type: steered
      rear_casters: null
      axle_load_share: null
      road_wheels: null
      belt_width: null
      drive: rear
      servo: {lag: 0.05, max_rate: 2.0}
      pivot_height: 0.2
      drive_unit: {mass: 50.0, inertia: 2.708333333333, track: 0.7, wheel_radius: 0.1, max_force: 400.0,
        brake_force: 400.0, max_steering_angle: 0.7, steering_damping: 27.083333333333, motor: null,
        wheels: null}
      wheels: null
rear casters:
  given:
    tractor: {type: differential, rear_casters: 0.5}
  defaults:
    tractor:
      mass: 100.0
      inertia: 27.075208333333
      cm: [0.0, 0.0, 0.3]
      wheelbase: 1.0
      track: 0.7
      hitch_offset: 0.8
      body: {front: 1.125, rear: 0.5, width: 0.78, height: 0.36}
      packages: []
      wheel_stiffness: 14715.0
      type: differential
      rear_casters: 0.5
      axle_load_share: 0.6
      road_wheels: null
      belt_width: null
      drive: null
      servo: null
      pivot_height: 0.2
      drive_unit: {mass: 50.0, inertia: 1.793333333333, track: 0.52, wheel_radius: 0.1, max_force: 400.0,
        brake_force: 400.0, max_steering_angle: 1.4, steering_damping: 17.933333333333, motor: null,
        wheels: null}
      wheels: null
sizes that follow others:
  given:
    tractor:
      mass: 300
      wheelbase: 1.6
      track: 0.9
      packages:
      - {mass: 10}
      drive_unit: {mass: 80, wheel_radius: 0.15, max_force: 600}
    trailers:
    - length: 1.8
      mass: 200
      packages:
      - {mass: 10}
    - {wheelbase: 1.2}
    - {steering: turntable, length: 2, wheelbase: 1.2}
  defaults:
    tractor:
      mass: 300.0
      inertia: 124.01
      cm: [0.8, 0.0, 0.3]
      wheelbase: 1.6
      track: 0.9
      hitch_offset: 0.3
      body: {front: 1.8, rear: 0.2, width: 0.98, height: 0.36}
      packages:
      - mass: 10.0
        position: [0.8, 0.0, 0.56]
        size: [0.4, 0.4, 0.4]
        deck_friction: null
      wheel_stiffness: 200000.0
      type: hybrid
      rear_casters: null
      axle_load_share: null
      road_wheels: null
      belt_width: null
      drive: null
      servo: null
      pivot_height: 0.2
      drive_unit: {mass: 80.0, inertia: 4.202666666667, track: 0.52, wheel_radius: 0.15, max_force: 600.0,
        brake_force: 600.0, max_steering_angle: 1.4, steering_damping: 42.026666666667, motor: null,
        wheels: null}
      wheels: null
    trailers:
    - mass: 200.0
      inertia: 38.081666666667
      cm: [0.6, 0.0, 0.5]
      wheelbase: 1.2
      track: 0.6
      hitch_offset: 0.3
      body: {front: 1.2, rear: 0.15, width: 0.68, height: 0.6}
      packages:
      - mass: 10.0
        position: [0.6, 0.0, 0.8]
        size: [0.4, 0.4, 0.4]
        deck_friction: null
      wheel_stiffness: 200000.0
      count: 1
      steering: fixed_axle
      length: 1.8
      drawbar_length: null
      axle_load_share: null
      hitch_height: 0.2
      hitch_stiffness: null
      hitch_damping: null
      hitch_slack: null
      brake_force: 0.0
      max_hitch_angle: 1.570796326795
      wheels: null
    - mass: 100.0
      inertia: 19.040833333333
      cm: [0.6, 0.0, 0.5]
      wheelbase: 1.2
      track: 0.6
      hitch_offset: 0.3
      body: {front: 1.2, rear: 0.15, width: 0.68, height: 0.6}
      packages: []
      wheel_stiffness: 200000.0
      count: 1
      steering: fixed_axle
      length: 1.8
      drawbar_length: null
      axle_load_share: null
      hitch_height: 0.2
      hitch_stiffness: null
      hitch_damping: null
      hitch_slack: null
      brake_force: 0.0
      max_hitch_angle: 1.570796326795
      wheels: null
    - mass: 100.0
      inertia: 19.040833333333
      cm: [0.6, 0.0, 0.5]
      wheelbase: 1.2
      track: 0.6
      hitch_offset: 0.3
      body: {front: 1.2, rear: 0.15, width: 0.68, height: 0.6}
      packages: []
      wheel_stiffness: 200000.0
      count: 1
      steering: turntable
      length: 2.0
      drawbar_length: 0.8
      axle_load_share: null
      hitch_height: 0.2
      hitch_stiffness: null
      hitch_damping: null
      hitch_slack: null
      brake_force: 0.0
      max_hitch_angle: 1.570796326795
      wheels: null
every trailer:
  given:
    trailers:
    - {steering: fixed_axle}
    - {steering: centre_axle}
    - {steering: turntable}
    - {steering: quad_steer}
    - {steering: two_wheel}
  defaults:
    trailers:
    - mass: 100.0
      inertia: 10.603333333333
      cm: [0.4, 0.0, 0.5]
      wheelbase: 0.8
      track: 0.6
      hitch_offset: 0.3
      body: {front: 0.8, rear: 0.1, width: 0.68, height: 0.6}
      packages: []
      wheel_stiffness: 200000.0
      count: 1
      steering: fixed_axle
      length: 1.2
      drawbar_length: null
      axle_load_share: null
      hitch_height: 0.2
      hitch_stiffness: null
      hitch_damping: null
      hitch_slack: null
      brake_force: 0.0
      max_hitch_angle: 1.570796326795
      wheels: null
    - mass: 100.0
      inertia: 15.853333333333
      cm: [0.0, 0.0, 0.5]
      wheelbase: 0.6
      track: 0.6
      hitch_offset: 0.9
      body: {front: 0.6, rear: 0.6, width: 0.68, height: 0.6}
      packages: []
      wheel_stiffness: 9810.0
      count: 1
      steering: centre_axle
      length: 1.2
      drawbar_length: null
      axle_load_share: 0.6
      hitch_height: 0.2
      hitch_stiffness: null
      hitch_damping: null
      hitch_slack: null
      brake_force: 0.0
      max_hitch_angle: 1.570796326795
      wheels: null
    - mass: 100.0
      inertia: 10.603333333333
      cm: [0.4, 0.0, 0.5]
      wheelbase: 0.8
      track: 0.6
      hitch_offset: 0.3
      body: {front: 0.8, rear: 0.1, width: 0.68, height: 0.6}
      packages: []
      wheel_stiffness: 200000.0
      count: 1
      steering: turntable
      length: 1.2
      drawbar_length: 0.4
      axle_load_share: null
      hitch_height: 0.2
      hitch_stiffness: null
      hitch_damping: null
      hitch_slack: null
      brake_force: 0.0
      max_hitch_angle: 1.570796326795
      wheels: null
    - mass: 100.0
      inertia: 10.603333333333
      cm: [0.4, 0.0, 0.5]
      wheelbase: 0.8
      track: 0.6
      hitch_offset: 0.3
      body: {front: 0.8, rear: 0.1, width: 0.68, height: 0.6}
      packages: []
      wheel_stiffness: 200000.0
      count: 1
      steering: quad_steer
      length: 1.2
      drawbar_length: 0.4
      axle_load_share: null
      hitch_height: 0.2
      hitch_stiffness: null
      hitch_damping: null
      hitch_slack: null
      brake_force: 0.0
      max_hitch_angle: 1.570796326795
      wheels: null
    - mass: 100.0
      inertia: 10.603333333333
      cm: [0.4, 0.0, 0.5]
      wheelbase: 0.8
      track: 0.6
      hitch_offset: 0.3
      body: {front: 0.8, rear: 0.1, width: 0.68, height: 0.6}
      packages: []
      wheel_stiffness: 200000.0
      count: 1
      steering: two_wheel
      length: 1.2
      drawbar_length: null
      axle_load_share: null
      hitch_height: 0.2
      hitch_stiffness: null
      hitch_damping: null
      hitch_slack: null
      brake_force: 0.0
      max_hitch_angle: 1.570796326795
      wheels: null
elastic hitch and a worn wheel:
  given:
    trailers:
    - hitch_stiffness: 50000
      wheels:
        rear_left: {}
  defaults:
    trailers:
    - mass: 100.0
      inertia: 10.603333333333
      cm: [0.4, 0.0, 0.5]
      wheelbase: 0.8
      track: 0.6
      hitch_offset: 0.3
      body: {front: 0.8, rear: 0.1, width: 0.68, height: 0.6}
      packages: []
      wheel_stiffness: 200000.0
      count: 1
      steering: fixed_axle
      length: 1.2
      drawbar_length: null
      axle_load_share: null
      hitch_height: 0.2
      hitch_stiffness: 50000.0
      hitch_damping: 447.213595499958
      hitch_slack: 0.0
      brake_force: 0.0
      max_hitch_angle: 1.570796326795
      wheels:
        rear_left: {radius: null, dry_friction: 0.0, viscous_friction: 0.0}
motor and battery:
  given:
    tractor:
      drive_unit:
        motor: {}
    battery: {}
  defaults:
    tractor:
      mass: 100.0
      inertia: 18.090833333333
      cm: [0.5, 0.0, 0.3]
      wheelbase: 1.0
      track: 0.7
      hitch_offset: 0.3
      body: {front: 1.125, rear: 0.125, width: 0.78, height: 0.36}
      packages: []
      wheel_stiffness: 200000.0
      type: hybrid
      rear_casters: null
      axle_load_share: null
      road_wheels: null
      belt_width: null
      drive: null
      servo: null
      pivot_height: 0.2
      drive_unit:
        mass: 50.0
        inertia: 1.793333333333
        track: 0.52
        wheel_radius: 0.1
        max_force: 420.0
        brake_force: 420.0
        max_steering_angle: 1.4
        steering_damping: 17.933333333333
        motor: {resistance: 0.25, inductance: 0.0005, torque_constant: 0.08, gear: 15.0, max_current: 35.0,
          max_voltage: 48.0}
        wheels: null
      wheels: null
    battery: {capacity: 2000.0, charge: 1.0, full_voltage: 52.0, empty_voltage: 44.2, resistance: 0.02,
      idle_power: 0.0}
zones:
  given:
    floor:
      friction: 0.5
      zones:
      - center: [5, 0]
        radius: 1
        rolling_resistance: 0.03
      - center: [5, 0]
        size: [1, 2]
        friction: 0.3
      - center: [5, 0]
        radius: 1
        friction_angle: 0.6
      friction_field:
        type: grid
        factors:
        - [1, 1]
        - [1, 1]
  defaults:
    floor:
      friction: 0.5
      lateral_friction: 0.5
      rolling_resistance: 0.015
      slope: [0.0, 0.0]
      zones:
      - center: [5.0, 0.0]
        size: null
        yaw: 0.0
        radius: 1.0
        blend: 0.0
        friction: null
        lateral_friction: null
        rolling_resistance: 0.03
        friction_angle: null
        cohesion: null
        shear_modulus: null
      - center: [5.0, 0.0]
        size: [1.0, 2.0]
        yaw: 0.0
        radius: null
        blend: 0.0
        friction: 0.3
        lateral_friction: 0.3
        rolling_resistance: null
        friction_angle: null
        cohesion: null
        shear_modulus: null
      - center: [5.0, 0.0]
        size: null
        yaw: 0.0
        radius: 1.0
        blend: 0.0
        friction: 0.684136808342
        lateral_friction: 0.684136808342
        rolling_resistance: null
        friction_angle: 0.6
        cohesion: 0.0
        shear_modulus: 0.02
      friction_field:
        type: grid
        factors:
        - [1.0, 1.0]
        - [1.0, 1.0]
        origin: [0.0, 0.0]
        spacing: 1.0
      relief: []
relief:
  given:
    floor:
      friction_field: {type: random}
      relief:
      - type: ramp
        at: [5, 0]
        length: 2
        slope: 0.05
      - type: bump
        at: [5, 0]
        height: 0.01
      - type: step
        at: [5, 0]
        height: 0.01
      - type: pothole
        at: [5, 0]
        depth: 0.01
      - type: gap
        at: [5, 0]
        length: 0.02
      - type: profile
        at: [5, 0]
        points:
        - [0, 0, 0]
        - [1, 0.01, 0]
  defaults:
    floor:
      friction: 0.7
      lateral_friction: 0.7
      rolling_resistance: 0.015
      slope: [0.0, 0.0]
      zones: []
      friction_field: {type: random, amplitude: 0.5, wavelength: 10.0}
      relief:
      - type: ramp
        at: [5.0, 0.0]
        yaw: 0.0
        width: null
        side: both
        length: 2.0
        slope: 0.05
        top: null
      - type: bump
        at: [5.0, 0.0]
        yaw: 0.0
        width: null
        side: left
        height: 0.01
        slope: 0.2
        top: 0.2
      - type: step
        at: [5.0, 0.0]
        yaw: 0.0
        width: null
        side: both
        height: 0.01
        top: null
      - type: pothole
        at: [5.0, 0.0]
        yaw: 0.0
        width: null
        side: left
        depth: 0.01
        slope: 1.0
        bottom: 0.3
      - type: gap
        at: [5.0, 0.0]
        yaw: 0.0
        width: null
        side: both
        length: 0.02
        depth: 0.2
      - type: profile
        at: [5.0, 0.0]
        yaw: 0.0
        width: null
        file: null
        points:
        - [0.0, 0.0, 0.0]
        - [1.0, 0.01, 0.0]
sine:
  given:
    speed: {type: sine}
  defaults:
    speed: {type: sine, mean: 0.5, amplitude: 0.5, period: 20.0, phase: 0.0}
pulses:
  given:
    speed:
      type: pulses
      values: [1]
  defaults:
    speed:
      type: pulses
      values: [1.0]
      between: null
      base: 0.0
      start: 0.0
      period: 20.0
      duty: 0.5
circle:
  given:
    start: {x: 1, y: 2, yaw: 0.5}
    path: {type: circle}
  defaults:
    start: {x: 1.0, y: 2.0, yaw: 0.5, turn_radius: null, speed: 0.0}
    path:
      type: circle
      center: [-3.794255386042, 10.775825618904]
      radius: 10.0
line:
  given:
    start: {x: 1, y: 2, yaw: 0.5}
    path: {type: line}
  defaults:
    start: {x: 1.0, y: 2.0, yaw: 0.5, turn_radius: null, speed: 0.0}
    path:
      type: line
      origin: [1.0, 2.0]
      yaw: 0.5
      length: null
square:
  given:
    start: {x: 1, y: 2, yaw: 0.5}
    path: {type: square}
  defaults:
    start: {x: 1.0, y: 2.0, yaw: 0.5, turn_radius: null, speed: 0.0}
    path:
      type: square
      center: [-2.47583515488, 8.362473573705]
      yaw: 0.5
      side: 14.5
      corner_radius: 2.9
s_curve:
  given:
    start: {x: 1, y: 2, yaw: 0.5}
    path: {type: s_curve}
  defaults:
    start: {x: 1.0, y: 2.0, yaw: 0.5, turn_radius: null, speed: 0.0}
    path:
      type: s_curve
      origin: [1.0, 2.0]
      yaw: 0.5
      radius: 5.0
      angle: 3.14159265359
      straight: 2.0
waypoints:
  given:
    path:
      type: waypoints
      points:
      - [1, 1]
      - [11, 1]
      - [11, 11]
  defaults:
    path:
      type: waypoints
      corner_radius: 2.9
      closed: false
      points:
      - [1.0, 1.0]
      - [11.0, 1.0]
      - [11.0, 11.0]
    start: {x: 1.0, y: 1.0, yaw: 0.0, turn_radius: null, speed: 0.0}
    duration: 80.0
    stop_at_end: true
file:
  given:
    path: {type: file, file: site/route.csv}
  defaults:
    path: {type: file, corner_radius: 2.9, closed: false}
    start: {x: 0.0, y: 0.0, yaw: 0.0, turn_radius: null, speed: 0.0}
    duration: 105.0
    stop_at_end: true
graph:
  given:
    path:
      type: graph
      file: site/graph.geojson
      nodes: ['1', '3']
  defaults:
    path:
      type: graph
      corner_radius: 2.9
      closed: false
      nodes: ['1', '3']
      vehicle_type: null
    start: {x: 0.0, y: 0.0, yaw: 0.0, turn_radius: null, speed: 0.0}
    duration: 80.0
    stop_at_end: true
safety:
  given:
    safety: {clearance: 0.3}
  defaults:
    safety: {clearance: 0.3, crawl_clearance: 0.3, crawl_speed: 0.3, top_speed: 2.0, margin: 0.2}
