"""The kinds of value that a scenario key can hold. Each one checks input and describes itself."""

from __future__ import annotations

import dataclasses
import difflib
import math
import numbers
import re
from collections.abc import Iterable, Mapping
from dataclasses import MISSING, dataclass
from typing import Any, NoReturn, Protocol

from ..errors import InputError
from . import commas


class Kind(Protocol):
    def read(self, value: Any, where: str) -> Any: ...

    def describe(self) -> str: ...


def key(kind: Kind, meaning: str, default: Any = MISSING, *, derived: str = "") -> Any:
    """Declare a key. One with a `derived` rule is None until `defaults/` fills it in."""
    metadata = {"kind": kind, "meaning": meaning, "derived": derived}
    return dataclasses.field(default=None if derived else default, metadata=metadata)


def hidden(default: Any) -> Any:
    """Declare a field that is no key: it is neither read nor written."""
    return dataclasses.field(default=default, repr=False)


def keys_of(group: Any) -> list[dataclasses.Field[Any]]:
    return [field for field in dataclasses.fields(group) if "kind" in field.metadata]


def show(value: Any) -> str:
    """A value as it may appear in a message: on one line, and short."""
    if value is None:
        return "empty"
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, Mapping):
        return "a mapping"
    if isinstance(value, list | tuple):
        return f"a list of {len(value)}"
    if isinstance(value, int) and abs(value) > 10**30:
        return "a number of over 30 digits"
    text = f"{value:.10g}" if isinstance(value, float) else repr(value)
    return text if len(text) <= 60 else text[:57] + "..."


def refuse(where: str, value: Any, cure: str) -> NoReturn:
    raise InputError(f"{where or 'the scenario'} is {show(value)}; {cure}")


def suggest(word: Any, choices: Iterable[str]) -> str:
    choices = list(choices)
    close = difflib.get_close_matches(str(word).lower()[:100], choices, n=1, cutoff=0.7)
    return f"did you mean {close[0]}?" if close else f"use one of {', '.join(choices)}"


def child(where: str, name: Any) -> str:
    plain = isinstance(name, str) and name.isprintable() and 0 < len(name) <= 60
    label = name if plain else show(name)
    return f"{where}.{label}" if where else label


def _refuse_split_number(mapping: Mapping[Any, Any], where: str) -> None:
    if (name := commas.split_number(mapping)) is not None:
        raise InputError(f"{child(where, name)} seems to have a comma in its number; {commas.CURE}")


@dataclass(frozen=True)
class Number:
    unit: str
    low: float
    high: float
    whole: bool = False

    def read(self, value: Any, where: str) -> float:
        if isinstance(value, bool) or not isinstance(value, numbers.Real):
            cure = "must be a number" + (f", in {self.unit}" if self.unit else "")
            if isinstance(value, str):
                no_comma = ", with a decimal point and no comma, as in 0.55 or 1500"
                cure += no_comma if "," in value else ", without quotes or a unit"
            refuse(where, value, cure)
        number: Any = value
        if number != number or abs(number) == math.inf:
            refuse(where, value, "must be a finite number")
        if not self.low <= number <= self.high:
            given = f"{show(value)} {self.unit}".strip()
            raise InputError(f"{where} is {given}; must be {self._violated_bound(number)}")
        if self.whole and number != int(number):
            refuse(where, value, "must be a whole number")
        return int(number) if self.whole else float(number)

    def _violated_bound(self, value: float) -> str:
        if value > self.high:
            return f"at most {self.high:.10g}"
        return "above 0" if value <= 0 < self.low else f"at least {self.low:.10g}"

    def describe(self) -> str:
        return f"{self.low:.10g} to {self.high:.10g} {self.unit}".strip()


class Choice:
    def __init__(self, *choices: str) -> None:
        self.choices = choices

    def read(self, value: Any, where: str) -> str:
        if not isinstance(value, str) or value not in self.choices:
            refuse(where, value, suggest(value, self.choices))
        return value

    def describe(self) -> str:
        return ", ".join(f"`{choice}`" for choice in self.choices)


class Name:
    def read(self, value: Any, where: str) -> str:
        if not isinstance(value, str):
            refuse(where, value, "must be a name")
        return value

    def describe(self) -> str:
        return "name"


@dataclass(frozen=True)
class Pattern:
    pattern: str
    cure: str

    def read(self, value: Any, where: str) -> str:
        if not isinstance(value, str) or not re.fullmatch(self.pattern, value, re.ASCII):
            refuse(where, value, self.cure)
        return value

    def describe(self) -> str:
        return "name"


class Flag:
    def read(self, value: Any, where: str) -> bool:
        if not isinstance(value, bool):
            refuse(where, value, "must be true or false")
        return value

    def describe(self) -> str:
        return "true or false"


class FileName:
    def read(self, value: Any, where: str) -> str:
        if not isinstance(value, str) or not value or "\0" in value:
            refuse(where, value, "must be a file's name")
        return value

    def describe(self) -> str:
        return "file, relative to the scenario"


