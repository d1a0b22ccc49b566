format: 1
duration: 4
seed: 3
trailers: [{packages: [{mass: {type: pulses, between: [20, 80], period: 1}, deck_friction: 0.4}]}]
floor: {friction_field: {type: grid, factors: [[1, 0.7], [0.8, 1]], spacing: 2}}
sensors: {guide_noise: 0.001, speed_noise: 0.01}
controller: {type: fuzzy}
