"""Paths, the guide sensor and the shipped controllers."""

import math

import numpy as np
import pytest
from support.samples.trains import RIGID, events, radius, run, speed_table

from agv_multitrailer import Command, Simulation, load_scenario

BOTH = pytest.mark.parametrize("controller", ["pid", "fuzzy"])


def reading_at(**scenario):
    return Simulation(load_scenario(scenario)).reading


def test_the_sensor_measures_along_its_bar():
    reading = reading_at(
        start={"y": -0.05, "yaw": -0.3}, path={"type": "line", "origin": [0, 0], "yaw": 0}
    )
    assert reading.guide_error == pytest.approx((0.05 + 0.25 * math.sin(0.3)) / math.cos(0.3))
    assert reading.guide_heading == pytest.approx(0.3)


@pytest.mark.parametrize("side", [1, -1])
def test_the_sensor_sees_a_circle_bend_away(side):
    reading = reading_at(path={"center": [0, 2 * side], "radius": 2}, trailers=[])
    assert reading.guide_error == pytest.approx(side * (2 - math.sqrt(4 - 0.25**2)))
    assert reading.guide_heading == pytest.approx(side * math.asin(0.25 / 2))


def test_the_line_is_lost_beyond_the_sensors_width():
    def start_beside(y):
        return run({"duration": 1, "start": {"y": y}, "path": {"type": "line", "origin": [0, 0]}})

    assert start_beside(0.199).outcome == "completed"
    assert start_beside(0.201).summary["events"] == [
        {"t": 0, "kind": "guide_lost", "unit": "drive_unit"}
    ]


def test_a_controller_that_loses_the_line_stops_and_the_trace_holds_the_last_error():
    result = run(
        {"duration": 20, "stop_on": [], "path": {"type": "square", "side": 6, "corner_radius": 0}}
    )
    assert events(result) == [("guide_lost", "drive_unit")]
    assert result.trace["drive_unit.speed"][-1] == 0
    assert result.trace["drive_unit.x"][-1] == pytest.approx(3.1, abs=0.2)
    assert np.isfinite(result.trace["guide_error"]).all()


def test_noise_has_the_stated_deviation_and_stays_out_of_the_trace():
    sensors = {"guide_noise": 0.01, "speed_noise": 0.02}
    simulation = Simulation(
        load_scenario({"trailers": [], "path": {"type": "line"}, "sensors": sensors})
    )
    readings = [simulation.step(Command(0, 0)) for _ in range(9000)]
    guide = np.array([reading.guide_error for reading in readings])
    assert len(set(guide)) == len(guide)
    assert guide.std() == pytest.approx(0.01, rel=0.03)
    assert np.std([0.1 * reading.left_wheel_rate for reading in readings]) == pytest.approx(
        0.02, rel=0.03
    )
    assert not simulation.finish().trace["guide_error"].any()


def test_a_square_is_driven_round_its_rounded_corners():
    path = {"type": "square", "side": 8, "corner_radius": 2}
    lap = 4 * 4 + 2 * math.pi * 2
    trace = run({"path": path, "speed": 1, "duration": lap + 4, "trailers": []}).trace
    x, y = np.abs(trace["drive_unit.x"]), np.abs(trace["drive_unit.y"] - 4)
    from_inner_square = np.hypot(np.maximum(x - 2, 0), np.maximum(y - 2, 0))
    assert from_inner_square == pytest.approx(2, abs=0.03)
    assert trace["drive_unit.yaw"][-1] > 2 * math.pi - 0.01


@BOTH
def test_the_train_stops_at_the_end_of_an_s_curve(controller):
    result = run(
        {"path": {"type": "s_curve"}, "speed": 1.2, "duration": 40}, controller__type=controller
    )
    trace = result.trace
    assert result.outcome == "completed"
    assert (trace["drive_unit.x"][-1], trace["drive_unit.y"][-1]) == pytest.approx(
        (4, 20), abs=0.03
    )
    assert np.ptp(trace["drive_unit.x"][-200:]) == 0


@pytest.mark.parametrize(
    "trailers", [0, 1, *(pytest.param(count, marks=pytest.mark.compiled) for count in (9, 30))]
)
def test_the_default_scenario_completes(trailers):
    result = run({"record_every": 100}, trailers__count=trailers)
    assert (result.outcome, events(result)) == ("completed", [])
    assert result.trace["drive_unit.speed"][-1] == pytest.approx(0.5, rel=0.005)
    assert radius(result.trace, "drive_unit", (0, 10)) == pytest.approx(10, abs=0.005)


@pytest.mark.compiled
@BOTH
@pytest.mark.parametrize("speed", [0.2, 1.5, 3.5])
@pytest.mark.parametrize(("trailers", "mass"), [(0, 50), (1, 1000), (9, 300), (30, 50), (30, 1000)])
def test_default_gains_hold_the_line_from_rest(trailers, mass, speed, controller):
    # A tractor with the grip and the force for its train.
    weight = max(100, trailers * mass / 8, mass * min(trailers, 1) / 2)
    tractor = {"mass": weight, "drive_unit": {"max_force": 4 * weight}}
    scenario = {"tractor": tractor, "trailers": [{"count": trailers, "mass": mass}], "speed": speed}
    result = run(
        scenario, path__radius=15, duration=90, record_every=10, controller__type=controller
    )
    assert events(result) == []
    assert result.summary["metrics"]["max_guide_error"] < 0.02
    assert result.trace["drive_unit.speed"][-1] == pytest.approx(speed, rel=0.01)
    assert result.trace["drive_unit.speed"].max() < 1.02 * speed


