"""The whole `run` command beside MuJoCo's physics alone: one train, one step, one core.

Our speed never stops changing. Both are timed for equally long, and each one's best round counts.
"""

from __future__ import annotations

import argparse
import json
import math
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from circling import ACCURACY, RADII, SPEED, Timing, axle_radii
from measure import cost_of, cost_of_run, use_one_core
from mujoco_rival import best_timer

ROUNDS, HEADLINE = 3, 9  # trailers
DURATION, STEP, LONG_STEP = 86_400, 0.01, 0.05  # s
SWELLING = f"{{type: sine, mean: {SPEED}, amplitude: 0.2, period: 20}}"


def our_timing(trailers: int, speed: object, duration: float) -> Timing:
    """The trace has a row every 10 s."""
    radius = RADII[trailers]
    settings = (
        f"trailers.count={trailers}",
        f"path={{type: circle, center: [0, {radius}], radius: {radius}}}",
        "tyre={longitudinal_slip: 0, lateral_slip: 0}",
        "floor={friction: 0.8, rolling_resistance: 0}",
        f"speed={speed}",
        f"duration={duration}",
        "record_every=1000",
    )
    with tempfile.TemporaryDirectory() as folder:
        cost = cost_of("run", "circle", "--out", folder, "--set", *settings, repeats=1)
        error = _radius_error(Path(folder), trailers, radius)
    return Timing(duration / cost.seconds, error)


def noisy_square_rate(trailers: int, duration: float) -> float:
    """With default tyres and floor. Noise makes many steps need a second round of the solver."""
    keys = (f"trailers.count={trailers}", f"duration={duration}", "record_every=1000")
    noisy = ("path={type: square}", "sensors.guide_noise=0.001")
    return duration / cost_of_run(*keys, *noisy, repeats=1).seconds


def _radius_error(folder: Path, trailers: int, radius: float) -> float:
    """The sensor is on the line, so the pivot runs a little inside it."""
    header, *_, last = (folder / "trace.csv").read_text().splitlines()
    row = dict(zip(header.split(","), map(float, last.split(",")), strict=True))
    sensors = json.loads((folder / "summary.json").read_text())["scenario"]["sensors"]
    expected = axle_radii(math.sqrt(radius**2 - sensors["guide_offset"] ** 2), trailers)
    units = ["tractor", *(f"trailer_{n + 1}" for n in range(trailers))]
    return max(
        abs(math.hypot(row[f"{unit}.x"], row[f"{unit}.y"] - radius) - axle)
        for unit, axle in zip(units, expected, strict=True)
    )


def timings_for(seconds: float, timer: Callable[[], Timing]) -> list[Timing]:
    until, timings = time.perf_counter() + seconds, []
    while time.perf_counter() < until:
        timings.append(timer())
    return timings


def overall(timings: list[Timing]) -> Timing:
    """Each simulated the same time."""
    rates, errors = zip(*timings, strict=True)
    return Timing(statistics.harmonic_mean(rates), max(errors))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trailers", nargs="*", type=int, default=[*RADII], help=f"of {[*RADII]}")
    counts = parser.parse_args().trailers
    use_one_core()
    print("times real time, with the worst axle's distance from its closed-form radius")
    for trailers in counts:
        duration = DURATION * HEADLINE // max(trailers, HEADLINE)
        rival, hasty = best_timer(trailers, STEP), best_timer(trailers, LONG_STEP)
        runs, spells, noisy = [], [], []
        for _ in range(ROUNDS):  # in turn, so that a busy machine slows them alike
            runs.append(our_timing(trailers, SWELLING, duration))
            spells.append(timings_for(duration / runs[-1].rate, rival))
            if trailers == HEADLINE:
                noisy.append(noisy_square_rate(trailers, duration))
        ours, theirs = max(runs), max(map(overall, spells))
        burst, long_step = max(map(max, spells)), overall(timings_for(1.0, hasty))
        print(
            f"{trailers} trailers: run {ours}; MuJoCo {theirs}; "
            f"ratio {ours.rate / theirs.rate:.1f}, or {ours.rate / burst.rate:.1f} against its "
            f"quickest rollout; MuJoCo at {1000 * LONG_STEP:.0f} ms {long_step}",
            flush=True,
        )
        if noisy:
            print(f"  the noisy square: {max(noisy):.0f}, {max(noisy) / ours.rate:.2f} of that run")
        if max(ours.error, theirs.error) > ACCURACY:
            raise SystemExit("one of them misses the closed form, so the ratio means nothing")


if __name__ == "__main__":
    main()
