format: 1
duration: 4
tractor: {type: differential, mass: 200, rear_casters: 0.5}
trailers: [{steering: centre_axle}, {steering: two_wheel}]
path: {type: circle, radius: 5}
speed: 1
