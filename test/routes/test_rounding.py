"""Rounded routes against the geometry of lines and circles."""

import cmath
import math
import random
from itertools import pairwise

import pytest
from pytest import approx

from agv_multitrailer.errors import InputError
from agv_multitrailer.routes.rounding.corners import round_corners
from agv_multitrailer.routes.route import Stretch, Waypoint

SQUARE = [(0, 0), (10, 0), (10, 10), (0, 10)]


def place_on(stretch, share):
    turn, length = share * stretch.turn, share * stretch.length
    chord = 2 * length / turn * math.sin(turn / 2) if turn else length
    return complex(stretch.x, stretch.y) + cmath.rect(chord, stretch.yaw + turn / 2)


def rounded(points, radius=2.0, closed=False):
    """The route, checked for gaps and for kinks other than reversals."""
    route = round_corners([Waypoint(*point) for point in points], radius, closed)
    stretches = route.stretches
    assert all(stretch.length > 0 for stretch in stretches)
    for before, after in pairwise(stretches + stretches[: route.is_closed]):
        assert abs(place_on(before, 1) - complex(after.x, after.y)) < 1e-6
    for before, after in pairwise(stretches):
        kink = abs(after.yaw - before.yaw - before.turn)
        assert kink < 1e-6 or (math.radians(175) if radius else 0) <= kink <= math.pi + 1e-9
    return route


def radii(route):
    return [stretch.length / abs(stretch.turn) for stretch in route.stretches if stretch.turn]


def length(route):
    return sum(stretch.length for stretch in route.stretches)


def sampled(corners, per_leg):
    inner = [
        (ax + (bx - ax) * step / per_leg, ay + (by - ay) * step / per_leg)
        for (ax, ay), (bx, by) in pairwise(corners)
        for step in range(per_leg)
    ]
    return [*inner, corners[-1]]


def circle(radius, spacing, digits=9, angle=math.tau):
    count = round(radius * angle / spacing)
    places = [cmath.rect(radius, angle * step / count) for step in range(count + 1)]
    return [(round(place.real, digits), round(place.imag, digits)) for place in places]


def test_a_corner_becomes_a_tangent_arc_of_the_radius():
    route = rounded([(0, 0), (10, 0), (10, 0), (10, -10)])
    assert [stretch[:5] for stretch in route.stretches] == [
        approx((0, 0, 0, 8, 0)),
        approx((8, 0, 0, math.pi, -math.pi / 2)),
        approx((10, -2, -math.pi / 2, 8, 0)),
    ]
    assert not route.is_closed and not route.tight_corners


def test_radius_zero_keeps_every_point():
    route = rounded([(0, 0, 1), (1, 0), (3, 0), (3, 4)], radius=0)
    assert route.stretches == (
        Stretch(0, 0, 0, 1, 0, 1),
        Stretch(1, 0, 0, 2, 0),
        Stretch(3, 0, math.pi / 2, 4, 0),
    )
    assert not route.tight_corners


@pytest.mark.parametrize("points", [[], [(1, 1)], [(1, 1), (1, 1)]])
def test_fewer_than_two_different_points_are_refused(points):
    with pytest.raises(InputError, match="two different points"):
        rounded(points)


def test_a_short_leg_is_shared_and_reported_once():
    route = rounded([(0, 0), (10, 0), (10, 3), (0, 3)])
    assert radii(route) == approx([1.5, 1.5])
    assert route.tight_corners == (approx((10, 0, 1.5)),)


def test_an_end_leg_is_wholly_available_and_what_its_corner_leaves_goes_to_the_next():
    route = rounded([(0, 0), (0.5, 0), (0.5, 3), (-10, 3)])
    assert radii(route) == approx([0.5, 2])
    assert route.tight_corners == (approx((0.5, 0, 0.5)),)


def test_tight_corners_far_apart_are_reported_separately():
    route = rounded([(0, 0), (1, 0), (1, 50), (2, 50)])
    assert route.tight_corners == (approx((1, 0, 1)), approx((1, 50, 1)))


def test_doubling_back_along_a_line_stays_sharp():
    route = rounded([(0, 0), (10, 0), (5, 0), (20, 0)])
    assert [stretch.length for stretch in route.stretches] == approx([10, 5, 15])
    assert route.tight_corners == ((10, 0, 0), (5, 0, 0))


@pytest.mark.parametrize("per_leg", [2, 64, 65, 333])
def test_points_along_the_legs_change_nothing(per_leg):
    route = rounded(sampled(SQUARE, per_leg), radius=4)
    assert radii(route) == approx([4, 4])
    assert length(route) == approx(14 + 4 * math.pi)


