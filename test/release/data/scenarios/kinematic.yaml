format: 1
model: kinematic
duration: 6
trailers: [{steering: turntable}]
path: {type: waypoints, points: [[0, 0], [3, 0], [6, 3]], corner_radius: 3}
speed: 1
