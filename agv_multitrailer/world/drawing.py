"""A drawing's lines and areas as obstacles: thin boxes, and a grid for those who need one."""

from __future__ import annotations

import functools
import math
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError, error_prefix
from ..inputs.dxf import edges as dxf
from ..inputs.dxf.document import Document, read_document
from ..inputs.dxf.edges import Edges, Places, ends_of, has_flag, numbered
from ..routes.route import Remark
from ..scenario.drawings import geometry_of
from ..scenario.schema.drawing import Drawing
from .obstacles import Array
from .occupancy import MAX_PIXELS, OCCUPIED, Grid

ARC_TOLERANCE = 0.001  # m: the thickest box round a piece of an arc
CURVE_MARGIN = 0.0005  # m on each side of a spline's chord
HAIRLINE = 1e-6  # m on each side of a line, so that its box has an area
FILL_SPACING = 0.25  # m between the lines that fill an area; no vehicle fits between them
RESOLUTION, BORDER = 0.05, 1.0  # m
USUAL_CELLS = 16_000_000  # above that, the default grid is coarser
USUAL_SPAN = (2.0, 500.0)  # m
CHUNK = 1_000_000  # pieces of lines that are put on the grid at once


class DrawnMap(Grid):
    """Collisions and the lidar use `boxes`. Every cell that one of them touches is occupied."""

    edges: Edges  # none is farther than ARC_TOLERANCE from its chord
    boxes: Array
    box_layers: NDArray[np.intp]
    layer_names: list[str]
    shape: tuple[int, int]
    remarks: tuple[Remark, ...]

    def __init__(self, drawing: Drawing, is_zones: bool) -> None:
        from ..inputs.dxf.geometry import main_extent

        geometry = geometry_of(drawing)
        edges = dxf.split_arcs(geometry.edges, ARC_TOLERANCE)
        if is_zones:
            edges[:, dxf.FLAGS] = edges[:, dxf.FLAGS].astype(int) | (
                dxf.FILLED * has_flag(edges, dxf.CLOSED)
            )
        areas = edges[has_flag(edges, dxf.FILLED)]
        source, line, left, right = _scan_lines(areas, 0.0, FILL_SPACING, len(edges))
        y, zeros = (line + 0.5) * FILL_SPACING, np.zeros(len(line))
        fill = np.column_stack([(left + right) / 2, y, (right - left) / 2, zeros + HAIRLINE, zeros])
        extent = main_extent(edges)
        resolution, low, shape = _grid_layout(extent, drawing.resolution)
        vars(self).update(  # a Grid is frozen
            edges=edges,
            boxes=np.concatenate([_thin_boxes(edges), fill]),
            box_layers=np.append(edges[:, dxf.LAYER], areas[source, dxf.LAYER]).astype(np.intp),
            layer_names=geometry.layer_names,
            resolution=resolution,
            origin=(*low.tolist(), 0.0),
            shape=shape,
            remarks=(*_remarks(drawing, extent, is_zones),),
        )

    @functools.cached_property
    def cells(self) -> NDArray[np.int8]:
        (height, width), size = self.shape, self.resolution
        corner = complex(*self.origin[:2])
        changes = np.zeros((height, width + 1), np.int16)
        areas = self.edges[has_flag(self.edges, dxf.FILLED)]
        _, row, *sides = _scan_lines(areas, corner.imag, size, None, height)
        for side, change in zip(sides, (1, -1), strict=True):
            column = np.clip(np.ceil((side - corner.real) / size - 0.5), 0, width).astype(np.intp)
            np.add.at(changes, (row, column), change)
        is_filled = changes.cumsum(axis=1, dtype=np.int16)[:, :-1] > 0
        cells = is_filled.astype(np.int8) * np.int8(OCCUPIED)
        x, y, length, margin, yaw = self.boxes[: len(self.edges)].T
        middle, half = (x + 1j * y - corner) / size, length * np.exp(1j * yaw) / size
        _mark_lines(cells, middle, half, margin * math.sqrt(2) / size)
        cells.flags.writeable = False
        return cells


def read_drawing(drawing: Drawing, is_zones: bool = False) -> DrawnMap:
    """In a drawing of zones, closed outlines are filled too."""
    with error_prefix(drawing.file):
        return _read_drawing(drawing, is_zones, read_document(drawing.file))


@functools.lru_cache(maxsize=4)
def _read_drawing(drawing: Drawing, is_zones: bool, _version: Document) -> DrawnMap:
    return DrawnMap(drawing, is_zones)


def _thin_boxes(edges: Edges) -> Array:
    """That of an arc reaches from its chord to its crown."""
    start, end = ends_of(edges)
    chord = end - start
    crown = -0.5j * chord * edges[:, dxf.BULGE]
    middle = (start + end + crown) / 2
    half_width = abs(crown) / 2 + np.where(has_flag(edges, dxf.CHORD), CURVE_MARGIN, HAIRLINE)
    half_length = abs(chord) / 2 + HAIRLINE
    return np.column_stack([middle.real, middle.imag, half_length, half_width, np.angle(chord)])


