"""Steps a `Simulation` and keeps what its sensors said beside the truth."""

from agv_multitrailer import Simulation, VelocityCommand, load_scenario

OPEN_FLOOR = {"path": {"type": "line"}, "stop_on": [], "duration": 1000}


def stepped(scenario, steps, command=VelocityCommand(1.0, 0.2)):  # noqa: B008
    """The readings and the true units, from t = 0 on. `command` may depend on the reading."""
    simulation = Simulation(load_scenario(OPEN_FLOOR | scenario))
    readings, units = [simulation.reading], [simulation.units]
    for _ in range(steps):
        readings.append(simulation.step(command(readings[-1]) if callable(command) else command))
        units.append(simulation.units)
    return readings, units
