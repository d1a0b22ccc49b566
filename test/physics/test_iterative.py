"""The paper's algorithm: against its own equations, and against the multibody model."""

import numpy as np
import pytest
from support.independent import axle_radii
from support.random_trains import rough_ride
from support.samples.trains import (
    REFERENCE,
    G,
    events,
    loads,
    open_loop,
    radius,
    run,
    run_stiff,
    speed_table,
    units,
)

from agv_multitrailer.kernels import COMPILED

ITERATIVE = {"model": "iterative"}
TWO_WHEEL = {"steering": "two_wheel", "cm": [0.3, 0, 0.5]}
MODELS = pytest.mark.parametrize("model", ["multibody", "iterative"])


@pytest.mark.parametrize(
    "trailers",
    [
        [],
        [{"count": 3}],
        [TWO_WHEEL, {}, TWO_WHEEL],
        pytest.param([{"count": 9}], marks=pytest.mark.compiled),
    ],
)
def test_it_agrees_with_multibody_within_2_cm_on_the_papers_circle(trailers):
    scenario = {"trailers": trailers, "record_every": 10, "duration": 130 if COMPILED else 30}
    ours, papers = run(scenario).trace, run(scenario | ITERATIVE).trace
    assert list(papers) == [name for name in ours if not name.endswith((".z", ".roll", ".pitch"))]
    for unit in units(ours):
        gap = np.hypot(*(ours[f"{unit}.{axis}"] - papers[f"{unit}.{axis}"] for axis in "xy"))
        assert gap.max() < 0.02


def test_without_slip_it_has_the_radii_of_closed_hitches():
    result = run(REFERENCE | ITERATIVE)
    radii = [radius(result.trace, unit, (0, 3)) for unit in units(result.trace)]
    assert radii[1:] == pytest.approx(axle_radii(result.summary["scenario"], radii[0]), abs=1e-4)


@pytest.mark.parametrize("force", [90, -90])
def test_acceleration_is_force_over_total_mass(force):
    trace = run(
        open_loop((0, force, force), duration=1, **ITERATIVE), floor__rolling_resistance=0
    ).trace
    assert trace["trailer_3.speed"][-1] == pytest.approx(force / 225)
    assert trace["drive_unit.x"][-1] == pytest.approx(force / 450)


def test_the_steering_moment_is_the_force_difference_times_half_the_track():
    drive_unit = {"inertia": 2, "steering_damping": 0}
    scenario = open_loop((0, -5, 5), duration=0.5, tractor={"drive_unit": drive_unit}, **ITERATIVE)
    trace = run(scenario, floor__rolling_resistance=0).trace
    assert trace["drive_unit.yaw"][-1] == pytest.approx(0.5 * (10 * 0.26 / 2) * 0.5**2)


def test_it_stops_at_the_steering_stop_and_holds_still_when_braked():
    points = (0, 0, 200), (2, 0, 200), (2, 0, 0, 0.5)
    trace = run(open_loop(*points, duration=6, **ITERATIVE)).trace
    assert (trace["drive_unit.yaw"] - trace["tractor.yaw"]).max() == pytest.approx(1.4)
    assert np.ptp(trace["trailer_3.x"][-100:]) == np.ptp(trace["drive_unit.yaw"][-100:]) == 0


@MODELS
def test_two_wheel_trailers_rest_part_of_their_weight_on_the_unit_ahead(model):
    trace = run(
        open_loop((0, 0, 0), duration=0.1, trailers=[TWO_WHEEL | {"count": 2}], model=model)
    ).trace
    second = 100 * 0.3 / 1.2
    first = (100 * 0.3 - second * 0.3) / 1.2
    pivot = 50 - first * 0.3
    axles = [50 + pivot, 100 + first - pivot, 100 + second - first, 100 - second]
    assert [load[-1] / G for load in loads(trace).values()] == pytest.approx(
        np.repeat(axles, 2) / 2
    )


