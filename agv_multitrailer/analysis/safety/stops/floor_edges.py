"""Where the floor changes under the wheels, so that stops must be tried close together."""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import NDArray

from ....scenario.ramps import Places
from ....scenario.relief import Strip, strips
from ....scenario.schema.floor import GridField, RandomField, Zone
from ....scenario.schema.relief import Ramp
from ....simulation.rows import Array
from ..drives import Drive

BRAKED_SPACING, ROLLING_SPACING = 0.1, 0.3  # m between stops, for such a wheel on an edge
ON_EDGE = 0.15  # m


def spacings_for_edges(drive: Drive) -> Array:
    """For each entry of the log, the spacing of the stops that pass there; inf for any."""
    floor, log = drive.engine.scenario.floor, drive.log
    spacings = np.full(len(log), math.inf)
    if isinstance(field := floor.friction_field, GridField) and np.ptp(np.hstack(field.factors)):
        spacings[:] = max(field.spacing / 3, BRAKED_SPACING)
    elif isinstance(field, RandomField):
        spacings[:] = max(field.wavelength / 10, BRAKED_SPACING)
    if not (floor.zones or floor.relief):
        return spacings
    axles = [(body, axle) for body, link in enumerate(drive.engine.links) for axle in link.axles]
    bodies = np.repeat([body for body, _ in axles], 2)
    offsets = np.array([a.x + side * a.track for _, a in axles for side in (0.5j, -0.5j)])
    wheels = (log["x"] + 1j * log["y"])[:, bodies] + np.exp(1j * log["yaw"][:, bodies]) * offsets
    is_braked = np.repeat([axle.brake_force > 0 for _, axle in axles], 2)
    by_wheel = np.where(is_braked, BRAKED_SPACING, ROLLING_SPACING)
    for zone in floor.zones:
        needed = np.where(_on_zones_edge(zone, wheels), by_wheel, math.inf)
        spacings = np.minimum(spacings, needed.min(axis=1))
    for strip in strips(floor):
        is_uneven = _on_uneven_part(strip, wheels).any(axis=1)
        spacings[is_uneven] = spacings[is_uneven].clip(max=ROLLING_SPACING)
    return spacings


def _on_zones_edge(zone: Zone, wheels: Places) -> NDArray[np.bool_]:
    local = (wheels - complex(*zone.center)) * np.exp(-1j * zone.yaw)
    if zone.size:
        outside = np.maximum(abs(local.real) - zone.size[0] / 2, abs(local.imag) - zone.size[1] / 2)
    else:
        outside = abs(local) - (zone.radius or 0.0)
    return np.asarray((outside > -ON_EDGE) & (outside < zone.blend + ON_EDGE))


def _on_uneven_part(strip: Strip, wheels: Places) -> NDArray[np.bool_]:
    """Between its ends a ramp is even."""
    local = (wheels - complex(*strip.feature.at)) * np.exp(-1j * strip.feature.yaw)
    along, (first, _), (last, _) = local.real, strip.outline[0], strip.outline[-1]
    is_on = (local.imag > strip.right - ON_EDGE) & (local.imag < strip.left + ON_EDGE)
    if isinstance(strip.feature, Ramp):
        ends = np.array([distance for distance, _ in strip.outline])
        return np.asarray(is_on & (abs(along[..., None] - ends).min(axis=-1) < ON_EDGE))
    return np.asarray(is_on & (along > first - ON_EDGE) & (along < last + ON_EDGE))
