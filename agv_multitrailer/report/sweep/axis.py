"""One varied key as an axis of a plot, divided into cells."""

from __future__ import annotations

import dataclasses
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

from ...analysis.sweep.columns import Input
from ...analysis.sweep.estimates import Array
from ...analysis.sweep.variations import key_parts
from ...inputs.fields import Group, ListOf, Named, Number, OneOf, Vector
from ...scenario.schema.root import Scenario

MOST_TICKS, LONGEST_LABEL, MOST_LISTED_CELLS = 12, 22, 200


class InputAxis:
    def __init__(self, column: Input, cells: int) -> None:
        """`cells` is for a key that is drawn from a range; a listed value has a cell of its own."""
        self.key, self.values, self.labels = column.key, column.values, column.labels
        self._distinct = distinct = np.unique(self.values)
        is_listed = column.form in ("grid", "choice") and len(distinct) <= MOST_LISTED_CELLS
        self.is_discrete = bool(self.labels) or is_listed or len(distinct) <= max(cells, MOST_TICKS)
        self.is_discrete &= column.form in ("grid", "choice", "integers") or len(distinct) == 1
        self.is_log = column.form == "loguniform" or (
            is_listed and not self.labels and _is_geometric(distinct)
        )
        places = np.log(distinct) if self.is_log else distinct
        if self.is_discrete:
            gaps = np.diff(places) if len(places) > 1 else np.ones(1)
            edges = np.append(
                places[0] - gaps[0] / 2, places + np.append(gaps, gaps[-1])[: len(places)] / 2
            )
            middles = places
        else:
            edges = np.linspace(places[0], places[-1], cells + 1)
            middles = (edges[1:] + edges[:-1]) / 2
        self.edges: Array = np.exp(edges) if self.is_log else edges
        self.middles: Array = np.exp(middles) if self.is_log else middles
        self.cells = np.searchsorted(self.edges[1:-1], self.values, side="right")

    def scattered(self, amount: float, stream: int) -> Any:
        """The values, spread over this share of their cells where they would hide each other."""
        if not self.is_discrete:
            return self.values
        shift = amount * np.random.RandomState(stream).uniform(-1, 1, len(self.values))
        edge = self.edges[self.cells + (shift > 0)]
        return self.values + abs(shift) * (edge - self.values)

    def mark(self, axes: Axes, name: str, most_ticks: int = MOST_TICKS) -> None:
        """`name` is x or y."""
        axis = axes.xaxis if name == "x" else axes.yaxis
        if self.is_log:
            axes.set(**{f"{name}scale": "log"})
            is_narrow = self.edges[-1] < 200 * self.edges[0]
            axis.set_major_locator(LogLocator(subs=(1, 2, 5) if is_narrow else (1,)))
            axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
            axis.set_minor_formatter(NullFormatter())
        if self.labels:
            shown = self._distinct[:: 1 + (len(self._distinct) - 1) // (2 * MOST_TICKS)]
            texts = [_label(self.labels[int(index)]) for index in shown]
            is_crowded = name == "x" and sum(map(len, texts)) > 4 * most_ticks
            slant: dict[str, Any] = {"rotation": 25, "ha": "right"} if is_crowded else {}
            axis.set_ticks(shown, texts, **slant)
        elif self.is_discrete and len(self._distinct) <= most_ticks:
            axis.set_ticks(self._distinct, [f"{value:.6g}" for value in self._distinct])
        unit = "" if self.labels else _unit(Group(Scenario), key_parts(self.key))
        title = f"{self.key} ({unit})" if unit else self.key
        axes.set(**{f"{name}label": title, f"{name}lim": (self.edges[0], self.edges[-1])})


def _unit(kind: Any, parts: list[str]) -> str:
    if not parts:
        number = kind.constant if isinstance(kind, OneOf) else kind
        return number.unit if isinstance(number, Number) else ""
    name, inner = parts[0], list[Any]()
    if isinstance(kind, ListOf | Named):
        inner = [kind.entry]
    elif isinstance(kind, Vector) and name.isdigit():
        inner = [*kind.entries.values()][int(name) :]
    elif isinstance(kind, Group | OneOf):
        schemas = [kind.schema] if isinstance(kind, Group) else kind.schemas.values()
        fields = (field for schema in schemas for field in dataclasses.fields(schema))
        inner = [field.metadata["kind"] for field in fields if field.name == name]
    return _unit(inner[0], parts[1:]) if inner else ""


def _is_geometric(values: Any) -> bool:
    """Whether they lie more evenly on a logarithmic axis, and span enough to need one."""
    if len(values) < 3 or values[0] <= 0 or values[-1] < 20 * values[0]:
        return False
    linear, logarithmic = np.diff(values), np.diff(np.log(values))
    return bool(logarithmic.std() / logarithmic.mean() < linear.std() / linear.mean())


def plain(text: str) -> str:
    """Matplotlib takes what stands between dollar signs for a formula."""
    return "".join(c if c.isprintable() else "?" for c in text).replace("$", r"\$")


def _label(text: str) -> str:
    half = LONGEST_LABEL // 2
    return plain(text if len(text) <= LONGEST_LABEL else f"{text[:half]}…{text[-half:]}")
