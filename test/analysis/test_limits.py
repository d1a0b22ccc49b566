"""`agv-multitrailer limits`: ordinary runs, 3% either side of each limit, confirm it."""

import re

import numpy as np
import pytest
from support.random_trains import random_train
from support.running.commands import limits_of
from support.samples.trains import REFERENCE, G, events, open_loop, run, speed_table

from agv_multitrailer import load_scenario
from agv_multitrailer.analysis.limits.search import (
    KINDS,
    curve_limit,
    most_trailers,
    tightest_curve,
)
from agv_multitrailer.analysis.safety.steady_trains import steady_trains
from agv_multitrailer.cli.main import main

EVENTS = ["skid", "capsize", "jackknife", "guide_lost"]
LOOSE = {"mass": 150, "position": [0.4, -0.08, 1.2], "deck_friction": 0.2}
TRAINS = {
    "default": {},
    "off-centre": {
        "tractor": {"mass": 300},
        "trailers": [{"mass": 200}, {"packages": [LOOSE]}],
        "floor": {"friction": 0.3},
    },
    "mixed": random_train(np.random.default_rng(3), most_trailers=3)
    | {"floor": {"friction": 0.25}},
    "two-wheel": {
        "trailers": [{"count": 2, "steering": "two_wheel"}],
        "floor": {"friction": 0.4, "slope": [0.03, 0]},
    },
}


def cases_of(scenario):
    return steady_trains(load_scenario(scenario))


def steady(scenario, radius, kind):
    return curve_limit(cases_of(scenario), kind, radius, 0.3, None)


def circling(scenario, radius, speed, **changes):
    """From a straight start, left and right."""
    speeds = speed_table((0, 0), (100, 0.9 * speed), (160, speed))
    return [
        run(
            scenario,
            path={"center": [0, side * radius], "radius": radius},
            speed=speeds,
            duration=300,
            record_every=100,
            **changes,
        )
        for side in (1, -1)
    ]


def with_loose_packages(scenario):
    filled = run(scenario, duration=0.01).summary["scenario"]
    units = [filled["tractor"], *filled["trailers"]]
    for unit in units:
        given = unit["packages"] if any(u["packages"] for u in units) else [{"mass": 0.01}]
        unit["loose"] = [{"deck_friction": 0.3} | package for package in given]
    for unit in units:
        unit["packages"] = unit.pop("loose")
    return scenario | {"tractor": units[0], "trailers": units[1:]}


@pytest.mark.compiled
@pytest.mark.parametrize("name", TRAINS)
def test_runs_either_side_confirm_each_speed_limit(name):
    curves = [steady(TRAINS[name], radius, kind) for radius in (4, 9) for kind in KINDS]
    assert [entry["event"] for entry in curves] == 2 * ["skid", "capsize", "load_shift"]
    for entry in curves:
        scenario, changes = TRAINS[name], {} if entry["kind"] == "skid" else {"floor__friction": 3}
        if entry["kind"] == "load_shift":
            scenario, changes["stop_on"] = with_loose_packages(scenario), [*EVENTS, "load_shift"]
        below, above = (
            circling(scenario, entry["radius"], f * entry["speed"], **changes) for f in (0.97, 1.03)
        )
        assert [result.outcome for result in below] == ["completed", "completed"]
        assert (entry["kind"], entry["unit"]) in [
            events(result)[-1] for result in above if events(result)
        ]


@pytest.mark.compiled
@pytest.mark.parametrize("name", TRAINS)
def test_runs_either_side_confirm_the_tightest_curve(name):
    tightest = tightest_curve(cases_of(TRAINS[name]))
    wider, tighter = (circling(TRAINS[name], f * tightest["radius"], 0.3) for f in (1.03, 0.97))
    assert [events(result) for result in wider] == [[], []]
    assert ("jackknife", tightest["unit"]) in events(tighter[0])


@pytest.mark.compiled
@pytest.mark.parametrize(
    ("max_force", "rise", "cause"), [(100, 0, "force"), (400, 0, "grip"), (400, 0.04, "grip")]
)
def test_the_most_trailers_start_and_one_more_does_not(max_force, rise, cause):
    scenario = {"tractor": {"drive_unit": {"max_force": max_force}}, "floor": {"slope": [rise, 0]}}
    most = most_trailers(cases_of(scenario))
    assert most["limited_by"] == cause
    # Each trailer holds back 100 g (f + rise) at 0.2 m, which unloads the drive wheels.
    trailer, tractor = 100 * G * (0.015 + rise), 150 * G * (0.015 + rise)
    by_grip = (0.715 * (100 - 35 * rise) * G - tractor) / (trailer * (1 + 0.715 * 0.2))
    assert most["count"] == int(min(by_grip, (2 * max_force - tractor) / trailer))
    for extra in (0, 1):
        flat_out = open_loop((0, max_force, max_force), duration=3) | scenario
        moved = run(flat_out, trailers__count=most["count"] + extra).trace["drive_unit.x"]
        assert (moved[-1] > moved[-50]) == (extra == 0)


