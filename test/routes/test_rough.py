"""Rough copies of routes against the lines that they were made from."""

import cmath
import math

import numpy as np
import pytest
from pytest import approx
from support.samples.rough_routes import (
    dodge,
    followed,
    gap_between,
    gridded,
    least_radius,
    logged,
    places_on,
    random_bends,
    traced,
)

from agv_multitrailer.routes.rounding.corners import round_corners, round_drawn
from agv_multitrailer.routes.rounding.rough import follow_points
from agv_multitrailer.routes.route import Waypoint

QUARTER = math.pi / 2
BEND = [(8, 0), (5 * QUARTER, QUARTER), (8, 0)]
CORNERS = [(9, 0), (0, QUARTER), (10, 0), (0, -QUARTER / 2), (8, 0)]
OVAL = [(5, 0), (4 * math.pi, math.pi), (10, 0), (4 * math.pi, math.pi), (5, 0)]
# The spacing, the deviation, the correlation, and the points of a standstill; or the cell's size.
LOGS = [(0.01, 0.001, 0, 0), (0.01, 0.04, 0, 300), (0.1, 0.01, 0.8, 50), (0.5, 0.02, 0, 20)]
GRIDS = [(0.02, True), (0.05, False), (0.25, True)]
rough_kinds = pytest.mark.parametrize("kind", [*LOGS, *GRIDS], ids=str)


def rough_copy(bends, kind, yaw=0.3):
    """The places, and the largest error that one of them is likely to have."""
    if len(kind) == 2:
        return gridded(traced(bends, 0.002, yaw), *kind), kind[0]
    spacing, deviation, *rest = kind
    chance = np.random.default_rng(1)
    return logged(traced(bends, spacing, yaw), deviation, chance, *rest), 4 * deviation


def as_given(places, radius=2.5):
    return round_corners([Waypoint(p.real, p.imag) for p in places.tolist()], radius, False)


def length(route):
    return sum(stretch.length for stretch in route.stretches)


@rough_kinds
def test_a_rough_bend_has_its_true_radius(kind):
    places, error = rough_copy(BEND, kind)
    route = followed(places)
    assert not route.tight_corners and not route.remarks and not route.is_closed
    assert least_radius(route) == approx(5, rel=0.15)
    assert gap_between(route, traced(BEND, 0.002, 0.3)) < error
    assert error / 3 < route.moved < 1.5 * error


@rough_kinds
def test_rough_corners_get_the_corner_radius(kind):
    places, error = rough_copy(CORNERS, kind)
    route = followed(places)
    rounded = [(6.5, 0), (2.5 * QUARTER, QUARTER), (6.4645, 0), (1.25 * QUARTER, -QUARTER / 2)]
    assert not route.tight_corners and least_radius(route) == approx(2.5)
    assert gap_between(route, traced([*rounded, (6.9645, 0)], 0.002, 0.3)) < error


@pytest.mark.parametrize("kind", [*LOGS, *GRIDS[:2]], ids=str)
def test_a_bend_that_is_really_too_tight_stays_so(kind):
    (corner,) = followed(rough_copy([(8, 0), (2.4, 1.6), (8, 0)], kind)[0]).tight_corners
    assert corner.radius == approx(1.5, rel=0.3)


@rough_kinds
def test_a_rough_loop_is_closed(kind):
    places, error = rough_copy(OVAL, kind)
    route = followed(places)
    assert route.is_closed and not route.tight_corners and not route.remarks
    assert length(route) == approx(20 + 8 * math.pi, abs=math.tau * error)
    assert abs(complex(*route.stretches[0][:2])) < error


@rough_kinds
def test_a_route_that_crosses_itself_keeps_its_small_loop(kind):
    bends = [(8, 0), (1.5 * math.pi, 1.5 * math.pi), (8, 0)]
    route = followed(rough_copy(bends, kind)[0])
    assert sum(stretch.turn for stretch in route.stretches) == approx(1.5 * math.pi, abs=0.1)
    assert route.tight_corners


