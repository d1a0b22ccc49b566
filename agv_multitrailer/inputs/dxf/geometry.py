"""What is drawn on some layers, in metres, with every block in its place."""

from __future__ import annotations

import functools
import math
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from ezdxf.math import Z_AXIS

from ...errors import InputError
from ..fields import COORDINATE, show
from .document import Document, Units, without_garbage_collection
from .edges import END, LAYER, OWNER, START, Edges, check_count, largest_scale, transformed
from .entity import Entity, block_name
from .sketch import ORIGIN, Sketch, UnreadableError, plane_matrix

CURVE_TOLERANCE = 0.0004  # m between a spline or an ellipse and its chords
ROUTE_TOLERANCE = 5e-6  # m; a route's curvature comes from its chords
PLAUSIBLE_SPAN = (0.1, 1000.0)  # m
# Inches are the default of AutoCAD's template, and stay there when a hall is drawn in mm.
WIDEST_IN_INCHES = 254.0  # m; 10 m if they are mm
DEEPEST_NESTING = 100
VISIT_COST = 20  # in edges, so that blocks that only hold blocks reach the limit too
PICTURES = {"IMAGE", "OLEFRAME", "OLE2FRAME"} | {
    kind + name for kind in ("PDF", "DWF", "DGN") for name in ("UNDERLAY", "REFERENCE")
}
LEAVE_OUT = "or leave out that layer"


class Selection(NamedTuple):
    layers: tuple[str, ...] | None  # None for all that are visible
    ignored: tuple[str, ...]
    units: str | None
    is_route: bool = False  # a wide polyline is then its centre line


class Geometry(NamedTuple):
    edges: Edges
    layer_names: list[str]  # by an edge's LAYER
    units: Units
    hidden: set[str]  # layers with geometry that was left out only because it is not shown
    pictures: set[str]  # layers
    left_out: set[str]  # layers with geometry that does not count, for any reason


@functools.lru_cache(maxsize=4)
@without_garbage_collection()
def read_geometry(document: Document, selection: Selection) -> Geometry:
    units, walk = document.units(selection.units), _Walk(document, selection)
    with np.errstate(all="ignore"):  # numbers that are not finite are refused below
        walk.visit(document.model, np.diag([*[units.metres] * 3, 1.0])[None], _Context())
    edges = np.concatenate(walk.found) if walk.found else np.zeros((0, LAYER + 1))
    edges = edges[(edges[:, START] != edges[:, END]).any(axis=1)]
    if not len(edges):
        raise InputError(f"nothing is drawn on the layers that count; {document.layer_list()}")
    names = [*document.layers.values()]
    if (is_wrong := ~(abs(edges[:, :OWNER]) < 1e15).all(axis=1)).any():
        raise InputError(
            f"an entity on the layer {show(names[int(edges[is_wrong.argmax(), LAYER])])} has a "
            f"coordinate that is not a number or is far too large; delete it, {LEAVE_OUT}"
        )
    _check_size(edges, units, is_given=selection.units is not None)
    return Geometry(edges, names, units, walk.hidden, walk.pictures, walk.left_out)


def main_extent(edges: Edges) -> Edges:
    """The lowest x, y and the highest, without the strays that drawings have far from the hall."""
    points = np.concatenate([edges[:, :2], edges[:, 3:5]])
    low, high = np.quantile(points, [0.1, 0.9], axis=0, method="nearest")
    reach = max(2 * (high - low).max(), 300.0)
    points = points[((points >= low - reach) & (points <= high + reach)).all(axis=1)]
    return np.array([points.min(axis=0), points.max(axis=0)])


def _check_size(edges: Edges, units: Units, is_given: bool) -> None:
    extent = main_extent(edges)
    span = float(np.ptp(extent, axis=0).max())
    widest = WIDEST_IN_INCHES if units.name == "in" else PLAUSIBLE_SPAN[1]
    if not is_given and not PLAUSIBLE_SPAN[0] <= span <= widest:
        raise InputError(
            f"it says that it is drawn in {units.in_words}, which makes it {span:.6g} m across; "
            "give its real `units` beside `file`: mm, cm, m, in or ft"
        )
    if abs(extent).max() > COORDINATE.high:
        raise InputError(
            f"in {units.in_words}, it lies {abs(extent).max():.3g} m from the origin; the limit is "
            f"{COORDINATE.high:g} m, so check its units or move it"
        )


class _Context(NamedTuple):
    """What the references to a block hand down to its entities."""

    layer: str = "0"
    is_chosen: bool = False
    frozen_by: str | None = None
    blocks: tuple[str, ...] = ()


