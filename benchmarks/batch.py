"""256 nine-trailer trains in the vector environment, beside MuJoCo's batched `rollout`.

Both have the same cores. MuJoCo circles under fixed controls. Our trains each change speed all the
time, under a controller in numpy whose time counts too.
"""

from __future__ import annotations

import time
from typing import Any, cast

import gymnasium
import numpy as np
from circling import RADII, SPEED, settling_time
from mujoco_rival import batch_timer

import agv_multitrailer.gym  # noqa: F401
from agv_multitrailer.kernels.parallel import usable_cores

NAME = "agv_multitrailer/Train-v0"
TRAINS, TRAILERS, STEP, ROUNDS, STEPS = 256, 9, 0.01, 5, 1000
SWELL, PERIOD = 0.2, 20.0  # m/s, s
WHEEL, MOST_FORCE = 0.1, 400.0  # m, N
SCENARIO = {
    "trailers": [{"count": TRAILERS}],
    "path": {"type": "circle", "center": [0, RADII[TRAILERS]], "radius": RADII[TRAILERS]},
    "tyre": {"longitudinal_slip": 0, "lateral_slip": 0},
    "floor": {"friction": 0.8, "rolling_resistance": 0},
    "speed": SPEED,
    "duration": 3600,
}


class Driver:
    def __init__(self, trains: int) -> None:
        self._envs = cast(Any, gymnasium.make_vec(NAME, trains, scenario=SCENARIO))
        self._seen, self._steps = self._envs.reset(seed=0)[0], 0
        steps = np.arange(round(PERIOD / STEP))[:, None]
        phases = steps / len(steps) + np.arange(trains) / trains
        self._speeds = SPEED + SWELL * np.sin(2 * np.pi * phases)
        # From an observation to the speed, and to the difference of the forces.
        names = self._envs.observation_names
        speed = {"left_wheel_rate": WHEEL / 2, "right_wheel_rate": WHEEL / 2}
        turn = {"guide_error": 1500 / MOST_FORCE, "guide_heading": 100 / MOST_FORCE}
        self._gains = np.array([[one.get(n, 0) for one in (speed, turn)] for n in names], "float32")

    def rate(self, steps: int) -> float:
        """Steps of one train a second."""
        started, actions = time.perf_counter(), np.zeros(self._envs.action_space.shape)
        for _ in range(steps):
            self._steps += 1
            speed, turn = (self._seen @ self._gains).T
            push = (3 * (self._speeds[self._steps % len(self._speeds)] - speed)).clip(-0.5, 0.5)
            actions[:, 0], actions[:, 1] = push - turn, push + turn
            self._seen, _, _, _, ended = self._envs.step(actions)
            if ended:
                raise SystemExit(f"an episode ended, so the rate means nothing: {ended}")
        return len(actions) * steps / (time.perf_counter() - started)


def main() -> None:
    cores, driver = usable_cores(), Driver(TRAINS)
    driver.rate(round(settling_time(TRAILERS) / STEP))
    rival = batch_timer(TRAILERS, STEP, TRAINS, cores)
    # In turn, so that a busy spell of the machine cannot fall on one of them alone.
    rounds = [(driver.rate(STEPS), rival()) for _ in range(ROUNDS)]
    ours, theirs = map(max, zip(*rounds, strict=True))
    print(
        f"{TRAINS} trains of {TRAILERS} trailers on {cores} cores, in steps of one train a second: "
        f"vector environment {ours:,.0f}; MuJoCo {theirs:,.0f}; ratio {ours / theirs:.1f}"
    )


if __name__ == "__main__":
    main()
