format: 1
duration: 5
tractor: {mass: 200}
trailers: [{count: 1}]
path: {type: line}
speed: 0.8
floor:
  slope: [0.005, 0.01]
  relief:
    - {type: ramp, at: [0.2, 0], length: 1, slope: 0.03, top: 0.5}
    - {type: bump, at: [0.5, 0], height: 0.01}
    - {type: step, at: [1, 0], height: 0.003, top: 0.5}
    - {type: pothole, at: [1.5, 0], side: right, depth: 0.004}
    - {type: gap, at: [2, 0], length: 0.02}
    - {type: profile, at: [0.3, 0], file: site/profile.csv}
