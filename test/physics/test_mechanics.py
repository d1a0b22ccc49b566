"""Cases with a closed form, and a transient against an independent model."""

import numpy as np
import pytest
from support.independent import roll_without_slip
from support.random_trains import random_train
from support.samples.trains import RIGID, G, events, loads, open_loop, run, run_stiff, stiff, units

from agv_multitrailer import Command, Simulation

FREE = {"rolling_resistance": 0}
ALONE = {"trailers": []}


@pytest.mark.parametrize("force", [100, -100])
@pytest.mark.parametrize("trailers", [0, 3, 200])
def test_acceleration_is_force_over_mass(trailers, force):
    scenario = open_loop((0, force, force), duration=1, floor=FREE)
    trace = run_stiff(scenario, trailers__count=trailers).trace
    acceleration = 2 * force / (150 + 100 * trailers)
    assert trace[f"{units(trace)[-1]}.speed"][-1] == pytest.approx(acceleration, rel=1e-6)
    assert trace["drive_unit.x"][-1] == pytest.approx(acceleration / 2, rel=1e-6)


def test_static_loads_follow_the_lever_rule_with_packages():
    trailer = {"packages": [{"mass": 50, "position": [0.1, 0.15, 0.9]}]}
    trace = run_stiff(
        open_loop((0, 0, 0), duration=0.1, trailers=[trailer], tractor={"cm": [0.3, 0.07, 0.3]})
    ).trace
    # The trailer's 150 kg stand at x = 0.3 of 0.8 and y = 0.05 of ±0.3.
    front, shift = 150 * 0.3 / 0.8, 150 * 0.05 / (4 * 0.3)
    expected = {
        "drive_unit.load_left": 40,
        "drive_unit.load_right": 40,
        "tractor.load_rear_left": 45,
        "tractor.load_rear_right": 25,
        "trailer_1.load_front_left": front / 2 + shift,
        "trailer_1.load_front_right": front / 2 - shift,
        "trailer_1.load_rear_left": (150 - front) / 2 + shift,
        "trailer_1.load_rear_right": (150 - front) / 2 - shift,
    }
    for row in (0, -1):
        assert {name: load[row] / G for name, load in loads(trace).items()} == pytest.approx(
            expected
        )
    assert trace["trailer_1.capsize_margin"][0] == pytest.approx(0.25 / 0.3)


def test_a_load_in_one_corner_lifts_the_opposite_wheel():
    result = run_stiff(open_loop((0, 0, 0), duration=0.1, trailers=[{"cm": [0.72, 0.24, 0.5]}]))
    weights = [load[-1] / G for load in loads(result.trace, "trailer_1").values()]
    assert weights == pytest.approx([80, 10, 10, 0])
    assert events(result) == [("wheel_lift", "trailer_1")]


def test_acceleration_and_the_hitchs_pull_shift_load_rearward():
    trace = run_stiff(open_loop((0, 125, 125), duration=1, floor=FREE), trailers__count=1).trace
    # At 1 m/s²: masses times heights on the tractor, and 100 N of pull at 0.2 m.
    tractor_shift = (50 * 0.1 + 100 * 0.3 + 100 * 0.2) / 1.0
    trailer_shift = 100 * (0.5 - 0.2) / 0.8
    assert trace["tractor.load_rear_left"][-1] == pytest.approx((50 * G + tractor_shift) / 2)
    assert trace["trailer_1.load_rear_left"][-1] == pytest.approx((50 * G + trailer_shift) / 2)


def test_rolling_resistance_sticks_then_drags_then_stops_the_train_for_good():
    resistance = 0.015 * 450 * G
    stuck = run_stiff(open_loop((0, 0.49 * resistance, 0.49 * resistance), duration=5)).trace
    assert abs(stuck["drive_unit.x"]).max() < resistance / 1e10  # no more than its springs give
    assert np.ptp(stuck["drive_unit.x"][10:]) == 0
    trace = run_stiff(open_loop((0, 100, 100), (2, 100, 100), (2, 0, 0), duration=10)).trace
    speed = 2 * (200 - resistance) / 450
    assert trace["drive_unit.x"][-1] == pytest.approx(speed + speed**2 / (2 * 0.015 * G), rel=1e-3)
    assert np.ptp(trace["drive_unit.x"][-300:]) == 0


@pytest.mark.parametrize("slope", [[0, 0], [0.08, 0], [0, 0.1], [-0.05, 0.05]])
@pytest.mark.parametrize("tyre", [{}, RIGID])
def test_a_braked_train_holds_exactly_still(slope, tyre):
    trace = run(open_loop((0, 0, 0, 1), duration=20, tyre=tyre, floor={"slope": slope})).trace
    assert max(np.ptp(trace[f"{unit}.{axis}"]) for unit in units(trace) for axis in "xy") == 0


def test_an_unbraked_train_rolls_down_a_slope():
    angle = np.arctan(0.1)
    trace = run_stiff(open_loop((0, 0, 0), duration=2, floor={"slope": [0.1, 0]})).trace
    expected = -2 * G * (np.sin(angle) - 0.015 * np.cos(angle))
    assert trace["drive_unit.speed"][-1] == pytest.approx(expected, rel=1e-4)


