format: 1
duration: 4
record: full
tractor: {type: tracked, mass: 300, road_wheels: 2, wheelbase: 0.8}
trailers: []
floor: {zones: [{center: [2, 0], radius: 1.5, blend: 0.3, friction_angle: 0.6, cohesion: 1000}]}
speed: 1
