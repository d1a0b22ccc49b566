"""How many trailers the shipped controller backs into a dock. See docs/figures.md."""

from __future__ import annotations

import argparse
import math
import sys
from pathlib import Path

from agv_multitrailer import InputError, simulate
from agv_multitrailer.scenario.load import load_without_warnings

sys.path.append(str(Path(__file__).parents[1] / "test"))
from support.docking import RIGID_KINDS, docking

KINDS = {"one fixed axle": RIGID_KINDS, "steered axles": ("turntable", "quad_steer")}
NEAR, STRAIGHT = 0.02, 1.0  # m and degrees


def miss(seed: int, count: int, kinds: tuple[str, ...]) -> tuple[float, float] | None:
    """In m and degrees, from the true pose at the end. None if the train is refused."""
    keys, place, heading = docking(seed, count, kinds)
    try:
        trace = simulate(load_without_warnings(keys | {"record_every": 1000})).trace
    except InputError:
        return None
    last = f"trailer_{count}" if count else "tractor"
    x, y, yaw = (trace[f"{last}.{name}"][-1] for name in ("x", "y", "yaw"))
    return math.dist((x, y), place), abs(math.degrees(math.remainder(yaw - heading, math.tau)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=12, help="trains of each length")
    seeds = range(parser.parse_args().count)
    for title, kinds in KINDS.items():
        for count in range(1, 7 if kinds is RIGID_KINDS else 5):
            misses = [found for seed in seeds if (found := miss(seed, count, kinds))]
            docked = [(way, angle) for way, angle in misses if way < NEAR and angle < STRAIGHT]
            worst = max((way for way, _ in docked), default=math.nan)
            print(
                f"{title}, {count} trailers: {len(docked)} dock (within {1000 * worst:.0f} mm), "
                f"{len(misses) - len(docked)} miss or stop, {len(seeds) - len(misses)} are refused",
                flush=True,
            )


if __name__ == "__main__":
    main()
