"""Turns YAML text into plain data, strictly and within limits."""

from __future__ import annotations

import re
from typing import Any

import yaml

from ..errors import InputError
from . import commas
from .fields import show

MAX_DEPTH = 20
MAX_ALIASES = 2_000
MAX_VALUES = 1_000_000

USUAL_FAULTS = {
    "\t": "indent with spaces, not tabs",
    "\N{NO-BREAK SPACE}": "retype the no-break space there as an ordinary one",
    "```": "remove the Markdown fence",
}

TAG = "tag:yaml.org,2002:"
_Base: Any = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


class _Loader(_Base):
    """Reads numbers as people mean them: `1e3` is one, `010` is ten, and `1:30` is text."""

    def construct_mapping(self, node: Any, deep: bool = False) -> dict[Any, Any]:
        _refuse_repeated_keys(node)
        return super().construct_mapping(node, deep)


def _refuse_repeated_keys(node: Any) -> None:
    # Merging rewrites a node in place, so each is looked at only the first time.
    if not isinstance(node, yaml.MappingNode) or hasattr(node, "keys_checked"):
        return
    node.keys_checked = True  # type: ignore[attr-defined]
    first_lines: dict[str, int] = {}
    for name, value in node.value:
        if not isinstance(name, yaml.ScalarNode):
            continue
        line = name.start_mark.line + 1
        if name.value in first_lines:
            if node.flow_style and name.value.isdigit() and value.value == "":
                raise InputError(f"line {line}: numbers seem to have commas in them; {commas.CURE}")
            raise InputError(
                f"line {line}: the key {show(name.value)} is repeated from line "
                f"{first_lines[name.value]}; keep one"
            )
        first_lines[name.value] = line
        if name.tag == TAG + "merge":
            for merged in value.value if isinstance(value, yaml.SequenceNode) else [value]:
                _refuse_repeated_keys(merged)


_Loader.yaml_implicit_resolvers = {}
for _name, _pattern in {
    "null": r"~|null|Null|NULL|",
    "bool": r"true|True|TRUE|false|False|FALSE",
    "int": r"[-+]?[0-9]+(_[0-9]{3})*",
    "float": r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?|[-+]?\.(?i:inf)|\.(?i:nan)",
    "merge": r"<<",
}.items():
    _Loader.add_implicit_resolver(TAG + _name, re.compile(rf"(?:{_pattern})\Z"), None)
_Loader.add_constructor(TAG + "int", lambda _, node: int(node.value))


def _refuse_oversized(text: str) -> None:
    """Measure the document with its aliases expanded, without expanding them."""
    sizes: dict[str, int] = {}
    open_collections: list[tuple[str | None, int]] = []
    values = aliases = 0
    for event in yaml.parse(text, _Loader):
        if isinstance(event, yaml.AliasEvent):
            if any(anchor == event.anchor for anchor, _ in open_collections):
                raise InputError(f"the alias {show(event.anchor)} contains itself; write it out")
            aliases += 1
            values += sizes.get(event.anchor or "", 1)
        elif isinstance(event, yaml.ScalarEvent):
            values += 1
        elif isinstance(event, yaml.CollectionStartEvent):
            open_collections.append((event.anchor, values))
            values += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, values_before = open_collections.pop()
            sizes[anchor or ""] = values - values_before
        for count, limit, what in (
            (len(open_collections), MAX_DEPTH, "levels of nesting"),
            (aliases, MAX_ALIASES, "aliases"),
            (values, MAX_VALUES, "values once its aliases are expanded"),
        ):
            if count > limit:
                raise InputError(f"it has more than {limit} {what}, which is the limit")


def parse(text: str) -> Any:
    text = re.sub("[\x80-\x84\x86-\x9f]", "\ufffd", text)  # YAML forbids these, even in a comment
    try:
        _refuse_oversized(text)
        return yaml.load(text, _Loader)
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark
        place = f"line {mark.line + 1}, column {mark.column + 1}: " if mark else ""
        problem = " ".join(part for part in (error.context, error.problem) if part)
        nearby = "".join(text.splitlines()[max(0, mark.line - 1) : mark.line + 1]) if mark else ""
        cure = next((f"; {cure}" for sign, cure in USUAL_FAULTS.items() if sign in nearby), "")
        raise InputError(f"{place}not valid YAML ({problem}){cure}") from None
    except InputError:
        raise
    except (yaml.YAMLError, ValueError, TypeError, KeyError, AttributeError) as error:
        # PyYAML lets these through for a value that does not fit its explicit tag.
        raise InputError(f"not valid YAML ({str(error).splitlines()[0][:200]})") from None
