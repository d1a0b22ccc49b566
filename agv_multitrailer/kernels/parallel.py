"""What one compiled call needs to step many runs on all cores: tables of groups, and threads.

Each worker has a share of the items, which so stay in its core's cache, and then takes what others
have left (work stealing). The caller is worker 0, and never waits for a helper to wake up.
"""

from __future__ import annotations

import ctypes
import os
import threading
from collections.abc import Callable, MutableSequence, Sequence
from contextlib import suppress
from typing import Any

from .backend import COMPILED
from .compiler import kernel
from .instructions import as_instructions, as_words
from .tables import Group, Tables, declared, table

if COMPILED:
    from llvmlite import ir
    from numba.core import cgutils

APART = 16  # counters, so that no two in use share a cache line
SPINS_BEFORE_YIELDING, SPINS_BEFORE_SLEEPING = 100_000, 500_000  # each takes under a nanosecond
IDLE_LIFE = 0.1  # s, after which a helper's thread ends


class Counter:
    """Threads share it, so kernels use it through the atomic functions below alone."""

    value: int


def usable_cores() -> int:
    if not COMPILED:  # plain Python holds its lock
        return 1
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def group_table(kind: type[Group], count: int) -> MutableSequence[Group]:
    """A table whose entries are groups. Set each before a kernel reads it."""
    return _group_table_type(kind, count)() if COMPILED else [None] * count  # type: ignore[list-item]


def _group_table_type(kind: Any, count: int) -> Any:
    words: Any = (ctypes.c_size_t * (2 * len(declared(kind)))) * count

    class GroupTable(words):
        def __init__(self) -> None:
            self.groups: list[Any] = [None] * count

        def __getitem__(self, index: int) -> Any:
            return self.groups[index]

        def __setitem__(self, index: int, group: Tables) -> None:
            words.__setitem__(self, index, group._as_parameter_)
            self.groups[index] = group

    return GroupTable


def _add(counter: Counter, amount: int) -> int:
    """Atomic. Gives the value before."""
    counter.value += amount
    return counter.value - amount


def _read(counter: Counter) -> int:
    return counter.value


def _count_up_from(counter: Counter, value: int) -> bool:
    """Compare and swap: add 1, unless another thread has changed it from this value."""
    is_unchanged = counter.value == value
    counter.value += is_unchanged
    return is_unchanged


def _let_others_run() -> None:
    os.sched_yield()


def _emit_add(builder: Any, counter: Any, amount: Any) -> Any:
    return builder.atomic_rmw("add", as_words(builder, counter), amount, "seq_cst")


def _emit_read(builder: Any, counter: Any) -> Any:
    return builder.load_atomic(as_words(builder, counter), "seq_cst", 8)


def _emit_count_up(builder: Any, counter: Any, value: Any) -> Any:
    swap = builder.cmpxchg(
        as_words(builder, counter), value, builder.add(value, value.type(1)), "seq_cst"
    )
    return builder.extract_value(swap, 1)


def _emit_yield(builder: Any) -> None:
    prototype = ir.FunctionType(ir.IntType(32), [])
    builder.call(cgutils.get_or_insert_function(builder.module, prototype, "sched_yield"), [])


as_instructions(_add, "int64", _emit_add)
as_instructions(_read, "int64", _emit_read)
as_instructions(_count_up_from, "boolean", _emit_count_up)
as_instructions(_let_others_run, "void", _emit_yield)


def build_counters(workers: int) -> Sequence[Counter]:
    """For each share, the end of its tickets and the next ticket; then the items undone.

    Tickets count on from round to round, so that a late helper cannot take one of an old round.
    """
    return table(Counter, [{}] * APART * (workers + 1))


@kernel
def worker_count(counters: Sequence[Counter]) -> int:
    return len(counters) // APART - 1


@kernel
def _first_item(counters: Sequence[Counter], share: int, count: int) -> int:
    return share * count // worker_count(counters)


@kernel
def hand_out(counters: Sequence[Counter], count: int) -> None:
    """Begin a round. There must be an item for each worker, and as many in every round."""
    _add(counters[APART * worker_count(counters)], count)
    for share in range(worker_count(counters)):
        size = _first_item(counters, share + 1, count) - _first_item(counters, share, count)
        _add(counters[APART * share], size)


@kernel
def take_item(counters: Sequence[Counter], share: int, count: int) -> int:
    """One of this share that nobody has taken in this round; -1 if there is none.

    Every other round goes backward, and so begins with the items that are still in the cache.
    """
    end, following = counters[APART * share], counters[APART * share + 1]
    while True:
        ticket = _read(following)
        if ticket >= _read(end):
            return -1
        if _count_up_from(following, ticket):
            first = _first_item(counters, share, count)
            size = _first_item(counters, share + 1, count) - first
            place = ticket % (2 * size)
            return first + (place if place < size else 2 * size - 1 - place)


@kernel
def report_done(counters: Sequence[Counter], items: int) -> None:
    _add(counters[APART * worker_count(counters)], -items)


@kernel
def wait_for_helpers(counters: Sequence[Counter]) -> None:
    spins = 0
    while _read(counters[APART * worker_count(counters)]) > 0:
        spins += 1
        if spins > SPINS_BEFORE_YIELDING:
            _let_others_run()


@kernel
def round_begins_soon(counters: Sequence[Counter], worker: int) -> bool:
    """A helper waits a moment for the next round, since to wake it would take about as long."""
    end, following = counters[APART * worker], counters[APART * worker + 1]
    spins = 0
    while spins < SPINS_BEFORE_SLEEPING and _read(following) >= _read(end):
        spins += 1
    return spins < SPINS_BEFORE_SLEEPING


class Helpers:
    """Threads that call `serve(worker)` whenever they are woken, for the workers from 1.

    An idle one ends, and one that is gone is started anew. So there is nothing to close, and a
    forked process, which has none of them, starts its own.
    """

    def __init__(self, serve: Callable[[int], None], workers: int) -> None:
        self._serve, self._workers = serve, range(1, workers)
        self._threads: dict[int, tuple[threading.Thread, threading.Lock]] = {}

    def wake(self) -> None:
        for worker in self._workers:
            thread, asleep = self._threads.get(worker, (None, None))
            if not (thread and asleep and thread.is_alive()):
                self._start(worker)
            elif asleep.locked():
                asleep.release()

    def _start(self, worker: int) -> None:
        def serve_while_needed() -> None:
            while asleep.acquire(timeout=IDLE_LIFE):
                self._serve(worker)

        asleep = threading.Lock()
        thread = threading.Thread(target=serve_while_needed, name=f"kernel worker {worker}")
        with suppress(RuntimeError):  # no more threads are allowed: the others do its share
            thread.start()
        self._threads[worker] = thread, asleep
