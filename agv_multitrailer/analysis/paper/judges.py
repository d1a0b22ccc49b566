"""The measurements that judge the paper's claims."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import numpy.typing as npt
from scipy.integrate import trapezoid

from ...scenario.guide_line import guide_line_poses
from ...scenario.load import load_without_warnings
from .data import FigureData, FigureNumber
from .experiments import CONTROLLERS, CRITICAL, STEP_TIME, Findings
from .tuning import jitter

CLOSE = 0.1  # what "similar" and "near" mean here, as a part of the value
ON_THE_LINE = 0.02  # m
STARTED, RECOVERY = 5.0, 3.0  # s that are allowed for the start, and for a payload step

Verdict = tuple[bool, str]  # whether it agrees, and what was measured


@dataclass(frozen=True)
class Evidence:
    """One model's results."""

    model: str
    findings: Findings
    tables: dict[FigureNumber, FigureData]

    def figure(self, number: FigureNumber) -> FigureData:
        return self.tables[number].where(model=self.model)

    def finding(self, name: str, *varied: Any) -> Any:
        return self.findings[(name, self.model, *varied)]


def _rises(values: npt.ArrayLike) -> bool:
    return bool((np.diff(values) > 0).all())


def _second_lap(table: FigureData) -> npt.NDArray[np.float64]:
    """Amplitude, delay, centre and misfit of x(t) as a sine of the lap's frequency; by unit."""
    pivot, fits = table.where(unit="drive_unit"), []
    late = pivot["t_s"] > pivot["t_s"][-1] / 2
    time = pivot["t_s"][late]
    rate, start = np.polyfit(time, np.unwrap(np.arctan2(pivot["x_m"], 10 - pivot["y_m"]))[late], 1)
    terms = np.transpose([np.sin(rate * time + start), -np.cos(rate * time + start), time**0])
    for unit in table.distinct("unit")[1:]:
        x = table.where(unit=unit)["x_m"][late]
        sine, cosine, centre = fit = np.linalg.lstsq(terms, x, rcond=None)[0]
        fits.append(
            [
                np.hypot(sine, cosine),
                np.arctan2(cosine, sine) / rate,
                centre,
                abs(terms @ fit - x).max(),
            ]
        )
    return np.transpose(fits)


def is_a_sine(evidence: Evidence) -> Verdict:
    (amplitude,), _, _, (misfit,) = _second_lap(evidence.figure(19))
    return (
        misfit < ON_THE_LINE,
        f"amplitude {amplitude:.3f} m, within {1000 * misfit:.1f} mm of a sine",
    )


def strays_more(evidence: Evidence) -> Verdict:
    gaps = abs(10 - _second_lap(evidence.figure(20))[0])
    return _rises(gaps), f"{gaps[0]:.3f} m for the tractor to {gaps[-1]:.3f} m for the last trailer"


def left_edge(evidence: Evidence) -> Verdict:
    amplitudes, _, centres, _ = _second_lap(evidence.figure(20))
    edges = (centres - amplitudes)[-3:]
    return bool(edges.min() >= -7.2), f"x = {', '.join(f'{edge:.2f}' for edge in edges)} m"


def turns_wider(evidence: Evidence) -> Verdict:
    radii = _second_lap(evidence.figure(20))[0]
    return radii[-1] > radii[
        0
    ], f"radius {radii[-1]:.2f} m for the last, {radii[0]:.2f} m for the tractor"


def lags_more(evidence: Evidence) -> Verdict:
    amplitudes, delays, _, misfits = _second_lap(evidence.figure(20))
    spread = np.ptp(amplitudes) / amplitudes[0]
    agrees = _rises(delays) and spread < CLOSE and misfits.max() < ON_THE_LINE
    return (
        agrees,
        f"amplitudes within {spread:.0%}; delays from {delays[0]:.1f} to {delays[-1]:.1f} s",
    )


def is_offset(evidence: Evidence) -> Verdict:
    offset = abs(_second_lap(evidence.figure(20))[2]).max()
    return offset > ON_THE_LINE, f"centres within {1000 * offset:.1f} mm of the line's"


def cuts_corners(evidence: Evidence) -> Verdict:
    gaps = {}
    for name in ("square", "s_curve"):
        table = evidence.figure(22).where(scenario=name)
        line = np.array(
            [complex(x, y) for x, y, _ in guide_line_poses(load_without_warnings(f"paper_{name}"))]
        )
        gaps[name] = [
            _largest_gap(table.where(unit=unit), line) for unit in table.distinct("unit")[1:]
        ]
    measured = "; ".join(f"{name} {gap[0]:.2f} to {gap[-1]:.2f} m" for name, gap in gaps.items())
    return all(map(_rises, gaps.values())), measured


def _largest_gap(path: FigureData, line: npt.NDArray[np.complex128]) -> float:
    # By 20 s the last trailer has reached the line's beginning.
    places = (path["x_m"] + 1j * path["y_m"])[path["t_s"] > 20, np.newaxis]
    stretches, relative = np.diff(line), places - line[:-1]
    along = np.clip((relative / stretches).real, 0, 1)
    return float(abs(relative - along * stretches).min(axis=1).max())


def _by_controller(evidence: Evidence, metric: str) -> list[float]:
    return [evidence.finding("speed_sine", name).summary["metrics"][metric] for name in CONTROLLERS]


