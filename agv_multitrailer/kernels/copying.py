"""Lets a kernel give one group of tables the numbers of another of the same sizes."""

from __future__ import annotations

import ctypes
from collections.abc import Iterator, Sequence
from typing import Any

from .backend import COMPILED
from .compiler import kernel
from .instructions import as_instructions
from .lane_tables import LaneTable
from .tables import Group, Tables, declared, entry_type, is_group, table

if COMPILED:
    from numba.core import cgutils


class Span:
    """The memory of one table or row in both groups. It holds only in this process."""

    target: int
    source: int
    size: int  # bytes


def spans_of(target: Group, source: Group) -> Sequence[Span]:
    """For `overwrite`. Plain Python needs none."""
    pairs = zip(_memory_of(target), _memory_of(source), strict=True) if COMPILED else ()
    spans = []
    for (to, size), (origin, same_size) in pairs:
        assert size == same_size
        spans += [{"target": to, "source": origin, "size": size}] * (size > 0)
    return table(Span, spans)


def _memory_of(member: Any) -> Iterator[tuple[int, int]]:
    """The address and the size of each piece."""
    if isinstance(member, Tables):
        for name in declared(type(member)):
            yield from _memory_of(getattr(member, name))
    elif isinstance(member, LaneTable):
        yield member.address, member.size_of_rows
    else:
        yield ctypes.addressof(member), ctypes.sizeof(member)


@kernel
def overwrite(target: Group, source: Group, spans: Sequence[Span]) -> None:
    _copy_fields(target, source)
    for index in range(len(spans)):
        _copy_memory(spans[index].target, spans[index].source, spans[index].size)


def _copy_fields(target: Tables, source: Tables) -> None:
    """Plain Python's way, which compiled code leaves out."""
    for name, kind in declared(type(target)).items():
        ours, theirs, entry = getattr(target, name), getattr(source, name), entry_type(kind)
        if is_group(kind):
            _copy_fields(ours, theirs)
        elif entry is float:
            ours[:] = theirs
        else:
            for one, other in zip(ours, theirs, strict=True) if entry else [(ours, theirs)]:
                for field in declared(entry or kind):
                    setattr(one, field, getattr(other, field))


def _copy_memory(target: int, source: int, size: int) -> None:
    ctypes.memmove(target, source, size)


def _emit_copy(builder: Any, target: Any, source: Any, size: Any) -> None:
    places = (builder.inttoptr(address, cgutils.voidptr_t) for address in (target, source))
    cgutils.raw_memcpy(builder, *places, size, 1)


as_instructions(_copy_fields, "void", lambda *_: None)
as_instructions(_copy_memory, "void", _emit_copy)
