"""A pass needs evidence: the whole route, at the stated speed, with each load, and its stops."""

import math

import numpy as np
import pytest
from support.running.verdicts import (
    SAFE,
    TOW_TRACTOR,
    UNBRAKED,
    failures,
    judged,
    stops_of,
    wagons,
    warnings,
)
from support.samples.plants import waypoints, write_graph, write_map
from support.samples.trains import G, speed_table

from agv_multitrailer import load_scenario
from agv_multitrailer.analysis.safety.load_cases import declared_loads

pytestmark = pytest.mark.compiled

SQUARE = [(0, 0), (14, 0), (14, 12), (0, 12)]
LINE = {"path": waypoints((0, 0), (12, 0)), "trailers": [{}], "step": 0.02}


def columns(*centres):
    return [(x - 0.15, y - 0.15, x + 0.15, y + 0.15) for x, y in centres]


@pytest.fixture
def shapely():
    return pytest.importorskip("shapely")


@pytest.mark.parametrize("first", [(0, 0), (7, 0)])
def test_the_trailers_take_the_last_corner_of_a_loop(first, tmp_path, shapely):
    points = [first, *SQUARE[1:], *[(0, 0)] * (first != (0, 0))]
    path = waypoints(*points, closed=True, corner_radius=3)
    plant = write_map(tmp_path, columns((1.9, 1.9)))
    found = judged({"trailers": [{"count": 5}], "step": 0.02}, path=path, map=plant)
    assert failures(found) == ["collision"]
    assert (found.findings[0].x, found.findings[0].y) == pytest.approx((1.9, 1.9), abs=0.16)


def test_each_corner_that_is_hit_is_listed_once(tmp_path, shapely):
    centres = [(12.1, 1.9), (12.1, 10.1), (1.9, 10.1), (1.9, 1.9)]
    path = waypoints((7, 0), *SQUARE[1:], (0, 0), closed=True, corner_radius=3)
    plant = write_map(tmp_path, columns(*centres))
    found = judged({"trailers": [{"count": 5}], "step": 0.02}, path=path, map=plant)
    assert failures(found) == ["collision"] * 4
    places = [(finding.x, finding.y) for finding in found.findings[:4]]
    assert np.array(places) == pytest.approx(np.array(centres), abs=0.16)


def test_each_corner_that_tips_it_is_listed_although_the_first_ends_the_drive():
    cart = {"steering": "centre_axle", "mass": 300, "cm": [0, 0, 1.2], "brake_force": 100}
    path = waypoints((0, 0), (20, 0), (20, 4), (-5, 4), (-5, 8), (5, 8), corner_radius=1.99)
    tractor = {"mass": 1500, "track": 1.0, "drive_unit": {"max_force": 3000, "brake_force": 300}}
    found = judged({"tractor": tractor, "trailers": [cart]}, path=path, speed=2.3)
    tipped = [finding.x for finding in found.findings if finding.kind == "capsize"]
    assert [x > 10 for x in tipped] == [True, False]


TURNTABLES = {"steering": "turntable", "count": 5}  # more than can be reversed


@pytest.mark.parametrize(
    ("keys", "kind"),
    [
        ({"start": {"yaw": math.pi}}, "wrong_direction"),
        ({"start": {"x": 6, "yaw": math.pi}}, "wrong_direction"),
        ({"start": {"x": 12}}, "wrong_direction"),
        ({"start": {"x": 7}}, "skipped"),
        ({"speed": 0}, "unfinished"),
        ({"speed": speed_table((0, 1), (4, 1), (5, 0))}, "unfinished"),
        ({"speed": speed_table((0, 1), (100, 1), (101, 3))}, "speed_not_driven"),
        ({"path": waypoints((0, 0), (9, 0), (6, 0), (16, 0))}, "skipped"),
        ({"path": {"type": "line"}, "duration": 1}, "unfinished"),
        ({"path": {"type": "line"}, "speed": -0.5, "trailers": [TURNTABLES]}, "hitch_limit"),
    ],
)
def test_a_drive_that_leaves_something_out_fails(keys, kind):
    assert kind in failures(judged(LINE, **keys))


@pytest.mark.parametrize("name", ["capsize", "skid"])
def test_a_lap_that_ends_before_the_top_of_its_speed_table_is_judged_at_that_top(name):
    from agv_multitrailer.analysis.check.verdict import judge

    found = judge(load_scenario(name))
    assert name in failures(found)
    assert "speed_not_driven" in warnings(found)


def test_a_stall_on_our_default_drive_names_the_keys_to_give():
    tractor = {name: value for name, value in TOW_TRACTOR.items() if name != "drive_unit"}
    found = judged(UNBRAKED, tractor=tractor, trailers=wagons(*[1200] * 4))
    assert failures(found) == ["unfinished"]
    assert "assumed the drive (400 N a side) and the brakes" in found.findings[0].cure
    assert "`peak_drawbar_pull` and `braking_deceleration`" in found.findings[0].cure


def test_floor_that_the_route_never_touches_changes_nothing():
    far = {"relief": [{"type": "ramp", "at": [200, 200], "length": 5, "width": 3, "slope": 0.06}]}
    far["zones"] = [{"center": [-100, 50], "radius": 2, "friction": 0.05}]
    plain, other = (judged(UNBRAKED, speed=2.2, floor=floor) for floor in ({}, far))
    assert not plain.passes
    assert failures(other) == failures(plain)
    assert other.run.time == pytest.approx(plain.run.time, abs=0.02)


