format: 1
duration: 600
map: site/map.yaml
keep_out: site/map.yaml
battery: {}
trailers: [{packages: [{mass: 20}]}, {steering: turntable}]
floor:
  zones: [{center: [5, 1], radius: 1, friction: 0.5}]
  friction_field: {type: random, amplitude: 0.1}
  relief: [{type: bump, at: [30, 0], width: 2, height: 0.01}]
path: {type: line, length: 12}
