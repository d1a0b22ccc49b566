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
class Slope:
    gradient: float  # fall per level metre
    downhill: float  # rad from the x axis
    points: Array | None = None  # a convex polygon; None for the whole floor


@dataclass(frozen=True)
class Actor:
    """A moving body: its shapes in its own frame, and x, y and unwrapped yaw at each time."""

    name: str
    shapes: Sequence[FloorShape]
    poses: Array
    short_name: str = ""  # for a plan seen from afar; without one, the plan does not name it
    colour: Colour | None = None  # of its name's frame; by default that of its first shape


@dataclass(frozen=True)
class Series:
    name: str
    values: Array  # at each of the scene's times; NaN leaves a gap
    colour: Colour
    dashes: Sequence[float] = ()  # pixels drawn and left out, in turn


@dataclass(frozen=True)
class Plot:
    title: str
    unit: str
    series: Sequence[Series]
    limit: float | None = None  # drawn as a level
    limit_name: str = ""


@dataclass(frozen=True)
class Scene:
    """One run: its plan, replay and plots."""

    title: str
    times: Array  # s, rising but not evenly spaced, from any start
    actors: Sequence[Actor]
    guide_line: Array
    envelope: Sequence[Array] = ()  # closed rings, holes among them
    plots: Sequence[Plot] = ()
    findings: Sequence[Finding] = ()
    floor: Sequence[FloorShape] = ()  # zones, ramps and the like
    map: Grid | None = None
    keep_out: Grid | None = None
    note: str = ""
    slopes: Sequence[Slope] = ()
    stop_envelope: Sequence[Array] = ()  # swept in emergency stops; rings as in `envelope`
    fields: Sequence[FloorShape] = ()  # a safety scanner's protective fields, as outlines
    shown_in: Sequence[int | None] = ()  # for each finding, the scene that replays it; None: this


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
    is_signed: bool = False  # adds lines for name, date and signature