class _Walk:
    """Goes down through the blocks, with all the references to one block at once."""

    def __init__(self, document: Document, selection: Selection) -> None:
        self._document, self._is_route = document, selection.is_route
        self._chosen = document.find_layers(selection.layers or ())
        self._takes_all = selection.layers is None
        self._ignored = document.find_layers(selection.ignored)
        self._unseen = document.off | document.frozen | {"defpoints"}  # that one is never plotted
        self._numbers = {layer: number for number, layer in enumerate(document.layers)}
        self._owners = self._work = 0
        self.found: list[Edges] = []
        self.hidden: set[str] = set()
        self.pictures: set[str] = set()
        self.left_out: set[str] = set()

    def visit(self, entities: Sequence[Entity], matrices: Edges, context: _Context) -> None:
        tolerance = ROUTE_TOLERANCE if self._is_route else CURVE_TOLERANCE
        tolerance /= max(largest_scale(matrices), 1e-12)
        sketch, inserts = Sketch(tolerance, not self._is_route), defaultdict(list)
        counts = functools.cache(lambda layer: self._counts(layer, context))
        for entity in entities:
            layer = context.layer if entity.layer == "0" else entity.layer
            if entity.kind == "INSERT":
                inserts[block_name(entity), layer].append(entity)
            elif counts(layer):
                self._add(sketch, entity, layer)
            else:
                self.left_out.add(layer)
        if len(edges := sketch.edges()):
            edges = transformed(edges, matrices, tolerance)
            edges[:, OWNER] += self._owners
            self._owners = edges[:, OWNER].max()
            self.found.append(edges)
        self._work += max(len(edges), VISIT_COST)
        check_count(self._work)
        for (name, layer), references in inserts.items():
            self._visit_block(name, layer, references, matrices, context)

    def _counts(self, layer: str, context: _Context) -> bool:
        if layer in self._ignored:
            return False
        if not self._takes_all:
            return (context.is_chosen and layer != "defpoints") or layer in self._chosen
        if context.frozen_by or layer in self._unseen:
            self.hidden |= {context.frozen_by or layer} - self._ignored
            return False
        return True

    def _add(self, sketch: Sketch, entity: Entity, layer: str) -> None:
        if entity.kind in PICTURES:
            self.pictures.add(layer)
            return
        try:
            sketch.add(entity, self._numbers[layer])
        except UnreadableError:
            raise InputError(
                f"the {show(entity.kind)} entity on the layer {self._document.listed([layer])} "
                "cannot be read; in your CAD program, explode or flatten it to lines, "
                f"{LEAVE_OUT}"
            ) from None

    def _visit_block(
        self, name: str, layer: str, references: list[Entity], outer: Edges, context: _Context
    ) -> None:
        written = show(references[0].values.get("name", ""))
        if (block := self._document.blocks.get(name)) is None:
            # Even on another layer, it may hold a part of the chosen ones, such as `base|walls`.
            if self._counts(layer, context) or any(c.startswith(f"{name}|") for c in self._chosen):
                raise InputError(
                    f"the block {written} on the layer {self._document.listed([layer])} is not in "
                    f"this file; if it is an external reference, bind it before saving, {LEAVE_OUT}"
                )
            self.left_out.add(layer)
            return
        if name in context.blocks or len(context.blocks) > DEEPEST_NESTING:
            raise InputError(
                f"the block {written} holds itself or is nested too deeply; "
                "repair the drawing in your CAD program"
            )
        own = _insert_matrices(references, block.base_point)
        check_count(len(own) * len(outer))
        inner = _Context(
            layer,
            context.is_chosen or layer in self._chosen - self._ignored,
            context.frozen_by or (layer if layer in self._document.frozen else None),
            (*context.blocks, name),
        )
        self.visit(block.entities, (own @ outer[:, None]).reshape(-1, 4, 4), inner)


def _insert_matrices(references: Sequence[Entity], base: tuple[float, float, float]) -> Edges:
    """One for each copy: from the base point, scaled, to its place in the array, turned, moved."""
    rows: list[tuple[float, ...]] = []
    planes = []
    for reference in references:
        get, first = reference.values.get, len(rows)
        across, up = get("column_spacing", 0), get("row_spacing", 0)
        columns = max(get("column_count", 1), 1) if across else 1
        lines = max(get("row_count", 1), 1) if up else 1
        check_count(len(rows) + columns * lines)
        pose = (*get("insert", ORIGIN).xyz, math.radians(get("rotation", 0)))
        pose += (get("xscale", 1), get("yscale", 1), get("zscale", 1))
        rows += [(*pose, i * across, j * up) for j in range(lines) for i in range(columns)]
        if get("extrusion", Z_AXIS) != Z_AXIS:
            planes.append((slice(first, len(rows)), plane_matrix(get("extrusion"))))
    x, y, z, angle, scale_x, scale_y, scale_z, east, north = np.array(rows, float).T
    cos, sin, matrices = np.cos(angle), np.sin(angle), np.zeros((len(rows), 4, 4))
    matrices[:, 0, 0], matrices[:, 0, 1] = scale_x * cos, scale_x * sin
    matrices[:, 1, 0], matrices[:, 1, 1] = -scale_y * sin, scale_y * cos
    matrices[:, 2, 2], matrices[:, 3, 3] = scale_z, 1
    places = np.column_stack([x + cos * east - sin * north, y + sin * east + cos * north, z])
    matrices[:, 3, :3] = places - np.array(base) @ matrices[:, :3, :3]
    for copies, plane in planes:
        matrices[copies] = matrices[copies] @ plane
    return matrices
