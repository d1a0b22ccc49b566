"""What is wrong with a run: where, on which unit, and what to do about it."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

FAILURE, WARNING = "failure", "warning"


@dataclass(frozen=True)
class Finding:
    severity: str
    kind: str
    text: str
    cure: str
    unit: str | None = None
    t: float | None = None
    x: float | None = None
    y: float | None = None
    drive: str | None = None  # the load case or lap in which it happens, and whose clock `t` is


def in_order(findings: Iterable[Finding]) -> list[Finding]:
    """Failures, then warnings, each as the train meets them."""
    return sorted(findings, key=lambda f: (f.severity != FAILURE, f.t is None, f.t or 0.0))