@MODELS
def test_a_two_wheel_trailer_balanced_over_its_axle_does_not_tip_backward(model):
    result = run_stiff(
        {"duration": 5, "model": model, "trailers": [TWO_WHEEL | {"cm": [0, 0, 0.6]}]}
    )
    assert events(result) == []
    assert sum(loads(result.trace).values())[[0, -1]] == pytest.approx(250 * G)


def test_side_forces_loads_slip_and_drift_follow_the_papers_equations():
    scenario = {
        "duration": 30,
        "speed": 2,
        "record": "full",
        "path": {"radius": 5},
        "trailers": [{}],
    }
    last = {name: values[-1] for name, values in run(scenario | ITERATIVE).trace.items()}
    centrifugal = 100 * last["trailer_1.speed"] ** 2 / last["trailer_1.turn_radius"]
    side = last["trailer_1.lateral_force_rear_left"] + last["trailer_1.lateral_force_rear_right"]
    load = last["trailer_1.load_rear_left"] + last["trailer_1.load_rear_right"]
    right, left = (
        last[f"trailer_1.load_rear_{s}"] + last[f"trailer_1.load_front_{s}"]
        for s in ("right", "left")
    )
    assert side == pytest.approx(centrifugal * (1.2 - 0.4) / 1.2, rel=1e-4)
    assert (right - left) * 0.3 == pytest.approx(centrifugal * 0.5, rel=1e-4)
    assert last["trailer_1.drift_angle"] == pytest.approx(np.arctan(0.075 * side / load), rel=1e-4)
    assert last["drive_unit.load_left"] == last["drive_unit.load_right"]


@pytest.mark.parametrize("side", [1, -1])
@pytest.mark.parametrize(
    ("keys", "event", "limit"),
    [
        ({"floor": {"friction": 0.15}, "trailers": [{}]}, ("skid", "tractor"), lambda _: 0.15 * G),
        (
            {"trailers": [{"cm": [0.4, 0.05, 1.2]}]},
            ("capsize", "trailer_1"),
            lambda side: G * (0.3 + 0.05 * side) / 1.2,
        ),
    ],
)
def test_it_stops_at_the_papers_point_mass_limits(keys, event, limit, side):
    path = {"center": [0, 3 * side], "radius": 3}
    result = run(ITERATIVE | keys, path=path, speed=speed_table((0, 1), (60, 4)), duration=60)
    unit, trace = event[1], result.trace
    assert events(result)[-1] == event
    squared_speed = trace[f"{unit}.speed"][-1] ** 2
    assert squared_speed / radius(trace, unit, path["center"]) == pytest.approx(
        limit(side), rel=0.01
    )


@pytest.mark.parametrize("seed", range(30 if COMPILED else 3))
@MODELS
def test_on_a_rough_ride_with_two_wheel_trailers_hitches_stay_closed(seed, model):
    scenario = rough_ride(seed, duration=5) | {"model": model}
    for trailer in scenario["trailers"][::2]:
        trailer["steering"] = "two_wheel"
    trace = run(scenario).trace
    assert all(np.isfinite(values).all() for values in trace.values())
    assert min(load.min() for load in loads(trace).values()) >= 0

    def point(unit, x, height):
        roll, pitch = (trace.get(f"{unit}.{angle}", 0) for angle in ("roll", "pitch"))
        x = x + height * (np.sin(pitch) - 1j * np.sin(roll) * np.cos(pitch))
        return trace[f"{unit}.x"] + 1j * trace[f"{unit}.y"] + x * np.exp(1j * trace[f"{unit}.yaw"])

    chassis, names = [scenario["tractor"], *scenario["trailers"]], units(trace)[1:]
    for index in range(1, len(chassis)):
        height = chassis[index]["hitch_height"]
        pin = point(names[index - 1], -chassis[index - 1]["hitch_offset"], height)
        assert abs(point(names[index], chassis[index]["length"], height) - pin).max() < 1e-8
