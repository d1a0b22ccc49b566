"""Scenarios and short cuts that several test files share."""

import numpy as np

from agv_multitrailer import load_scenario, simulate

G = 9.81
RIGID = {"longitudinal_slip": 0, "lateral_slip": 0}
# The default train (450 kg, three trailers) on rigid tyres and a 3 m circle.
REFERENCE = {
    "duration": 60,
    "tyre": RIGID,
    "floor": {"friction": 0.8, "rolling_resistance": 0},
    "path": {"type": "circle", "center": [0, 3], "radius": 3},
}
TYPES = {
    "fixed_axle": {"length": 1.3, "hitch_offset": 0.35},
    "centre_axle": {"length": 1.4, "wheelbase": 0.5, "hitch_offset": 0.8},
    "turntable": {"wheelbase": 1.0, "drawbar_length": 0.7, "hitch_offset": 0.4},
    "quad_steer": {"wheelbase": 1.2, "drawbar_length": 0.6, "hitch_offset": 0.45},
    "two_wheel": {"length": 1.5, "hitch_offset": 0.3},
}
HEAVY = {"mass": 1500, "track": 1.0, "drive_unit": {"mass": 300, "max_force": 5000, "track": 0.7}}
# A row of these snakes at walking pace.
CART = {
    "steering": "centre_axle",
    "mass": 500,
    "wheelbase": 0.7,
    "length": 1.1,
    "hitch_offset": 1.1,
    "track": 0.8,
}
MIXED = [{"steering": kind, **keys} for kind, keys in TYPES.items()]
SMOOTH = {"tyre": RIGID, "floor": {"friction": 0.8, "rolling_resistance": 0}}


def run(scenario, **changes):
    """Simulate; `floor__friction=1` stands for the override `floor.friction=1`."""
    overrides = {name.replace("__", "."): value for name, value in changes.items()}
    return simulate(load_scenario(scenario, overrides))


def stiff(scenario, **changes):
    """The scenario on wheels so stiff that its bodies are as good as rigid."""
    overrides = {name.replace("__", "."): value for name, value in changes.items()}
    groups = range(len(load_scenario(scenario, overrides).trailers))
    units = ["tractor", *(f"trailers.{group}" for group in groups)]
    return load_scenario(scenario, overrides | {f"{unit}.wheel_stiffness": 1e10 for unit in units})


def run_stiff(scenario, **changes):
    return simulate(stiff(scenario, **changes))


def open_loop(*points, **keys):
    controller = {"type": "forces", "points": [list(point) for point in points]}
    return {"path": {"type": "line"}, "stop_on": [], "controller": controller, **keys}


def speed_table(*points):
    return {"type": "table", "points": [list(point) for point in points]}


def units(trace):
    return [name[:-4] for name in trace if name.endswith(".yaw")]


def loads(trace, unit=""):
    return {name: v for name, v in trace.items() if name.startswith(unit) and ".load_" in name}


def radius(trace, unit, centre):
    return np.hypot(trace[f"{unit}.x"][-1] - centre[0], trace[f"{unit}.y"][-1] - centre[1])


def events(result):
    return [(event["kind"], event["unit"]) for event in result.summary["events"]]
