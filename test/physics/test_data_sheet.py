"""A tractor given by its data sheet does what the sheet says. Expected values are closed forms."""

import json
import math
import re

import numpy as np
import pytest
from support.running.verdicts import stops_of
from support.samples.trains import RIGID, G, events, open_loop, run, run_stiff

from agv_multitrailer import InputError, load_scenario
from agv_multitrailer.analysis.check.verdict import judge
from agv_multitrailer.analysis.limits.search import most_trailers
from agv_multitrailer.analysis.safety.steady_trains import steady_trains
from agv_multitrailer.inputs.fields import to_mapping
from agv_multitrailer.scenario.train import sustained_force
from agv_multitrailer.simulation.engine import Engine

OWN = 0.015 * 150 * G  # the rolling resistance of the default tractor
PULLS = {"rated_drawbar_pull": 100, "peak_drawbar_pull": 300, "peak_pull_time": 0.5}
RATED, PEAK = 100 + OWN, 300 + OWN
FULL = 1e4  # more than any drive here gives
MOTOR = {"resistance": 0.05, "inductance": 0, "torque_constant": 0.1, "gear": 10}  # 10 N/A
FRICTIONLESS = {"tyre": RIGID, "floor": {"friction": 2, "rolling_resistance": 0}}


def tractor(sheet, **drive):
    return {"data_sheet": sheet, "drive_unit": drive}


def drive_force(trace):
    """Of each step, from the acceleration of the default train on a frictionless floor."""
    return 450 * np.diff(trace["tractor.speed"]) / 0.01


@pytest.mark.parametrize("drive", [{}, {"motor": MOTOR}])
def test_the_hitch_gets_the_peak_pull_for_its_time_and_then_the_rated_pull(drive):
    sledge = [{"mass": 1e5, "cm": [0.4, 0, 0], "hitch_height": 0}]
    # The sledge is too heavy to gain speed, and rolls freely on a strip of its own.
    free = {"center": [-12, 0], "size": [21.5, 5], "rolling_resistance": 0}
    scenario = open_loop([0, FULL, FULL], tractor=tractor(PULLS, **drive), trailers=sledge)
    result = run_stiff(scenario, floor={"zones": [free]}, tyre=RIGID, duration=1, record="full")
    pull = result.trace["hitch_1.force_x"]
    assert pull[10:50] == pytest.approx(300, rel=0.005)
    assert pull[55:] == pytest.approx(100, rel=0.005)
    assert result.summary["metrics"]["derated_time"] == pytest.approx(0.5)
    rms = math.sqrt((PEAK**2 + RATED**2) / 2)
    assert result.summary["metrics"]["rms_drive_force"] == pytest.approx(rms)


@pytest.mark.parametrize("sign", [1, -1])
def test_less_force_lasts_longer_and_a_rest_gives_some_of_the_budget_back(sign):
    force, budget = 250, (PEAK**2 - RATED**2) * 0.5
    side = sign * force / 2
    points = [0, side, side], [1.5, side, side], [1.5, 0, 0], [2.5, 0, 0], [2.5, side, side]
    scenario = open_loop(*points, tractor=tractor(PULLS), **FRICTIONLESS)
    given = sign * drive_force(run_stiff(scenario, duration=3.2).trace)
    is_full, excess = given > (force + RATED) / 2, force**2 - RATED**2
    assert 0.01 * is_full[:150].sum() == pytest.approx(budget / excess, abs=0.01)
    assert 0.01 * is_full[150:].sum() == pytest.approx(RATED**2 * 1.0 / excess, abs=0.015)
    assert given[[140, -1]] == pytest.approx(RATED, rel=1e-3)


def test_a_derated_drive_keeps_the_force_difference_that_steers():
    scenario = open_loop([0, 120, 160, 1], tractor=tractor(PULLS, motor=MOTOR, brake_force=500))
    trace = run(scenario, duration=1).trace
    left, right = trace["motor.force_left"][-1], trace["motor.force_right"][-1]
    assert (right - left, left + right) == pytest.approx((40, math.sqrt(RATED**2 - 40**2)))


