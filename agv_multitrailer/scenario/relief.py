"""The floor's features as strips, each with one outline."""

from __future__ import annotations

import functools
import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError, error_prefix
from ..inputs.files import file_version
from .schema.floor import Floor
from .schema.path import Pair
from .schema.relief import Outline, Profile, Relief

DRAWN_WIDTH, MOST_DRAWN = 2.0, 100  # m to each side, and corners
CSV_HEADINGS = {
    "distance": "distance|s|x|station|position|chainage",
    "left": "(?:z|height|elevation)?left|left(?:z|height|elevation)",
    "right": "(?:z|height|elevation)?right|right(?:z|height|elevation)",
}


class Strip(NamedTuple):
    feature: Relief
    right: float  # its edges, to the left of the axis
    left: float
    outline: Outline


def strips(floor: Floor) -> Iterator[Strip]:
    for index, feature in enumerate(floor.relief):
        half = (feature.width or math.inf) / 2
        if isinstance(feature, Profile):
            with error_prefix(f"floor.relief[{index}]"):
                rows = _profile_rows(feature, feature.file and file_version(feature.file))
            yield Strip(feature, 0.0, half, [(row[0], row[1]) for row in rows])
            yield Strip(feature, -half, 0.0, [(row[0], row[2]) for row in rows])
        else:
            right, left = {"both": (-half, half), "left": (0.0, half), "right": (-half, 0.0)}[
                feature.side
            ]
            yield Strip(feature, right, left, feature.outline())


@functools.lru_cache(maxsize=8)
def _profile_rows(profile: Profile, _version: object) -> Sequence[tuple[float, ...]]:
    from ..inputs.csv_columns import read_columns

    if (profile.file is None) == (profile.points is None):
        raise InputError("a profile needs one of `file` and `points`")
    rows = read_columns(Path(profile.file), CSV_HEADINGS) if profile.file else profile.points or ()
    if len(rows) < 2:
        raise InputError("a profile needs at least two points")
    for before, row in pairwise(rows):
        if row[0] < before[0]:
            raise InputError(
                f"the distance {row[0]:g} m follows {before[0]:g} m; sort the rows by it"
            )
    return rows


def strip_edges(strip: Strip) -> tuple[list[Pair], list[Pair]]:
    """Points just inside its left and its right edge, for drawing; an endless one is cut short."""
    (x, y), cos, sin = strip.feature.at, math.cos(strip.feature.yaw), math.sin(strip.feature.yaw)
    corners = [distance for distance, _ in strip.outline]
    corners = [*corners[:: 1 + len(corners) // MOST_DRAWN], corners[-1]]
    along = sorted({corner + side for corner in corners for side in (-1e-4, 1e-4)})
    half = math.inf if strip.feature.width else DRAWN_WIDTH
    left, right = (
        [(x + cos * u - sin * v, y + sin * u + cos * v) for u in along]
        for v in (min(strip.left, half) - 1e-4, max(strip.right, -half) + 1e-4)
    )
    return left, right
