"""Is a train that passes at its safe speed really safe, and how much speed does it give away?

    python benchmarks/verdicts.py [--count 500] [--first 0] [--processes 2]
    python benchmarks/verdicts.py --first 17 --count 1     # one case again
    python benchmarks/verdicts.py --write 17 case          # for `check case/scenario.yaml`

Each random case that passes is driven 20 times, with other noise, other payloads within the
declared ranges, and an emergency stop. Any failure gives exit status 1.
"""

from __future__ import annotations

import argparse
import math
import os
import sys
import tempfile
import time
import traceback
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from verdict_cases import write_case
from verdict_drives import DRIVES, Drive, speed_given_away

from agv_multitrailer.scenario.load import load_without_warnings
from agv_multitrailer.scenario.schema.root import Scenario

PROGRESS_EVERY = 50  # cases
GIVEN_AWAY_EVERY = 4  # seeds, since that search takes many more drives


@dataclass
class Case:
    seed: int
    passes: bool = False
    refusals: list[str] = field(default_factory=list)  # kinds of finding, if it does not pass
    failures: list[tuple[str, str]] = field(default_factory=list)  # kind and details
    angle_gained: float = 0.0  # rad
    given_away: tuple[float, float] | None = None  # if it passes and no drive fails
    is_slowed: bool = False  # somewhere, below `top_speed`
    judging_time: float = 0.0
    total_time: float = 0.0


def verdict_of(scenario: Scenario) -> Any:
    """The benchmark's only use of the code that it attacks."""
    from agv_multitrailer.analysis.check.verdict import judge

    return judge(scenario)


def attack(case: Case, scenario: Scenario) -> None:
    began = time.process_time()
    verdict = verdict_of(scenario)
    case.passes, case.judging_time = verdict.passes, time.process_time() - began
    if not verdict.passes:
        case.refusals = sorted({f.kind for f in verdict.findings if f.severity == "failure"})
        return
    speeds = np.asarray(verdict.speed_limits, dtype=float)
    case.is_slowed = bool(speeds.min() < 0.995 * scenario.safety.top_speed)
    drives = [Drive(scenario, speeds, number) for number in range(DRIVES)]
    outcomes = [drive.run(speeds) for drive in drives]
    case.angle_gained = max(outcome.angle_gained for outcome in outcomes)
    case.failures = [
        (outcome.failure, f"{outcome.details}; {drive}")
        for drive, outcome in zip(drives, outcomes, strict=True)
        if outcome.failure
    ]
    if not case.failures and case.seed % GIVEN_AWAY_EVERY == 0:
        case.given_away = speed_given_away(scenario, speeds, drives, outcomes)


def run_case(seed: int) -> Case:
    case, began = Case(seed), time.process_time()
    with tempfile.TemporaryDirectory() as folder:
        try:
            attack(case, load_without_warnings(write_case(seed, Path(folder))))
        except Exception:  # a failure of this case, which must not lose the others' results
            case.failures.append(("exception", traceback.format_exc()))
    case.total_time = time.process_time() - began
    return case


def run_cases(seeds: range, processes: int) -> Iterator[Case]:
    if processes == 1:
        yield from map(run_case, seeds)
    else:
        with ProcessPoolExecutor(processes) as pool:
            yield from pool.map(run_case, seeds)


def print_tally(kinds_by_seed: dict[int, list[str]]) -> None:
    seeds = defaultdict(list)
    for seed, kinds in kinds_by_seed.items():
        for kind in dict.fromkeys(kinds):
            seeds[kind].append(seed)
    for kind in sorted(seeds, key=lambda kind: -len(seeds[kind])):
        print(f"  {kind}: {len(seeds[kind])} {seeds[kind]}")


def print_given_away(title: str, cases: list[Case], which: int) -> None:
    shares = {case.seed: case.given_away[which] for case in cases if case.given_away}
    if shares:
        values, worst = list(shares.values()), max(shares, key=lambda seed: shares[seed])
        print(
            f"  {title} ({len(values)}): mean {np.mean(values):.1%}, "
            f"median {np.median(values):.1%}, 90th percentile {np.percentile(values, 90):.1%}, "
            f"worst {shares[worst]:.1%} (seed {worst})"
        )


def print_summary(cases: list[Case]) -> None:
    passes = [case for case in cases if case.passes]
    print(f"{len(cases)} cases: {len(passes)} pass, {len(cases) - len(passes)} do not")
    print_tally({case.seed: case.refusals for case in cases})
    print(
        f"failures: in {sum(bool(case.failures) for case in passes)} of {len(passes)} passes, "
        f"and {sum(len(case.failures) for case in passes)} of {DRIVES * len(passes)} drives"
    )
    print_tally({case.seed: [kind for kind, _ in case.failures] for case in cases})
    if passes:
        worst = max(passes, key=lambda case: case.angle_gained)
        degrees = math.degrees(worst.angle_gained)
        print(f"largest hitch angle gained in a stop: {degrees:.1f}° (seed {worst.seed})")
        slowed = [case for case in passes if case.is_slowed]
        for which, words in enumerate(("no failure event", "no such event and no fold")):
            print(f"speed given away, against the fastest with {words}:")
            print_given_away("all", passes, which)
            print_given_away("slower than top_speed", slowed, which)
    judging = np.mean([case.judging_time for case in cases])
    rest = np.mean([case.total_time for case in cases]) - judging
    print(f"processor time a case: {judging:.2f} s to judge, {rest:.2f} s to make and attack")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--count", type=int, default=500, help="of cases")
    parser.add_argument("--first", type=int, default=0, help="seed")
    parser.add_argument("--processes", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument(
        "--write", nargs=2, metavar=("SEED", "FOLDER"), help="write this case's files and end"
    )
    options = parser.parse_args()
    if min(options.count, options.processes) < 1 or options.first < 0:
        parser.error("--count and --processes must be at least 1, and --first at least 0")
    if options.write:
        seed, folder = options.write
        if not seed.isdecimal():
            parser.error("--write takes a seed, and then a folder")
        print(write_case(int(seed), Path(folder)))
        return 0
    cases, began = [], time.monotonic()
    seeds = range(options.first, options.first + options.count)
    for case in run_cases(seeds, min(options.processes, options.count)):
        cases.append(case)
        for kind, details in case.failures:
            print(f"seed {case.seed}: {kind}: {details}", flush=True)
        if len(cases) % PROGRESS_EVERY == 0:
            print(f"{len(cases)} cases after {time.monotonic() - began:.0f} s", file=sys.stderr)
    print_summary(cases)
    if not any(case.failures for case in cases):
        return 0
    print("To repeat a case: --first SEED --count 1. For its files: --write SEED FOLDER.")
    return 1


if __name__ == "__main__":
    sys.exit(main())
