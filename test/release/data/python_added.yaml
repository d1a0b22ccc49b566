# What was added after release 0.1.0, in the form of python.yaml. docs/running.md promises it.
names: [Event, Result, Scenario, State, UnitState, VelocityCommand]
signatures:
  Simulation.set_payload: {positional: [unit, mass]}
  Simulation.get_state: {}
  Simulation.set_state: {positional: [state]}
  Simulation.reset: {}
  VelocityCommand: {positional: [speed, yaw_rate=0.0]}
attributes:
  State: [time, outcome]
  UnitState: [x, y, z, yaw, roll, pitch, speed, lateral_speed, yaw_rate, mass, skid_margin,
              capsize_margin]
  VelocityCommand: [speed, yaw_rate]