@rough_kinds
@pytest.mark.parametrize("back", [1, 3])
def test_a_rough_reversal_fails(kind, back):
    bends = [(10, 0), (0, math.pi), (back, 0), (0, math.pi), (10, 0)]
    places, error = rough_copy(bends, kind)
    remark, *_ = followed(places).remarks
    assert remark.fails and remark.kind == "skipped"
    tips = cmath.rect(10, 0.3), cmath.rect(10 - back, 0.3)
    assert min(abs(complex(remark.x, remark.y) - tip) for tip in tips) < 2 * error


@pytest.mark.parametrize("yaw", [0.003, 0.01, 0.05, QUARTER / 2 + 0.01])
@pytest.mark.parametrize("diagonals", [True, False])
def test_a_straight_that_steps_only_every_few_metres_is_straight(yaw, diagonals):
    route = followed(gridded(traced([(30, 0)], 0.002, yaw), 0.05, diagonals))
    assert least_radius(route) > 100 and route.stretches[0].yaw == approx(yaw, abs=0.003)


def test_standstills_repeats_and_a_dropout_leave_an_exact_log_its_shape():
    chance, places = np.random.default_rng(2), traced(BEND, 0.1)
    places = np.delete(np.repeat(places, 2), range(220, 244))
    for index in (len(places), 200, 0):
        standing = np.full(30, places[max(0, index - 1)])
        places = np.insert(places, index, logged(standing, 0.005, chance))
    route = followed(places)
    assert not route.tight_corners and not route.remarks
    assert gap_between(route, traced(BEND, 0.002)) < 0.01


@pytest.mark.parametrize("digits", [9, 4, 3, 2])
def test_clean_routes_are_left_as_they_are(digits):
    chance, along = np.random.default_rng(digits), np.arange(0, 40, 0.1)
    curves = [
        traced(random_bends(chance), spacing, chance.uniform(0, 6))
        for spacing in (0.02, 0.05, 0.2, 0.5, 1, 2)
    ]
    uneven = [places[chance.random(len(places)) < 0.3] for places in curves[:3]]
    polygons = [traced(CORNERS, spacing, yaw) for spacing in (0.05, 0.5, 1) for yaw in (0, 1)]
    slaloms = [
        (along + 1j * size * np.sin(math.tau * along / wave))[::step]
        for size, wave in ((0.05, 3), (0.1, 2), (0.5, 4), (1, 12))
        for step in (1, 5)
    ]
    for index, places in enumerate([*curves, *uneven, *polygons, *slaloms]):
        assert followed(places.round(digits)) == as_given(places.round(digits)), index


def test_radius_zero_keeps_rough_points():
    places = rough_copy(BEND, GRIDS[1])[0]
    route = followed(places, radius=0)
    assert [complex(*stretch[:2]) for stretch in route.stretches] == places[:-1].tolist()
    assert route.moved == 0


@rough_kinds
@pytest.mark.parametrize(("start", "end"), [(3, 6), (5, 5.01)])
def test_a_speed_limit_covers_at_least_its_own_points(kind, start, end):
    places, error = rough_copy(BEND, kind, yaw=0.05)
    first, last = np.argmax(places.real > start), np.argmax(places.real > end)
    points = [
        Waypoint(p.real, p.imag, 0.3 if first <= i <= last else 2) for i, p in enumerate(places)
    ]
    route = follow_points(points, 2.5, False)
    slow = route._replace(stretches=[s for s in route.stretches if s.speed_limit == 0.3])
    given, covered = places[first : last + 2].real, places_on(slow).real
    slack = 0.05 * error
    assert given.min() - 0.3 < covered.min() < given.min() + slack
    assert given.max() - slack < covered.max() < given.max() + 0.3


