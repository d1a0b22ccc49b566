"""Loads a drawing with ezdxf, but takes its plainest entities straight from the tags.

Most entities are plain, and ezdxf needs several times as long to make an object of each.
"""

from __future__ import annotations

import codecs
import io
import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import groupby, pairwise
from typing import Any

from ezdxf.document import Drawing
from ezdxf.filemanagement import dxf_stream_info
from ezdxf.lldxf.tagger import binary_tags_loader
from ezdxf.lldxf.types import DXFTag
from ezdxf.math import Vec3

from .entity import ANNOTATIONS, Entity, entities_of, layer_name

BINARY = b"AutoCAD Binary DXF"
KIND, NAME, LAYER, THICKNESS, INVISIBLE, PAPER, COMMENT = 0, 2, 8, 39, 60, 67, 999
X, Y, BULGE, WIDTHS, EXTRUSION = 10, 20, 42, (40, 41, 43), 210
# For each plain kind, the group codes of its points and of its numbers.
PLAIN: dict[str, tuple[dict[int, str], dict[int, str]]] = {
    "LINE": ({10: "start", 11: "end"}, {}),
    "CIRCLE": ({10: "center"}, {40: "radius"}),
    "ARC": ({10: "center"}, {40: "radius", 50: "start_angle", 51: "end_angle"}),
    "LWPOLYLINE": ({}, {38: "elevation", 70: "flags"}),
    "INSERT": (
        {10: "insert"},
        {41: "xscale", 42: "yscale", 43: "zscale", 50: "rotation"}
        | {44: "column_spacing", 45: "row_spacing", 70: "column_count", 71: "row_count"},
    ),
}
WHOLE_NUMBERS = (70, 71)


class LoadedDrawing:
    def __init__(self, data: bytes) -> None:
        self._runs: list[list[Entity]] = []
        self.drawing = Drawing.load(self._without_plain_entities(*_tags(data)))
        # For a file without a header, ezdxf makes one up that says metres.
        self.units_code = self.drawing.header.get("$INSUNITS", 0) if b"$INSUNITS" in data else 0

    def entities(self, layout: Any) -> list[Entity]:
        """In the order of the file."""
        entities: list[Entity] = []
        for is_point, sources in groupby(layout, lambda source: source.dxftype() == "POINT"):
            if is_point:
                entities += (one for point in sources for one in self._runs[int(point.dxf.layer)])
            else:
                entities += entities_of(sources)
        return entities

    def _without_plain_entities(self, codes: list[int], values: list[Any]) -> Iterator[DXFTag]:
        """A POINT stands for each run of them. The drawing's own points are annotations."""
        starts = [index for index, code in enumerate(codes) if code == KIND]
        has_entities = is_in_run = False
        previous = ""
        for first, end in pairwise([*starts, len(codes)]):
            kind = values[first] = values[first].strip()
            if kind == "SECTION":
                has_entities = values[first + 1].strip() in ("BLOCKS", "ENTITIES")
            ends_attributes, previous = kind == "SEQEND" and previous in ("INSERT", "ATTRIB"), kind
            if has_entities and (kind in ANNOTATIONS or ends_attributes):
                continue
            tags = codes[first:end], values[first:end]
            if not (has_entities and kind in PLAIN) or (found := _plain(kind, *tags)) is None:
                is_in_run = False
                yield from map(DXFTag, *tags)
            else:
                if not is_in_run:
                    yield from (DXFTag(KIND, "POINT"), DXFTag(LAYER, str(len(self._runs))))
                    self._runs.append([])
                    is_in_run = True
                self._runs[-1] += found


def _tags(data: bytes) -> tuple[list[int], list[Any]]:
    if data.startswith(BINARY):
        tags = [*binary_tags_loader(data)]
        return [tag.code for tag in tags], [tag.value for tag in tags]

    def text(encoding: str) -> io.TextIOWrapper:
        return io.TextIOWrapper(io.BytesIO(data), encoding, "surrogateescape")

    is_marked = data.startswith(codecs.BOM_UTF8)
    content = text("utf-8-sig" if is_marked else dxf_stream_info(text("utf-8")).encoding).read()
    lines = content[: content.rindex("\nEOF") + 4].split("\n")
    codes, values = [*map(int, lines[::2])], [*map(str.rstrip, lines[1::2])]
    if COMMENT in codes:
        values = [value for code, value in zip(codes, values, strict=True) if code != COMMENT]
        codes = [code for code in codes if code != COMMENT]
    return codes, values


def _plain(kind: str, codes: Sequence[int], given: Sequence[Any]) -> list[Entity] | None:
    """The entity, or nothing if it is invisible. None for a line with a width."""
    tags = dict(zip(codes, given, strict=True))
    if int(tags.get(INVISIBLE, 0)):
        return []
    values: dict[str, Any] = {"layer": tags.get(LAYER, "0"), "paperspace": int(tags.get(PAPER, 0))}
    points, numbers = PLAIN[kind]
    for code, name in points.items():
        values[name] = Vec3(
            float(tags[code]), float(tags[code + 10]), float(tags.get(code + 20, 0))
        )
    for code, name in numbers.items():
        if code in tags:
            values[name] = int(tags[code]) if code in WHOLE_NUMBERS else float(tags[code])
    if EXTRUSION + 20 in tags:
        normal = Vec3([float(tags.get(EXTRUSION + axis, 0)) for axis in (0, 10, 20)])
        values["thickness"] = float(tags.get(THICKNESS, 0))
        with suppress(ZeroDivisionError):  # CAD takes no direction for the usual one
            values["extrusion"] = normal.normalize()
    if kind == "INSERT":
        values["name"] = tags[NAME].strip()
    if kind == "LWPOLYLINE":
        vertices = values["vertices"] = []
        for code, value in zip(codes, given, strict=True):
            if code == X:
                vertices.append([float(value), math.nan, 0.0])
            elif code == Y:
                vertices[-1][1] = float(value)
            elif code == BULGE:
                vertices[-1][2] = float(value)
            elif code in WIDTHS and float(value):
                return None
    return [Entity(kind, layer_name(values["layer"])[1], values)]
