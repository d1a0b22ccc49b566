"""The ramps that a route passes over, and the gradient that they give the train."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from . import train
from .guide_line import guide_line_poses
from .relief import Strip, strips
from .schema.relief import Ramp
from .schema.root import Scenario
from .turning import train_length

Places = NDArray[np.complex128]

OFF_TRACKING = 0.1  # of the train's length: about how far beside the line its wheels may run


def ramps_on_route(scenario: Scenario) -> list[Strip]:
    if not any(isinstance(feature, Ramp) for feature in scenario.floor.relief):
        return []
    start, length = scenario.start, train_length(scenario)
    line = np.array(guide_line_poses(scenario))[:, :2] @ [1, 1j]
    standing = start.x + 1j * start.y - np.array([0, length]) * np.exp(1j * start.yaw)
    widest = max(unit.body.width for unit in (scenario.tractor, *scenario.trailers))
    reach = widest / 2 + OFF_TRACKING * length
    return [
        strip
        for strip in strips(scenario.floor)
        if isinstance(strip.feature, Ramp)
        and any(_passes_over(strip, places, reach) for places in (line, standing))
    ]


def _in_its_axes(strip: Strip, places: Places) -> Places:
    return (places - complex(*strip.feature.at)) * np.exp(-1j * strip.feature.yaw)


def _passes_over(strip: Strip, places: Places, reach: float) -> bool:
    local = _in_its_axes(strip, places)
    ends = np.stack([local[:-1], local[1:]])
    along = (ends.real.max(0) > -reach) & (ends.real.min(0) < strip.outline[-1][0] + reach)
    across = (ends.imag.max(0) > strip.right - reach) & (ends.imag.min(0) < strip.left + reach)
    return bool((along & across).any())


def steepest_ramp(scenario: Scenario) -> float:
    """Of those on the route, in m/m."""
    ramps = [strip.feature for strip in ramps_on_route(scenario)]
    return max((abs(ramp.slope) for ramp in ramps if isinstance(ramp, Ramp)), default=0.0)


def ramp_rises(scenario: Scenario, places: Places, headings: NDArray[np.float64]) -> Places:
    """At each place: the ramps' rise per metre ahead, plus i times that to the left."""
    rises = np.zeros(len(places), complex)
    for strip in ramps_on_route(scenario):
        local, (along, heights) = _in_its_axes(strip, places), np.array(strip.outline).T
        slopes = np.diff(heights) / np.maximum(np.diff(along), 1e-9)
        rise = np.pad(slopes, 1)[np.searchsorted(along, local.real)]
        half = scenario.tractor.track / 2
        is_on = (strip.right - half < local.imag) & (local.imag < strip.left + half)
        rises += is_on * rise * np.exp(1j * (strip.feature.yaw - headings))
    return rises


def climbing_range(scenario: Scenario) -> tuple[float, float]:
    """`train.climbing_range`, with the whole train on the route's steepest ramp either way."""
    least, most = train.climbing_range(scenario)
    pull = train.total_mass(scenario) * train.GRAVITY * np.sin(np.arctan(steepest_ramp(scenario)))
    return least - float(pull), most + float(pull)
