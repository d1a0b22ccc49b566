"""Where `initialpose` puts the train."""

from __future__ import annotations

import math

import numpy as np
import shapely

from ...scenario.guide_line import guide_line_poses
from ...scenario.schema.root import Scenario, Start

NEAR, ROUGHLY_ALONG = 1.0, math.pi / 4  # m, rad


def snapped(scenario: Scenario, start: Start, is_estimate: bool) -> Start:
    """On the line, if that is near. An exact pose stays, unless the run would end there at once."""
    poses = np.array(guide_line_poses(scenario))
    line, pivot = shapely.LineString(poses[:, :2]), shapely.Point(start.x, start.y)
    station = line.project(pivot)
    stations = np.cumsum(np.hypot(*np.diff(poses[:, :2], axis=0, prepend=poses[:1, :2]).T))
    heading = float(np.interp(station, stations, np.unwrap(poses[:, 2])))
    askew = math.remainder(start.yaw - heading, math.pi)  # either way along it
    if line.distance(pivot) > NEAR or abs(askew) > ROUGHLY_ALONG:
        return start
    offset = scenario.sensors.guide_offset
    x, y = start.x + offset * math.cos(start.yaw), start.y + offset * math.sin(start.yaw)
    is_seen = (
        line.distance(shapely.Point(x, y)) < math.cos(askew) * scenario.sensors.guide_width / 2
    )
    if not is_estimate and (is_seen or "guide_lost" not in scenario.stop_on):
        return start
    place = line.interpolate(station)
    return Start(place.x, place.y, start.yaw - askew)