@pytest.mark.parametrize(
    ("points", "places"),
    [
        ([(0, 0), (15, 0), (12, 0), (30, 0)], [(15, 0), (12, 0)]),
        ([(0, 0), (15, 0), (14.95, 0), (30, 0)], [(15, 0), (14.95, 0)]),
        ([(0, 0), (15, 0), (14, 0)], [(15, 0)]),
        ([(0, 0), (30, 0), (0, 3)], [(30, 0)]),
        ([(0, 0), (30, 0), (0, 12)], [(30, 0)]),
        ([(0, 0), (15, 0), (15, 0.1), (12, 0.1), (12, 0.2), (30, 0.2)], [(15, 0), (12, 0.1)]),
        ([(30, 0), (0, 3), (0, -3), (30, 0)], [(30, 0)]),
        ([(0, 0), (30, 0), (20, 20)], []),
        ([(0, 0), (30, 0), (30, 1), (0, 1)], []),
    ],
)
def test_a_part_that_would_be_skipped_is_a_failing_remark(points, places):
    remarks = follow_points([Waypoint(*point) for point in points], 2, False).remarks
    assert [remark[-2:] for remark in remarks] == [approx(place, abs=0.11) for place in places]
    assert all(r.fails and r.kind == "skipped" and "reverse leg" in r.cure for r in remarks)


def test_a_drawn_arc_skips_nothing():
    points = [Waypoint(0, 0), Waypoint(30, 0), Waypoint(0, 12)]
    assert not round_drawn(points, {(30, 0): 3}, 2, False).remarks


def test_a_sharp_corner_says_how_much_its_arc_cuts_off():
    (remark,) = follow_points([Waypoint(0, 0), Waypoint(30, 0), Waypoint(10, 20)], 2, False).remarks
    assert not remark.fails and f"{2 / math.cos(3 * math.pi / 8) - 2:.1f} m" in remark.text


@pytest.mark.parametrize("spacing", [0.1, 0.5, 1, 1.4])
@pytest.mark.parametrize("aside", [0.2, 0.4])
def test_a_logged_dodge_is_kept(spacing, aside):
    log = logged(traced(dodge(aside), spacing), 0.02, np.random.default_rng(0))
    assert places_on(followed(log)).imag.max() == approx(aside, abs=0.08)


@pytest.mark.parametrize("cell", [0.05, 0.25])
def test_the_line_stays_in_a_row_of_cells_that_dodges(cell):
    along = np.arange(0, 20, cell)
    line = places_on(followed(along + 1j * cell * (abs(along - 10) < 1.5)))
    assert line.imag[abs(line.real - 10) < 1].min() > 0.4 * cell


@pytest.mark.parametrize("spacing", [0.05, 0.5])
@pytest.mark.parametrize(
    ("start", "end", "kind"), [(1, 7, "dropout"), (10, 13, "dropout"), (9, 15, "skipped")]
)
def test_a_dropout_is_told_and_a_long_one_in_a_bend_fails(spacing, start, end, kind):
    log = logged(traced(BEND, spacing), 0.01, np.random.default_rng(0))
    first, last = round(start / spacing), round(end / spacing)
    (remark,) = followed(np.delete(log, range(first + 1, last))).remarks
    assert (remark.kind, remark.fails) == (kind, kind == "skipped")
    assert complex(remark.x, remark.y) == approx((log[first] + log[last]) / 2, abs=0.1)


@pytest.mark.parametrize("aside", [0.3, 1, 5])
def test_an_outlier_fails_at_its_place(aside):
    log = logged(traced([(20, 0)], 0.1), 0.01, np.random.default_rng(0))
    log[100] += 1j * aside
    assert any(one.fails and abs(one.x - 10) < 0.5 for one in followed(log).remarks)


def test_the_kinks_of_a_planner_are_rounded_and_its_speed_limit_is_kept():
    steps = [1] * 100 + [1 + 1j] * 3 + [1] * 60 + [1 + 1j] * 6 + [1, 1 + 1j] * 12 + [1] * 100
    places = 0.05 * np.cumsum(steps)
    points = [Waypoint(p.real, p.imag, 0.3 if 5 <= p.real < 5.5 else 2) for p in places]
    route = follow_points(points, 2.5, False)
    assert least_radius(route) > 2 and not route.remarks
    assert abs(places[:, None] - places_on(route, 0.005)).min(axis=1).max() <= route.moved < 0.25
    slow = places_on(route._replace(stretches=[s for s in route.stretches if s.speed_limit < 2]))
    assert 4.6 < slow.real.min() <= 5 and 5.5 <= slow.real.max() < 5.9