def _speed_errors(rows: FigureData, start: float, end: float) -> list[npt.NDArray[np.float64]]:
    """In mm/s between these times, by controller."""
    errors = 1000 * (rows["wanted_m_per_s"] - rows["speed_m_per_s"])
    within = (rows["t_s"] >= start) & (rows["t_s"] <= end)
    return [errors[within & (rows["controller"] == name)] for name in CONTROLLERS]


def _rms(values: npt.NDArray[np.float64]) -> float:
    return float(np.sqrt(np.mean(values**2)))


def respond_alike(evidence: Evidence) -> Verdict:
    pid, fuzzy = map(_rms, _speed_errors(evidence.figure(23), STARTED, np.inf))
    jitters = [jitter(evidence.finding("speed_sine", name)) for name in CONTROLLERS]
    return abs(fuzzy / pid - 1) < CLOSE, (
        f"rms error from {STARTED:g} s on: PID {pid:.2f}, fuzzy {fuzzy:.2f} mm/s; "
        f"jitter: PID {jitters[0]:.2f}, fuzzy {jitters[1]:.2f} N"
    )


def fuzzy_is_faster(evidence: Evidence) -> Verdict:
    """By the integral of the absolute error, since both wait for the same ramp."""
    errors = _speed_errors(evidence.figure(23), 0, STARTED)
    pid, fuzzy = (trapezoid(abs(error), dx=STARTED / (len(error) - 1)) for error in errors)
    measured = f"integral of the error's size in the first {STARTED:g} s"
    return bool(fuzzy < pid), f"{measured}: PID {pid:.0f}, fuzzy {fuzzy:.0f} mm"


def fuzzy_takes_a_load_better(evidence: Evidence) -> Verdict:
    errors = _speed_errors(evidence.figure("23b"), STEP_TIME, STEP_TIME + RECOVERY)
    (pid, fuzzy), peaks = map(_rms, errors), [abs(error).max() for error in errors]
    return fuzzy < (1 - CLOSE) * pid, (
        f"rms error in the {RECOVERY:g} s after the step: PID {pid:.1f}, fuzzy {fuzzy:.1f} mm/s; "
        f"largest: PID {peaks[0]:.1f}, fuzzy {peaks[1]:.1f} mm/s"
    )


def both_track(evidence: Evidence) -> Verdict:
    pid, fuzzy = _by_controller(evidence, "max_guide_error")
    return max(
        pid, fuzzy
    ) < ON_THE_LINE, f"at most {1000 * pid:.1f} mm (PID), {1000 * fuzzy:.1f} mm (fuzzy)"


def skids_at_the_drop(evidence: Evidence) -> Verdict:
    times = [
        e["t"] for e in evidence.finding("friction_drop").summary["events"] if e["kind"] == "skid"
    ]
    if not times:
        return False, "no skid"
    return 15 <= times[0] < 16, f"first skid at {times[0]:.2f} s"


def slides_off(evidence: Evidence) -> Verdict:
    rows = evidence.figure(25).where(unit="tractor")
    before, after = (
        abs(rows["outside_line_m"][part]).max() for part in (rows["t_s"] < 15, rows["t_s"] >= 15)
    )
    return (
        bool(before < ON_THE_LINE < after),
        f"the tractor is {before:.3f} m off the line before, {after:.3f} m after",
    )


def first_trailer_is_free(number: int, column: str) -> Callable[[Evidence], Verdict]:
    def judge(evidence: Evidence) -> Verdict:
        alone, with_one = evidence.figure(number)[column][:2]
        return abs(with_one / alone - 1) < CLOSE, f"{with_one / alone - 1:+.1%}"

    return judge


def error_levels_off(evidence: Evidence) -> Verdict:
    mse = evidence.figure(26)["guiding_mse_m2"]
    early, late = mse[6] / mse[1] - 1, mse[15] / mse[10] - 1
    return early > CLOSE > abs(
        late
    ), f"{early:+.0%} from 1 to 6 trailers, {late:+.0%} from 10 to 15"


def has_a_longest_train(evidence: Evidence) -> Verdict:
    most = evidence.finding("most_trailers")
    return most[
        "limited_by"
    ] is not None, f"{most['count']} trailers, limited by {most['limited_by']}"


def effort_rises(evidence: Evidence) -> Verdict:
    effort = evidence.figure(27)["control_effort_N2"]
    return _rises(effort), f"from {effort[0]:.0f} to {effort[-1]:.0f} N²"


def meets_formula(table: FigureData) -> Verdict:
    ratios = table["speed_m_per_s"] / table["formula_m_per_s"]
    return bool(
        abs(ratios - 1).max() < CLOSE
    ), f"{ratios.min():.2f} to {ratios.max():.2f} of the formula"


def skids_by_formula(*trains: str) -> Callable[[Evidence], Verdict]:
    return lambda evidence: meets_formula(
        FigureData(evidence.figure(28).where(train=t).columns for t in trains)
    )


def is_critical(value: float) -> Verdict:
    return abs(value / CRITICAL - 1) < CLOSE, f"{value:.3f}"


def stands_at_top_speed(evidence: Evidence) -> Verdict:
    speed = evidence.figure(30).where(radius_m=1)["speed_m_per_s"][0]
    return speed > 1, f"it tips at {speed:.2f} m/s"
