"""What a finished sweep shows, and its worst case as a scenario."""

from __future__ import annotations

import math
from pathlib import Path
from typing import Any

import numpy as np

from ...output.names import SWEEP_FILES, SWEEP_TABLE
from ...output.yaml_output import yaml_of
from ...scenario.schema.root import FORMAT
from .columns import Columns
from .estimates import Array, classes_of, first_order_index, wilson_interval
from .named_files import with_paths
from .plan import SweepPlan
from .results import INCONCLUSIVE, KINDS
from .variations import Variation

ROUNDING_NOISE = 1e-9  # of an output's size
NOT_TRIED = ("emergency stops", "other loads", "the disturbance")
CHECKED = (
    "each case was judged in full, as by `check`: "
    "with emergency stops, each declared load and the disturbance"
)
UNCHECKED = (
    "not a safety verdict: emergency stops, other loads and the disturbance were not tried; "
    "add --check to try them"
)


def summarise(plan: SweepPlan, columns: Columns) -> dict[str, Any]:
    ran, worst = int(columns.has_run.sum()), columns.worst_case()
    safe = np.where(columns.has_run, columns.is_safe, np.nan)
    outputs = {"safe": safe, "margin": columns.margins, **columns.metrics}
    indices = {name: _sensitivity(plan, columns, output) for name, output in outputs.items()}
    return {
        "format": FORMAT,
        "cases": plan.size,
        "samples": plan.samples,
        "checked": plan.is_checked,
        "not_tried": [] if plan.is_checked else [*NOT_TRIED],
        "note": CHECKED if plan.is_checked else UNCHECKED,
        "seed": plan.seed,
        "sampling": plan.sampling,
        "vary": {variation.key: _described(variation) for variation in plan.variations},
        "outcomes": dict(columns.outcomes.most_common()),
        "safe": _estimate(int(columns.is_safe.sum()), ran),
        "inconclusive": _estimate(int((columns.verdicts == INCONCLUSIVE).sum()), ran),
        "events": {kind: _estimate(columns.events[kind], ran) for kind in KINDS},
        "findings": {
            kind: _estimate(len(cases), ran) | {"cases": cases}
            for kind, cases in columns.findings.items()
        },
        "sensitivity": {name: by_key for name, by_key in indices.items() if by_key},
        "worst_case": None if worst is None else _worst(plan, columns, worst),
    }


def worst_case_text(plan: SweepPlan, case: int, folder: Path) -> str:
    data = plan.data(case, plan.files.paths(folder / SWEEP_FILES))
    data = {"format": FORMAT} | with_paths(data, plan.files.paths(Path(SWEEP_FILES)))
    return f"# The worst case of a sweep: case {case} in {SWEEP_TABLE}.\n{yaml_of(data)}"


def _described(variation: Variation) -> dict[str, list[Any]]:
    endless = (-math.inf, math.inf)
    return {variation.form: [None if v in endless else v for v in variation.arguments]}


def _estimate(count: int, total: int) -> dict[str, Any]:
    return {
        "count": count,
        "of": total,
        "probability": count / total if total else None,
        "interval": [round(end, 12) for end in wilson_interval(count, total)],
    }


def _worst(plan: SweepPlan, columns: Columns, case: int) -> dict[str, Any]:
    time = float(columns.danger_times[case])
    return {
        "case": case,
        "verdict": columns.verdicts[case],
        "t": None if math.isnan(time) else time,
        "findings": columns.findings_of(case),
        "reason": columns.reasons[case],
        "margin": float(columns.margins[case]),
        "values": plan.values(case),
    }


def _sensitivity(plan: SweepPlan, columns: Columns, output: Array) -> dict[str, float]:
    """By key, the largest first; nothing for an output that does not vary."""
    known = ~np.isnan(output)
    output = output[known]
    if not len(output) or np.ptp(output) <= ROUNDING_NOISE * abs(output).max():
        return {}
    indices = {}
    for column in columns.inputs:
        classes = classes_of(column.values[known], column.form == "grid" or bool(column.labels))
        is_sample = plan.sampling != "grid"
        indices[column.key] = round(first_order_index(classes, output, is_sample), 4)
    return dict(sorted(indices.items(), key=lambda item: -item[1]))
