# plant_ring from a CAD drawing in mm: `agv-multitrailer check plant_drawing --out DIR`.
map: plant/hall.dxf
keep_out: {file: plant/hall.dxf, layers: [walkways]}
path: {type: file, file: plant/hall.dxf, layer: route}
speed: 1.2
tractor: {mass: 400, drive_unit: {mass: 100, max_force: 700}}
trailers:
  - {count: 2, steering: quad_steer, wheelbase: 1.1, drawbar_length: 0.7, track: 0.7, mass: 120,
     packages: [{mass: 200, size: [1.2, 1.0, 0.6]}]}
  - {count: 2, steering: turntable, wheelbase: 1.1, drawbar_length: 0.7, track: 0.7, mass: 120,
     packages: [{mass: 150, size: [0.8, 0.6, 0.6]}]}
