"""What is kept of one case."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from ...physics.events import EVENT_KINDS, WARNINGS

TOO_CLOSE = "too_close"  # nearer to an obstacle than `check` allows
DANGERS = (*(kind for kind in EVENT_KINDS if kind not in WARNINGS), TOO_CLOSE)  # gravest first
KINDS = (*DANGERS, *WARNINGS)
SKIPPED, UNFINISHED, NO_SAFE_SPEED = "skipped", "unfinished", "no_safe_speed"
UNDRIVEN = ("wrong_direction", SKIPPED, UNFINISHED, "speed_not_driven")  # findings of no evidence
SAFE, INCONCLUSIVE, NOT_RUN = "safe", "inconclusive", "not run"
MILDEST = (*UNDRIVEN, INCONCLUSIVE, SAFE, NOT_RUN)
INVALID, CRASHED = "invalid", "crashed"
METRICS = (
    "min_skid_margin",
    "min_capsize_margin",
    "min_clearance",
    "max_guide_error",
    "guiding_mse",
    "speed_rms_error",
    "control_effort",
    "max_hitch_angle",
    "max_hitch_force",
    "distance",
    "energy_wh",
    "wh_per_lap",
    "final_charge",
    "max_wear",
    "unsettled_steps",
    "rms_drive_force",
    "derated_time",
)


class CaseResult(NamedTuple):
    case: int
    outcome: str
    time: float | None
    events: dict[str, float]  # when each kind first happened
    metrics: list[float | None]  # as in METRICS
    is_conclusive: bool = False  # it did what it was asked, so that no danger means something
    warning: str = ""
    error: str = ""
    findings: Sequence[str] = ()  # the kinds that fail it, gravest first
    reason: str = ""  # the text of the gravest

    @property
    def has_run(self) -> bool:
        return self.outcome not in (INVALID, CRASHED)

    @property
    def danger(self) -> str | None:
        """The gravest, whether or not it stopped the run."""
        return next((kind for kind in DANGERS if kind in self.events), None)

    @property
    def verdict(self) -> str:
        if not self.has_run:
            return NOT_RUN
        if danger := self.danger:
            return danger
        return next(iter(self.findings), SAFE) if self.is_conclusive else INCONCLUSIVE

    @property
    def is_safe(self) -> bool:
        return self.verdict == SAFE


def verdict_for(finding: str) -> str:
    return TOO_CLOSE if finding == "clearance" else finding


def gravity(verdict: str) -> tuple[int, int, str]:
    """Sorts the gravest first: events, then the same in a stop, then all other findings."""
    event = verdict.removeprefix("emergency_")
    if event in DANGERS:
        return int(event != verdict), DANGERS.index(event), verdict
    return 2, MILDEST.index(verdict) if verdict in MILDEST else -1, verdict


def failure(case: int, outcome: str, error: str) -> CaseResult:
    return CaseResult(case, outcome, None, {}, [None] * len(METRICS), error=error)


def killed_its_worker(case: int) -> CaseResult:
    return failure(case, CRASHED, "its worker died each time, perhaps for lack of memory")
