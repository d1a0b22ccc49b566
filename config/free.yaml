# For driving by hand or by cmd_vel: an hour in which leaving the line, or a skid, ends nothing.
format: 1
duration: 3600
record_every: 10
stop_on: [capsize]
