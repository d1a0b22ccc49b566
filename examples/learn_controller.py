"""Learns a line follower by the cross-entropy method, with numpy and Gymnasium alone.

python examples/learn_controller.py    # writes learned_gains.json into this directory
agv-multitrailer score examples/learn_controller.py:LearnedController
"""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from agv_multitrailer import Command, Reading

GAINS_FILE = Path("learned_gains.json")
TRAINS, ELITE, GENERATIONS = 64, 8, 10
WHEEL_RADIUS, MAX_FORCE = 0.1, 400.0  # m and N, of the default train
COURSE = {
    "path": {"type": "s_curve", "radius": 3, "angle": 1},
    "speed": 1.2,
    "duration": 10,
    "sensors": {"guide_noise": 0.002, "speed_noise": 0.02},
}


def forces(gains: Any, seen: Mapping[str, Any]) -> tuple[Any, Any]:
    """Left and right, as shares of the most force; for one train or for an array of them."""
    left, right = WHEEL_RADIUS * seen["left_wheel_rate"], WHEEL_RADIUS * seen["right_wheel_rate"]
    push = 0.5 * np.tanh(gains[0] * 5 * (seen["speed_reference"] - (left + right) / 2))
    turn = gains[1] * 5 * seen["guide_error"] + gains[2] * seen["guide_heading"]
    turn = 0.5 * np.tanh(turn + gains[3] * (left - right))
    return push - turn, push + turn


def returns_of(envs: Any, gains: Any, seed: int) -> Any:
    """Each train drives one episode, with its own column of the gains."""
    observations, _ = envs.reset(seed=seed)
    returns, is_running = np.zeros(TRAINS), np.ones(TRAINS, bool)
    while is_running.any():
        seen = dict(zip(envs.observation_names, observations.T, strict=True))
        observations, rewards, terminated, truncated, _ = envs.step(
            np.transpose(forces(gains, seen))
        )
        returns += rewards * is_running
        is_running &= ~(terminated | truncated)
    return returns


def learn(seed: int = 0) -> list[float]:
    import gymnasium

    import agv_multitrailer.gym  # noqa: F401

    envs = gymnasium.make_vec("agv_multitrailer/Train-v0", TRAINS, scenario=COURSE)
    random, mean, spread = np.random.default_rng(seed), np.zeros(4), np.ones(4)
    for generation in range(GENERATIONS):
        gains = random.normal(mean, spread, (TRAINS, 4)).T
        returns = returns_of(envs, gains, seed=int(random.integers(2**31)))
        elite = gains[:, np.argsort(returns)[-ELITE:]]
        mean, spread = elite.mean(axis=1), elite.std(axis=1) + 0.5 / (generation + 1)
        print(f"generation {generation + 1}: mean return {returns.mean():.2f}")
    return mean.tolist()


class LearnedController:
    def __init__(self) -> None:
        self.gains = json.loads(GAINS_FILE.read_text())

    def __call__(self, reading: Reading) -> Command:
        left, right = forces(self.gains, vars(reading))
        return Command(MAX_FORCE * left, MAX_FORCE * right)


if __name__ == "__main__":
    GAINS_FILE.write_text(json.dumps(learn()))
    print(f"wrote {GAINS_FILE}")
