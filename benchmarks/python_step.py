"""What one `Simulation.step` costs, beside release 1: python_step.py [CHECKOUT OF RELEASE 1].

With no checkout, the release is taken from git. It has no `VelocityCommand`, so ours stands
beside its `Command`.
"""

from __future__ import annotations

import functools
import itertools
import json
import os
import runpy
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from typing import Any

from measure import use_one_core

ROOT = Path(__file__).resolve().parents[1]
RELEASE = "da573810b9ab386cf87e99280a57be62d0ad2c6f"
STEPS, ROUNDS = 4096, 9
SPEED, STEERING_GAIN = 0.5, 2.0  # m/s, rad/m
NOISE = ("sensors.guide_noise=0.001", "sensors.speed_noise=0.001")
COMMAND, VELOCITY, CONTROLLER = "Command", "VelocityCommand", "controller"
TARGET = 1 / 3


def step_cost(driver: str, settings: list[str]) -> float:
    """In µs of processor time, round the default circle. Only CONTROLLER counts its own time."""
    import agv_multitrailer as product  # whichever release this process was given

    simulation = product.Simulation(product.load_scenario("circle", settings))
    if driver == CONTROLLER:
        controller, reading, started = _line_follower(), simulation.reading, time.process_time()
        for _ in range(STEPS):
            reading = simulation.step(controller(reading))
    else:
        commands = _commands(driver == VELOCITY and hasattr(product, VELOCITY), *settings)
        started = time.process_time()
        for command in commands:
            simulation.step(command)
    return 1e6 * (time.process_time() - started) / STEPS


@functools.cache
def _line_follower() -> Any:
    return runpy.run_path(str(ROOT / "examples" / "python_controller.py"))["LineFollower"]()


@functools.lru_cache(1)
def _commands(are_velocities: bool, *settings: str) -> list[Any]:
    """Those of a controller that follows the line, to be played again."""
    import agv_multitrailer as product

    def steer(reading: Any) -> Any:
        yaw_rate = SPEED * (reading.steering_angle + STEERING_GAIN * reading.guide_error)
        return product.VelocityCommand(SPEED, yaw_rate)

    controller, commands = steer if are_velocities else _line_follower(), []
    simulation = product.Simulation(product.load_scenario("circle", [*settings]))
    for _ in range(STEPS):
        commands.append(controller(simulation.reading))
        simulation.step(commands[-1])
    return commands


def serve() -> None:
    for line in sys.stdin:
        print(step_cost(*json.loads(line)), flush=True)


def _timer(checkout: Path) -> subprocess.Popen[str]:
    return subprocess.Popen(
        [sys.executable, __file__, "--serve"],
        env=os.environ | {"PYTHONPATH": str(checkout)},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    )


def _ask(timer: subprocess.Popen[str], driver: str, settings: list[str]) -> float:
    assert timer.stdin and timer.stdout
    print(json.dumps([driver, settings]), file=timer.stdin, flush=True)
    if not (answer := timer.stdout.readline()):
        raise SystemExit(f"{driver} with {settings} has failed")
    return float(answer)


@contextmanager
def _release(checkout: str | None) -> Iterator[Path]:
    if checkout:
        # Otherwise Python would find the installed package, and compare it with itself.
        if not Path(checkout, "agv_multitrailer", "__init__.py").is_file():
            raise SystemExit(f"{checkout} is not a checkout of agv_multitrailer")
        yield Path(checkout).resolve()
        return
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.run(["git", "archive", RELEASE], cwd=ROOT, stdout=subprocess.PIPE)
        if archive.returncode:
            raise SystemExit("git does not have release 1 here; name a checkout of it")
        subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
        yield Path(folder)


def main(checkout: str | None = None) -> None:
    use_one_core()
    print(f"µs a step, the median of {ROUNDS} rounds of {STEPS} steps")
    print("trailers  record_every  noise  driven by        release 1    now  share")
    shares = []
    with _release(checkout) as release, _timer(release) as earlier, _timer(ROOT) as present:
        for trailers, every, noise, driver in itertools.product(
            (3, 9), (1, 1000), ((), NOISE), (COMMAND, VELOCITY, CONTROLLER)
        ):
            settings = [f"trailers.count={trailers}", f"record_every={every}", "duration=100"]
            settings += noise
            # In turn, so that a busy spell of the machine cannot fall on one of them alone.
            rounds = [
                [_ask(timer, driver, settings) for timer in (earlier, present)]
                for _ in range(ROUNDS)
            ]
            before, now = map(median, zip(*rounds, strict=True))
            shares.append(now / before)
            print(
                f"{trailers:8}  {every:12}  {'yes' if noise else 'no':5}  {driver:15}  "
                f"{before:9.1f}  {now:5.1f}  {now / before:5.2f}",
                flush=True,
            )
    met = sum(share <= TARGET for share in shares)
    print(f"{met} of {len(shares)} cost at most a third; the worst share is {max(shares):.2f}")


if __name__ == "__main__":
    if sys.argv[1:] == ["--serve"]:
        serve()
    else:
        main(*sys.argv[1:])
