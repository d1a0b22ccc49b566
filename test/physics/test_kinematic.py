"""The dragged-pole model, against the tractrix and against the multibody model."""

import math

import numpy as np
import pytest
from support.samples.trains import MIXED, SMOOTH, events, run, units


def test_after_a_sharp_corner_the_tractor_follows_the_tractrix():
    path = {"type": "waypoints", "points": [[0, -3], [0, 0], [8, 0]], "corner_radius": 0}
    trace = run({"model": "kinematic", "path": path, "trailers": []}).trace
    run_on = trace["drive_unit.x"][trace["drive_unit.x"] > 0]
    assert trace["tractor.x"][-len(run_on) :] == pytest.approx(run_on - np.tanh(run_on), abs=2e-3)
    assert trace["tractor.y"][-len(run_on) :] == pytest.approx(-1 / np.cosh(run_on), abs=2e-3)
    assert (run_on[-1], trace["drive_unit.y"][-1]) == pytest.approx((8, 0), abs=1e-9)


def test_in_reverse_an_angle_opens_as_it_closes_going_forward():
    scenario = {"model": "kinematic", "tractor": {"type": "differential"}, "trailers": [{}]}
    result = run(
        scenario, start={"turn_radius": 100}, path={"type": "line"}, speed=-0.5, duration=20
    )
    angle, way = -result.trace["trailer_1.yaw"], -result.trace["drive_unit.x"]
    assert np.tan(angle / 2) == pytest.approx(math.tan(angle[0] / 2) * np.exp(way / 1.2), rel=1e-5)
    assert result.outcome in ("jackknife", "collision")


@pytest.mark.parametrize("trailer", MIXED, ids=lambda trailer: trailer["steering"])
def test_reversing_retraces_the_way_it_came(trailer):
    speed = {"type": "table", "points": [[2, 1], [2, -1]]}
    scenario = {"model": "kinematic", "trailers": [trailer], "path": {"radius": 2.5}}
    trace = run(scenario, speed=speed, duration=4).trace
    assert abs(trace["trailer_1.yaw"][200]) > 0.01
    for name in ("x", "y", "yaw"):
        assert trace[f"trailer_1.{name}"] == pytest.approx(
            trace[f"trailer_1.{name}"][::-1], abs=1e-6
        )


@pytest.mark.compiled
@pytest.mark.parametrize("tractor", ["hybrid", "differential"])
def test_fed_the_pivots_track_it_agrees_with_multibody_within_5_mm(tmp_path, tractor):
    train = {**SMOOTH, "tractor": {"type": tractor}, "trailers": MIXED}
    corners = [[0, 0], [8, 0], [8, 9], [18, 9], [18, 20]]
    path = {"type": "waypoints", "points": corners, "corner_radius": 3}
    driven = run(train, path=path, speed=0.3, record_every=5).trace
    track = np.column_stack([driven["drive_unit.x"], driven["drive_unit.y"]])
    moving = np.flatnonzero(driven["drive_unit.speed"] > 0.1)
    np.savetxt(tmp_path / "track.csv", track[[0, *moving]], delimiter=",")
    path = {"type": "file", "file": str(tmp_path / "track.csv"), "corner_radius": 0}
    result = run(train, model="kinematic", path=path)
    assert events(result) == []

    def way(trace):
        steps = np.hypot(np.diff(trace["drive_unit.x"]), np.diff(trace["drive_unit.y"]))
        return np.concatenate([[0], np.cumsum(steps)])

    for unit in units(driven):
        gaps = [
            np.interp(way(driven), way(result.trace), result.trace[name]) - driven[name]
            for name in (f"{unit}.x", f"{unit}.y")
        ]
        assert np.hypot(*gaps)[moving].max() < 0.005, unit


def test_a_start_beside_the_line_joins_it_and_one_out_of_sight_stays_put():
    scenario = {"model": "kinematic", "path": {"type": "line", "origin": [0, 0]}, "duration": 10}
    trace = run(scenario, start={"y": 0.1}).trace
    assert trace["drive_unit.y"] == pytest.approx(
        0.1 * np.exp(-trace["drive_unit.x"] / 0.5), abs=1e-9
    )
    lost = run(scenario, start={"y": 1}, stop_on=[])
    assert events(lost) == [("guide_lost", "drive_unit")]
    assert np.ptp(lost.trace["drive_unit.x"]) == 0
