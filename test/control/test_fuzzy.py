"""Fuzzy inference, its presets, fuzzy steering, and the switch for feed-forward."""

import json

import numpy as np
import pytest
from support.random_trains import random_train
from support.samples.trains import RIGID, G, events, run, speed_table

from agv_multitrailer import InputError, load_scenario
from agv_multitrailer.analysis.control_surface import speed_surface, steering_surface
from agv_multitrailer.cli.main import main
from agv_multitrailer.control.fuzzy import build_rule_base, fuzzy_output, infer
from agv_multitrailer.output.names import is_ours

TRACTORS = pytest.mark.parametrize("kind", ["hybrid", "differential", "tracked", "steered"])
LATE = {"command_delay": 0.03, "sensors": {"guide": {"rate": 25, "delay": 0.02}}}


def rule_base(**fuzzy):
    return build_rule_base(load_scenario({"controller": {"fuzzy": fuzzy}}).controller.fuzzy)


def test_inference_is_mamdani_with_a_centroid():
    base = rule_base(
        error_sets={"low": [-1, -1, 1], "high": [-1, 1, 1]},
        rate_sets={"any": [-1, -1, 1, 1]},
        output_sets={"down": [-1, -0.5, 0], "up": [0, 0.5, 1]},
        rules={"low": ["down"], "high": ["up"]},
    )
    # A triangle of base 1, cut at height h, has area h (1 - h / 2).
    down, up = (h * (1 - h / 2) for h in (0.2, 0.8))
    assert infer(base, 0.6, 0.0) == pytest.approx(0.5 * (up - down) / (up + down), abs=1e-3)
    assert infer(base, 7.0, -9.0) == pytest.approx(0.5, abs=1e-3)


def test_the_bundled_fuzzy_scenario_spells_out_the_linear_preset():
    linear = load_scenario({}, "controller.fuzzy.preset=linear").controller.fuzzy
    assert load_scenario("fuzzy").controller.fuzzy == linear != load_scenario({}).controller.fuzzy


@pytest.mark.parametrize("table", ["error_sets", "rate_sets", "output_sets", "rules"])
def test_any_table_of_ones_own_is_completed_by_the_linear_preset(table):
    linear = load_scenario("fuzzy").controller.fuzzy
    given = {"controller": {"fuzzy": {table: getattr(linear, table)}}}
    assert load_scenario(given).controller.fuzzy == linear


def test_a_preset_that_is_overruled_by_written_tables_gives_a_warning(caplog):
    load_scenario("fuzzy")
    assert not caplog.text
    load_scenario("fuzzy", "controller.fuzzy.preset=nonlinear")
    assert "the other preset's sets and rules are given" in caplog.text


def test_bad_steering_rules_are_refused_by_their_own_key():
    with pytest.raises(InputError, match=r"fuzzy_steering\.rules must have one row for each"):
        load_scenario({"controller": {"fuzzy_steering": {"rules": {"NB": ["ZE"]}}}})


@pytest.mark.parametrize("surface_of", [speed_surface, steering_surface])
@pytest.mark.parametrize("preset", ["linear", "nonlinear"])
def test_surfaces_are_odd_and_only_the_linear_one_is_near_a_plane(surface_of, preset):
    keys = {"preset": preset}
    surface = surface_of(load_scenario({"controller": {"fuzzy": keys, "fuzzy_steering": keys}}))
    outputs = surface.outputs / surface.outputs.max()
    assert outputs == pytest.approx(-outputs[::-1, ::-1], abs=1e-12)
    inputs = np.reshape(np.meshgrid(surface.errors, surface.rates), (2, -1)).T
    plane = inputs @ np.linalg.lstsq(inputs, outputs.ravel(), rcond=None)[0]
    misfit = np.abs(outputs.ravel() - plane).max()
    assert misfit < 0.05 if preset == "linear" else misfit > 0.2


def test_a_large_speed_error_gets_two_and_a_half_times_the_gain_of_a_small_one():
    # At an input set's peak one rule fires, and the centroid is its output set's peak.
    controller = load_scenario({}).controller
    base, ki = build_rule_base(controller.fuzzy), controller.speed_pid.ki
    gains = [fuzzy_output(base, error, 0.0) / error / ki for error in (0.04, 0.1)]
    assert gains == pytest.approx([1.5, 3.75], rel=0.005)


