"""Applies `key.path=value` changes to a scenario's data before it is validated."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from typing import Any

from ..errors import InputError, error_prefix
from ..inputs import yaml_text
from ..inputs.fields import Number, show
from .schema.root import Scenario
from .schema.vehicle import MAX_TRAILERS

Overrides = Mapping[str, Any] | Iterable[str]

TRAILER_COUNT = Number("", 0, MAX_TRAILERS, whole=True)
KEY_PATH = re.compile(r"\w+(\.\w+|\[[0-9]{1,9}\]){0,19}", re.ASCII)


def apply_overrides(data: Mapping[str, Any], overrides: Overrides) -> dict[str, Any]:
    changed = {"trailers": [{"count": Scenario.trailers[0].count}], **data}
    pairs = overrides.items() if isinstance(overrides, Mapping) else map(_split, overrides)
    for path, value in pairs:
        if not isinstance(path, str) or not KEY_PATH.fullmatch(path):
            raise InputError(f"{show(path)} is not a key; write it like trailers[0].mass")
        top, dot, _ = path.partition(".")
        if dot and top in ("map", "keep_out") and isinstance(changed.get(top), str):
            changed[top] = {"file": changed[top]}
        if path == "trailers.count":
            total = int(TRAILER_COUNT.read(value, path))
            changed["trailers"] = _with_total(changed["trailers"], total)
        else:
            changed = _with_value(changed, re.findall(r"\w+", path), value, path)
        if path == "controller.type" and value != "forces":
            changed["controller"].pop("points", None)
    return changed


def _split(override: str) -> tuple[str, Any]:
    if not isinstance(override, str) or "=" not in override:
        raise InputError(f"the override {show(override)} has no value; write key.path=value")
    path, _, text = override.partition("=")
    with error_prefix(f"the value for {show(path)}"):
        return path.strip(), yaml_text.parse(text)


def _with_value(node: Any, parts: list[str], value: Any, path: str) -> Any:
    """A copy of `node` with the value set. Copying keeps YAML aliases from changing along."""
    if not parts:
        return value
    name, rest = parts[0], parts[1:]
    if name.isdigit():
        entries = list(node) if isinstance(node, list | tuple) else []
        if len(name) > 9 or int(name) >= len(entries):
            raise InputError(
                f"{path}: the scenario gives {len(entries)} entries there, counted from 0; "
                "pick one of them or set the whole list"
                + (". An entry with a count is one entry" if path.startswith("trailers") else "")
            )
        entries[int(name)] = _with_value(entries[int(name)], rest, value, path)
        return entries
    if isinstance(node, list | tuple):
        raise InputError(f"{path}: that is a list; name an entry, as in trailers[0].mass")
    mapping = dict(node) if isinstance(node, Mapping) else {}
    mapping[name] = _with_value(mapping.get(name), rest, value, path)
    return mapping


def _with_total(trailers: Any, total: int) -> Any:
    """The train cut short, or lengthened with its last kind of trailer."""
    if not isinstance(trailers, list | tuple) or not all(isinstance(t, Mapping) for t in trailers):
        return trailers  # validation says what is wrong with it
    resized, entries = [], [*trailers] or [{}]
    for index, entry in enumerate(entries):
        count = int(TRAILER_COUNT.read(entry.get("count", 1), f"trailers[{index}].count"))
        count = total if index == len(entries) - 1 else min(count, total)
        resized.append({**entry, "count": count})
        total -= count
    return resized
