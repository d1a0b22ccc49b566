# The worst case of a sweep: case 3 in sweep.csv.
format: 1
trailers:
- {count: 1}
duration: 6
path: {type: file, file: sweep_files/1/route.csv, corner_radius: 3}
controller:
  max_force: 200
  max_reverse_force: 200
  preview_time: 0.07
  max_acceleration: 0.5
  max_deceleration: 0.5
  speed_pid: {kp: 500, ki: 500, kd: 0, filter: 0.05}
  guide_pid: {kp: 2000, ki: 2500, kd: 275, filter: 0.005}
seed: 1082201594
speed: 1
floor: {friction: 0.6417054109}