def test_the_duty_of_a_part_of_a_run():
    points = [0, FULL, FULL], [0.245, FULL, FULL], [0.245, 0, 0]
    engine = Engine(load_scenario(open_loop(*points, tractor=tractor(PULLS), duration=1)))
    for _ in range(25):
        engine.step(engine.own_command())
    first = engine.drive_duty()
    engine.drive_to_end()
    whole, cooled = engine.drive_duty(), 0.75 * RATED**2 / (0.5 * (PEAK**2 - RATED**2))
    assert (first.rms_force, whole.rms_force) == pytest.approx((PEAK, PEAK / 2))
    assert (whole.most_heat, whole.heat) == pytest.approx((0.5, 0.5 - cooled))
    assert (whole.since(first).rms_force, whole.derated_time) == (0, 0)
    plain = load_scenario({})
    assert (Engine(plain).drive_duty(), sustained_force(plain)) == (None, math.inf)


def test_a_rated_pull_alone_is_also_the_most_and_is_never_derated():
    scenario = open_loop([0, FULL, FULL], tractor=tractor({"rated_drawbar_pull": 100}))
    metrics = run(scenario, duration=0.2).summary["metrics"]
    assert (metrics["rms_drive_force"], metrics["derated_time"]) == (pytest.approx(RATED), 0)


@pytest.mark.compiled
@pytest.mark.parametrize("rise", [0, 0.02])
def test_the_rated_pull_bounds_the_number_of_trailers(rise):
    scenario = load_scenario({"tractor": tractor(PULLS), "floor": {"slope": [0, rise]}})
    per_kg = G * (0.015 + rise) / math.hypot(1, rise)
    count = int((RATED / per_kg - 150) / 100)
    assert most_trailers(steady_trains(scenario)) == {"count": count, "limited_by": "rated pull"}


