names: [Command, InputError, Reading, Simulation, load_scenario, simulate]
signatures:
  load_scenario: {positional: [source, overrides=()]}
  simulate: {positional: [scenario, out=None], keyword_only: [force=False]}
  Simulation: {positional: [scenario, out=None], keyword_only: [force=False]}
  Simulation.step: {positional: [command]}
  Simulation.finish: {}
  Command: {positional: [left, right, brake=0.0, steering=None]}
  Reading:
    keyword_only: [time, guide_error, guide_heading, speed_reference, left_wheel_rate,
                   right_wheel_rate, steering_angle, hitch_angles, drawbar_angles=()]
attributes:
  Simulation: [outcome, reading, events, step, finish]
  Reading: [time, guide_error, guide_heading, speed_reference, left_wheel_rate, right_wheel_rate,
            steering_angle, hitch_angles, drawbar_angles]
  Event: [t, kind, unit]
  Result: [outcome, summary, trace]
