"""The scenes of a report, packed for the page's scripts."""

from __future__ import annotations

import base64
import hashlib
import io
import json
import math
import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...world.drawing import DrawnMap
from ...world.occupancy import FREE, OCCUPIED, Grid
from ..colours import Colour
from .contents import Array, FloorShape, Plot, Scene, Slope
from .vectors import vectors_near

Json = dict[str, Any]
Cells = NDArray[np.int8]
Palette = NDArray[np.uint8]  # red, green, blue and alpha, by a cell's value read as a byte

LONGEST_IMAGE_SIDE = 4000
HEADING_STEP = 1e-6  # rad: a millimetre in a kilometre
UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f\ud800-\udfff]")


def printable(text: str) -> str:
    """Without control characters, or the lone surrogates that odd file names decode to."""
    return UNPRINTABLE.sub("\ufffd", text)


def finite(value: float | None) -> float | None:
    return float(value) if value is not None and math.isfinite(value) else None


def replayed_in(scenes: Sequence[Scene], index: int) -> list[int]:
    """For each finding of a scene, the scene that replays it."""
    given = dict(enumerate(scenes[index].shown_in))
    wanted = (given.get(place) for place in range(len(scenes[index].findings)))
    return [index if one is None or not 0 <= one < len(scenes) else int(one) for one in wanted]


def scenes_json(scenes: Sequence[Scene]) -> str:
    """ASCII without any `<`, so that nothing in it can end a script element."""
    images = _Images()
    packed = [_scene(scene, replayed_in(scenes, i), images) for i, scene in enumerate(scenes)]
    data = {"scenes": packed, "images": images.packed}
    return json.dumps(data, separators=(",", ":"), allow_nan=False).replace("<", "\\u003c")


def _scene(scene: Scene, shown_in: Sequence[int], images: _Images) -> Json:
    origin = _origin(scene)
    return {
        "title": printable(scene.title),
        "origin": origin.tolist(),
        "times": _pack(scene.times, "<f8"),
        "actors": [
            {
                "name": printable(actor.name),
                "shortName": printable(actor.short_name),
                "colour": actor.colour and _css(actor.colour),
                "shapes": [_shape(shape, np.zeros(2)) for shape in actor.shapes],
                "poses": _pack(np.reshape(actor.poses, (-1, 3)) - np.append(origin, 0.0)),
            }
            for actor in scene.actors
        ],
        "guideLine": _pack(_corners(_points(scene.guide_line) - origin)),
        "envelope": _rings(scene.envelope, origin),
        "stopEnvelope": _rings(scene.stop_envelope, origin),
        "fields": [_shape(field, origin) for field in scene.fields if len(field.points)],
        "slopes": [_slope(slope, origin) for slope in scene.slopes],
        "floor": [_shape(shape, origin) for shape in scene.floor],
        "map": images.place(scene.map, "map", scene),
        "keepOut": images.place(scene.keep_out, "keep_out", scene),
        "plots": [_plot(plot) for plot in scene.plots],
        "findings": [
            {
                "severity": printable(finding.severity),
                "text": printable(finding.text),
                "unit": finding.unit and printable(finding.unit),
                "shownIn": replay,
                "t": finite(finding.t),
                "x": None if finding.x is None else finite(finding.x - origin[0]),
                "y": None if finding.y is None else finite(finding.y - origin[1]),
            }
            for finding, replay in zip(scene.findings, shown_in, strict=True)
        ],
    }


def _origin(scene: Scene) -> Array:
    """A point near the train, as float32 and SVG lose centimetres at survey coordinates."""
    for rows in (*(actor.poses for actor in scene.actors), scene.guide_line, *scene.envelope):
        if len(rows) and np.isfinite(rows[0][:2]).all():
            return np.round(np.asarray(rows[0][:2], dtype=float))
    return np.zeros(2)


def _points(rows: Array) -> Array:
    return np.asarray(rows, dtype=float)[:, :2] if len(rows) else np.empty((0, 2))


def _corners(line: Array) -> Array:
    """The line without the points along its straights."""
    if len(line) < 3:
        return line
    steps = np.diff(line, axis=0)
    headings = np.round(np.arctan2(steps[:, 1], steps[:, 0]) / HEADING_STEP)
    return line[np.concatenate(([True], headings[1:] != headings[:-1], [True]))]


def _rings(rings: Sequence[Array], origin: Array) -> list[str]:
    return [_pack(_points(ring) - origin) for ring in rings if len(ring)]


def _slope(slope: Slope, origin: Array) -> Json:
    percent = 100 * slope.gradient
    return {
        "label": f"{round(percent, 1) if percent >= 1 else round(percent, 3):g} %",
        "downhill": float(slope.downhill),
        "points": None if slope.points is None else _pack(_points(slope.points) - origin),
    }


def _shape(shape: FloorShape, origin: Array) -> Json:
    return {
        "points": _pack(_points(shape.points) - origin),
        "colour": _css(shape.colour),
        "label": printable(shape.label),
    }


