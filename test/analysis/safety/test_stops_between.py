"""What happens late in a stop, or only between two places a metre apart, is still found."""

import pytest
from support.running.commands import checked
from support.running.verdicts import failures, judged
from support.samples.trains import CART, G, speed_table

from agv_multitrailer import Command, Simulation, VelocityCommand, load_scenario

pytestmark = pytest.mark.compiled

LINE = {"type": "line", "length": 12}


def loose(mass, position, friction):
    return {"mass": mass, "position": position, "size": [0.6, 0.6, 0.3], "deck_friction": friction}


def patch(x, length, friction):
    return {"center": [x, 0], "size": [length, 3], "friction": friction}


def plain_stop(scenario, x):
    """By the simulator alone: the pivot's way and the events, in 2 s of braking from there."""
    run = Simulation(load_scenario(scenario | {"stop_on": []}))
    while run.units["drive_unit"].x < x:
        run.step(VelocityCommand(scenario["speed"]))
    start = run.units["drive_unit"].x
    for _ in range(200):
        run.step(Command(0, 0, 1))
    return run.units["drive_unit"].x - start, [event.kind for event in run.events]


def test_a_load_that_is_shed_after_the_wheels_stand():
    cart = {"mass": 60, "wheelbase": 1.6, "brake_force": 1000}
    scenario = {
        "tractor": {"mass": 500, "drive_unit": {"brake_force": 3000}},
        "trailers": [cart | {"packages": [loose(400, [0.56, 0, 1.6], 0.3)]}],
        "floor": {"friction": 0.8},
        "path": LINE | {"length": 4},
        "speed": 0.25,
    }
    assert "load_shift" in plain_stop(scenario, 2)[1]
    assert failures(judged(scenario)) == ["emergency_load_shift"]


GRIPPING = {
    "tractor": {"mass": 200, "drive_unit": {"mass": 200, "brake_force": 2000}},
    "trailers": [{"mass": 60, "packages": [loose(100, [0.4, 0, 0.6], 0.4)]}],
    "path": LINE,
    "speed": 0.8,
}


@pytest.mark.parametrize("x", [6.1, 6.35, 6.6, 6.85])
def test_a_narrow_strip_of_good_grip_sheds_a_load_wherever_it_lies(x):
    scenario = GRIPPING | {"floor": {"friction": 0.4, "zones": [patch(x, 0.4, 0.9)]}}
    assert "load_shift" in plain_stop(scenario, x - 0.1)[1]
    assert failures(judged(scenario)) == ["emergency_load_shift"]


def test_grip_that_varies_is_tried_at_its_best_too():
    assert judged(GRIPPING, floor={"friction": 0.4}).passes
    drying = speed_table((0, 0.4), (500, 0.4), (600, 0.9))
    assert failures(judged(GRIPPING, floor={"friction": drying})) == ["emergency_load_shift"]


@pytest.mark.parametrize("x", [6.6, 6.85])
def test_a_protective_field_holds_a_stop_that_begins_at_a_puddles_edge(x, tmp_path):
    scenario = {
        "tractor": {"mass": 400, "drive_unit": {"brake_force": 1000}},
        "trailers": [{"count": 2, "mass": 100}],
        "floor": {"friction": 0.7, "zones": [patch(x, 0.7, 0.1)]},
        "path": LINE,
        "speed": 1.0,
    }
    longest = max(plain_stop(scenario, x - 0.35 + shift)[0] for shift in (-0.05, 0, 0.05))
    assert longest > 2 / (2 * 0.7 * G)
    field = checked(tmp_path, scenario)["protective_fields"][-1]
    assert longest <= field["stopping_distance"] <= longest + 0.2


def test_snaking_is_judged_at_the_speed_asked_for_while_the_acceleration_is_assumed():
    """Six of these carts snake from 1.34 m/s in the linear model."""
    scenario = {
        "tractor": {"mass": 400, "drive_unit": {"max_force": 2000}},
        "trailers": [CART | {"count": 6, "brake_force": 300}],
        "path": {"type": "waypoints", "points": [[0, 0], [8, 0]]},
        "speed": 2.0,
    }
    assumed = judged(scenario)
    assert assumed.drives[0].log["speed"][:, 0].max() < 1.2
    assert "snaking" in failures(assumed)
    acceleration = {"max_acceleration": assumed.scenario.controller.max_acceleration / 2}
    assert "snaking" not in failures(judged(scenario, controller=acceleration))
