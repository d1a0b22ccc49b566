"""The proving ground's results as the contents of a report."""

from __future__ import annotations

from typing import Any

from ..analysis.event_findings import event_findings
from ..analysis.findings import FAILURE, Finding, in_order
from ..analysis.proving.search import Proof, proof_data
from ..extras import missing_extra
from ..scenario.schema.root import Scenario
from .page.contents import Contents, Figure, Scene, Table
from .page.scenes import scene_of
from .run_report import LIMITS, describe_train

MOST_TIMES = 300
METHOD = (
    "The train is fully loaded, on the worst of its scenario's floor, with the default "
    "controller. Each course is made harder until a run fails, to within 2%. A replay shows "
    "the mildest run that failed. A jolt marks where the model ends; the train may "
    "well take more."
)
CURE = "Stay well below this, or change the train."


def proving_contents(title: str, scenario: Scenario, speed: float, proofs: list[Proof]) -> Contents:
    results = [*map(proof_data, proofs)]
    slowest = min((r for r in results if r["unit"] == "m/s"), key=lambda r: r["passed"] or 0.0)
    passes = (slowest["passed"] or 0.0) >= speed
    by_name = {result["name"]: result for result in results}
    header = ["Course", "Conditions", "Passes", "Fails first", "Notes"]
    return Contents(
        title=title,
        passes=passes,
        verdict=f"{'Fit' if passes else 'Not fit'} for {speed:g} m/s",
        reason=f"The lowest speed limit is on the course {slowest['name']}: {_passed(slowest)}.",
        figures=[
            Figure(name.capitalize(), _passed(by_name[name]), by_name[name]["conditions"])
            for name in ("steady circle", "hill start", "side slope", "step")
        ],
        scenes=[*map(_scene, proofs)],
        tables=[Table("All courses", header, [*map(_row, results)], scenes=range(len(proofs)))],
        notes=[describe_train(scenario), METHOD, LIMITS],
    )


def _amount(value: float, unit: str) -> str:
    return {"m/s": f"{value:.2f} m/s", "m/m": f"{value:.1%}", "m": f"{1000 * value:.1f} mm"}[unit]


def _passed(result: dict[str, Any]) -> str:
    if result["passed"] is None:
        return "never"
    return _amount(result["passed"], result["unit"]) + " or more" * (result["failed"] is None)


def _row(result: dict[str, Any]) -> list[str]:
    failure, notes = result["failure"] or "nothing", []
    if result["failed_unit"]:
        failure += f" of {result['failed_unit']}"
    if "rearward_amplification" in result:
        notes.append(f"rearward amplification {result['rearward_amplification']:.2f}")
    if "stopping_distance" in result:
        notes.append(f"stops in {result['stopping_distance']:.2f} m")
    if result.get("beyond_model") or result["failure"] == "jolt":
        notes.append(
            "at the model's limit" if result["failure"] == "jolt" else "jolts, so only roughly"
        )
    return [result["name"], result["conditions"], _passed(result), failure, "; ".join(notes)]


def _scene(proof: Proof) -> Scene:
    attempt = proof.failed or proof.passed
    assert attempt
    run, rings = attempt.engine, []
    links, log = run.links, run.log.whole()
    findings = event_findings(run, log)
    if attempt.fault:
        x, y = (float(log[name][-1, 0]) for name in "xy")
        findings.append(
            Finding(FAILURE, "course", f"The train {attempt.fault}.", CURE, None, run.time, x, y)
        )
    if not missing_extra("shapely", "the envelope"):
        from ..analysis.envelope import rings_of, swept_area

        rings = rings_of(swept_area(links, run.log.beginning()))
    title = f"{proof.course.name.capitalize()}, {_amount(attempt.severity, proof.course.unit)}"
    return scene_of(title, run, in_order(findings)[:5], rings, most_times=MOST_TIMES)
