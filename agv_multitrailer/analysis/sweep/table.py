"""The table with a row a case."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from .plan import SweepPlan
from .results import KINDS, METRICS, CaseResult

RESULT_COLUMNS = ("outcome", "safe", "conclusive", "time", *KINDS, *METRICS, "warning", "error")
FINDING_COLUMNS = ("checked", "findings", "reason")


def table_rows(plan: SweepPlan, results: Iterable[CaseResult]) -> Iterator[list[Any]]:
    yield ["case", *plan.values(0), *RESULT_COLUMNS, *FINDING_COLUMNS]
    for result in results:
        yield [result.case, *plan.values(result.case).values(), *_cells(plan, result)]


def _cells(plan: SweepPlan, result: CaseResult) -> list[Any]:
    is_conclusive = result.is_conclusive or result.danger is not None
    events = [int(kind in result.events) if result.has_run else None for kind in KINDS]
    verdict = [result.outcome, int(result.is_safe), int(is_conclusive), result.time]
    findings = [int(plan.is_checked), " ".join(result.findings), result.reason]
    return [*verdict, *events, *result.metrics, result.warning, result.error, *findings]
