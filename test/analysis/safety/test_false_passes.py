"""Trains that get round, and stop in the end, but that must not simply pass."""

import math

import pytest
from support.running.commands import checked
from support.running.verdicts import SAFE, failures, judged, warnings
from support.samples.plants import waypoints, write_map
from support.samples.trains import G

from agv_multitrailer import load_scenario, simulate
from agv_multitrailer.analysis.safety.load_cases import other_loads

pytestmark = pytest.mark.compiled

TRACTOR = {"mass": 600, "drive_unit": {"mass": 200, "max_force": 2000, "brake_force": 600}}
LINE = {"path": waypoints((0, 0), (8, 0)), "trailers": [{}], "speed": 1}


def on_a_ramp(slope, **keys):
    ramp = {"type": "ramp", "at": [8, 0], "length": 8, "slope": slope}
    train = {"tractor": TRACTOR, "trailers": [{"count": 2, "mass": 600}], "speed": 2}
    return judged(train, path=waypoints((0, 0), (22, 0)), floor={"relief": [ramp]}, **keys)


# m g sin θ = both brakes + f m g cos θ, for 2,000 kg
HELD = math.tan(math.asin(1200 / (2000 * G * math.hypot(1, 0.015))) + math.atan(0.015))


@pytest.mark.parametrize("way", [-1, 1])
@pytest.mark.parametrize(("share", "expected"), [(0.97, []), (1.05, ["emergency_stop"])])
def test_the_brakes_must_hold_on_a_ramp_that_a_stop_merely_crosses(way, share, expected):
    assert failures(on_a_ramp(way * share * HELD))[:1] == expected


def test_no_speed_is_safe_where_the_brakes_do_not_hold():
    assert failures(on_a_ramp(-1.1 * HELD, speed=SAFE)) == ["emergency_stop"]


TALL = {"mass": 60, "track": 0.45, "cm": [0.4, 0, 0.25], "body": {"height": 0.3}}
TALL["packages"] = [{"mass": 600, "size": [0.8, 0.6, 2.0]}]
CORNER = {"tractor": TRACTOR, "trailers": [TALL]}
CORNER["path"] = waypoints((0, 0), (14, 0), (14, 10), corner_radius=2)


def least_margin(**keys):
    result = simulate(load_scenario(CORNER | keys))
    assert result.outcome == "completed"
    return result.summary["metrics"]["min_capsize_margin"]


def test_a_cart_with_no_load_on_one_side_fails_before_that_side_is_in_the_air():
    trace = simulate(load_scenario(CORNER | {"speed": 2.14})).trace
    assert min(trace["trailer_1.load_front_left"] + trace["trailer_1.load_rear_left"]) == 0
    assert max(abs(trace["trailer_1.roll"])) < 0.1
    assert failures(judged(CORNER, speed=2.14))[0] == "side_lift"


def test_a_long_step_does_not_hide_the_rocking_at_a_curves_entry():
    wanted = {"margin": 0.23}
    assert least_margin(speed=1.8, step=0.002) < 0.2 < 0.23 < least_margin(speed=1.8, step=0.05)
    assert "capsize_margin" in warnings(judged(CORNER, speed=1.8, step=0.05, safety=wanted))


def test_a_drive_that_needs_a_rest_makes_fewer_tours(tmp_path):
    tractor = {"mass": 1000, "data_sheet": {"rated_drawbar_pull": 300, "peak_drawbar_pull": 2000}}
    keys = {"tractor": tractor, "trailers": [{"mass": 3000, "brake_force": 1000}]}
    summary = checked(tmp_path, LINE | keys | {"stops": [{"at": [4, 0], "dwell": 1}]})
    assert {f["kind"] for f in summary["findings"]} >= {"rated_pull", "scenario"}
    tour, rated = summary["tour"], 300 + 0.015 * 1050 * G
    least_force = 0.015 * 4050 * G  # rolling, for 8 m at 1 m/s at most
    assert tour["cycle_time"] + tour["rest"] > 8 * (least_force / rated) ** 2
    cycle = tour["cycle_time"] * (summary["metrics"]["rms_drive_force"] / rated) ** 2
    assert tour["tours_per_shift"] == pytest.approx(8 * 3600 / cycle, rel=0.02)
    assert tour["gap"] == pytest.approx(8, abs=0.05)


def test_what_a_stop_loads_may_be_missing_too():
    stops = [{"at": [2, 0], "load": {"trailer_1": 200, "trailer_2": 300}}]
    cases = other_loads(load_scenario(LINE | {"trailers": [{"count": 2}], "stops": stops}))
    assert {name: case.stops[0].load for name, case in cases} == {
        "empty": {"trailer_1": 0, "trailer_2": 0},
        "trailer_1 empty": {"trailer_1": 0, "trailer_2": 300},
    }


@pytest.mark.parametrize(("height", "expected"), [(0.3, ["scenario"]), (0.5, [])])
def test_a_package_that_reaches_below_the_floor_is_a_finding(height, expected):
    package = {"mass": 20, "size": [0.5, 0.5, 1.0], "position": [0.4, 0, height]}
    assert warnings(judged(LINE, trailers=[{"packages": [package]}])) == expected


@pytest.mark.parametrize(
    ("floor", "expected"),
    [
        ({"zones": [{"center": [4000, 0], "radius": 2, "friction": 0.1}]}, ["never_met"]),
        ({"zones": [{"center": [4000, 0], "size": [7990, 3], "friction": 0.6}]}, []),
        ({"relief": [{"type": "ramp", "at": [4000, 0], "length": 3, "slope": 0.3}]}, ["never_met"]),
        ({"relief": [{"type": "ramp", "at": [4, 4000], "length": 1, "slope": 0.01}]}, []),
    ],
)
def test_a_floor_feature_in_millimetres_is_a_finding(floor, expected):
    assert warnings(judged(LINE, floor=floor)) == expected


@pytest.mark.parametrize(("edge", "expected"), [(0.7, ["unmapped"]), (1.1, [])])
def test_unknown_floor_within_the_clearance_is_a_finding(edge, expected, tmp_path):
    plant = write_map(tmp_path, [], size=(20, 5 + edge), origin=(-6, -5, 0))
    assert warnings(judged(LINE, map=plant)) == expected
