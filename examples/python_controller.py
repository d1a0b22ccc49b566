"""Your own controller in Python, with no ROS. Run this file, or score its class:

agv-multitrailer score examples/python_controller.py:LineFollower
"""

from agv_multitrailer import Command, Reading, Simulation, load_scenario

WHEEL_RADIUS = 0.1  # m


class LineFollower:
    def __call__(self, reading: Reading) -> Command:
        speed = WHEEL_RADIUS * (reading.left_wheel_rate + reading.right_wheel_rate) / 2
        push = max(-200, min(200, 2000 * (reading.speed_reference - speed)))  # N per wheel
        turn = 1500 * reading.guide_error + 100 * reading.guide_heading
        return Command(left=push - turn, right=push + turn)


if __name__ == "__main__":
    simulation, controller = Simulation(load_scenario("lap")), LineFollower()
    while simulation.outcome == "running":
        simulation.step(controller(simulation.reading))
    result = simulation.finish()
    error = result.summary["metrics"]["max_guide_error"]
    print(f"{result.outcome}, at most {error:.3f} m off the line")