def _scan_lines(
    areas: Edges, bottom: float, spacing: float, others: int | None, lines: int | None = None
) -> tuple[NDArray[np.intp], NDArray[np.intp], Array, Array]:
    """The parts of the lines y = bottom + (i + 1/2) spacing that lie in areas, by even-odd rule.

    For each: an edge of its area, i, and its least and greatest x.
    """
    start, end = ends_of(areas)
    levels = np.ceil((np.sort([start.imag, end.imag], axis=0) - bottom) / spacing - 0.5)
    first, last = levels if lines is None else levels.clip(0, lines)
    if others is not None:
        dxf.check_count(others + (last - first).sum() / 2)
    edge, number = numbered((last - first).astype(np.intp))
    line, chord = first[edge].astype(np.intp) + number, (end - start)[edge]
    share = (bottom + (line + 0.5) * spacing - start.imag[edge]) / chord.imag
    x = start.real[edge] + share.clip(0, 1) * chord.real
    order = np.lexsort((x, line, areas[edge, dxf.OWNER]))
    entries, exits = order[::2], order[1::2]
    return edge[entries], line[entries], x[entries], x[exits]


def _grid_layout(extent: Array, given: float | None) -> tuple[float, Array, tuple[int, int]]:
    """The cells' size, the grid's corner and its shape. Round coordinates are at cells' centres."""
    sizes = np.ptp(extent, axis=0) + 2 * BORDER
    size = given or RESOLUTION * math.ceil(math.sqrt(sizes.prod() / USUAL_CELLS) / RESOLUTION)
    low, high = np.round((extent + np.array([[-BORDER], [BORDER]])) / size + 1e-4)
    width, height = (high - low + 1).astype(int).tolist()
    if width * height > MAX_PIXELS:
        raise InputError(
            f"at a resolution of {size:g} m its grid has over {MAX_PIXELS // 10**6} million cells; "
            "give a larger `resolution`"
        )
    return size, (low - 0.5) * size, (height, width)


def _mark_lines(cells: NDArray[np.int8], middle: Places, half: Places, margin: Array) -> None:
    """In cells. Each line is cut into pieces so short that their bounds touch at most four."""
    centre = complex(*cells.shape[::-1]) / 2
    direction = half / abs(half)
    nearest = ((centre - middle) / direction).real  # only the part near the grid is cut
    first = np.clip(nearest - abs(centre), -abs(half), abs(half))
    length = np.clip(nearest + abs(centre), -abs(half), abs(half)) - first
    counts = np.ceil(length / 0.5).astype(np.intp)
    cuts = np.flatnonzero(np.diff(np.cumsum(counts) // CHUNK)) + 1
    for lines in np.split(np.arange(len(counts)), cuts):
        whole, number = numbered(counts[lines])
        line = lines[whole]
        step = length[line] / counts[line]
        place = middle[line] + direction[line] * (first[line] + (number + 0.5) * step)
        reach, extra = direction[line] * step / 2, margin[line]
        across, up = abs(reach.real) + extra, abs(reach.imag) + extra
        for column in (place.real - across, place.real + across):
            for row in (place.imag - up, place.imag + up):
                inside = (column >= 0) & (column < cells.shape[1])
                inside &= (row >= 0) & (row < cells.shape[0])
                cells[row[inside].astype(np.intp), column[inside].astype(np.intp)] = OCCUPIED


def _remarks(drawing: Drawing, extent: Array, is_zones: bool) -> Iterator[Remark]:
    document, geometry = read_document(drawing.file), geometry_of(drawing)
    name, key = Path(drawing.file).name, "keep_out" if is_zones else "map"
    x, y = extent.mean(axis=0).tolist()
    if geometry.hidden:
        text = f"Hidden layers of {name} are left out: {document.listed(geometry.hidden)}."
        cure = f"Name those that count in `{key}.layers`, or the others in `{key}.ignore_layers`."
        yield Remark(False, "hidden_layers", text, cure, x, y)
    if geometry.pictures:
        text = f"Pictures in {name} are left out, on {document.listed(geometry.pictures)}."
        cure = f"Trace the obstacles that they show, or name the layer in `{key}.ignore_layers`."
        yield Remark(False, "pictures", text, cure, x, y)
    span = float(np.ptp(extent, axis=0).max())
    if not (is_zones or drawing.units or USUAL_SPAN[0] <= span <= USUAL_SPAN[1]):
        text = f"{name} says that it is in {geometry.units.name}, so it is {span:.3g} m across."
        yield Remark(False, "drawing_units", text, f"Give its real units as `{key}.units`.", x, y)