def _plot(plot: Plot) -> Json:
    return {
        "title": printable(plot.title),
        "unit": printable(plot.unit),
        "limit": finite(plot.limit),
        "limitName": printable(plot.limit_name),
        "series": [
            {
                "name": printable(one.name),
                "colour": _css(one.colour),
                "dashes": " ".join(f"{length:g}" for length in one.dashes),
                "values": _pack(one.values),
            }
            for one in plot.series
        ],
    }


def _css(colour: Colour) -> str:
    return "#" + bytes(round(255 * min(max(part, 0.0), 1.0)) for part in colour).hex()


def _pack(values: Array, dtype: str = "<f4") -> str:
    with np.errstate(over="ignore"):  # too large a value becomes infinite, and so a gap
        return base64.b64encode(np.asarray(values).astype(dtype).tobytes()).decode()


class _Images:
    """Each grid's picture once, however many scenes show it."""

    def __init__(self) -> None:
        self.packed: list[Json] = []
        self._indices: dict[tuple[object, ...], int] = {}

    def place(self, grid: Grid | None, role: str, scene: Scene) -> Json | None:
        if grid is None or not (isinstance(grid, DrawnMap) or grid.cells.size):
            return None
        # By content: a map that was read twice, or came from another process, is another object.
        content = grid.edges if isinstance(grid, DrawnMap) else grid.cells
        digest = hashlib.sha256(np.ascontiguousarray(content).data).digest()
        key = (role, grid.resolution, content.shape, digest)
        if key not in self._indices:
            self._indices[key] = len(self.packed)
            palette = _map_palette() if role == "map" else _mask_palette()
            self.packed.append(
                _drawing(grid, palette, scene)
                if isinstance(grid, DrawnMap)
                else _image(grid, palette)
            )
        (x, y, yaw), origin = grid.origin, _origin(scene)
        pose = [float(x - origin[0]), float(y - origin[1]), float(yaw)]
        return {"image": self._indices[key], "pose": pose}


def _drawing(drawn: DrawnMap, palette: Palette, scene: Scene) -> Json:
    """In metres from its grid's corner. The grid shows what there are too many vectors for."""
    driven = [_points(actor.poses) for actor in scene.actors]
    places = np.concatenate([_origin(scene)[None], _points(scene.guide_line), *driven[:1]])
    lines, areas, is_whole = vectors_near(drawn.edges, places[np.isfinite(places).all(axis=1)])
    corner = np.array(drawn.origin[:2])
    return ({"hasOccupied": True} if is_whole else _image(drawn, palette)) | {
        "size": [drawn.resolution * cells for cells in drawn.shape[::-1]],
        "lines": _pack(lines - corner),
        "areas": [_pack(area - corner) for area in areas],
    }


def _image(grid: Grid, palette: Palette) -> Json:
    factor = math.ceil(max(grid.cells.shape) / LONGEST_IMAGE_SIDE)
    cells = _reduce(np.asarray(grid.cells, dtype=np.int8), factor)
    return {
        "url": "data:image/png;base64," + base64.b64encode(_png(cells, palette)).decode(),
        "rows": cells.shape[0],
        "columns": cells.shape[1],
        "resolution": float(grid.resolution * factor),
        "hasOccupied": bool(cells.max() >= OCCUPIED),
        "hasUnknown": bool(cells.min() < FREE),
        "hasBetween": bool(((cells > FREE) & (cells < OCCUPIED)).any()),
    }


def _reduce(cells: Cells, factor: int) -> Cells:
    """Each block's highest value, so that a wall one cell thick survives."""
    for _axis in range(2):
        highest = cells[::factor].copy(order="K")
        for offset in range(1, factor):
            rows = cells[offset::factor]
            np.maximum(highest[: len(rows)], rows, out=highest[: len(rows)])
        cells = highest.T
    return cells


def _map_palette() -> Palette:
    palette = np.full((256, 4), (217, 221, 226, 255), dtype=np.uint8)
    palette[: OCCUPIED + 1] = np.linspace((255, 255, 255, 255), (51, 60, 72, 255), OCCUPIED + 1)
    palette[OCCUPIED:128] = palette[OCCUPIED]
    return palette


def _mask_palette() -> Palette:
    palette = np.full((256, 4), (214, 69, 65, 0), dtype=np.uint8)
    palette[1 : OCCUPIED + 1, 3] = np.linspace(25, 80, OCCUPIED)
    palette[OCCUPIED:128] = palette[OCCUPIED]
    return palette


def _png(cells: Cells, palette: Palette) -> bytes:
    """Row 0 comes first: the plan draws the picture in a frame whose y points up."""
    from PIL import Image

    image, file = Image.fromarray(cells.view(np.uint8)), io.BytesIO()
    image.putpalette(palette.tobytes(), "RGBA")
    image.save(file, "PNG", compress_level=1)
    return file.getvalue()
