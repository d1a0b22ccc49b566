"""A check's envelope for GIS and CAD, and its safe speeds as a table. All in the map's metres."""

from __future__ import annotations

import io
import json
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

import numpy as np
import shapely
from shapely.geometry import mapping
from shapely.geometry.polygon import orient

from ..analysis.check.verdict import Check
from ..analysis.envelope import Area, rings_of
from ..output.table import csv_lines
from ..world.guide_line import guide_line_poses

LAYER_COLOURS = {
    "envelope": 30,
    "clearance": 3,
    "guide_line": 8,
    "findings": 1,
}  # AutoCAD's numbers


def _layers(check: Check) -> dict[str, Any]:
    scenario = check.drive.scenario
    return {
        "envelope": _oriented(check.envelope),
        "clearance": _oriented(check.envelope.buffer(scenario.safety.clearance)),
        "guide_line": shapely.LineString(np.array(guide_line_poses(scenario))[:, :2]),
    }


def _oriented(area: Area) -> Area:
    """GeoJSON wants outer rings anticlockwise."""
    parts = [orient(part) for part in shapely.get_parts(area)]
    return parts[0] if len(parts) == 1 else shapely.MultiPolygon(parts)


def geojson_text(check: Check) -> str:
    shapes: list[tuple[dict[str, Any], Any]] = [
        ({"name": name}, shape) for name, shape in _layers(check).items()
    ]
    shapes += [
        (
            {"name": "finding", "number": number, **asdict(finding)},
            shapely.Point(finding.x, finding.y),
        )
        for number, finding in enumerate(check.findings, 1)
    ]
    features = [
        {"type": "Feature", "properties": properties, "geometry": mapping(shape)}
        for properties, shape in shapes
    ]
    return json.dumps({"type": "FeatureCollection", "features": features}) + "\n"


def dxf_text(check: Check) -> str:
    from ezdxf import units
    from ezdxf.filemanagement import new

    drawing = new(units=units.M)
    space = drawing.modelspace()
    for name, colour in LAYER_COLOURS.items():
        drawing.layers.add(name, color=colour)
    for name, shape in _layers(check).items():
        if isinstance(shape, shapely.LineString):
            space.add_lwpolyline(shape.coords, dxfattribs={"layer": name})
        else:
            for ring in rings_of(shape):
                space.add_lwpolyline(ring[:-1].tolist(), close=True, dxfattribs={"layer": name})
    for number, finding in enumerate(check.findings, 1):
        place = {"layer": "findings", "insert": (finding.x, finding.y)}
        space.add_text(f"{number} {finding.kind}", height=0.3, dxfattribs=place)
    drawing.write(text := io.StringIO())
    return text.getvalue()


def safe_speed_lines(check: Check) -> Iterator[str]:
    course = check.samples
    rows = np.column_stack([course.stations, course.x, course.y, check.safe_speeds])
    header = ["station", "x", "y", "speed"]
    return csv_lines([header, *rows[:: course.direction].tolist()], "{:.4f}".format)
