"""Writes the table with a row a case."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from .plan import SweepPlan
from .results import KINDS, METRICS, CaseResult

# A spreadsheet would read these as formulas, numbers or dates.
NOT_TAKEN_AS_TEXT = re.compile(r"[-=+@'\s\d]|\.\d")
NEEDS_QUOTES = re.compile(r'[,;"\t\r\n]')
RESULT_COLUMNS = ("outcome", "safe", "conclusive", "time", *KINDS, *METRICS, "warning", "error")


def write_table(file: Path, plan: SweepPlan, results: Iterable[CaseResult]) -> None:
    with file.open("w", encoding="utf-8", errors="backslashreplace", newline="") as table:
        table.write(_line(["case", *plan.values(0), *RESULT_COLUMNS]))
        for result in results:
            table.write(_line([result.case, *plan.values(result.case).values(), *_cells(result)]))


def _cells(result: CaseResult) -> list[Any]:
    is_conclusive = result.is_conclusive or result.danger is not None
    events = [int(kind in result.events) if result.has_run else None for kind in KINDS]
    verdict = [result.outcome, int(result.is_safe), int(is_conclusive), result.time]
    return [*verdict, *events, *result.metrics, result.warning, result.error]


def text_of(value: Any) -> str:
    """As it could follow `--set KEY=`."""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def is_number(value: Any) -> bool:
    return type(value) in (int, float)


def _line(values: list[Any]) -> str:
    return ",".join(map(_cell, values)) + "\n"


def _cell(value: Any) -> str:
    if value is None:
        return ""
    if is_number(value):
        return repr(value)
    text = text_of(value).replace("\0", "\\0")
    text = "'" + text if NOT_TAKEN_AS_TEXT.match(text) else text
    return '"' + text.replace('"', '""') + '"' if NEEDS_QUOTES.search(text) else text
