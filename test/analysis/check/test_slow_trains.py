"""Trains that arrive, but much later than the speed asked for would have it."""

import math

import pytest
from support.running.commands import checked
from support.running.verdicts import failures, judged, warnings
from support.samples.plants import waypoints
from support.samples.trains import G

pytestmark = pytest.mark.compiled

FLAT_OUT = {"controller": {"max_acceleration": 0.5}, "safety": {"disturbance": 1e-5}}


def test_the_trace_of_a_slow_train_reaches_the_end_and_gives_a_lap_time(tmp_path):
    acceleration, length = 0.002, 60
    drive = {"max_force": 250 * (acceleration + 0.015 * G) / 2}
    train = {"tractor": {"mass": 200, "drive_unit": drive | {"mass": 50}}, "trailers": []}
    keys = {"path": waypoints((0, 0), (length, 0)), "speed": 0.5, "record_every": 100}
    summary = checked(tmp_path, train | keys | FLAT_OUT, floor={"rolling_resistance": 0.015})
    assert summary["verdict"] == "pass"
    assert summary["metrics"]["distance"] == pytest.approx(length, abs=1)
    expected = math.sqrt(2 * length / acceleration)
    assert summary["metrics"]["lap_time"] == pytest.approx(expected, rel=0.03)


@pytest.mark.parametrize(("left", "is_warned"), [(0.2, True), (0.6, False)])
def test_a_train_that_loses_most_of_its_speed_on_a_rough_patch_is_warned_of(left, is_warned):
    """On the patch it slows by v² - v₀² = -2 a s, and beyond it gains speed as slowly."""
    speed, patch, mass, spare = 0.5, 8.0, 250, 0.01
    slowing = speed**2 * (1 - left**2) / (2 * patch)
    drive = {"mass": 50, "max_force": mass * (spare + 0.015 * G) / 2}
    zone = {"center": [24, 0], "radius": patch / 2, "blend": 0}
    zone["rolling_resistance"] = 0.015 + (spare + slowing) / G
    found = judged(
        {"tractor": {"mass": 200, "drive_unit": drive}, "trailers": []} | FLAT_OUT,
        path=waypoints((0, 0), (45, 0)),
        speed=speed,
        floor={"rolling_resistance": 0.015, "zones": [zone]},
    )
    assert failures(found) == []
    assert ("speed_not_reached" in warnings(found)) == is_warned