def test_a_side_slope_tips_a_trailer_at_half_track_over_height():
    def outcome(slope):
        keys = {"trailers": [{"cm": [0.4, 0, 1.5], "hitch_height": 0}], "stop_on": ["capsize"]}
        return run_stiff(
            open_loop((0, 0, 0, 1), duration=0.5, floor={"slope": [0, slope]}, **keys)
        ).outcome

    assert (outcome(0.199), outcome(0.201)) == ("completed", "capsize")


@pytest.mark.parametrize("locks", [False, True])
def test_braking_is_limited_by_the_brake_or_else_by_grip(locks):
    brake = 1 if locks else 0.2
    points = (0, 50, 50), (3, 50, 50), (3, 0, 0, brake)
    result = run_stiff(open_loop(*points, duration=5, floor=FREE | {"friction": 0.3}, **ALONE))
    # Locked: 150 a = 0.3 (100 g + 35 a), since braking throws 35 kg·m forward.
    deceleration = 0.3 * 100 * G / (150 - 0.3 * 35) if locks else 2 * 80 / 150
    assert result.trace["drive_unit.x"][-1] == pytest.approx(
        3 + 2**2 / (2 * deceleration), rel=1e-3
    )
    assert events(result) == ([("wheel_spin", "drive_unit")] if locks else [])


def test_too_much_force_spins_the_wheels_and_is_no_skid():
    scenario = open_loop((0, 400, 400), duration=1, floor=FREE | {"friction": 0.3}, record="full")
    result = run_stiff(scenario | ALONE)
    assert result.trace["drive_unit.speed"][-1] == pytest.approx(
        0.3 * 100 * G / (150 + 0.3 * 35), rel=1e-4
    )
    assert events(result) == [("wheel_spin", "drive_unit")]
    assert result.trace["drive_unit.longitudinal_slip_left"][-1] > 0.5


def test_slip_is_k_times_force_over_load():
    trace = run({"duration": 20, "speed": 2, "record": "full"}).trace
    for unit, wheel in (
        ("drive_unit", "left"),
        ("tractor", "rear_right"),
        ("trailer_3", "rear_left"),
    ):
        for direction, k in (("longitudinal", 0.006), ("lateral", 0.075)):
            force, load = trace[f"{unit}.{direction}_force_{wheel}"], trace[f"{unit}.load_{wheel}"]
            slip = trace[f"{unit}.{direction}_slip_{wheel}"]
            assert slip[-1] == pytest.approx(k * force[-1] / load[-1], rel=1e-3)
    assert trace["trailer_3.lateral_force_rear_left"][-1] > 5


def test_a_train_that_loses_grip_really_slides_outward():
    result = run("skid", stop_on=[], record="full")
    assert events(result)[0] == ("skid", "tractor")
    assert np.hypot(result.trace["tractor.x"], result.trace["tractor.y"] - 3)[1000:].max() > 3.1
    assert np.abs(result.trace["tractor.lateral_speed"]).max() > 0.3


@pytest.mark.parametrize("side", [1, -1])
def test_steering_ends_at_its_stop(side):
    scenario = open_loop((0, -100 * side, 100 * side), duration=3, **ALONE)
    trace = run(scenario, tractor__drive_unit__max_steering_angle=0.6).trace
    angle = side * (trace["drive_unit.yaw"] - trace["tractor.yaw"])
    assert angle.max() == pytest.approx(0.6, abs=1e-6)
    assert angle[-1] == pytest.approx(0.6, abs=1e-6)


def test_pushing_trailers_backward_folds_them():
    points = (0, -80, -78), (0.5, -80, -80)
    assert (
        run(open_loop(*points, duration=30, stop_on=["jackknife"], floor={"friction": 2})).outcome
        == "jackknife"
    )


def test_forces_beyond_the_drives_are_clamped():
    simulation = Simulation(stiff({"floor": FREE | {"friction": 2}}))
    for _ in range(10):
        simulation.step(Command(1e300, 1e9))
    assert simulation.finish().trace["drive_unit.speed"][-1] == pytest.approx(0.1 * 800 / 450)


@pytest.mark.parametrize("seed", range(3))
def test_a_weaving_train_agrees_with_kanes_method(seed):
    train = random_train(np.random.default_rng(seed + 20), most_trailers=3)
    times, common, difference = (
        [0, 1, 2, 3, 4],
        [300, 400, 0, -100, 0],
        np.array([0, 25, -10, -25, 10]),
    )
    points = np.transpose([times, common - difference, common + difference]).tolist()
    train["tractor"]["drive_unit"]["max_force"] = 1000
    floor = FREE | {"friction": 3}
    result = run_stiff(open_loop(*points, duration=4, step=0.001, tyre=RIGID, floor=floor, **train))

    def forces(t):
        # The product holds each force for a step, which delays it by half of one.
        return [np.interp(t - 0.0005, times, column) for column in np.transpose(points)[1:]]

    expected = roll_without_slip(result.summary["scenario"], forces, 4, dt=0.01)
    names = ["drive_unit.x", "drive_unit.y", *(f"{unit}.yaw" for unit in units(result.trace))]
    assert result.summary["metrics"]["min_skid_margin"] > 0.1
    assert abs(expected[1]) > 0.2
    assert [result.trace[name][-1] for name in names] == pytest.approx(expected, abs=2e-3)