@pytest.mark.parametrize(("test_load", "towed"), [(0, 0), (200, 200), (0, 200)])
def test_the_braking_deceleration_is_that_of_the_tractor_with_its_test_load(test_load, towed):
    sheet = {"braking_deceleration": 1.2, "braking_test_load": test_load}
    scenario = open_loop([0, 0, 0, 1], tractor=tractor(sheet), start={"speed": 1})
    trace = run_stiff(scenario, trailers=[{"count": towed // 100}], duration=2).trace
    deceleration = 0.015 * G + (1.2 - 0.015 * G) * (150 + test_load) / (150 + towed)
    assert trace["drive_unit.x"][-1] == pytest.approx(1 / (2 * deceleration), rel=1e-3)


@pytest.mark.parametrize("kind", ["hybrid", "steered"])
def test_the_outer_corner_runs_on_the_turning_radius_at_full_lock(kind):
    """A 3-4-5 triangle: the corner is 1.5 m ahead of the turn's centre and 2 m out from it."""
    keys = {"type": kind, "wheelbase": 1.2, "body": {"front": 1.5, "width": 0.8}}
    scenario = load_scenario({"tractor": keys | {"data_sheet": {"outer_turning_radius": 2.5}}})
    assert scenario.tractor.drive_unit.max_steering_angle == pytest.approx(math.atan(1.2 / 1.6))


@pytest.mark.parametrize("battery", [{}, {"battery": {"capacity": 1, "resistance": 0}}])
@pytest.mark.parametrize("drive", [{}, {"motor": MOTOR | {"resistance": 1e-4}}])
@pytest.mark.parametrize("recovers", [True, False])
def test_a_start_and_a_stop_cost_what_the_efficiency_says(recovers, drive, battery):
    sheet = {"drive_efficiency": 0.8, "regenerative_braking": recovers}
    points = [0, 225, 225], [0.995, 225, 225], [0.995, -225, -225]  # to 1 m/s, and back to rest
    scenario = open_loop(*points, tractor=tractor(sheet, **drive), **FRICTIONLESS, **battery)
    summary = run_stiff(scenario, duration=2).summary
    drawn = 225 / 0.8 - recovers * 225 * 0.8
    energy, metrics = summary["energy"], summary["metrics"]
    assert 3600 * metrics["energy_wh"] == pytest.approx(drawn, rel=1e-3)
    assert energy["drive_losses"] + energy["electrical"] == pytest.approx(drawn, rel=1e-3)
    assert abs(energy["residual"]) < 0.01
    if battery:
        assert 3600 * (1 - metrics["final_charge"]) == pytest.approx(drawn, rel=1e-3)


@pytest.mark.parametrize(("resistance", "power"), [(0.05, 100 / 0.8), (1, 100 + 2 * 5**2)])
def test_the_windings_loss_is_part_of_the_efficiency_unless_it_is_larger(resistance, power):
    """100 N at 1 m/s, with 5 A in each motor."""
    drive = tractor({"drive_efficiency": 0.8}, motor=MOTOR | {"resistance": resistance})
    scenario = open_loop([0, 50, 50], tractor=drive, start={"speed": 1}, tyre=RIGID)
    result = run_stiff(scenario, floor={"rolling_resistance": 100 / (450 * G)}, duration=0.5)
    assert result.summary["energy"]["supplied"] == pytest.approx(0.5 * power, rel=1e-3)


def test_without_regenerative_braking_one_side_does_not_feed_the_other():
    keys = {"type": "differential", "data_sheet": {"regenerative_braking": False}}
    scenario = open_loop([0, -2, 2], tractor=keys, trailers=[], start={"speed": 2}, **FRICTIONLESS)
    energy = run_stiff(scenario, duration=0.1).summary["energy"]
    assert energy["supplied"] == pytest.approx(2 * 2 * 0.1, rel=0.01)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        (tractor(PULLS, max_force=400), "max_force is 400 N, but .*peak_drawbar_pull .* 161.036 N"),
        (tractor({"braking_deceleration": 2}, brake_force=9), "brake_force .*braking_deceleration"),
        (
            tractor({"outer_turning_radius": 2}, max_steering_angle=0.2),
            "max_steering_angle .*outer_turning_radius",
        ),
        (tractor({"rated_drawbar_pull": 900}, max_force=400), "max_force .*rated_drawbar_pull"),
        (tractor({"peak_drawbar_pull": 900}, motor={}), "motor gives 420 N .*peak_drawbar_pull"),
        (tractor(PULLS | {"rated_drawbar_pull": 301}), "rated_drawbar_pull .*peak_drawbar_pull"),
        (tractor({"peak_pull_time": 60}), "peak_pull_time needs a `rated_drawbar_pull`"),
        (tractor({"braking_test_load": 60}), "braking_test_load needs a `braking_deceleration`"),
        (tractor({"outer_turning_radius": 1}), "must be between 1.191 and"),  # hypot(1.125, 0.39)
        (tractor({"outer_turning_radius": 2}) | {"type": "tracked"}, "turns on the spot"),
        (tractor({"outer_turning_radius": 2}) | {"type": "differential"}, "turns on the spot"),
        (tractor({"drive_efficiency": 80}), "drive_efficiency is 80; must be at most 1"),
    ],
)
def test_a_contradiction_names_both_keys(keys, message):
    with pytest.raises(InputError, match=message):
        load_scenario({"tractor": keys})


def test_a_figure_that_was_rounded_is_no_contradiction():
    scenario = load_scenario({"tractor": tractor(PULLS, max_force=161)})
    assert scenario.tractor.drive_unit.max_force == 161


def test_a_train_that_asks_more_than_the_sheet_or_the_floor_gives_gets_warnings(load_warnings):
    load_scenario({"tractor": tractor(PULLS | {"braking_deceleration": 2})})
    assert load_warnings.text == ""
    keys = tractor(PULLS | {"braking_deceleration": 9})
    load_scenario({"tractor": keys, "trailers": [{"mass": 850}]})
    assert re.search("rated_drawbar_pull: .* takes 147 N, .* sustains 122 N", load_warnings.text)
    assert "braking_deceleration takes 1328 N" in load_warnings.text


def test_a_summary_repeats_its_run_and_also_loads_with_other_loads_and_floors(tmp_path):
    first = run("tugger_train", duration=0.5, tractor__data_sheet__peak_pull_time=0.01)
    (file := tmp_path / "summary.json").write_text(json.dumps(first.summary))
    assert run(file).summary == first.summary
    changes = {"floor.rolling_resistance": 0.005, "tractor.packages": [{"mass": 300}]}
    other = load_scenario(file, changes | {"trailers.count": 1})
    assert other.tractor.drive_unit == load_scenario(file).tractor.drive_unit


@pytest.mark.compiled
def test_the_bundled_tugger_keeps_to_its_rating_and_stops_straight(load_warnings):
    scenario = load_scenario("tugger_train")
    result = run("tugger_train")
    assert (events(result), load_warnings.text) == ([], "")
    metrics = result.summary["metrics"]
    assert metrics["derated_time"] == 0
    assert metrics["rms_drive_force"] < sustained_force(scenario)
    (cart,) = to_mapping(scenario.trailers)
    carts = [cart | {"count": 1, "packages": []}, cart | {"count": 3}]
    stops = stops_of(judge(load_scenario("tugger_train", {"trailers": carts})))
    assert [stop.troubles for stop in stops if stop.troubles] == []
    assert max(stop.hitch_angle for stop in stops) < metrics["max_hitch_angle"] + 0.05