@pytest.mark.parametrize("preset", ["linear", "nonlinear"])
def test_near_the_line_fuzzy_steering_has_the_gains_of_the_guide_pid(preset):
    given = {"guide_pid": {"kp": 3000, "kd": 200}, "fuzzy_steering": {"preset": preset}}
    base = build_rule_base(load_scenario({"controller": given}).controller.fuzzy_steering)
    slopes = [fuzzy_output(base, *inputs) / 1e-6 for inputs in [(1e-6, 0.0), (0.0, 1e-6)]]
    assert slopes == pytest.approx([3000, 200], rel=0.05)  # the centroid is sampled


@pytest.mark.parametrize("given", [{"max_force": 0}, {"guide_pid": {"kp": 0, "kd": 0}}])
def test_scales_from_a_gain_or_force_of_zero_read_back(given):
    summary = run({"duration": 0.02, "controller": given | {"steering": "fuzzy"}}).summary
    assert run(json.loads(json.dumps(summary))).summary == summary


@TRACTORS
def test_it_is_the_rules_that_steer(kind):
    rules = {name: ["ZE"] * 5 for name in ("NB", "NS", "ZE", "PS", "PB")}
    controller = {"steering": "fuzzy", "fuzzy_steering": {"rules": rules}, "guide_pid": {"ki": 0}}
    scenario = {"tractor": {"type": kind}, "trailers": [], "controller": controller}
    assert run(scenario, duration=8).outcome == "guide_lost"


@pytest.mark.compiled
@TRACTORS
@pytest.mark.parametrize("timing", [{}, LATE])
def test_fuzzy_steering_settles_on_a_circle(kind, timing):
    scenario = {"tractor": {"type": kind}, "trailers": [{"count": 1}], "duration": 40, **timing}
    result = run(scenario, speed=1, controller__steering="fuzzy")
    assert events(result) == []
    assert result.summary["metrics"]["max_guide_error"] < 0.02
    assert np.abs(result.trace["guide_error"][-500:]).max() < 0.001


@TRACTORS
def test_fuzzy_steering_finds_the_line_in_reverse(kind):
    # The body behind a swivelling drive unit folds after some metres, whatever steers it.
    scenario = {
        "tractor": {"type": kind},
        "trailers": [],
        "duration": 4 if kind == "hybrid" else 20,
    }
    path = {"type": "line", "origin": [0, 0.01]}
    trace = run(scenario, path=path, speed=-0.4, controller__steering="fuzzy").trace
    assert trace["drive_unit.y"][-1] == pytest.approx(0.01, abs=0.002)


@pytest.mark.compiled
@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("keys", [{"sensors": {"speed_noise": 0.01}}, {"step": 0.04}, LATE])
def test_random_trains_stop_start_and_settle_under_the_default_rules(seed, keys):
    scenario = random_train(np.random.default_rng(seed)) | keys
    speed = speed_table((12, 1), (12, 0), (18, 0), (18, 0.5))
    result = run(scenario, speed=speed, duration=40, path__radius=15, controller__type="fuzzy")
    assert events(result) == []
    late = result.trace["drive_unit.speed"][result.trace["t"] > 35]
    assert late == pytest.approx(0.5, abs=0.01)


@pytest.mark.parametrize("feed_forward", [True, False])
def test_without_feed_forward_a_p_controller_lags_by_the_resistance_over_its_gain(feed_forward):
    controller = {"feed_forward": feed_forward, "speed_pid": {"kp": 500, "ki": 0}}
    scenario = {"controller": controller, "path": {"type": "line"}, "tyre": RIGID, "duration": 10}
    lag = 0 if feed_forward else 450 * G * 0.015 / (2 * 500)
    assert run(scenario).trace["drive_unit.speed"][-1] == pytest.approx(0.5 - lag, abs=1e-4)


def test_without_feed_forward_nothing_but_feedback_starts_the_train():
    controller = {"feed_forward": False, "speed_pid": {"kp": 0, "ki": 0}}
    trace = run({"controller": controller, "path": {"type": "line"}, "duration": 1}).trace
    assert trace["force_left"] + trace["force_right"] == pytest.approx(0, abs=1e-9)


def test_run_draws_the_surface_of_a_fuzzy_scenario_and_no_other(tmp_path):
    pytest.importorskip("matplotlib")
    command = ["run", "lap", "--out", str(tmp_path), "--force", "--set", "duration=0.1"]
    assert main([*command, "controller.steering=fuzzy"]) == 0
    assert is_ours(tmp_path / "control_surface.png")
    assert main(command) == 0
    assert not (tmp_path / "control_surface.png").exists()