def test_stops_are_tried_from_the_speed_asked_for_while_the_acceleration_is_assumed():
    keys = {"speed": 3, "path": waypoints((0, 0), (8, 0), (8, 10), corner_radius=3)}
    assumed = judged(UNBRAKED, **keys)
    given = judged(UNBRAKED, **keys, controller={"max_acceleration": 0.02})
    assert assumed.run.log.whole()["speed"].max() < 2.4
    assert max(stop.speed for stop in stops_of(assumed)) > 2.6
    assert max(stop.speed for stop in stops_of(given)) < math.sqrt(2 * 0.02 * 18)
    assert (assumed.passes, given.passes) == (False, True)
    assert "speed_not_reached" in warnings(given)


def test_a_fold_is_a_finding_long_before_a_jackknife_and_grows_with_the_misalignment():
    found = judged(UNBRAKED, speed=1.7)
    assert failures(found) == ["emergency_fold"]
    assert math.radians(45) < max(stop.hitch_angle for stop in stops_of(found)) < math.radians(85)
    straight = {"speed": 2, "path": waypoints((0, 0), (20, 0))}
    folds = [
        max(
            stop.fold for stop in stops_of(judged(UNBRAKED, **straight, safety={"misalignment": a}))
        )
        for a in (0.002, 0.03)
    ]
    assert folds[1] > 2 * folds[0]


def test_a_declared_load_decides_wherever_in_time_it_comes():
    emptied = speed_table((0, 950), (500, 950), (500, 0))
    assert judged(UNBRAKED, speed=1).passes
    found = judged(UNBRAKED, speed=1, trailers=wagons(emptied, 950, 950))
    drives = {f.drive for f in found.findings if f.severity == "failure"}
    assert {name.removesuffix(", finer step") for name in drives} == {"trailer_1 empty"}


def test_all_mixes_of_three_varying_loads_are_declared():
    varying = speed_table((0, 500), (9, 0))
    cases = declared_loads(load_scenario(UNBRAKED | {"trailers": wagons(*[varying] * 3)}))
    mixes = {tuple(t.packages[0].mass for t in case.scenario.trailers) for case in cases[1:]}
    mixes = {tuple(map(round, mix)) for mix in mixes}
    extremes = {(a, b, c) for a in (0, 500) for b in (0, 500) for c in (0, 500)}
    assert mixes == extremes | {(167, 167, 167), (333, 333, 333)}


def test_a_loose_load_is_judged_on_a_nearly_empty_cart():
    """Its brake slows the empty train by 0.4 g, and the full one by 0.07 g; the deck holds 0.3."""
    package = {"mass": speed_table((0, 900), (999, 900), (999, 0)), "deck_friction": 0.3}
    cart = {"mass": 50, "brake_force": 0, "packages": [package]}
    tractor = {"mass": 100, "drive_unit": {"mass": 50, "brake_force": 400}}
    found = judged(LINE, tractor=tractor, trailers=[cart], floor={"friction": 1.2})
    shed = [f.drive for f in found.findings if f.kind == "emergency_load_shift"]
    assert shed == ["empty"]


def test_a_wheel_that_seizes_after_the_route_has_ended_is_judged_too():
    seizes = {"rear_left": {"dry_friction": speed_table((900, 0), (901, 5000))}}
    found = judged(LINE, trailers=[{"wheels": seizes, "mass": 600}])
    assert {f.drive for f in found.findings if f.severity == "failure"} == {"full, worst wheels"}


@pytest.mark.parametrize("speed", [1.5, SAFE])
def test_a_speed_limit_holds_for_the_pivot_of_a_rear_driven_tractor(speed, tmp_path):
    path = write_graph(tmp_path, [[0, 0], [14, 0], [14, 12]], [0.8, 0.8]) | {"corner_radius": 2.1}
    found = judged(UNBRAKED, path=path, speed=speed)
    assert found.passes
    assert 0.78 < found.run.log.whole()["speed"][:, 0].max() < 0.8 * 1.02


def test_a_train_that_overruns_a_limit_downhill_fails(tmp_path):
    path = write_graph(tmp_path, [[0, 0], [20, 0]], [0.5])
    weak = {"drive_unit": {"max_force": 30, "brake_force": 400}}
    assert "speed_limit" in failures(
        judged(LINE, path=path, tractor=weak, floor={"slope": [-0.05, 0]})
    )


@pytest.mark.parametrize(("share", "expected"), [(1.25, []), (0.85, ["rated_pull"])])
def test_a_lap_must_not_need_more_than_the_rated_pull(share, expected):
    """A cold drive with a large heat budget gets round once either way."""
    sheet = {"rated_drawbar_pull": share * 0.015 * 2000 * G, "peak_drawbar_pull": 1500}
    tractor = {"mass": 600, "data_sheet": sheet | {"peak_pull_time": 600}}
    found = judged({"trailers": [{"mass": 2000}]}, tractor=tractor, path={"radius": 10}, step=0.02)
    assert found.run.has_arrived
    assert failures(found) == expected


@pytest.mark.parametrize(("slack", "is_shed"), [(0, False), (1e-5, True)])
def test_with_slack_hitches_a_loose_load_keeps_a_reserve(slack, is_shed):
    """400 N of brakes slow 400 kg by 0.102 g, which is 91% of what the deck holds."""
    package = {"mass": 100, "deck_friction": 0.112, "position": [0.4, 0, 0.3]}
    cart = {"mass": 100, "hitch_slack": slack, "hitch_stiffness": 1e7, "packages": [package]}
    tractor = {"mass": 150, "drive_unit": {"mass": 50, "brake_force": 200}}
    keys = {"floor": {"rolling_resistance": 0}, "controller": {"max_acceleration": 0.2}}
    found = judged(LINE, tractor=tractor, trailers=[cart], speed=0.5, **keys)
    assert ("emergency_load_shift" in failures(found)) == is_shed
