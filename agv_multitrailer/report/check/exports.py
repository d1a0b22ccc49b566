"""A check's envelope for GIS and CAD, and its safe speeds as a table.

DXF is in the units of the scenario's drawing, and all else in metres.
"""

from __future__ import annotations

import io
import json
import math
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

import numpy as np
import shapely
from shapely.geometry import mapping
from shapely.geometry.polygon import orient

from ...analysis.check.full_check import Check
from ...analysis.check.protective_fields import field_outline
from ...analysis.envelope import Area, polygons, rings_of
from ...analysis.rounding import at_least, at_most
from ...output.table import csv_lines
from ...scenario.drawings import export_units
from ...scenario.guide_line import guide_line_poses
from ...scenario.schema.root import Scenario
from ...scenario.turning import longest_train

LAYER_COLOURS = {
    "envelope": 30,
    "clearance": 3,
    "guide_line": 8,
    "findings": 1,
    "stop_envelope": 6,
    "protective_field": 5,
}  # AutoCAD's numbers


def _layers(check: Check) -> dict[str, Any]:
    scenario = check.judgement.scenario
    return {
        "envelope": _oriented(check.envelope),
        "clearance": _oriented(check.envelope.buffer(scenario.safety.clearance)),
        "guide_line": shapely.LineString(np.array(guide_line_poses(scenario))[:, :2]),
        "stop_envelope": _oriented(check.stop_envelope),
    }


def _fields(check: Check) -> list[tuple[dict[str, Any], Area]]:
    return [
        (field._asdict(), polygons(field_outline(check.judgement, field)))
        for field in check.fields
        if field.length < math.inf
    ]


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
    shapes += [({"name": "protective_field", **sizes}, area) for sizes, area in _fields(check)]
    features = [
        {"type": "Feature", "properties": properties, "geometry": mapping(shape)}
        for properties, shape in shapes
    ]
    return json.dumps({"type": "FeatureCollection", "features": features}) + "\n"


def _new_drawing(scenario: Scenario, colours: dict[str, int]) -> tuple[Any, float]:
    """With these layers, and how many of its units make a metre."""
    from ezdxf.filemanagement import new

    units = export_units(scenario)
    drawing = new(units=units.code)
    for name, colour in colours.items():
        drawing.layers.add(name, color=colour)
    return drawing, 1 / units.metres


def _text_of(drawing: Any) -> str:
    drawing.write(text := io.StringIO())
    return text.getvalue()


def route_dxf_text(scenario: Scenario, lines: list[list[tuple[float, float, float]]]) -> str:
    """Each line is x, y and bulge of its vertices, in metres. It reads back as a route."""
    drawing, scale = _new_drawing(scenario, {"route": 3})
    for line in lines:
        vertices = [(x * scale, y * scale, bulge) for x, y, bulge in line]
        drawing.modelspace().add_lwpolyline(vertices, "xyb", dxfattribs={"layer": "route"})
    return _text_of(drawing)


def dxf_text(check: Check) -> str:
    drawing, scale = _new_drawing(check.judgement.scenario, LAYER_COLOURS)
    space = drawing.modelspace()
    for name, shape in _layers(check).items():
        if isinstance(shape, shapely.LineString):
            space.add_lwpolyline(
                np.multiply(shape.coords, scale).tolist(), dxfattribs={"layer": name}
            )
        else:
            for ring in rings_of(shape):
                space.add_lwpolyline(
                    (ring[:-1] * scale).tolist(), close=True, dxfattribs={"layer": name}
                )
    for number, finding in enumerate(check.findings, 1):
        place = {"layer": "findings", "insert": (np.array([finding.x, finding.y]) * scale).tolist()}
        space.add_text(f"{number} {finding.kind}", height=0.3 * scale, dxfattribs=place)
    for sizes, area in _fields(check):
        corners, layer = (rings_of(area)[0][:-1] * scale).tolist(), {"layer": "protective_field"}
        space.add_lwpolyline(corners, close=True, dxfattribs=layer)
        label = (
            f"{sizes['speed']:g} m/s: {at_least(sizes['length'])} x {at_least(sizes['width'])} m"
        )
        space.add_text(label, height=0.1 * scale, dxfattribs=layer | {"insert": corners[2]})
    return _text_of(drawing)


def safe_speed_lines(check: Check) -> Iterator[str]:
    course = check.safe.course.samples
    speeds = [float(at_most(speed, 4)) for speed in check.safe_speeds()]
    rows = np.column_stack([course.stations, course.x, course.y, speeds])
    if legs := check.judgement.run.itinerary.line.legs:  # without the gaps between their stations
        before = longest_train(check.judgement.scenario)
        is_on = [
            (rows[:, 0] > leg.first - before) & (rows[:, 0] < leg.last + course.spacing)
            for leg in legs
        ]
        rows = rows[np.any(is_on, axis=0)]
    header = ["station", "x", "y", "speed"]
    return csv_lines([header, *rows[:: course.direction].tolist()], "{:.4f}".format)