@pytest.mark.parametrize("yaw", [0.1, 0.4, 0.7, 0.8, 1.2])
def test_points_rounded_to_centimetres_leave_a_corner_its_radius(yaw):
    leg = cmath.rect(10, yaw)
    corners = [(place.real, place.imag) for place in (0j, leg, leg + leg * 1j)]
    route = rounded([(round(x, 2), round(y, 2)) for x, y in sampled(corners, 97)], radius=4)
    assert radii(route) == approx([4])


def test_a_speed_limit_changes_at_its_point_on_a_straight():
    route = rounded([(0, 0, 2), (3, 0, 2), (3, 0, 0.5), (10, 0, 0.5), (10, 6, 1), (10, 10)])
    assert [stretch.length for stretch in route.stretches] == approx([3, 5, math.pi, 4, 4])
    assert [stretch.speed_limit for stretch in route.stretches] == [2, 0.5, 0.5, 0.5, 1]


def test_a_closed_route_begins_after_the_arc_at_its_first_point():
    route = rounded(SQUARE, closed=True)
    assert route.stretches[0][:5] == approx((2, 0, 0, 6, 0))
    assert length(route) == approx(24 + 4 * math.pi)
    assert route.stretches[-1].yaw + route.stretches[-1].turn == approx(math.tau)


def test_a_closed_route_begins_at_a_first_point_on_a_straight():
    route = rounded([(3, 0, 1), (10, 0, 1), (10, 10, 1), (0, 10, 2), (0, 0, 2)], closed=True)
    assert route.stretches[0] == approx((3, 0, 0, 5, 0, 1))
    assert route.stretches[-1] == approx((2, 0, math.tau, 1, 0, 2))


@pytest.mark.parametrize(("first_x", "start_x"), [(1, 2), (9, 10)])
def test_a_first_point_near_a_corner_does_not_tighten_it(first_x, start_x):
    route = rounded([(first_x, 0), *SQUARE[1:], (0, 0)], closed=True)
    assert radii(route) == approx([2] * 4)
    assert route.stretches[0].x == approx(start_x)


def test_a_route_that_ends_at_its_first_point_is_closed_unless_it_is_there_and_back():
    assert rounded([*SQUARE, (0, 0.0009)]).is_closed
    assert not rounded([*SQUARE, (0, 0.002)]).is_closed
    assert not rounded([(0, 0), (5, 0), (0, 0)]).is_closed


@pytest.mark.parametrize("spacing", [0.01, 0.05, 0.2])
@pytest.mark.parametrize(
    ("digits", "radius_error", "place_error"), [(9, 0.02, 0.003), (3, 0.2, 0.003), (2, 0.6, 0.015)]
)
def test_a_sampled_circle_keeps_its_own_radius(spacing, digits, radius_error, place_error):
    route = rounded(circle(5, spacing, digits))
    assert route.is_closed and not route.tight_corners
    assert all(found == approx(5, rel=radius_error) for found in radii(route))
    assert all(abs(abs(place_on(s, 0.5)) - 5) < place_error for s in route.stretches)
    assert sum(s.length for s in route.stretches if not s.turn) < 0.05 * length(route)


@pytest.mark.parametrize("spacing", [0.01, 0.03, 0.1, 0.2])
def test_a_sampled_bend_of_the_wanted_radius_between_straights_is_not_tight(spacing):
    route = rounded([(2, -10), *circle(2, spacing, angle=math.pi / 2), (-10, 2)])
    assert not route.tight_corners
    assert length(route) == approx(20 + math.pi, abs=0.005)


def test_a_sampled_bend_that_is_too_tight_is_one_finding():
    (corner,) = rounded(circle(1, 0.05, angle=math.pi)).tight_corners
    assert corner.radius == approx(1, rel=0.05)


def test_yaw_counts_the_laps_of_a_spiral():
    places = [cmath.rect(5 + step / 1000, step * math.tau / 400) for step in range(4001)]
    stretches = rounded([(place.real, place.imag) for place in places]).stretches
    assert stretches[-1].yaw - stretches[0].yaw == approx(10 * math.tau, abs=0.1)


@pytest.mark.parametrize("grid", [0.001, 0.01, 1])
def test_any_scribble_gives_a_route_that_joins_up(grid):
    chance = random.Random(1)
    for index in range(200):
        cells = [(0, 0), (4, 1), *((chance.randrange(4), chance.randrange(4)) for _ in range(6))]
        points = [(x * grid, y * grid, chance.choice([1, 2])) for x, y in cells]
        rounded(points, closed=index % 2 == 0)