@BOTH
def test_a_sine_speed_is_followed(controller):
    speed = {"type": "sine", "mean": 0.6, "amplitude": 0.4, "period": 10, "phase": 1}
    trace = run({"speed": speed, "duration": 20}, controller__type=controller).trace
    expected = 0.6 + 0.4 * np.sin(2 * np.pi * trace["t"] / 10 + 1)
    assert trace["drive_unit.speed"][600:] == pytest.approx(expected[600:], abs=0.01)


@BOTH
def test_no_steady_speed_error_is_left_on_a_slope_that_the_train_turns_into(controller):
    scenario = {"floor": {"slope": [0, 0.04]}, "duration": 40, "speed": 1}
    path = {"type": "square", "side": 60, "corner_radius": 4, "center": [-24, 30]}
    trace = run(scenario, path=path, controller__type=controller).trace
    assert trace["force_left"][-1] > 110
    assert trace["drive_unit.speed"][-1] == pytest.approx(1, abs=0.003)


@BOTH
def test_saturation_does_not_wind_the_integral_up(controller):
    settings = {"type": controller, "max_force": 50, "max_acceleration": 10}
    trace = run(
        {"controller": settings, "speed": 1, "duration": 25, "path": {"type": "line"}}
    ).trace
    assert np.abs(trace["force_left"]).max() == 50
    assert 0.99 < trace["drive_unit.speed"].max() < 1.05


def test_the_derivative_filter_calms_the_answer_to_noise():
    def jitter(time_constant):
        scenario = {"duration": 5, "sensors": {"guide_noise": 0.001}}
        trace = run(scenario, controller__guide_pid__filter=time_constant).trace
        return np.std(trace["force_right"] - trace["force_left"])

    assert jitter(0.05) < 0.3 * jitter(0)


def test_a_train_backs_along_a_line_stops_and_goes_forward_again():
    speed = speed_table((0, -0.4), (5, -0.4), (5, 0), (9, 0), (9, 0.6))
    result = run({"speed": speed, "duration": 15, "path": {"type": "line"}})
    assert events(result) == []
    assert result.trace["tractor.speed"][[450, 850, -1]] == pytest.approx([-0.4, 0, 0.6], abs=0.005)


def test_in_reverse_the_drive_unit_still_finds_the_line():
    path = {"type": "line", "origin": [0, 0.01]}
    trace = run({"speed": -0.4, "duration": 4, "path": path, "trailers": []}).trace
    assert trace["drive_unit.y"][-1] == pytest.approx(0.01, abs=0.002)


HEAVY = {"trailers": [{"count": 3, "mass": 500}], "duration": 60}


@pytest.mark.parametrize("speed", [0, 0.5])
def test_on_a_descent_the_train_is_held_to_its_speed(speed):
    trace = run(HEAVY, floor__slope=[-0.05, 0], path__type="line", speed=speed).trace
    assert trace["drive_unit.speed"][-1] == pytest.approx(speed, abs=0.005)


def test_on_a_descent_the_train_still_stops_at_the_end_of_its_line():
    result = run(HEAVY, floor__slope=[-0.035, 0], path={"type": "line", "length": 20}, speed=1.5)
    assert result.trace["drive_unit.x"][-1] == pytest.approx(20, abs=0.05)


@pytest.mark.parametrize(
    "train",
    [
        {"trailers": [{"mass": 50}, {"mass": 1000}], "path": {"radius": 3}},
        {"trailers": [{"mass": 50, "wheelbase": 0.5, "cm": [0.3, 0, 1.3]}]},
    ],
)
def test_parking_gives_no_jolt(train):
    # Springs and slipping tyres let the drive unit answer a brake before the train does.
    stiff = {"wheel_stiffness": 1e9}
    train = train | {"tractor": stiff, "trailers": [unit | stiff for unit in train["trailers"]]}
    result = run(train, speed=speed_table((30, 0.5), (30, 0)), duration=38, tyre=RIGID)
    assert events(result) == []
    speed = result.trace["drive_unit.speed"]
    assert (np.diff(speed)[speed[1:] < 0.1] / 0.01).min() > -0.75
    assert speed[-1] == 0


@pytest.mark.compiled
def test_guide_noise_does_not_stall_a_train_near_its_pulling_limit():
    scenario = {"sensors": {"guide_noise": 0.002}, "trailers": [{"count": 10, "mass": 300}]}
    assert run(scenario, duration=70).trace["drive_unit.speed"][-1] == pytest.approx(0.5, rel=0.02)


def test_against_the_steering_stop_the_speed_is_still_held():
    trace = run({"trailers": [], "path": {"radius": 1.04}, "speed": 0.3, "duration": 40}).trace
    assert trace["drive_unit.speed"].max() < 0.4


@pytest.mark.parametrize(("step", "offset"), [(0.05, 0.25), (0.1, 0.25), (0.01, 0.05), (0.02, 0.1)])
def test_long_steps_and_close_sensors_stay_stable_at_speed(step, offset):
    result = run({"speed": 3.5, "duration": 60, "step": step}, sensors__guide_offset=offset)
    assert events(result) == []
    assert np.abs(result.trace["guide_error"][-100:]).max() < 0.002


def test_open_loop_forces_are_read_from_their_table():
    controller = {"type": "forces", "points": [[1, 10, 0], [2, 30, 900]]}
    trace = run({"controller": controller, "duration": 3, "stop_on": []}).trace
    assert trace["force_left"] == pytest.approx(np.interp(trace["t"], [1, 2], [10, 30]))
    assert trace["force_right"].max() == 400


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("lap", []),
        ("fuzzy", []),
        ("disturbances", []),
        ("skid", [("skid", "tractor")]),
        ("capsize", [(kind, "trailer_2") for kind in ("wheel_lift", "side_lift", "capsize")]),
    ],
)
@pytest.mark.compiled
def test_bundled_scenarios_show_what_they_say(name, expected):
    assert events(run(name)) == expected
