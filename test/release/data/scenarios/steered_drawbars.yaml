format: 1
duration: 4
tractor: {type: steered, drive: front, mass: 200}
trailers: [{steering: turntable}, {steering: quad_steer}]
path: {type: s_curve, radius: 4, angle: 0.4, straight: 0.5}
speed: 1
