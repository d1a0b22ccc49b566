"""What a report.html holds, apart from how it looks. Lengths are in m, on the floor."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ...analysis.findings import Finding
from ...world.occupancy import Grid
from ..colours import Colour

Array = NDArray[np.float64]


@dataclass(frozen=True)
class Figure:
    label: str
    value: str
    note: str = ""


@dataclass(frozen=True)
class Table:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""
    scenes: Sequence[int | None] = ()  # for each row, the scene that replays it


@dataclass(frozen=True)
class FloorShape:
    """A polygon: points as rows of x and y."""

    points: Array
    colour: Colour
    label: str = ""


@dataclass(frozen=True)
class Actor:
    """A moving body: its shapes in its own frame, and x, y and unwrapped yaw at each time."""

    name: str
    shapes: Sequence[FloorShape]
    poses: Array


@dataclass(frozen=True)
class Series:
    name: str
    values: Array  # at each of the scene's times; NaN leaves a gap
    colour: Colour


@dataclass(frozen=True)
class Plot:
    title: str
    unit: str
    series: Sequence[Series]
    limit: float | None = None  # drawn as a dashed level
    limit_name: str = ""


@dataclass(frozen=True)
class Scene:
    """One run: its plan, replay and plots."""

    title: str
    times: Array  # s, rising but not evenly spaced
    actors: Sequence[Actor]
    guide_line: Array
    envelope: Sequence[Array] = ()  # closed rings, holes among them
    plots: Sequence[Plot] = ()
    findings: Sequence[Finding] = ()
    floor: Sequence[FloorShape] = ()  # zones, ramps and the like
    map: Grid | None = None
    keep_out: Grid | None = None
    note: str = ""


@dataclass(frozen=True)
class Contents:
    title: str
    passes: bool | None  # None where there is no verdict, as for an interrupted run
    verdict: str  # a word or two
    reason: str  # a sentence
    figures: Sequence[Figure]
    scenes: Sequence[Scene]
    tables: Sequence[Table] = ()
    notes: Sequence[str] = ()  # method and limits, at the foot
