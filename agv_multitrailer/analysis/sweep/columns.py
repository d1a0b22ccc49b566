"""A finished sweep as arrays, for its statistics and its plot."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from typing import Any

import numpy as np

from ...output.table import is_number, text_of
from .estimates import Array
from .plan import SweepPlan
from .results import DANGERS, METRICS, CaseResult
from .variations import Variation

VERDICTS = ("safe", "inconclusive", *DANGERS, "not run")
SAFE, INCONCLUSIVE, NOT_RUN = 0, 1, len(VERDICTS) - 1


class Input:
    """One varied key in every case. Unless all its values are numbers, they index `labels`."""

    def __init__(self, variation: Variation, size: int) -> None:
        self.key, self.form, self.values = variation.key, variation.form, np.zeros(size)
        listed = variation.listed_values
        is_numeric = all(is_number(value) and abs(value) < 1e100 for value in listed)
        self.labels = [] if is_numeric else [*dict.fromkeys(map(text_of, listed))]
        self._indices = {label: index for index, label in enumerate(self.labels)}

    def set(self, case: int, value: Any) -> None:
        self.values[case] = self._indices[text_of(value)] if self.labels else value


class Columns:
    def __init__(self, plan: SweepPlan, results: Iterable[CaseResult]) -> None:
        self.inputs = [Input(variation, plan.size) for variation in plan.variations]
        self.verdicts = np.zeros(plan.size, np.int8)
        self.danger_times = np.zeros(plan.size)
        self.outcomes, self.events = Counter[str](), Counter[str]()
        self.first_failure: CaseResult | None = None
        self.first_warned: CaseResult | None = None
        self.warned = 0
        metrics = np.zeros((plan.size, len(METRICS)))
        for result in results:
            case, values = result.case, plan.values(result.case)
            for column in self.inputs:
                column.set(case, values[column.key])
            metrics[case] = result.metrics  # None becomes NaN
            self.outcomes[result.outcome] += 1
            self.events.update(result.events.keys())
            if danger := result.danger:
                self.verdicts[case] = VERDICTS.index(danger)
                self.danger_times[case] = result.events[danger]
            elif not result.has_run:
                self.verdicts[case], self.first_failure = NOT_RUN, self.first_failure or result
            elif not result.is_conclusive:
                self.verdicts[case] = INCONCLUSIVE
            if result.warning:
                self.warned, self.first_warned = self.warned + 1, self.first_warned or result
        self.metrics: dict[str, Array] = dict(zip(METRICS, metrics.T, strict=True))
        self.has_run, self.is_safe = self.verdicts != NOT_RUN, self.verdicts == SAFE
        self.margins = np.fmin(self.metrics["min_skid_margin"], self.metrics["min_capsize_margin"])

    def worst_case(self) -> int | None:
        """The gravest danger at its earliest; then an inconclusive case; then the least margin."""
        if not self.has_run.any():
            return None
        gravity = np.where(self.verdicts <= INCONCLUSIVE, NOT_RUN - 0.5, self.verdicts)
        gravity -= 0.1 * (self.verdicts == INCONCLUSIVE)
        tie_breaks = (-self.metrics["max_guide_error"], self.metrics["min_clearance"], self.margins)
        return int(np.lexsort((*tie_breaks, self.danger_times, gravity))[0])
