"""The data that kernels work on: rows, tables of rows, and named groups of both.

A row's class only declares its fields. For compiled code a row is a C structure. Otherwise it is
a small object, which plain Python reads faster.
"""

from __future__ import annotations

import ctypes
import functools
from collections.abc import Callable, Iterable, Mapping, MutableSequence, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar, get_args, get_type_hints

import numpy as np
from numpy.lib.recfunctions import unstructured_to_structured
from numpy.typing import NDArray

from ..errors import InputError
from .backend import COMPILED
from .lane_tables import LINE, InLanes, LaneTable, PlainLaneTable, layout, owners_in

Row = TypeVar("Row")
Group = TypeVar("Group", bound="Tables")
Numbers = MutableSequence[float]
C_TYPES: dict[Any, Any] = {float: ctypes.c_double, int: ctypes.c_int64, bool: ctypes.c_bool}

declared: Callable[[Any], dict[str, Any]] = functools.cache(get_type_hints)


@functools.cache
def structure(row_type: Any) -> Any:
    """The C type of a row, or of a number."""
    fields = []
    for name, kind in declared(row_type).items():
        fields.append((name, C_TYPES[kind]))
        if issubclass(row_type, InLanes):
            fields.append((f"_{name}", ctypes.c_char * (LINE - ctypes.sizeof(C_TYPES[kind]))))
    return C_TYPES.get(row_type) or type(
        row_type.__name__, (ctypes.Structure,), {"_fields_": fields}
    )


def _dtype_of(row_type: Any) -> np.dtype[Any]:
    fields = [(name, C_TYPES[kind]) for name, kind in declared(row_type).items()]
    return np.dtype(fields, align=True) if fields else np.dtype(row_type)


dtype_of: Callable[[Any], np.dtype[Any]] = functools.cache(_dtype_of)


@functools.cache
def _plain_type(row_type: Any) -> type:
    return type(row_type.__name__, (), {"__slots__": tuple(declared(row_type))})


def table(row_type: type[Row], rows: Iterable[Mapping[str, Any]]) -> Sequence[Row]:
    """Fields that are not given are zero, and other keys are ignored."""
    rows = [*rows]
    array = np.zeros(len(rows), dtype_of(row_type))
    for name in declared(row_type).keys() & set().union(*rows):
        array[name] = [given.get(name) or 0 for given in rows]
    return _from_array(row_type, array)


def table_of(row_type: type[Row], matrix: NDArray[Any]) -> Sequence[Row]:
    """From a matrix with a column for each field; for long tables."""
    return _from_array(row_type, unstructured_to_structured(matrix, dtype_of(row_type)))


def row(row_type: type[Row], given: Mapping[str, Any] | None = None) -> Row:
    return table(row_type, [given or {}])[0]


def numbers(count: int) -> Numbers:
    return _from_array(float, np.zeros(count))


def numbers_of(values: NDArray[Any]) -> Numbers:
    return _from_array(float, np.ravel(values).astype(float))


def as_array(values: Numbers) -> NDArray[np.float64]:
    """A view, not a copy."""
    return np.frombuffer(values)  # type: ignore[call-overload]


def column(rows: Sequence[Any], name: str) -> list[Any]:
    """One field of every row."""
    return [getattr(one, name) for one in rows]


def _from_array(row_type: Any, array: NDArray[Any]) -> Any:
    if array.dtype != dtype_of(row_type):
        raise InputError("this pickle is from another version of agv_multitrailer")
    if COMPILED and issubclass(row_type, InLanes):
        return LaneTable.of(structure(row_type), array)
    if COMPILED or row_type is float:
        return (structure(row_type) * len(array)).from_buffer_copy(array)
    rows = [_plain_type(row_type)() for _ in array]
    for name in declared(row_type):
        for one, value in zip(rows, array[name].tolist(), strict=True):
            setattr(one, name, value)
    if issubclass(row_type, InLanes):
        firsts = layout(owners_in(array), 1)[1]
        return _plain_lanes(rows, firsts + firsts[-1:])  # the last body may have no wheels
    return rows


def _plain_lanes(rows: Iterable[Any], firsts: list[int]) -> PlainLaneTable:
    lanes = PlainLaneTable(rows)
    lanes.firsts = firsts
    return lanes


def _to_array(row_type: Any, rows: Any) -> NDArray[Any]:
    if isinstance(rows, LaneTable):
        return rows.as_array(dtype_of(row_type))
    if isinstance(rows, ctypes.Array):
        return np.frombuffer(bytes(rows), dtype_of(row_type))
    values = [tuple(getattr(one, name) for name in declared(row_type)) for one in rows]
    return np.array(values, dtype_of(row_type))


def entry_type(member: Any) -> Any:
    """What a member that is a table holds; None for a single row or a group."""
    return next(iter(get_args(member)), None)


def is_group(member: Any) -> bool:
    return not entry_type(member) and issubclass(member, Tables)


@dataclass(frozen=True, eq=False, repr=False)
class Tables:
    """Tables, single rows and further groups, which a kernel takes as one argument.

    A subclass is a frozen dataclass: its numbers change, but its members stay where they are.
    """

    @functools.cached_property
    def _as_parameter_(self) -> Any:
        """What ctypes hands to compiled code: each member's address and length."""
        words = []
        for name, kind in declared(type(self)).items():
            member = getattr(self, name)
            words += [_address_of(member), len(member) if entry_type(kind) else 1]
        return (ctypes.c_size_t * len(words))(*words)

    def copy(self: Group) -> Group:
        return type(self)(*(_copy(getattr(self, name)) for name in declared(type(self))))

    def __reduce__(self) -> tuple[Any, ...]:
        """As arrays, which suit compiled and plain kernels alike."""
        members = {}
        for name, kind in declared(type(self)).items():
            member, entry = getattr(self, name), entry_type(kind)
            rows = member if entry else [member]
            members[name] = member if is_group(kind) else _to_array(entry or kind, rows)
        return _unpickle, (type(self), members)


def _address_of(member: Any) -> int:
    if isinstance(member, LaneTable):
        return member.address
    return ctypes.addressof(member._as_parameter_ if isinstance(member, Tables) else member)


def _unpickle(group: type[Group], members: dict[str, Any]) -> Group:
    def restored(kind: Any, member: Any) -> Any:
        if entry := entry_type(kind):
            return _from_array(entry, member)
        return member if is_group(kind) else _from_array(kind, member)[0]

    return group(**{name: restored(kind, members[name]) for name, kind in declared(group).items()})


def _copy(member: Any) -> Any:
    if isinstance(member, ctypes.Array | ctypes.Structure):
        return type(member).from_buffer_copy(member)
    if isinstance(member, Tables | LaneTable):
        return member.copy()
    if isinstance(member, PlainLaneTable):
        return _plain_lanes(map(_copy, member), member.firsts)
    if isinstance(member, list):
        return [*map(_copy, member)]
    twin = type(member)()
    for name in member.__slots__:
        setattr(twin, name, getattr(member, name))
    return twin
