"""A sweep's summary as lines of text."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from ...analysis.sweep.results import CRASHED, INVALID, SAFE, verdict_for
from ...output.table import text_of
from ..text import aligned

if TYPE_CHECKING:
    from ...analysis.sweep.columns import Columns

MOST_INPUTS, MOST_CASES = 5, 8
OUTPUT_TITLES = {"safe": "the verdict", "margin": "the least margin"}
INCONCLUSIVE = (
    "inconclusive: no event, but it never reached its speed or did not drive its whole route; "
    "the table's `reason` says which"
)
CAVEATS = {
    "grid": "on a grid these are only shares of its points, not probabilities",
    "mixed": "these probabilities count every point of the grid as equally likely",
}


def name_of_safe(summary: Mapping[str, Any]) -> str:
    """Only a check may sound like a pass."""
    return "passes check" if summary["checked"] else "no failure in driving"


def leading_sensitivity(summary: Mapping[str, Any]) -> tuple[str, dict[str, float]]:
    """Of the verdict; where that does not vary, of the first output that does."""
    name, by_key = next(iter(summary["sensitivity"].items()), ("", {}))
    return OUTPUT_TITLES.get(name, name), by_key


def sweep_text(summary: Mapping[str, Any], columns: Columns) -> str:
    lines = []
    if failed := columns.first_failure:
        counts = [
            f"{n} {name}" for name, n in summary["outcomes"].items() if name in (INVALID, CRASHED)
        ]
        lines.append(f"not run, and left out below: {', '.join(counts)}")
        lines.append(f"  the first is case {failed.case}: {failed.error}")
    if warned := columns.first_warned:
        lines.append(f"cases with a warning: {columns.warned}")
        lines.append(f"  the first is case {warned.case}: {warned.warning}")
    lines += _chances(summary) if summary["worst_case"] else []
    if summary["inconclusive"]["count"]:
        lines.append(INCONCLUSIVE)
    lines += _findings(summary)
    output, by_key = leading_sensitivity(summary)
    if len(by_key) > 1:
        shares = [f"{key} {index:.0%}" for key, index in by_key.items()][:MOST_INPUTS]
        lines.append(f"variance of {output} explained by: {', '.join(shares)}")
    if worst := summary["worst_case"]:
        verdict = name_of_safe(summary) if worst["verdict"] == SAFE else worst["verdict"]
        fate = f"{verdict}, with a margin of {worst['margin']:.2f}"
        if worst["reason"] and worst["t"] is None:
            fate = verdict
        elif worst["t"] is not None:
            fate = f"{worst['verdict']} at t = {worst['t']:.2f} s"
            fate += ", before it moves, standing straight behind its start" * (worst["t"] == 0)
        lines.append(f"worst: case {worst['case']}, {fate}")
        if values := [f"{key}={_short(worst['values'][key])}" for key in summary["vary"]]:
            lines.append(f"  with {', '.join(values)}")
        lines += [f"  {worst['reason']}"] * bool(worst["reason"])
    return "\n".join([*lines, summary["note"]])


def _findings(summary: Mapping[str, Any]) -> list[str]:
    lines = []
    for kind, entry in summary["findings"].items():
        cases, more = entry["cases"][:MOST_CASES], entry["count"] - MOST_CASES
        listed = ", ".join(map(str, cases)) + f" and {more} more" * (more > 0)
        lines.append(f"  {kind}: case{'s' * (len(cases) > 1)} {listed}")
    return ["failed by:", *lines] if lines else []


def _chances(summary: Mapping[str, Any]) -> list[str]:
    is_grid = summary["sampling"] == "grid"
    seen = {kind: entry for kind, entry in summary["events"].items() if entry["count"]}
    rows = [["", "cases", "share" if is_grid else "probability", "" if is_grid else "95% interval"]]
    found = {k: entry for k, entry in summary["findings"].items() if verdict_for(k) not in seen}
    verdicts = {name_of_safe(summary): summary["safe"]}
    if summary["inconclusive"]["count"]:
        verdicts["inconclusive"] = summary["inconclusive"]
    for name, entry in (verdicts | seen | found).items():
        interval = "" if is_grid else " to ".join(map(_percent, entry["interval"]))
        rows.append(
            [name, f"{entry['count']} of {entry['of']}", _percent(entry["probability"]), interval]
        )
    lines = aligned(rows)
    unseen = [entry for entry in summary["events"].values() if entry["of"] and not entry["count"]]
    if unseen:
        bound = "" if is_grid else f"; each is below {_percent(unseen[0]['interval'][1])}"
        lines.append(f"no {'other ' * bool(seen)}event happened in driving{bound}")
    return [*lines, *filter(None, [CAVEATS.get(summary["sampling"])])]


def _percent(share: float) -> str:
    """With the digits that keep a rare event from reading as never."""
    nearest_end = min(share, 1 - share)
    return f"{share:.{1 if nearest_end == 0 or nearest_end >= 0.001 else 4}%}"


def _short(value: Any) -> str:
    return f"{value:.4g}" if isinstance(value, float) else text_of(value)
