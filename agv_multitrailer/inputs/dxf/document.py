"""Opens a drawing, and tells its layers and its units."""

from __future__ import annotations

import functools
import gc
import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ...errors import InputError
from ...extras import missing_extra
from ..fields import show
from ..files import file_version, opened
from .entity import Entity, block_name, layer_name

if TYPE_CHECKING:
    from .loading import LoadedDrawing

MAX_BYTES = 100_000_000
MAX_ENTITIES = 500_000
MOST_LAYERS_LISTED = 60
SMALLER = "save a copy with only the layers and the part of the site that matter"

logging.getLogger("ezdxf").setLevel(logging.ERROR)  # of styles and fonts, which we do not use


class Units(NamedTuple):
    name: str
    code: int  # of $INSUNITS
    metres: float

    @property
    def in_words(self) -> str:
        return "inches" if self.name == "in" else self.name


METRES = Units("m", 6, 1.0)
KNOWN_UNITS = (
    *(Units("mm", 4, 0.001), Units("cm", 5, 0.01), Units("dm", 14, 0.1), METRES),
    *(Units("km", 7, 1000.0), Units("in", 1, 0.0254), Units("ft", 2, 0.3048)),
    *(Units("yd", 10, 0.9144), Units("US survey ft", 21, 1200 / 3937)),
)


class Block(NamedTuple):
    base_point: tuple[float, float, float]
    entities: list[Entity]  # without annotations


@dataclass(frozen=True, eq=False)
class Document:
    model: list[Entity]
    blocks: dict[str, Block]  # without references to other files
    layers: dict[str, str]  # with their names as written
    used: list[str]  # the layers with geometry
    off: frozenset[str]
    frozen: frozenset[str]
    units_code: int

    def units(self, given: str | None) -> Units:
        for units in KNOWN_UNITS:
            if units.name == given if given else units.code == self.units_code:
                return units
        raise InputError(
            "it does not state units that fit a hall; give `units` beside `file`: "
            "mm, cm, m, in or ft"
        )

    def find_layers(self, names: Iterable[str]) -> frozenset[str]:
        for name in names:
            if name.lower() not in self.layers:
                raise InputError(f"it has no layer {show(name)}; {self.layer_list()}")
        return frozenset(name.lower() for name in names)

    def layer_list(self) -> str:
        if not self.used:
            return "its model space has no geometry"
        return f"its layers with geometry are {self.listed(self.used)}"

    def listed(self, layers: Iterable[str]) -> str:
        names = [show(self.layers[layer]) for layer in sorted(layers)]
        more = len(names) - MOST_LAYERS_LISTED
        return ", ".join(names[:MOST_LAYERS_LISTED]) + f" and {more} more" * (more > 0)


def is_drawing(file: str) -> bool:
    """By its name. A DWG file counts, so that it gets the message on how to convert it."""
    return Path(file).suffix.lower() in (".dxf", ".dwg")


def read_document(file: str) -> Document:
    return _read_document(file, file_version(file))


@contextmanager
def without_garbage_collection() -> Iterator[None]:
    """It would search a large drawing's millions of objects again and again."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if not gc.get_freeze_count():  # moves them to the oldest generation without a search
            gc.freeze()
            gc.unfreeze()
        if was_on:
            gc.enable()


@functools.lru_cache(maxsize=3)
@without_garbage_collection()
def _read_document(file: str, _version: object) -> Document:
    loaded = _load(file)
    drawing = loaded.drawing
    names = {"0": "0"}
    off, frozen = set(), set()
    for layer in drawing.layers:
        name, key = layer_name(layer.dxf.name)
        names[key] = name
        if layer.is_off():
            off.add(key)
        if layer.is_frozen():
            frozen.add(key)
    model = [
        one for one in loaded.entities(drawing.modelspace()) if not one.values.get("paperspace")
    ]
    blocks: dict[str, Block] = {}
    used = {entity.layer for entity in model}
    waiting = [model]
    while waiting:
        for name in {block_name(one) for one in waiting.pop() if one.kind == "INSERT"} - {*blocks}:
            layout = drawing.blocks.get(name)
            head = None if layout is None else layout.block
            if head is not None and not (head.is_xref or head.is_xref_overlay):
                blocks[name] = Block(head.dxf.base_point.xyz, loaded.entities(layout))
                waiting.append(blocks[name].entities)
                used |= {entity.layer for entity in waiting[-1]} - {"0"}
    entities = [*model, *(one for block in blocks.values() for one in block.entities)]
    for name, key in map(layer_name, sorted({one.values.get("layer", "0") for one in entities})):
        names.setdefault(key, name)  # a layer need not be in the table
    if len(entities) > MAX_ENTITIES:
        raise InputError(f"it has more than {MAX_ENTITIES:,} entities, the limit; {SMALLER}")
    return Document(
        model, blocks, names, sorted(used), frozenset(off), frozenset(frozen), loaded.units_code
    )


def _load(file: str) -> LoadedDrawing:
    with opened(file) as stream:
        data = stream.read(MAX_BYTES + 1)
    if data.startswith(b"AC10") or file.lower().endswith(".dwg"):
        raise InputError(
            "it is a DWG file, which cannot be read; save it as DXF from your CAD program, "
            "or convert it with ODA File Converter or LibreDWG's dwg2dxf"
        )
    if not data.strip():
        raise InputError("it is empty; save it as DXF again")
    if len(data) > MAX_BYTES:
        raise InputError(f"it is larger than {MAX_BYTES // 10**6} MB, the limit; {SMALLER}")
    if problem := missing_extra("ezdxf", "reading it"):
        raise InputError(problem)
    from .loading import LoadedDrawing

    try:
        return LoadedDrawing(data)
    except MemoryError:
        raise InputError(f"it does not fit in memory; {SMALLER}") from None
    except Exception:  # ezdxf's parser lets errors of many kinds through
        raise InputError(
            "it is not DXF, or is cut short or damaged; save it as DXF again"
        ) from None
