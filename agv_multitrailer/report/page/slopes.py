"""The floor's tilt and its ramps, as the slopes that the plan marks."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from ...scenario.relief import strip_edges, strips
from ...scenario.schema.floor import Floor
from ...scenario.schema.relief import Ramp
from .contents import Slope


def slopes_of(floor: Floor) -> Iterator[Slope]:
    if any(floor.slope):
        x, y = floor.slope
        yield Slope(math.hypot(x, y), math.atan2(-y, -x))
    for strip in strips(floor):
        ramp = strip.feature
        if not isinstance(ramp, Ramp):
            continue
        for flank in pairwise(strip.outline):
            (_, before), (_, after) = flank
            if after != before:
                left, right = strip_edges(strip._replace(outline=list(flank)))
                corners = np.array([left[0], left[-1], right[-1], right[0]])
                yield Slope(abs(ramp.slope), ramp.yaw + math.pi * (after > before), corners)