class Vector:
    """A short list with a meaning per position. The last `optional` entries may be left out."""

    def __init__(self, optional: int = 0, **entries: Number) -> None:
        self.entries, self.optional = entries, optional

    def read(self, value: Any, where: str) -> tuple[float, ...]:
        size = len(self.entries)
        if not isinstance(value, list | tuple) or not size - self.optional <= len(value) <= size:
            cure = f"must be a list [{', '.join(self.entries)}]"
            if isinstance(value, list) and len(value) > size and int in map(type, value):
                cure += f". If a number has a comma in it, {commas.CURE}"
            refuse(where, value, cure)
        pairs = enumerate(zip(self.entries.values(), value, strict=False))
        return tuple(kind.read(entry, f"{where}[{index}]") for index, (kind, entry) in pairs)

    def describe(self) -> str:
        ranges = dict.fromkeys(kind.describe() for kind in self.entries.values())
        return f"[{', '.join(self.entries)}]: {'; '.join(ranges)}"


@dataclass(frozen=True)
class ListOf:
    entry: Kind
    longest: int

    def read(self, value: Any, where: str) -> tuple[Any, ...]:
        if not isinstance(value, list | tuple):
            refuse(where, value, "must be a list, as in [a, b], or [] for none")
        if len(value) > self.longest:
            refuse(where, value, f"the limit is {self.longest} entries")
        return tuple(self.entry.read(item, f"{where}[{i}]") for i, item in enumerate(value))

    def describe(self) -> str:
        return f"list (at most {self.longest}) of {self.entry.describe()}"


@dataclass(frozen=True)
class Points(ListOf):
    """Rows that start with a time, in order. Two rows with one time make a jump."""

    def read(self, value: Any, where: str) -> tuple[Any, ...]:
        rows = super().read(value, where)
        if not rows:
            refuse(where, value, "needs at least one point")
        for index in range(1, len(rows)):
            if rows[index][0] < rows[index - 1][0]:
                refuse(f"{where}[{index}][0]", rows[index][0], "times must not decrease")
        return rows


@dataclass(frozen=True)
class Named:
    """A mapping whose keys the user chooses."""

    entry: Kind
    longest: int
    names: Kind = dataclasses.field(default_factory=Name)

    def read(self, value: Any, where: str) -> dict[str, Any]:
        if not isinstance(value, Mapping) or not 1 <= len(value) <= self.longest:
            refuse(where, value, f"must be a mapping with 1 to {self.longest} names")
        _refuse_split_number(value, where)
        return {
            self.names.read(name, f"a key of {where}"): self.entry.read(item, child(where, name))
            for name, item in value.items()
        }

    def describe(self) -> str:
        return f"{self.names.describe()}: {self.entry.describe()}"


@dataclass(frozen=True)
class Group:
    """A mapping with the keys that a dataclass declares."""

    schema: type

    def read(self, value: Any, where: str) -> Any:
        fields = {field.name: field for field in keys_of(self.schema)}
        if value is None and not where.endswith("]"):  # a heading whose keys are commented out
            value = {}
        if not isinstance(value, Mapping):
            refuse(where, value, f"must be a mapping with keys such as {', '.join([*fields][:3])}")
        _refuse_split_number(value, where)
        values = {}
        for name, item in value.items():
            if name not in fields:
                raise InputError(f"{child(where, name)} is not a key; {suggest(name, fields)}")
            values[name] = fields[name].metadata["kind"].read(item, child(where, name))
        for name, field in fields.items():
            if field.default is MISSING and name not in values:
                raise InputError(f"{child(where, name)} is missing; it has no default")
        return self.schema(**values)

    def describe(self) -> str:
        return "mapping"


class OneOf:
    """A mapping whose `type` picks its dataclass (the first by default), or else a `constant`."""

    def __init__(self, *schemas: Any, constant: Number | None = None) -> None:
        self.schemas = {schema.type: schema for schema in schemas}
        self.constant = constant

    def read(self, value: Any, where: str) -> Any:
        if isinstance(value, str) and value.lower() in self.schemas:
            refuse(where, value, f"write it as {{type: {value.lower()}}}")
        if self.constant and not isinstance(value, Mapping):
            return self.constant.read(value, where)
        name = next(iter(self.schemas))
        if isinstance(value, Mapping):
            name = Choice(*self.schemas).read(value.get("type", name), child(where, "type"))
        return Group(self.schemas[name]).read(value, where)

    def describe(self) -> str:
        return f"`type`: {Choice(*self.schemas).describe()}"


def type_key(name: str) -> Any:
    return key(Choice(name), "", name)


def to_mapping(value: Any) -> Any:
    """The plain lists and mappings that read back as `value`."""
    if dataclasses.is_dataclass(value):
        items = {field.name: getattr(value, field.name) for field in keys_of(value)}
        return {name: to_mapping(item) for name, item in items.items() if item is not None}
    if isinstance(value, Mapping):
        return {name: to_mapping(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [to_mapping(item) for item in value]
    return value


def without_numpy(value: Any, parents: tuple[int, ...] = ()) -> Any:
    """With lists for numpy's arrays, and Python's own values for its scalars."""
    if id(value) in parents or len(parents) > 40:  # no key takes it, and validation says so
        return value
    parents += (id(value),)
    if hasattr(type(value), "tolist"):
        value = value.tolist()
    if isinstance(value, Mapping):
        names = (str(name) if isinstance(name, str) else name for name in value)
        return dict(zip(names, without_numpy([*value.values()], parents), strict=True))
    if isinstance(value, list | tuple):
        return [without_numpy(item, parents) for item in value]
    return value


def fill(group: Any, **defaults: Any) -> Any:
    """A copy of a group with `defaults` in the keys that the user left out."""
    absent = {name: value for name, value in defaults.items() if getattr(group, name) is None}
    return dataclasses.replace(group, **absent)


COORDINATE = Number("m", -1e7, 1e7)
