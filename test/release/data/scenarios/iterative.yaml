format: 1
model: iterative
duration: 4
trailers: [{steering: two_wheel}]
path: {type: circle, radius: 4}
speed: 1
