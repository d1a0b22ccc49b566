"""How often `plan` finds a line in halls built round one that passes, and how long it takes."""

from __future__ import annotations

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from measure import cost_of

sys.path.append(str(Path(__file__).parents[1] / "test"))
from support.random_halls import random_hall


def planned_hall(seed: int) -> tuple[bool, float]:
    """Whether there is a line, which `check` must then pass; and the seconds that `plan` took."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "given.yaml").write_text(json.dumps(random_hall(seed, folder)))
        command = ["plan", str(folder / "given.yaml"), "--out", str(folder / "plan")]
        started = time.perf_counter()
        done = subprocess.run(
            [sys.executable, "-m", "agv_multitrailer", *command], capture_output=True, text=True
        )
        seconds = time.perf_counter() - started
        if done.returncode:
            print(f"seed {seed}: {(done.stdout or done.stderr).splitlines()[0]}")
        else:
            cost_of("check", folder / "plan" / "scenario.yaml", "--out", folder / "c", repeats=1)
    return done.returncode == 0, seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=60)
    count = parser.parse_args().count
    with tempfile.TemporaryDirectory() as folder:
        cost = cost_of("plan", "plant_shortcut", "--out", folder, "--force", repeats=2)
    print(f"plan plant_shortcut: {cost}")
    found, seconds = zip(*map(planned_hall, range(count)), strict=True)
    print(f"a line in {sum(found)} of {count} halls, and `check` passes each")
    print(f"median {statistics.median(seconds):.0f} s, longest {max(seconds):.0f} s")


if __name__ == "__main__":
    main()
