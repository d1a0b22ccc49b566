"""From `--vary` to cases, and the statistics of their results."""

import math
import subprocess
import sys

import numpy as np
import pytest
from support.running.sweeps import sweep

from agv_multitrailer import load_scenario
from agv_multitrailer.analysis.sweep.estimates import classes_of, first_order_index, wilson_interval
from agv_multitrailer.analysis.sweep.planning import plan_sweep
from agv_multitrailer.inputs.yaml_text import parse
from agv_multitrailer.output.yaml_output import yaml_of


def plan(*varied, samples=None, seed=0, overrides=()):
    return plan_sweep("circle", overrides, varied, samples, seed)


def values(of, key):
    return [of.values(case)[key] for case in range(of.size)]


def test_grids_give_every_combination_with_the_last_key_turning_fastest():
    grid = plan("speed=linspace(0.1, 0.3, 3)", "trailers[0].steering=[turntable, two_wheel]")
    assert values(grid, "speed") == [0.1, 0.1, 0.2, 0.2, 0.3, 0.3]
    assert values(grid, "trailers[0].steering") == ["turntable", "two_wheel"] * 3


def test_each_point_of_a_grid_gets_draws_of_its_own():
    mixed = plan("speed=1,2", "floor.friction=uniform(0.2,0.8)", samples=5)
    assert values(mixed, "speed") == [1, 2] * 5
    assert len({*values(mixed, "floor.friction")}) == len({*values(mixed, "seed")}) == 10


def test_draws_and_noise_depend_only_on_the_seed_and_the_case():
    few = plan("speed=uniform(1,2)", samples=5)
    more = plan("tractor.mass=normal(200,10)", "speed=uniform(1,2)", samples=9)
    other = plan("speed=uniform(1,2)", samples=5, seed=1)
    for key in ("speed", "seed"):
        assert values(few, key) == values(more, key)[:5]
        assert not {*values(few, key)} & {*values(other, key)}


def test_setting_the_seed_gives_all_cases_the_same_noise():
    assert values(plan("speed=1,2", overrides=["seed=7"]), "seed") == [7, 7]


@pytest.mark.parametrize(
    ("spec", "mean", "deviation", "low", "high"),
    [
        ("uniform(1, 4)", 2.5, 3 / math.sqrt(12), 1, 4),
        ("normal(5, 0.5)", 5, 0.5, 0, 10),
        ("normal(1, 1, 1, null)", 1 + math.sqrt(2 / math.pi), math.sqrt(1 - 2 / math.pi), 1, 9),
        (
            "loguniform(1, 10)",
            9 / math.log(10),
            math.sqrt(99 / math.log(100) - (9 / math.log(10)) ** 2),
            1,
            10,
        ),
        ("integers(1, 6)", 3.5, math.sqrt(35 / 12), 1, 6),
        ("choice(1, 1, 4)", 2, math.sqrt(2), 1, 4),
    ],
)
def test_distributions_have_their_textbook_moments(spec, mean, deviation, low, high):
    drawn = np.array(values(plan(f"speed={spec}", samples=4000), "speed"))
    assert drawn.mean() == pytest.approx(mean, abs=4 * deviation / math.sqrt(4000))
    assert drawn.std() == pytest.approx(deviation, rel=0.05)
    assert low <= drawn.min() <= drawn.max() <= high


def test_gains_follow_each_case():
    cases = plan("trailers[0].mass=100,900")
    light, heavy = (cases.scenario(case, {}).controller for case in (0, 1))
    assert heavy == load_scenario({"trailers": [{"count": 3, "mass": 900}]}).controller != light


