"""The proving ground's results as the contents of a report."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from ..analysis.proving.search import Proof, proof_data
from ..analysis.rounding import at_least, at_most
from ..extras import missing_extra
from ..scenario.schema.root import Scenario
from ..simulation.log import Log
from ..simulation.readout.view import RunView
from ..simulation.rows import Array
from .failure_text import failure_text
from .load_notes import load_notes
from .page.contents import Contents, Figure, Scene, Table
from .page.scenes import scene_of
from .run_report import LIMITS, describe_train

MOST_TIMES, MOST_FINDINGS = 300, 5
HEADLINES = ("emergency stop in a curve", "ramp down", "hill start", "side slope", "step")
LEAD_IN = 4.0  # s of driving before a stop
METHOD = (
    "Each course is judged as in a route check: with a disturbance, with emergency stops along it, "
    "and for snaking. It is made harder until a run fails, to within 1%, and limits are rounded "
    "down. A replay shows the easiest run or stop that failed. The model is not valid for a jolt, "
    "so where a jolt is the limit, the real limit may be higher."
)
SCOPE = "This is true for these courses only. Use `check` for your route."


def proving_contents(
    title: str, scenario: Scenario, speed: float, loads: list[str], proofs: list[Proof]
) -> Contents:
    results = [*map(proof_data, proofs)]
    slowest = min((r for r in results if r["unit"] == "m/s"), key=lambda r: r["passed"] or 0.0)
    passes = all(proof.suffices for proof in proofs)
    course = f'the course "{slowest["name"]}"'
    lowest = f"The lowest speed limit is on {course}: {_passed(slowest)}."
    reasons = [lowest if slowest["passed"] else f"No speed passes {course}."]
    too_steep = [
        r for r, p in zip(results, proofs, strict=True) if r["unit"] == "m/m" and not p.suffices
    ]
    if too_steep:
        worst = min(too_steep, key=lambda r: r["passed"] or 0.0)
        reasons.append(
            f"The scenario has a gradient of {_amount(worst['needed'], 'm/m', at_least)}, "
            f'but the limit on the course "{worst["name"]}" is: {_passed(worst)}.'
        )
    by_name = {result["name"]: result for result in results}
    header = ["Course", "Conditions", "Passes", "Fails first", "Notes"]
    return Contents(
        title=title,
        passes=passes,
        verdict=f"{'Fit' if passes else 'Not fit'} for {speed:g} m/s",
        reason=" ".join([*reasons, *[SCOPE] * passes]),
        figures=[
            Figure(name.capitalize(), _passed(by_name[name]), by_name[name]["conditions"])
            for name in HEADLINES
            if name in by_name
        ],
        scenes=[*map(_scene, proofs)],
        tables=[Table("All courses", header, [*map(_row, results)], scenes=range(len(proofs)))],
        notes=[
            describe_train(scenario),
            f"Loads tried: {'; '.join(loads)}.",
            *load_notes(scenario),
            METHOD,
            LIMITS,
        ],
    )


def _amount(value: float, unit: str, rounded: Callable[[float, int], str] = at_most) -> str:
    scale, decimals, name = {"m/s": (1, 2, " m/s"), "m/m": (100, 2, "%"), "m": (1000, 1, " mm")}[
        unit
    ]
    return rounded(scale * value, decimals) + name


def _passed(result: dict[str, Any]) -> str:
    if result["passed"] is None:
        return "never"
    return _amount(result["passed"], result["unit"]) + " or more" * (result["failed"] is None)


def _row(result: dict[str, Any]) -> list[str]:
    failure, notes = "nothing", []
    if result["failure"]:
        failure = f"{failure_text(result)} ({result['failed_load']})"
    if "rearward_amplification" in result:
        notes.append(f"rearward amplification {result['rearward_amplification']:.2f}")
    if "stopping_distance" in result:
        notes.append(f"stops in {at_least(result['stopping_distance'])} m")
    if result.get("beyond_model") or result["failure"] == "jolt":
        notes.append(
            "at the model's limit"
            if result["failure"] == "jolt"
            else "approximate, because of jolts"
        )
    return [result["name"], result["conditions"], _passed(result), failure, "; ".join(notes)]


def _scene(proof: Proof) -> Scene:
    """Its first finding is the table's failure."""
    attempt = proof.failed or proof.passed[0]
    run, log = attempt.drive.engine, attempt.drive.log
    amount = _amount(attempt.severity, proof.course.unit, at_least if proof.failed else at_most)
    details = filter(None, (amount, attempt.trial.name, attempt.drive.name))
    title = f"{proof.course.name.capitalize()}, {', '.join(details)}"
    findings = [fault.finding for fault in attempt.faults[:MOST_FINDINGS]]
    if attempt.faults and (stop := attempt.faults[0].stop) and stop.log:
        lead_in = (log["t"] > stop.t - LEAD_IN) & (log["t"] < stop.t)
        log, rings = Log(np.vstack([log.rows[lead_in], stop.log.rows])), _swept(run, stop.log)
        return scene_of(title, run, findings, most_times=MOST_TIMES, stop_envelope=rings, stop=log)
    return scene_of(title, run, findings, _swept(run, log), most_times=MOST_TIMES)


def _swept(run: RunView, log: Log) -> list[Array]:
    if missing_extra("shapely", "the envelope"):
        return []
    from ..analysis.envelope import rings_of, swept_area

    return rings_of(swept_area(run.links, log))
