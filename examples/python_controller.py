"""Your own controller, stepping the simulation from Python with no ROS."""

from agv_multitrailer import Command, Simulation, load_scenario

scenario = load_scenario("lap")
radius = scenario.tractor.drive_unit.wheel_radius
simulation = Simulation(scenario)

reading = simulation.reading
while simulation.outcome == "running":
    speed = radius * (reading.left_wheel_rate + reading.right_wheel_rate) / 2
    push = max(-200, min(200, 2000 * (reading.speed_reference - speed)))  # N per wheel
    turn = 1500 * reading.guide_error + 100 * reading.guide_heading
    reading = simulation.step(Command(left=push - turn, right=push + turn))

result = simulation.finish()
print(
    f"{result.outcome}, at most {result.summary['metrics']['max_guide_error']:.3f} m off the line"
)
