"""Routes of straights and arcs, and copies of them as logs and grid planners give them."""

import math

import numpy as np

from agv_multitrailer.routes.rounding.rough import follow_points
from agv_multitrailer.routes.route import Waypoint


def traced(bends, spacing, yaw=0.0):
    """Places as x + iy along bends of (length, turn). One of no length is a sharp corner."""
    lengths, turns = np.array(bends, dtype=float).T
    along = np.linspace(0, lengths.sum(), round(lengths.sum() / spacing) + 1)
    places, headings = np.zeros(len(along), complex), yaw + np.cumsum(turns) - turns
    for start, (length, turn), heading in zip(
        np.cumsum(lengths) - lengths, bends, headings, strict=True
    ):
        if length:
            driven = (along - start).clip(0, length)
            turned = turn * driven / length
            places += driven * np.sinc(turned / math.tau) * np.exp(1j * (heading + turned / 2))
    return places


def random_bends(chance, count=3, radii=(3.5, 8)):
    bends = [(chance.uniform(5, 10), 0)]
    for _ in range(count):
        turn = chance.uniform(0.4, 1.7) * chance.choice([-1, 1])
        bends += [(abs(turn) * chance.uniform(*radii), turn), (chance.uniform(3, 10), 0)]
    return bends


def dodge(aside, radius=3.5):
    """Bends that leave a straight to the left, and return to it."""
    turn = math.acos(1 - aside / 2 / radius)
    out = (radius * turn, turn)
    return [(10, 0), out, (2 * radius * turn, -2 * turn), out, (10, 0)]


def logged(places, deviation, chance, memory=0.0, standstills=0):
    """`memory` is the correlation of one error with the next."""
    counts = np.ones(len(places), int)
    counts[[0, len(places) // 3, -1]] += standstills
    places = np.repeat(places, counts)
    errors = chance.normal(0, deviation, (len(places), 2)) @ [1, 1j]
    for index in range(1, len(errors) * bool(memory)):
        errors[index] = memory * errors[index - 1] + math.sqrt(1 - memory**2) * errors[index]
    return places + errors


def gridded(places, cell, diagonals=True, origin=0.013 + 0.007j):
    """The middles of the cells that closely spaced places pass."""
    cells = np.round((places - origin) / cell).tolist()
    path = cells[:1]
    for one in cells:
        step = one - path[-1]
        if step.real and step.imag and not diagonals:
            path.append(path[-1] + step.real)
        if diagonals and len(path) > 1 and abs(abs(one - path[-2]) - math.sqrt(2)) < 1e-9:
            path[-1] = one
        elif step:
            path.append(one)
    return origin + cell * np.array(path)


def followed(places, radius=2.5, closed=False):
    return follow_points([Waypoint(p.real, p.imag) for p in places.tolist()], radius, closed)


def places_on(route, spacing=0.02):
    return np.concatenate(
        [
            complex(s.x, s.y) + traced([(s.length, s.turn)], min(spacing, s.length), s.yaw)
            for s in route.stretches
        ]
    )


def gap_between(route, places):
    """The farthest that either is from the other; `places` are 2 mm apart or less."""
    from scipy.spatial import KDTree

    one, other = (np.c_[line.real, line.imag] for line in (places_on(route, 0.002), places))
    return max(KDTree(one).query(other[::10])[0].max(), KDTree(other).query(one[::10])[0].max())


def least_radius(route):
    return min((s.length / abs(s.turn) for s in route.stretches if s.turn), default=math.inf)
