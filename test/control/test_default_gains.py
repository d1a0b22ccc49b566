"""The default gains hold each kind of tractor where its plant is hardest to steer."""

import numpy as np
import pytest
from support.samples.trains import events, run, speed_table

from agv_multitrailer import load_scenario
from agv_multitrailer.control.build import build_controller

pytestmark = pytest.mark.compiled

ON_THE_LINE = 0.02  # m
TWO_ROAD_WHEELS = {"type": "tracked", "track": 1.8, "road_wheels": 2}


def drive_an_s(tractor, trailers, speed, radius, **keys):
    path = {"type": "s_curve", "radius": radius, "angle": min(6 * speed / radius, 3)}
    path["straight"] = 2 + 2 * speed**2
    scenario = {"tractor": tractor, "trailers": trailers, "path": path, "speed": speed}
    return run(scenario | {"stop_at_end": True, **keys})


def assert_follows(result):
    assert (result.outcome, events(result)) == ("completed", [])
    assert result.summary["metrics"]["max_guide_error"] < ON_THE_LINE


def last_sway(speed, **scenario):
    """Of the guide error, in the last 5 s of 30, as a share of the offset at the start."""
    start, path = {"speed": speed, "y": 0.001}, {"type": "line", "origin": [0, 0]}
    result = run(scenario | {"start": start, "path": path, "speed": speed, "duration": 30})
    assert events(result) == []
    return np.abs(result.trace["guide_error"][result.trace["t"] > 25]).max() / 0.001


@pytest.mark.parametrize("step", [0.002, 0.01])
def test_tracks_with_two_road_wheels_follow_an_s(step):
    scenario = {"tractor": TWO_ROAD_WHEELS, "trailers": [], "path": {"type": "s_curve"}}
    assert_follows(run(scenario, speed=0.9, duration=30, step=step))


def test_tracks_with_two_road_wheels_slow_to_a_crawl_and_stop_in_a_curve():
    speed = speed_table((0, 1), (8, 1), (10, 0.1), (40, 0.1), (41, 0))
    scenario = {"tractor": TWO_ROAD_WHEELS, "trailers": [], "path": {"radius": 5}}
    assert_follows(run(scenario, speed=speed, duration=45))


def test_long_tracks_that_start_beside_the_line_do_not_stall():
    tractor = {"type": "tracked", "track": 0.5}
    scenario = {"tractor": tractor, "trailers": [{"count": 6}], "start": {"y": 0.02}}
    trace = run(scenario, path={"type": "line", "origin": [0, 0]}, duration=40).trace
    assert trace["drive_unit.speed"][-1] == pytest.approx(0.5, rel=0.01)
    assert abs(trace["guide_error"][-1]) < 0.001


def test_a_differential_tractor_with_its_mass_ahead_of_the_sensor_does_not_weave():
    tractor = {"type": "differential", "mass": 1000, "wheelbase": 2, "cm": [0.8, 0, 0.5]}
    tractor |= {"track": 1.8, "drive_unit": {"track": 1.4, "max_force": 5000}}
    assert last_sway(3, tractor=tractor, trailers=[]) < 0.01


def test_trailers_do_not_swing_a_short_differential_tractor():
    tractor = {"type": "differential", "wheelbase": 0.48, "rear_casters": 0.36, "track": 0.4}
    tractor |= {"body": {"width": 0.3}, "drive_unit": {"mass": 5, "track": 0.28}, "inertia": 3.5}
    cart = {"steering": "centre_axle", "count": 3, "mass": 40, "wheelbase": 0.43, "track": 0.75}
    assert last_sway(2, tractor=tractor, trailers=[cart | {"cm": [0, 0, 0.16]}]) < 0.01


@pytest.mark.parametrize("lag", [0.05, 0.2])
def test_a_steered_tractor_makes_up_for_its_servo(lag):
    assert_follows(drive_an_s({"type": "steered", "servo": {"lag": lag}}, [], 3, 8))


@pytest.mark.parametrize(
    ("speed", "scenario"), [(11, {"tractor": {"type": "steered"}}), (11, {"step": 0.05})]
)
def test_sway_dies_away_at_high_speed(speed, scenario):
    assert last_sway(speed, **scenario) < 0.1


def test_the_default_hybrid_has_the_documented_gains():
    inertia, leverage = 50 * (0.52**2 + 0.4**2) / 12, 0.25 * 0.52
    kp = 5 * inertia * (20 + 10) / leverage
    gains = load_scenario({}).controller.guide_pid
    assert (gains.kp, gains.ki, gains.kd) == pytest.approx((kp, 1.25 * kp, 20 * inertia / leverage))


@pytest.mark.parametrize("step", [0.01, 0.1])
def test_tracks_with_stored_gains_steer_as_they_did(step):
    controller = {"preview_time": 0.02 + 5 * step}  # as summaries of the first release hold it
    scenario = load_scenario({"tractor": TWO_ROAD_WHEELS, "step": step, "controller": controller})
    settings = build_controller(scenario).settings
    assert (settings.least_reach, settings.steering_share) == (0, 0.95)