def test_a_key_inside_a_default_leaves_the_rest_of_it_following_the_case():
    cases = plan(
        "trailers[0].packages[0].position[1]=0.1",
        "trailers[0].cm[2]=1",
        "trailers[0].wheelbase=1,2",
        overrides=["trailers[0].packages=[{mass: 10}]"],
    )
    trailer = cases.scenario(1, {}).trailers[0]
    assert trailer.cm == (2 / 2, 0, 1)
    assert trailer.packages[0].position == pytest.approx((2 / 2, 0.1, 1.2 * 1 + 0.4 / 2))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--vary floor.fricton=0.1,0.2", "did you mean friction?"),
        ("--vary speed", "no values"),
        ("--vary =1", "is not a key"),
        ("--vary speed=1:2:5", "linspace(first, last, count)"),
        ("--vary speed=unifrom(1,2)", "did you mean uniform?"),
        ("--vary speed=uniform(1,2", "parenthesis"),
        ("--vary speed=uniform(2,1)", "must be below high"),
        ("--vary speed=uniform(1)", "write uniform(low, high)"),
        ("--vary speed=loguniform(0,1)", "above 0"),
        ("--vary speed=normal(1,0)", "deviation is 0"),
        ("--vary speed=normal(1,0.1,5,6)", "6 deviations"),
        ("--vary speed=linspace(1,2,1e9)", "at most 10000"),
        ("--vary speed=1,.nan", "finite"),
        ("--vary speed=fast,faster", "must be a number"),
        ("--vary speed=1,,2", "not valid YAML"),
        ("--vary speed=1 speed=2", "twice"),
        ("--vary trailers.count=uniform(1,5)", "whole number"),
        ("--vary trailers[1].mass=1,2", "1 entries"),
        ("--vary trailers[0].cm[3]=1,2", "3 entries"),
        ("--vary trailers[0].packages[0].mass=1,2", "0 entries"),
        ("--vary map=none.yaml", "no such file"),
        ("--vary speed=1,2 --samples 500001", "the limit is 1000000"),
        ("--vary speed=1 --samples 0", "--samples"),
        ("--vary speed=1 --seed -1", "--seed"),
        ("--vary speed=1 --workers 0", "--workers"),
        ("--vary speed=1 --scheduler=", "--scheduler is empty"),
        ("", "nothing to sweep"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(tmp_path, capsys, arguments, message):
    assert sweep(tmp_path / "out", *arguments.split()) == 2
    assert message in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


def test_a_refusal_does_not_wait_for_numpy(tmp_path):
    code = (
        "import sys; from agv_multitrailer.cli.main import main\n"
        "assert main(['sweep', 'plant_ring', '--out', 'o', '--vary', 'sped=1,2']) == 2\n"
        "assert 'numpy' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True)


def test_written_yaml_reads_back_unchanged():
    data = {"names": ["1e3", "089", "1_000", "true", "~", "", "é: #"], "numbers": [1e-7, 1e22, 8]}
    assert parse(yaml_of(data)) == data


@pytest.mark.parametrize(("count", "total"), [(0, 20), (1, 29), (81, 263), (5, 5)])
def test_the_interval_ends_where_the_score_test_just_rejects(count, total):
    low, high = wilson_interval(count, total)
    assert low <= count / total <= high
    for end in {low, high} - {0, 1}:
        score = abs(count / total - end) / math.sqrt(end * (1 - end) / total)
        assert score == pytest.approx(1.959964)
    assert (low == 0, high == 1) == (count == 0, count == total)


def test_sensitivity_matches_the_closed_form_for_ishigamis_function():
    x = np.random.RandomState(0).uniform(-math.pi, math.pi, (3, 20_000))
    y = np.sin(x[0]) + 7 * np.sin(x[1]) ** 2 + 0.1 * x[2] ** 4 * np.sin(x[0])
    variance = 49 / 8 + 0.1 * math.pi**4 / 5 + 0.01 * math.pi**8 / 18 + 1 / 2
    expected = np.array([(1 + 0.1 * math.pi**4 / 5) ** 2 / 2, 49 / 8, 0]) / variance
    found = [first_order_index(classes_of(column, False), y, True) for column in x]
    assert found == pytest.approx(expected, abs=0.015)


def test_on_a_grid_of_categories_sensitivity_is_exact():
    kind, side = (axis.ravel() for axis in np.meshgrid([0.0, 1, 2], [-1.0, 1]))
    y = 3 * (kind == 1) + side  # variances 2 and 1
    found = [first_order_index(classes_of(column, True), y, False) for column in (kind, side)]
    assert found == pytest.approx([2 / 3, 1 / 3])


def test_an_input_that_does_nothing_gets_no_credit_from_chance():
    draws = np.random.RandomState(0).rand(200, 2, 100)
    found = [first_order_index(classes_of(x, False), y, True) for x, y in draws]
    assert np.mean(found) < 0.02  # five classes explain 4 / 99 by chance
