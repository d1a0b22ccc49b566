"""What we keep of a drawing's entities."""

from __future__ import annotations

import functools
from collections.abc import Iterable
from typing import Any, NamedTuple

ANNOTATIONS = frozenset(
    {
        *("TEXT", "MTEXT", "RTEXT", "ARCALIGNEDTEXT", "ATTDEF", "ATTRIB", "ACAD_TABLE"),
        *("DIMENSION", "ARC_DIMENSION", "LARGE_RADIAL_DIMENSION", "TOLERANCE"),
        *("LEADER", "MLEADER", "MULTILEADER", "POINT", "XLINE", "RAY", "WIPEOUT"),
        *("VIEWPORT", "LIGHT", "CAMERA", "SECTIONOBJECT", "GEOPOSITIONMARKER"),
    }
)


class Entity(NamedTuple):
    kind: str
    layer: str  # in lower case, as everywhere but in messages
    values: dict[str, Any]  # by ezdxf's names, but only those that the file gives
    source: Any = None  # ezdxf's entity; a plain one has none


def entities_of(sources: Iterable[Any]) -> list[Entity]:
    """From those of ezdxf: the visible ones that are no annotations."""
    entities = []
    for source in sources:
        if (kind := source.dxftype()) in ANNOTATIONS:
            continue
        values = source.dxf.all_existing_dxf_attribs()
        if "layer" not in values and hasattr(source, "graphic_properties"):  # unknown to ezdxf
            values |= source.graphic_properties()
        if not values.get("invisible"):
            entities.append(Entity(kind, layer_name(values.get("layer", "0"))[1], values, source))
    return entities


def block_name(insert: Entity) -> str:
    return insert.values.get("name", "").lower()


@functools.lru_cache(maxsize=4096)
def layer_name(written: str) -> tuple[str, str]:
    """As CAD shows it, and in lower case."""
    from ezdxf.lldxf.encoding import decode_dxf_unicode

    name = decode_dxf_unicode(written).strip()
    return name, name.lower()
