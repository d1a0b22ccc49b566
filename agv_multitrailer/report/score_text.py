"""A controller's score as a table for the terminal."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from .text import aligned

HEADINGS = [
    ["case", "controller", "error rms", "error max", "speed rms", "effort", "skid", "capsize"],
    ["", "", "[mm]", "[mm]", "[mm/s]", "[N²]", "margin", "margin"],
]


def score_text(score: Mapping[str, Any]) -> str:
    rows = list(HEADINGS)
    for case in score["cases"]:
        rows.append(
            [case["case"], "FAILS" if case["failure"] else "scored", *_cells(case["metrics"])]
        )
        rows += [["", f"({name})", *_cells(metrics)] for name, metrics in case["baselines"].items()]
    failures = [f"{case['case']}: {case['failure']}" for case in score["cases"] if case["failure"]]
    passed, count = len(score["cases"]) - len(failures), len(score["cases"])
    verdict = f"{'PASS' if score['passes'] else 'FAIL'}: {passed} of {count} cases passed"
    notes = []
    if (point := score["reference_point"]) != "guide_sensor":
        notes = [f"Errors are at {point}; those of (pid) and (fuzzy) are at the guide sensor."]
    return "\n".join([*aligned(rows), *notes, "", *failures, verdict])


def _cells(metrics: Mapping[str, float] | None) -> list[str]:
    if metrics is None:
        return ["-"] * 6
    return [
        f"{1000 * metrics['guiding_mse'] ** 0.5:.2f}",
        f"{1000 * metrics['max_guide_error']:.2f}",
        f"{1000 * metrics['speed_rms_error']:.0f}",
        f"{metrics['control_effort']:.0f}",
        f"{metrics['min_skid_margin']:.2f}",
        f"{metrics['min_capsize_margin']:.2f}",
    ]
