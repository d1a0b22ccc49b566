"""A finished sweep as arrays, for its statistics and its plot."""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Iterable
from typing import Any

import numpy as np

from ...output.table import is_number, text_of
from .estimates import Array
from .plan import SweepPlan
from .results import METRICS, NOT_RUN, SAFE, CaseResult, gravity, verdict_for
from .variations import Variation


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
        self.verdicts = np.full(plan.size, NOT_RUN, object)
        self.reasons = np.full(plan.size, "", object)
        self.danger_times = np.full(plan.size, np.nan)
        self.outcomes, self.events = Counter[str](), Counter[str]()
        self.first_failure: CaseResult | None = None
        self.first_warned: CaseResult | None = None
        self.warned = 0
        failed: dict[str, list[int]] = {}
        metrics = np.zeros((plan.size, len(METRICS)))
        for result in results:
            case, values = result.case, plan.values(result.case)
            for column in self.inputs:
                column.set(case, values[column.key])
            metrics[case] = result.metrics  # None becomes NaN
            self.outcomes[result.outcome] += 1
            self.events.update(result.events.keys())
            self.verdicts[case], self.reasons[case] = result.verdict, sys.intern(result.reason)
            for kind in result.findings:
                failed.setdefault(kind, []).append(case)
            if danger := result.danger:
                self.danger_times[case] = result.events[danger]
            elif not result.has_run:
                self.first_failure = self.first_failure or result
            if result.warning:
                self.warned, self.first_warned = self.warned + 1, self.first_warned or result
        kinds = sorted(failed, key=lambda kind: gravity(verdict_for(kind)))
        self.findings = {kind: failed[kind] for kind in kinds}  # the cases that each fails
        self.seen_verdicts: list[str] = sorted(set(self.verdicts), key=gravity)
        self.metrics: dict[str, Array] = dict(zip(METRICS, metrics.T, strict=True))
        self.has_run, self.is_safe = self.verdicts != NOT_RUN, self.verdicts == SAFE
        self.margins = np.fmin(self.metrics["min_skid_margin"], self.metrics["min_capsize_margin"])

    def findings_of(self, case: int) -> list[str]:
        return [kind for kind, cases in self.findings.items() if case in cases]

    def worst_case(self) -> int | None:
        """Of those with the gravest verdict, the earliest event, or else the least margin."""
        if not self.has_run.any():
            return None
        tie_breaks = (-self.metrics["max_guide_error"], self.metrics["min_clearance"], self.margins)
        is_milder = self.verdicts != self.seen_verdicts[0]
        return int(np.lexsort((*tie_breaks, self.danger_times, is_milder))[0])
