format: 1
duration: 4
tractor: {drive_unit: {motor: {}}}
trailers: [{count: 1}]
battery: {capacity: 5, idle_power: 30}
speed: {type: table, points: [[0, 1], [2.5, 1], [2.5, 0.2]]}
