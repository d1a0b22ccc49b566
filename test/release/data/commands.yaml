console_scripts: [agv-multitrailer, simulator, keyboard, web_view, controller]
extras: [cluster, dxf, fast, mcap, web, plot, test]

flags:
  run: {--set: {}, --out: {}, --force: {}, --mcap: {}}
  check: {--set: {}, --out: {}, --force: {}}
  proving-ground:
    {--set: {}, --out: {}, --force: {}, --top-speed: {default: 10}, --lane-scale: {default: 1}}
  limits: {--set: {}, --out: {}, --force: {}, --radii: {}, --deck-friction: {default: 0.3}}
  sweep:
    {--set: {}, --out: {}, --force: {}, --vary: {}, --samples: {default: 100}, --seed: {default: 0},
     --workers: {}, --scheduler: {}}
  score:
    --command: {}
    --cases: {choices: [circle, square, s_curve, speed_sine, payload_step, noise, wet_patch]}
    --max-error: {default: 0.05}
    --max-speed-error: {default: 0.4}
    --timeout: {default: 10}
    --out: {}
    --force: {}
  paper: {--out: {}, --force: {}}

# One of each form that `sweep --vary` takes.
vary:
  - speed=0.5,1
  - floor.friction=linspace(0.02,0.7,2)
  - tractor.mass=uniform(100,200)
  - tyre.lateral_slip=loguniform(0.05,0.1)
  - trailers[0].mass=normal(100,10,50,150)
  - sensors.guide_offset=normal(0.25,0.001)
  - trailers.count=integers(1,2)
  - trailers[0].steering=choice(fixed_axle,turntable)

launch_arguments:
  scenario: ""
  model: ""
  trailers: ""
  controller: ""
  rviz: "true"
  web: "false"
  web_port: "8080"
  enable_stamped_cmd_vel: "false"
  lockstep: "false"
  real_time_factor: "1"
  namespace: ""
  frame_prefix: ""
  publish_clock: ""
  on_end: ""
  out: ""
  force: "false"

# Each file, with the optional module that it needs.
files:
  run: {trace.csv: null, summary.json: null, report.html: null}
  run --mcap: {trace.csv: null, summary.json: null, recording.mcap: null, metadata.yaml: null}
  check:
    {report.html: null, envelope.geojson: null, envelope.dxf: ezdxf, safe_speed.csv: null,
     trace.csv: null, summary.json: null}
  limits: {limits.json: null, limits.png: matplotlib}
  proving-ground: {proving_ground.json: null, report.html: null}
  score: {score.json: null, circle/trace.csv: null, circle/summary.json: null}
  sweep: {sweep.csv: null, sweep.json: null, sweep.png: matplotlib, worst_case.yaml: null}

geojson_layers: {envelope: Polygon, clearance: Polygon, guide_line: LineString, finding: Point}
dxf_layers: [envelope, clearance, guide_line, findings]

# Each course, with the unit of its severity.
proving_courses:
  steady circle: "m/s"
  double lane change: "m/s"
  ramp up: "m/m"
  ramp down: "m/m"
  hill start: "m/m"
  side slope: "m/m"
  bump: "m/s"
  step: "m"
  pothole: "m"
  gap: "m"
  rough profile: "m/s"
  emergency stop, straight: "m/s"
  emergency stop in a curve: "m/s"
