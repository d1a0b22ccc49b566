"""`check` and `limits` for trains that lean, snake, or have casters with trail."""

import json
import math

import pytest
from support.linear_snaking import LinearTrain
from support.running import verdicts
from support.running.commands import checked, limits_of
from support.samples.plants import waypoints, write_map
from support.samples.trains import CART, HEAVY, RIGID, G, run

from agv_multitrailer import load_scenario
from agv_multitrailer.analysis.safety.load_cases import declared_loads
from agv_multitrailer.analysis.safety.snaking import snaking_along, snaking_onset
from agv_multitrailer.control.sampled_line import sampled_line_of

pytestmark = pytest.mark.compiled

SNAKE = {
    "tractor": {"mass": 400, "drive_unit": {"max_force": 2000}},
    "trailers": [CART | {"count": 6}],
    "floor": {"rolling_resistance": 0},
}


def failures(summary):
    return [finding["kind"] for finding in summary["findings"] if finding["severity"] == "failure"]


def linear_onset(scenario, roll):
    return LinearTrain(run(scenario, duration=0.01).summary["scenario"], roll).snaking_speed()


@pytest.mark.parametrize("step", [0.001, 0.05])
def test_limits_names_snaking_whatever_the_step(step, tmp_path, capsys):
    found = limits_of(SNAKE | {"step": step}, tmp_path, "--radii", "20")
    assert found["snaking"]["speed"] == pytest.approx(linear_onset(SNAKE, roll=True), rel=0.03)
    assert {curve["event"] for curve in found["curves"]} == {"snaking"}
    assert "snaking, on a straight: from 1.3" in capsys.readouterr().out


def test_springs_that_would_raise_the_onset_are_not_counted_on(tmp_path):
    train = SNAKE | {"trailers": [{"steering": "quad_steer", "count": 4}]}
    rigid = linear_onset(train, roll=False)
    assert linear_onset(train, roll=True) > 1.05 * rigid
    found = limits_of(train, tmp_path, "--radii", "5")
    assert found["snaking"]["speed"] == pytest.approx(rigid, rel=0.02)
    assert found["curves"][0]["event"] in ("skid", "capsize")


def test_a_train_that_does_not_snake_has_no_such_speed(tmp_path):
    assert limits_of({"trailers": [{}]}, tmp_path, "--radii", "3")["snaking"]["speed"] is None


@pytest.mark.parametrize(("factor", "expected"), [(0.93, []), (1.07, ["snaking"])])
def test_check_fails_a_snaking_train_on_an_exact_straight(factor, expected, tmp_path):
    onset = linear_onset(SNAKE, roll=True)
    train = SNAKE | {"trailers": [CART | {"count": 6, "brake_force": 300}]}
    summary = checked(tmp_path, train, path=waypoints((0, 0), (30, 0)), speed=factor * onset)
    assert failures(summary) == expected
    rows = (tmp_path / "out" / "safe_speed.csv").read_text().splitlines()[1:]
    assert max(float(row.split(",")[-1]) for row in rows) == pytest.approx(0.9 * onset, rel=0.03)


def test_check_fails_a_sprung_cart_at_a_speed_that_a_rigid_one_takes():
    cart = {"steering": "centre_axle", "mass": 300, "cm": [0, 0, 1.2]}
    u_turn = waypoints((0, 0), (12, 0), (12, 4), (0, 4), corner_radius=1.998)
    scenario = {"tractor": HEAVY, "path": u_turn, "speed": 2.2}
    assert "capsize" in verdicts.failures(verdicts.judged(scenario, trailers=[cart]))
    rigid = verdicts.judged(scenario, trailers=[cart | {"wheel_stiffness": 1e9}])
    assert "capsize" not in verdicts.failures(rigid)


