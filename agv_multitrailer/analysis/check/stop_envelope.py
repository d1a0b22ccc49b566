"""The floor and the aisle that a train needs for its emergency stops."""

from __future__ import annotations

import numpy as np
import shapely

from ...simulation.log import Log
from ..envelope import CORNERS, Area, corners_of, faces, on_floor, polygons, united
from ..safety.evidence import Evidence
from ..safety.stops.emergency_stops import CALM_SPACING
from ..safety.stops.lane import IN_LANE
from .tracking import Tracking, track_along, widest

CLOSING = CALM_SPACING  # m; gaps up to twice this, between the stops tried, count as swept
SPARE = 0.15  # of how far a stop strays: one from between those tried may stray more


def stop_envelope(evidence: Evidence, driving: Area) -> Area:
    """It holds the envelope of driving, widened by what a stop may stray without being kept."""
    lane, pieces = driving.buffer(IN_LANE, quad_segs=2), []
    shapely.prepare(lane)
    for drive, stops in evidence.stops.items():
        if not (logs := [stop.log for stop in stops if stop.log]):
            continue
        log = Log(np.vstack([one.rows for one in logs]))
        is_one_stop = np.diff(np.repeat(range(len(logs)), [*map(len, logs)])) == 0
        spare = SPARE * np.repeat([s.departure for s in stops if s.log], [*map(len, logs)])
        for body, link in enumerate(drive.engine.links):
            for shape in faces(log, body, link):
                widened = corners_of(shape) + spare[:, None] * CORNERS
                corners = on_floor(log, body, widened, shape.height)
                is_out = ~shapely.contains_xy(lane, corners.real, corners.imag).all(axis=1)
                moves = np.hstack([corners[:-1], corners[1:]])[
                    is_one_stop & (is_out[:-1] | is_out[1:])
                ]
                if shape.kind != "bar":
                    pieces += [*shapely.convex_hull(polygons(moves))]
    if not pieces:
        return united([lane])
    swept = shapely.union_all([lane, *pieces]).simplify(IN_LANE / 10)
    return united([swept, lane, swept.buffer(CLOSING, quad_segs=4).buffer(-CLOSING, quad_segs=4)])


def stop_tracking(evidence: Evidence, driving: Tracking) -> Tracking:
    """A stop from between two places tried may swing as far as either, to either side."""
    trackings = [driving._replace(left=driving.left + IN_LANE, right=driving.right + IN_LANE)]
    for drive, stops in evidence.stops.items():
        if logs := [stop.log.rows for stop in stops if stop.log]:
            found = track_along(drive.course, drive.engine, Log(np.vstack(logs)))
            spare = SPARE * max(stop.departure for stop in stops)
            left, right = (
                spare - drive.course.samples.least_around(-reach, CLOSING, CLOSING)
                for reach in (found.left, found.right)
            )
            trackings.append(found._replace(left=left, right=right))
    return widest(trackings)
