"""Start-up, other kinds of run, how the cost grows, and stepping from Python."""

from __future__ import annotations

import math
import runpy
import tempfile
import time
from pathlib import Path

from measure import cost_of, cost_of_run, use_one_core

from agv_multitrailer import load_scenario

NINE, SPARSE = "trailers.count=9", "record_every=1000"
SQUARE, NOISE = "path={type: square}", "sensors.guide_noise=0.001"
EXAMPLE = Path(__file__).parents[1] / "examples" / "python_controller.py"


def starting() -> None:
    with tempfile.TemporaryDirectory() as cache:
        print("first run, compiling:", cost_of_run("duration=10", repeats=1, NUMBA_CACHE_DIR=cache))
        print("warm run of 10 s:", cost_of_run("duration=10", repeats=5, NUMBA_CACHE_DIR=cache))
        refused = ("run", "circle", "--out", cache, "--set", "speed=fast")
        print("a refusal:", cost_of(*refused, repeats=5, status=2))
    print("--help:", cost_of("--help", repeats=5))


def kinds_of_run() -> None:
    for title, duration, settings, environment in (
        ("circle", 21_600, [SPARSE], {}),
        ("square", 21_600, [SPARSE, SQUARE], {}),
        ("circle, a row a step", 3600, [], {}),
        ("square, without numba", 100, [SPARSE, SQUARE], {"AGV_NO_NUMBA": "1"}),
    ):
        cost = cost_of_run(NINE, f"duration={duration}", *settings, repeats=2, **environment)
        print(f"nine trailers, {title}: {duration / cost.seconds:.0f} times real time ({cost})")
    day = cost_of_run(NINE, "duration=86400", "record_every=10", SQUARE, repeats=1)
    print("nine trailers, square, a day with ten rows a second:", day)


def _winding_route(folder: str, length: int) -> tuple[str, ...]:
    """With a point every half metre."""
    rows = (f"{n / 2},{5 * (1 - math.cos(n / 20))}" for n in range(2 * length))
    file = Path(folder, f"{length}.csv")
    file.write_text("\n".join(["x,y", *rows]))
    return NINE, f"path={{type: file, file: {file}}}"


def growth() -> None:
    ring = ("path={type: circle, center: [0, 50], radius: 50}", "floor.rolling_resistance=0", NOISE)
    with tempfile.TemporaryDirectory() as folder:
        pairs: dict[str, list[tuple[str, ...]]] = {
            "trailers": [(f"trailers.count={n}", "duration=2000", *ring) for n in (10, 100)],
            "duration": [(NINE, SQUARE, f"duration={t}") for t in (5000, 50_000)],
            "route": [_winding_route(folder, length) for length in (1000, 10_000)],
        }
        for what, cases in pairs.items():
            one, ten = (cost_of_run(SPARSE, *settings, repeats=2) for settings in cases)
            print(f"ten times the {what}: {ten.seconds / one.seconds:.1f} times ({one}; {ten})")


def stepping() -> None:
    from agv_multitrailer import Simulation  # last: a child's peak memory begins at its parent's

    controller = runpy.run_path(str(EXAMPLE))["LineFollower"]()
    simulation = Simulation(load_scenario("circle", [NINE, SPARSE, "duration=1000"]))
    reading = simulation.step(controller(simulation.reading))
    started = time.perf_counter()
    while simulation.outcome == "running":
        reading = simulation.step(controller(reading))
    rate = reading.time / (time.perf_counter() - started)
    print(f"nine trailers, stepped from Python: {rate:.0f} times real time ({simulation.outcome})")


if __name__ == "__main__":
    use_one_core()
    for part in (starting, kinds_of_run, growth, stepping):
        part()
