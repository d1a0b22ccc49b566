format: 1
duration: 3
start: {speed: 1, turn_radius: 8}
trailers: [{brake_force: 30}]
controller: {type: forces, points: [[0, 80, 82], [2, 80, 82], [2, 0, 0, 0.3]]}
stop_on: [capsize]
