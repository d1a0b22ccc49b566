"""The tracked and the car-like tractor."""

import math

import numpy as np
import pytest
from support.samples.trains import RIGID, G, events, open_loop, radius, run

from agv_multitrailer import Command, Simulation, VelocityCommand, load_scenario

SMOOTH = {"tyre": RIGID, "floor": {"rolling_resistance": 0}}


def test_tracks_begin_to_turn_on_the_spot_at_their_closed_form_moment():
    """Each road wheel's sideways friction is what the drive force leaves of its circle."""
    grip, lever = 0.7 * 75 * G, 2 * np.mean(abs(np.linspace(-0.5, 0.5, 4)))
    breakaway = grip * lever / math.hypot(0.7, lever)
    for factor in (0.97, 1.03):
        force = factor * breakaway
        result = run(
            open_loop([0, -force, force], tractor={"type": "tracked"}, trailers=[], **SMOOTH),
            duration=1,
        )
        assert (result.trace["tractor.yaw"][-1] > 0.01) == (factor > 1)
        assert events(result) == []


@pytest.mark.parametrize("soft", [False, pytest.param(True, marks=pytest.mark.compiled)])
def test_a_tracked_tractor_scrubs_round_a_circle_with_no_alarm(soft):
    sand = [{"center": [0, 0], "radius": 99, "friction_angle": 0.61, "rolling_resistance": 0.03}]
    scenario = {"tractor": {"type": "tracked", "mass": 300, "track": 0.9}, "trailers": [{}]}
    result = run(scenario, floor={"zones": sand * soft}, path={"radius": 5}, duration=20, step=0.02)
    assert events(result) == []
    assert result.summary["metrics"]["max_guide_error"] < 0.05
    assert radius(result.trace, "drive_unit", (0, 5)) == pytest.approx(5, abs=0.02)
    assert result.trace["drive_unit.speed"][-1] == pytest.approx(0.5, rel=0.03)


def test_tracks_skid_when_the_whole_tractor_slides_down_a_slope():
    for slope, kinds in ((0.29, []), (0.33, [("skid", "drive_unit")])):
        floor = {"friction": 0.3, "slope": [0, slope]}
        parked = open_loop([0, 0, 0], tractor={"type": "tracked"}, trailers=[], floor=floor)
        assert events(run(parked, duration=1))[:1] == kinds


@pytest.mark.parametrize("drive", ["front", "rear", "all"])
def test_a_steered_tractor_turns_on_ackermanns_radius_and_drives_the_wheels_named(drive):
    scenario = open_loop(
        [0, 10, 10, 0, 0.4], tractor={"type": "steered", "drive": drive}, trailers=[]
    )
    result = run(scenario | SMOOTH, duration=4, record="full")
    last = {name: values[-1] for name, values in result.trace.items()}
    assert events(result) == [("guide_lost", "drive_unit")]
    assert last["tractor.turn_radius"] == pytest.approx(1 / math.tan(0.4), rel=1e-3)
    shares = {"front": (1, 0), "rear": (0, 1), "all": (0.5, 0.5)}[drive]
    found = [last[f"tractor.longitudinal_force_{axle}_left"] for axle in ("front", "rear")]
    assert found == pytest.approx(10 * np.array(shares), abs=1e-3)
    assert (last["encoder_x"], last["encoder_y"]) == pytest.approx(
        (last["tractor.x"], last["tractor.y"]), abs=0.01
    )


def test_the_servo_keeps_to_its_rate_and_its_stop_and_holds_when_told_nothing():
    tractor = {"type": "steered", "servo": {"max_rate": 0.5}}
    simulation = Simulation(load_scenario({"tractor": tractor, "stop_on": []}))
    angles = [simulation.step(Command(0, 0, steering=9)).steering_angle for _ in range(200)]
    assert angles[99] == pytest.approx(0.5, abs=0.005)
    assert max(angles) == pytest.approx(0.7, abs=1e-3)
    assert [simulation.step(Command(9, 9)) for _ in range(50)][-1].steering_angle == pytest.approx(
        0.7, abs=1e-3
    )


@pytest.mark.parametrize("speed", [0.5, 2, pytest.param(5, marks=pytest.mark.compiled), -0.5])
def test_a_steered_tractor_closes_an_offset_without_weaving(speed):
    scenario = {
        "tractor": {"type": "steered"},
        "trailers": [],
        "path": {"type": "line", "origin": [0, 0.1]},
    }
    result = run(scenario, start={"speed": speed}, speed=speed, duration=15, step=0.02)
    assert events(result) == []
    assert result.trace["tractor.y"].max() < 0.125
    assert result.trace["tractor.y"][-1] == pytest.approx(0.1, abs=5e-3)


def test_its_steering_gain_falls_with_speed():
    def first_angle(speed):
        scenario = {"tractor": {"type": "steered"}, "path": {"type": "line", "origin": [0, 0.01]}}
        scenario["controller"] = {"guide_pid": {"kp": 3, "ki": 0.5, "kd": 0}}
        return run(
            scenario, start={"speed": speed}, speed=speed, duration=0.02, record="full"
        ).trace["steering.angle"][1]

    assert first_angle(0.5) / first_angle(3) == pytest.approx((3 + 0.75) / (0.5 + 0.75), rel=0.01)


def test_the_bundled_robot_laps_its_square():
    result = run("small_robot", step=0.02)
    assert events(result) == []
    assert result.summary["metrics"]["max_guide_error"] < 0.05
    assert result.trace["tractor.yaw"][-1] > math.tau


@pytest.mark.parametrize(
    ("kind", "speed"),
    [
        ("steered", 0.8),
        ("differential", 0.8),
        ("differential", 0),
        ("tracked", 0.8),
        ("tracked", 0),
    ],
)
def test_cmd_vel_is_followed_by_every_kind(kind, speed):
    keys = {"tractor": {"type": kind, "track": 1}, "trailers": [], "stop_on": [], "step": 0.02}
    simulation = Simulation(load_scenario(keys))
    for _ in range(400):
        simulation.step(VelocityCommand(speed, 0.3))
    tractor = simulation.units["tractor"]
    assert (tractor.speed, tractor.yaw_rate) == pytest.approx((speed, 0.3), abs=0.012)
