"""The loop behind cmd_vel, without ROS."""

import numpy as np
import pytest
from support.samples.trains import G

from agv_multitrailer import VelocityCommand, load_scenario
from agv_multitrailer.simulation.engine import Engine


def follow(*stages, **keys):
    """Each stage is seconds, speed, yaw rate, and whether to roll free."""
    scenario = load_scenario({"stop_on": [], "record": "full", **keys})
    engine = Engine(scenario)
    for seconds, speed, yaw_rate, rolls_free in stages:
        for _ in range(100 * seconds):
            engine.step_at(VelocityCommand(speed, yaw_rate), rolls_free)
    result = engine.finish()
    assert {event["kind"] for event in result.summary["events"]} <= {"guide_lost"}
    return result.trace


@pytest.mark.parametrize(
    ("speed", "yaw_rate", "trailers"), [(1, 0.25, 3), (2, -0.2, 3), (-0.5, 0.3, 0), (0.3, 0.5, 0)]
)
def test_the_tractor_reaches_the_twist_within_its_acceleration_limit(speed, yaw_rate, trailers):
    trace = follow((12, speed, yaw_rate, False), trailers=[{"count": trailers}])
    assert trace["tractor.speed"][-1] == pytest.approx(speed, rel=0.01)
    assert trace["tractor.yaw_rate"][-1] == pytest.approx(yaw_rate, rel=0.03)
    assert np.abs(np.diff(trace["tractor.speed"][::50])).max() / 0.5 < 0.6


def test_zero_speed_brakes_and_then_holds_without_turning_on_the_spot():
    trace = follow((5, 1, 0.2, False), (6, 0, 1, False))
    assert trace["tractor.speed"][650] == pytest.approx(1 - 1.5 * 0.5, abs=0.05)
    assert np.ptp(trace["tractor.x"][-100:]) == np.ptp(trace["drive_unit.yaw"][-100:]) == 0
    assert trace["steering.angle"][-1] == pytest.approx(np.arctan(0.2), abs=0.01)
    assert trace["brake"][-1] == 1


def test_free_rolling_leaves_it_to_rolling_resistance_and_driving_resumes_smoothly():
    stiff = {"wheel_stiffness": 1e9}
    stages = (6, 1, 0, False), (2, 0, 0, True), (1, 1, 0, False)
    trace = follow(*stages, tractor=stiff, trailers=[{"count": 3, **stiff}])
    assert trace["tractor.speed"][600] - trace["tractor.speed"][800] == pytest.approx(2 * 0.015 * G)
    assert np.diff(trace["tractor.speed"][800:]).max() / 0.01 < 0.55


def test_a_curve_too_sharp_keeps_the_speed_and_steers_as_far_as_is_sensible():
    trace = follow((8, 0.2, 5, False), trailers=[])
    assert (trace["tractor.speed"][-1], trace["steering.angle"][-1]) == pytest.approx(
        (0.2, 1.2), rel=0.01
    )
