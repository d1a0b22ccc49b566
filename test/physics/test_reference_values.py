"""The published reference values, and the same statics for other trains."""

import numpy as np
import pytest
from support.independent import axle_radii, limit_speed, steady_turn
from support.random_trains import random_train
from support.samples.trains import (
    REFERENCE,
    RIGID,
    events,
    radius,
    run,
    run_stiff,
    speed_table,
    units,
)

TALL = {"trailers": [{"cm": [0.4, 0, 1.2]}], "floor": {"friction": 1.2, "rolling_resistance": 0}}


def creep_up(scenario, start, rate=0.001):
    """Reach `start` m/s, then gain speed slowly until something happens."""
    speed = speed_table((0, 0), (30, start), (1030, start + 1000 * rate))
    return run_stiff(scenario, duration=1030, record_every=100, speed=speed)


def test_axle_radii_on_the_reference_circle():
    # This line puts the pivot, 0.25 m behind the sensor, on 3 m.
    line = float(np.hypot(3, 0.25))
    trace = run_stiff(REFERENCE, path={"center": [0, line], "radius": line}).trace
    radii = [radius(trace, unit, (0, line)) for unit in units(trace)]
    assert radii == pytest.approx([3, 2.8284, 2.5788, 2.3022, 1.9875], abs=2e-4)


def test_the_papers_tyre_slip_moves_the_third_trailer_7_mm_outward():
    result = run(REFERENCE, tyre={})
    rigid = axle_radii(result.summary["scenario"], radius(result.trace, "drive_unit", (0, 3)))
    assert radius(result.trace, "trailer_3", (0, 3)) - rigid[3] == pytest.approx(0.007, abs=0.001)


def test_the_ninth_trailer_runs_at_9_319_m_on_the_papers_circle():
    line = float(np.hypot(10, 0.25))
    trace = run(REFERENCE, trailers__count=9, duration=90, path={"radius": line}).trace
    assert radius(trace, "trailer_9", (0, line)) == pytest.approx(9.319, abs=0.002)


@pytest.mark.compiled
def test_the_reference_circle_holds_five_trailers_and_the_sixth_jackknifes(load_warnings):
    assert run(REFERENCE, trailers__count=5, duration=120).outcome == "completed"
    assert not load_warnings.text.count("too tight")
    assert events(run(REFERENCE, trailers__count=6, duration=200)) == [("jackknife", "trailer_6")]
    assert "trailer_6 will jackknife" in load_warnings.text


@pytest.mark.parametrize(("trailers", "expected"), [(1, 1.578), (3, 1.612)])
def test_skid_speed(trailers, expected):
    floor = {"friction": 0.15, "rolling_resistance": 0}
    result = creep_up(REFERENCE | {"floor": floor, "trailers": [{"count": trailers}]}, 1.5)
    _, unit = limit_speed(result.summary["scenario"], 3, "demand", 0.15)
    assert events(result) == [("skid", "tractor" if trailers == 1 else unit)]
    assert result.trace["drive_unit.speed"][-1] == pytest.approx(expected, rel=0.01)
    assert result.trace[f"{unit}.skid_margin"][-1] == 0


@pytest.mark.parametrize(("height", "expected"), [(0.2, 3.010), (0.1, 2.967), (0.4, 3.103)])
def test_capsize_speed(height, expected):
    trailer = TALL["trailers"][0] | {"hitch_height": height}
    result = creep_up(REFERENCE | TALL | {"trailers": [trailer]}, 2.9)
    statics, _ = limit_speed(result.summary["scenario"], 3, "tipping", 1)
    assert statics == pytest.approx(expected, abs=0.001)
    assert events(result) == [
        (kind, "trailer_1") for kind in ("wheel_lift", "side_lift", "capsize")
    ]
    assert result.trace["drive_unit.speed"].max() == pytest.approx(expected, rel=0.01)


def mixed_train_on_a_circle(seed, friction):
    side = 1 if seed % 2 else -1
    floor = {"friction": friction, "rolling_resistance": 0}
    path = {"center": [0, 7 * side], "radius": 7}
    train = random_train(np.random.default_rng(seed), most_trailers=4)
    return train | {"tyre": RIGID, "floor": floor, "path": path}, side


@pytest.mark.parametrize("seed", range(6))
def test_mixed_trains_have_the_radii_loads_and_margins_of_statics(seed):
    scenario, side = mixed_train_on_a_circle(seed, friction=0.9)
    result = run_stiff(scenario, speed=1.8, duration=50, record_every=100)
    trace, filled, centre = result.trace, result.summary["scenario"], (0, 7 * side)
    pivot = radius(trace, "drive_unit", centre)
    radii = [radius(trace, unit, centre) for unit in units(trace)[1:]]
    assert radii == pytest.approx(axle_radii(filled, pivot), abs=1e-4)
    for unit, expected in steady_turn(filled, pivot, 1.8, side).items():
        for wheel, load in expected["loads"].items():
            assert trace[f"{unit}.load_{wheel}"][-1] == pytest.approx(load, rel=1e-3)
        assert trace[f"{unit}.skid_margin"][-1] == pytest.approx(
            1 - expected["demand"] / 0.9, abs=1e-3
        )


@pytest.mark.compiled
@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("friction", [0.15, 2.5])
def test_mixed_trains_skid_or_tip_where_statics_says(seed, friction):
    scenario, side = mixed_train_on_a_circle(seed, friction)
    filled = run_stiff(scenario, duration=0.01).summary["scenario"]
    pivot = np.sqrt(7**2 - 0.25**2)
    (speed, unit), kind = min(
        (limit_speed(filled, pivot, "demand", friction, side), "skid"),
        (limit_speed(filled, pivot, "tipping", 1, side), "capsize"),
    )
    speeds = speed_table((0, 0), (200, 0.9 * speed), (1000, 1.1 * speed))
    result = run_stiff(scenario, duration=1000, record_every=100, speed=speeds)
    assert events(result)[-1] == (kind, unit)
    assert result.trace["drive_unit.speed"].max() == pytest.approx(speed, rel=0.02)
