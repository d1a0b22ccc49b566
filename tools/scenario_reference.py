"""Writes docs/scenario-keys.md from the declarations that validate scenarios."""

from __future__ import annotations

import dataclasses
import json
from pathlib import Path
from typing import Any

from agv_multitrailer.inputs.fields import Group, ListOf, OneOf, keys_of, to_mapping
from agv_multitrailer.scenario.schema.root import Scenario

PAGE = Path(__file__).resolve().parents[1] / "docs" / "scenario-keys.md"
INTRODUCTION = """# Scenario keys

Every key, with its default and range. [Scenarios](scenario.md) explains the file as a whole.
`make docs` writes this page from the declarations in `agv_multitrailer/scenario/`.
"""


def default_of(field: dataclasses.Field[Any]) -> str:
    if field.metadata["derived"]:
        return field.metadata["derived"]
    if field.default is dataclasses.MISSING:
        return "required"
    if field.default is None:
        return "none"
    if isinstance(field.metadata["kind"], Group):
        return ""
    if field.name == "trailers":
        return f"`[{{count: {field.default[0].count}}}]`"
    if dataclasses.is_dataclass(field.default):
        return f"`type: {field.default.type}`"  # type: ignore[union-attr]
    value = to_mapping(field.default)
    text = f"{value:.10g}" if isinstance(value, float) else json.dumps(value).replace('"', "")
    return f"`{text}`"


def collect(schema: type, place: str, places: dict[type, list[str]]) -> None:
    """Note everywhere that each group of keys can stand."""
    places.setdefault(schema, []).append(place)
    for field in keys_of(schema):
        kind, path = field.metadata["kind"], f"{place}.{field.name}".lstrip(".")
        if isinstance(kind, ListOf):
            kind, path = kind.entry, f"{path}[]"
        if isinstance(kind, Group):
            collect(kind.schema, path, places)
        elif isinstance(kind, OneOf):
            for option in kind.schemas.values():
                collect(option, path, places)


def render() -> str:
    places: dict[type, list[str]] = {}
    collect(Scenario, "", places)
    lines = [INTRODUCTION]
    for schema, paths in places.items():
        fields = keys_of(schema)
        title = ", ".join(f"`{path}`" for path in paths if path) or "Top level"
        if len(paths) > 2 and "speed" in paths:
            title = "[A value over time](scenario.md#values-over-time)"
        title += "".join(f" with `type: {f.default}`" for f in fields if not f.metadata["meaning"])
        if not any(f.metadata["meaning"] for f in fields):
            continue
        lines += [f"## {title}\n", "| Key | Default | Range | Meaning |", "|---|---|---|---|"]
        lines += [
            f"| `{f.name}` | {default_of(f)} | {f.metadata['kind'].describe()} "
            f"| {f.metadata['meaning']} |"
            for f in fields
            if f.metadata["meaning"]
        ]
        lines.append("")
    return "\n".join(lines)


if __name__ == "__main__":
    PAGE.write_text(render(), encoding="utf-8")