@pytest.mark.compiled
def test_the_table_gives_the_reference_skid_speed_beside_the_formula(tmp_path, capsys):
    scenario = REFERENCE | {"trailers": [{}], "floor": {"friction": 0.15, "rolling_resistance": 0}}
    limits = limits_of(scenario, tmp_path, "--radii", "3")
    text = capsys.readouterr().out
    usable, stop = limits["usable"][1], limits["stops"][1]
    assert 0 < usable["speed"] <= min(stop["speed"], *(c["speed"] for c in limits["curves"]))
    assert stop["speed"] <= stop["right_angle"] <= limits["stops"][0]["speed"]
    assert re.search(rf"\n3 m +{usable['speed']:.2f} ", text)
    assert "1.58 tractor [2.10]" in text
    assert "200 or more" in text
    assert "pip install matplotlib" in text or (tmp_path / "out" / "limits.png").exists()


@pytest.mark.compiled
def test_the_worst_floor_and_payload_count():
    packages = [{"mass": {"type": "pulses", "values": [300], "start": 50}}]
    varying = {
        "trailers": [{"count": 2, "packages": packages}],
        "floor": {"zones": [{"center": [50, 50], "radius": 1, "friction": 0.2}]},
    }
    skid = steady(varying, 5, "skid")
    outcomes = []
    for masses in ((0, 0), (300, 0), (0, 300), (300, 300)):
        fixed = {
            "trailers": [{"packages": [{"mass": mass}]} for mass in masses],
            "floor": {"friction": 0.2},
        }
        outcomes += [result.outcome for result in circling(fixed, 5, 0.97 * skid["speed"])]
        outcomes += [circling(fixed, 5, 1.03 * skid["speed"])[0].outcome]
    assert outcomes[0::3] == outcomes[1::3] == 4 * ["completed"]
    assert "skid" in outcomes[2::3]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--radii", "2"], "this train needs more than 2.2"),
        (["--radii", "nan"], "must be a finite number"),
        (["--deck-friction", "-1"], "must be above 0"),
    ],
)
def test_bad_arguments_are_refused(arguments, message, capsys):
    assert main(["limits", "circle", *arguments]) == 2
    assert message in capsys.readouterr().err


@pytest.mark.compiled
@pytest.mark.parametrize("floor", [{"slope": [0, 0.2]}, {"friction": 0}])
def test_a_train_that_cannot_get_round_is_given_no_speed(floor, tmp_path, capsys):
    limits = limits_of({"floor": floor}, tmp_path, "--radii", "12")
    assert {(entry["speed"], entry["event"]) for entry in limits["curves"]} == {(0, "undrivable")}
    assert limits["tightest_curve"]["radius"] is None
    assert limits["usable"][1] == {"radius": 12, "speed": 0, "limited_by": "undrivable"}
    assert "cannot drive this curve" in capsys.readouterr().out


@pytest.mark.compiled
def test_a_spring_in_the_hitches_adds_no_trailers():
    tractor = {"drive_unit": {"max_force": 100}}
    most = most_trailers(cases_of({"tractor": tractor, "trailers": [{"hitch_stiffness": 3e4}]}))
    assert most["count"] == int((200 / (0.015 * G) - 150) / 100)


@pytest.mark.compiled
def test_a_snatch_at_the_start_is_no_limit_of_a_steady_curve():
    cart = {"count": 2, "hitch_stiffness": 4e5, "hitch_slack": 0.03, "packages": [{"mass": 20}]}
    shed = steady({"trailers": [cart]}, 15, "load_shift")
    assert shed["event"] == "load_shift"
    assert shed["speed"] == pytest.approx((0.3 * G * 15) ** 0.5, rel=0.03)


def test_a_train_can_start_curled_up():
    trace = run({"start": {"turn_radius": -3}, "duration": 0.01, "stop_on": []}).trace
    assert np.hypot(trace["trailer_3.x"][0], trace["trailer_3.y"][0] + 3) == pytest.approx(
        1.9875, abs=1e-4
    )
