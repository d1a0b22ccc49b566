format: 1
# The stored sweeps vary this. Its gains are written out, so that their results need no derived one.
duration: 6
trailers: [{count: 1}]
path: {type: file, file: site/route.csv, corner_radius: 3}
controller:
  max_force: 200
  max_reverse_force: 200
  preview_time: 0.07
  max_acceleration: 0.5
  max_deceleration: 0.5
  speed_pid: {kp: 500, ki: 500, kd: 0, filter: 0.05}
  guide_pid: {kp: 2000, ki: 2500, kd: 275, filter: 0.005}
