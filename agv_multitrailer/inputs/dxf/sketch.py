"""Turns entities into edges, in the coordinates of the block that holds them."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np
from ezdxf.lldxf.const import DXFError
from ezdxf.math import OCS, Z_AXIS, Matrix44, Vec3
from ezdxf.proxygraphic import ProxyGraphicError
from ezdxf.render.trace import TraceBuilder

from ...errors import InputError
from . import outlines
from .edges import CHORD, CLOSED, COLUMNS, FILLED, UNDIRECTED, Edges, check_count, transformed
from .entity import Entity, entities_of
from .outlines import Run, Vertex

ORIGIN = Vec3()
FRAME_POINT = 16  # the flag of a smoothed polyline's control points, which are not on it
IGNORE_ISLANDS = 2  # a hatch's style
DAMAGE = (DXFError, ProxyGraphicError, ArithmeticError, LookupError, TypeError, ValueError)


class UnreadableError(Exception):
    """An entity has geometry that we cannot get."""


def plane_matrix(extrusion: Vec3) -> Edges:
    """From the coordinates of an entity's own plane."""
    plane = OCS(extrusion)
    return np.reshape([*Matrix44.ucs(plane.ux, plane.uy, plane.uz)], (4, 4))


class Sketch:
    def __init__(self, tolerance: float, with_widths: bool) -> None:
        self._tolerance, self._with_widths = tolerance, with_widths
        self._numbers: list[float] = []
        self._owner = self._layer = 0

    def edges(self) -> Edges:
        return np.array(self._numbers, float).reshape(-1, COLUMNS)

    def add(self, entity: Entity, layer: int) -> None:
        self._layer = layer
        self._owner += 1
        try:
            READERS.get(entity.kind, Sketch._parts)(self, entity)
        except InputError:
            raise
        except DAMAGE:
            raise UnreadableError from None
        check_count(len(self._numbers) // COLUMNS)

    def _in_space(self, points: Sequence[Vertex], flags: int = 0) -> None:
        """Straight edges through x, y, z."""
        if flags & CLOSED:
            points = [*points, *points[:1]]
        for start, end in pairwise(points):
            self._numbers += (*start, *end, 0.0, self._owner, flags, self._layer)

    def _in_plane(self, entity: Entity, run: Run, z: float, flags: int = 0) -> None:
        if flags & CLOSED:
            run = [*run, *run[:1]]
        numbers: list[float] = []
        for (x, y, bulge), (next_x, next_y, _) in pairwise(run):
            numbers += (x, y, z, next_x, next_y, z, bulge, self._owner, flags, self._layer)
        extrusion = entity.values.get("extrusion", Z_AXIS)
        if numbers and extrusion != Z_AXIS:
            if entity.values.get("thickness") and math.hypot(extrusion.x, extrusion.y) > 1e-6:
                raise UnreadableError  # a body that lies on its side
            edges = np.reshape(numbers, (-1, COLUMNS))
            edges = transformed(edges, plane_matrix(extrusion)[None], self._tolerance)
            numbers = edges.ravel().tolist()
        self._numbers += numbers

    def _line(self, entity: Entity) -> None:
        start, end = entity.values.get("start", ORIGIN), entity.values.get("end", ORIGIN)
        self._numbers += (*start.xyz, *end.xyz, 0.0, self._owner, 0, self._layer)

    def _arc(self, entity: Entity) -> None:
        values = entity.values
        x, y, z = values.get("center", ORIGIN).xyz
        first, last = values.get("start_angle", 0), values.get("end_angle", 360)
        run = outlines.arc_run(x, y, values["radius"], first, last)
        if entity.kind == "CIRCLE":
            self._in_plane(entity, run[:2], z, UNDIRECTED | CLOSED)
        else:
            self._in_plane(entity, run, z, UNDIRECTED)

    def _curve(self, entity: Entity) -> None:
        source, flags = entity.source, CHORD
        if entity.kind == "ELLIPSE":
            points = outlines.ellipse_points(source.construction_tool(), self._tolerance)
            flags |= UNDIRECTED
        elif source.closed and not source.control_point_count():
            spline = outlines.closed_spline_through(source.fit_points)
            points = outlines.spline_points(spline, self._tolerance)
        else:
            points = outlines.spline_points(source.construction_tool(), self._tolerance)
        is_closed = math.dist(points[0], points[-1]) < self._tolerance
        self._in_space(points, flags | CLOSED * (is_closed or entity.values.get("flags", 0) & 1))

    def _light_polyline(self, entity: Entity) -> None:
        line, z = entity.source, entity.values.get("elevation", 0.0)
        if line is None:
            self._flat_polyline(entity, entity.values["vertices"], z, is_wide=False)
        else:
            self._flat_polyline(entity, line.get_points("xyb"), z, line.has_width)

    def _polyline(self, entity: Entity) -> None:
        line = entity.source
        if line.is_polygon_mesh or line.is_poly_face_mesh:
            return self._parts(entity)
        vertices = [one.dxf for one in line.vertices if not one.dxf.flags & FRAME_POINT]
        if line.is_3d_polyline:
            return self._in_space([one.location.xyz for one in vertices], CLOSED * line.is_closed)
        run = [(one.location.x, one.location.y, one.bulge) for one in vertices]
        return self._flat_polyline(entity, run, Vec3(line.dxf.elevation).z, line.has_width)

    def _flat_polyline(self, entity: Entity, run: Run, z: float, is_wide: bool) -> None:
        is_closed = entity.values.get("flags", 0) & 1 or (
            len(run) > 2 and run[0][:2] == run[-1][:2]
        )
        self._in_plane(entity, run, z, CLOSED * is_closed)
        if not (is_wide and self._with_widths and len(run) > 1):
            return
        radii = [
            math.dist(start[:2], end[:2]) * (1 + start[2] ** 2) / (4 * abs(start[2]))
            for start, end in pairwise([*run, run[0]])
            if abs(start[2]) > 1e-6
        ]
        # For a full circle. The outer side of an arc has up to twice its radius.
        segments = math.ceil(math.pi * math.sqrt(max(radii, default=0) / self._tolerance)) + 8
        for face in TraceBuilder.from_polyline(entity.source, segments).faces():
            self._owner += 1
            corners = [(corner.x, corner.y, 0.0) for corner in face]
            self._in_plane(entity, corners, z, FILLED | CLOSED | CHORD * bool(radii))

    def _hatch(self, entity: Entity) -> None:
        z = Vec3(entity.values.get("elevation", ORIGIN)).z
        east, north = Vec3(entity.values.get("offset_vector", ORIGIN)).vec2
        for ring, has_chords in outlines.hatch_rings(entity.source, self._tolerance):
            self._owner += entity.values.get("hatch_style") == IGNORE_ISLANDS
            moved = [(x + east, y + north, bulge) for x, y, bulge in ring]
            self._in_plane(entity, moved, z, FILLED | CLOSED | CHORD * has_chords)

    def _solid(self, entity: Entity) -> None:
        corners = [entity.values[f"vtx{i}"] for i in (0, 1, 3, 2) if f"vtx{i}" in entity.values]
        self._in_plane(entity, [(x, y, 0.0) for x, y, _ in corners], corners[0].z, FILLED | CLOSED)

    def _face(self, entity: Entity) -> None:
        corners = [entity.values[f"vtx{i}"] for i in range(4) if f"vtx{i}" in entity.values]
        self._in_space([corner.xyz for corner in corners], CLOSED)

    def _mesh(self, entity: Entity) -> None:
        mesh = entity.source
        vertices = [Vec3(vertex).xyz for vertex in mesh.vertices]
        for corners in (*mesh.faces, *mesh.edges):
            self._owner += 1
            self._in_space([vertices[index] for index in corners], CLOSED * (len(corners) > 2))

    def _parts(self, entity: Entity) -> None:
        """Multilines, meshes and the objects of add-ons come apart into plain entities."""
        name = "virtual_entities" if entity.kind == "POLYLINE" else "__virtual_entities__"
        if not (parts := [*getattr(entity.source, name, list)()]):
            raise UnreadableError
        for part in entities_of(parts):
            if part.kind not in READERS:
                raise UnreadableError
            self.add(part, self._layer)


READERS: dict[str, Callable[[Sketch, Entity], None]] = {
    "LINE": Sketch._line,
    **dict.fromkeys(("ARC", "CIRCLE"), Sketch._arc),
    **dict.fromkeys(("ELLIPSE", "SPLINE", "HELIX"), Sketch._curve),
    "LWPOLYLINE": Sketch._light_polyline,
    "POLYLINE": Sketch._polyline,
    **dict.fromkeys(("HATCH", "MPOLYGON"), Sketch._hatch),
    **dict.fromkeys(("SOLID", "TRACE"), Sketch._solid),
    "3DFACE": Sketch._face,
    "MESH": Sketch._mesh,
}