@pytest.mark.parametrize("side", [1, -1])
def test_a_tall_load_that_leans_takes_clearance_and_aisle_width(side, tmp_path):
    """The load is no wider than the cart, so only its lean brings it nearer to the wall."""
    load = {"mass": 200, "position": [0.4, side * 0.04, 1.3], "size": [0.5, 0.6, 1.4]}
    cart = {"packages": [load], "wheel_stiffness": 3e4, "body": {"height": 0.6}}
    wall = sorted((side * 1.0, side * 1.5))
    scenario = {
        "tractor": {"track": 0.6, "mass": 300, "drive_unit": {"brake_force": 100}},
        "trailers": [cart],
        "tyre": RIGID,
        "path": waypoints((0, 0), (8, 0)),
        "map": write_map(tmp_path, [(-5, wall[0], 15, wall[1])]),
    }
    summary = checked(tmp_path, scenario)
    lean = 200 * G * 0.04 / (1.2e5 * 0.3**2 - G * (200 * 1.3 + 100 * 0.5))
    reach = 0.34 + (2.0 - 0.2) * lean  # it leans about its hitch, which stays on the line
    assert summary["metrics"]["min_clearance"] == pytest.approx(1 - reach, abs=0.003)
    assert summary["metrics"]["swept_width"] == pytest.approx(0.34 + reach, abs=0.005)
    features = json.loads((tmp_path / "out" / "envelope.geojson").read_text())["features"]
    (envelope,) = (f["geometry"] for f in features if f["properties"]["name"] == "envelope")
    farthest = max(side * y for _, y in envelope["coordinates"][0])
    assert farthest == pytest.approx(reach, abs=0.003)


def test_limits_starts_fewer_trailers_with_their_casters_crosswise(tmp_path):
    tractor = {"mass": 600, "drive_unit": {"max_force": 400}}
    cart = {"hitch_height": 0, "caster_trail": 0.05, "caster_friction": 0.007}
    most = limits_of({"tractor": tractor, "trailers": [cart]}, tmp_path, "--radii", "3")
    each = 50 * G * (0.015 + math.hypot(0.015, 0.007 / 0.05))
    assert most["most_trailers"] == {
        "count": int((800 - 0.015 * 650 * G) / each),
        "limited_by": "force",
    }


@pytest.mark.parametrize("tractor", ["hybrid", "differential", "tracked", "steered"])
def test_no_tractors_own_guidance_passes_for_snaking(tractor):
    assert snaking_onset(load_scenario({"tractor": {"type": tractor}}), fastest=8) is None


def test_a_long_ramp_lowers_the_snaking_speed_as_a_slope_does():
    ramp = {"type": "ramp", "at": [5, 0], "length": 50, "slope": -0.05}
    heavy = SNAKE | {"tractor": HEAVY | {"mass": 3000, "wheel_stiffness": 2e6}}
    level, sloping, ramped = (
        snaking_onset(load_scenario(heavy | {"floor": floor})).speed
        for floor in ({}, {"slope": [0, 0.05]}, {"relief": [ramp]})
    )
    assert ramped == sloping < 0.97 * level


def test_play_in_a_light_last_trailer_leaves_the_others_onset():
    last = {"steering": "turntable", "mass": 20}
    tight, loose = (
        snaking_onset(load_scenario(SNAKE | {"trailers": [*SNAKE["trailers"], last | play]})).speed
        for play in ({}, {"steering_play": 0.05})
    )
    assert loose == pytest.approx(tight, rel=0.03)


def test_a_side_slope_leans_a_tall_load_toward_a_wall(tmp_path):
    load = {"mass": 20, "position": [0.4, 0, 1.6], "size": [0.5, 0.68, 2]}
    stiff = {"wheel_stiffness": 1e9}
    scenario = {"tractor": {"track": 0.6, **stiff}, "trailers": [{"packages": [load], **stiff}]}
    scenario |= {"tyre": RIGID, "path": waypoints((0, 0), (8, 0)), "floor": {"slope": [0, -0.05]}}
    result = run(scenario, map=write_map(tmp_path, [(-5, 1, 15, 1.5)]))
    expected = 1 - 0.34 - 2.6 * math.sin(math.atan(0.05))
    assert result.summary["metrics"]["min_clearance"] == pytest.approx(expected, abs=0.002)


def test_a_load_that_changes_does_not_pass_for_snaking():
    """It jogs the hitch late in a trial. One trailer on a drawbar is stable far beyond 1 m/s."""
    mass = {"type": "table", "points": [[22, 0], [27, 300]]}
    cart = {"steering": "turntable", "packages": [{"mass": mass, "position": [0.4, 0.08, 0.6]}]}
    scenario = load_scenario({"trailers": [cart], "path": {"type": "line"}, "speed": 1})
    assert not snaking_along(scenario, declared_loads(scenario), sampled_line_of(scenario), 1.0)
