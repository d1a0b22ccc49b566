"""The safe speed passes its own check, and more freedom never slows it."""

import numpy as np
import pytest
from support.running.commands import checked
from support.running.verdicts import SAFE, UNBRAKED, failures, judged, stops_of, wagons
from support.samples.plants import waypoints, write_map
from support.samples.trains import HEAVY, speed_table

from agv_multitrailer.analysis.safety.zone_gains import ZoneGains

pytestmark = pytest.mark.compiled


def test_it_survives_its_stops_and_is_near_the_fastest_constant_speed_that_does():
    found = judged(UNBRAKED, speed=SAFE)
    assert found.passes
    assert max(stop.fold for stop in stops_of(found)) < np.radians(30)
    slowest = float(found.speed_limits.min())
    assert judged(UNBRAKED, speed=slowest).passes
    assert not judged(UNBRAKED, speed=1.1 * slowest).passes


def test_it_is_that_of_the_worst_declared_load():
    emptied = speed_table((0, 950), (15, 950), (15, 0))
    varying, empty = (
        judged(UNBRAKED, speed=SAFE, trailers=wagons(first, 950, 950)) for first in (emptied, 0)
    )
    assert varying.passes
    assert varying.speed_limits.min() == pytest.approx(empty.speed_limits.min(), rel=0.05)


def test_a_higher_top_speed_never_gives_a_slower_lap():
    cart = {"steering": "centre_axle", "mass": 300, "cm": [0, 0, 1.2]}
    scenario = {"tractor": HEAVY, "trailers": [cart], "speed": SAFE, "step": 0.02}
    scenario["path"] = waypoints((0, 0), (12, 0), (12, 4), (0, 4), corner_radius=1.998)
    found = [judged(scenario, safety={"top_speed": top}) for top in (1, 1.3, 1.6, 2, 3, 6)]
    assert all(judgement.passes for judgement in found)
    assert np.diff([judgement.run.time for judgement in found]).max() <= 0


def test_a_ramp_slows_the_train_only_where_it_is():
    ramp = {"relief": [{"type": "ramp", "at": [30, 0], "length": 15, "slope": -0.07}]}
    keys = {"speed": SAFE, "path": waypoints((0, 0), (75, 0))}
    level, ramped = (judged(UNBRAKED, **keys, floor=floor).speed_limits for floor in ({}, ramp))
    assert ramped[400:440].max() < 0.9 * level[400:440].min()
    for part in (slice(100, 150), slice(650, 700)):
        assert ramped[part] == pytest.approx(level[part], rel=0.03)


def test_where_no_speed_is_safe_it_says_so_and_why(tmp_path, capsys):
    plant = write_map(tmp_path, [(5, 0.3, 5.5, 1)])
    scenario = {"path": waypoints((0, 0), (12, 0)), "trailers": [{}], "step": 0.02}
    summary = checked(tmp_path, scenario, map=plant, speed=SAFE)
    assert "No speed is safe. tractor hits an obstacle on its left" in capsys.readouterr().out
    assert summary["metrics"]["safe_lap_time"] is None
    profile = np.genfromtxt(tmp_path / "out" / "safe_speed.csv", delimiter=",", names=True)
    assert profile["speed"][(profile["x"] > 5.2) & (profile["x"] < 6)].max() == 0
    assert profile["speed"][profile["x"] > 10].min() > 0


def test_brakes_that_cannot_hold_a_slope_leave_no_safe_speed():
    tractor = {"drive_unit": {"brake_force": 20}}
    keys = {"path": waypoints((0, 0), (10, 0)), "floor": {"slope": [-0.05, 0]}, "step": 0.02}
    assert failures(judged(keys, tractor=tractor, speed=SAFE)) == ["emergency_stop"]


def test_a_zone_keeps_its_speed_where_slowing_down_wins_no_margin():
    """In the first, a curve takes the margin, so the room is 0.3 / v. The second is a wet patch."""
    gains = ZoneGains(2)
    for speed in (1.0, 0.9, 0.7, 0.5):
        is_flat, earlier = gains.flat_zones(np.full(2, speed), np.array([0.3 / speed, 0.95]))
    assert (is_flat.tolist(), earlier[1]) == ([False, True], 1.0)
