"""What is added to the readings. It depends on the seed and the step alone."""

from __future__ import annotations

import math

import numpy as np

from ..scenario.schema.root import Scenario
from .rows import Array
from .tables import NOISE_BLOCK

WAVER_PERIODS = np.array([1.7, 2.9, 5.3, 9.7])  # s
WAVER_ONSET = 2.0  # s


def noise_block(scenario: Scenario, block: int, waver: float) -> Array:
    """Rows for the guide error and each wheel's speed. `waver` is the most that the line wavers."""
    guide, speed = scenario.sensors.guide_noise, scenario.sensors.speed_noise
    noise = np.zeros((3, NOISE_BLOCK))
    # Unlike Generator, RandomState gives the same numbers in every numpy version.
    if guide or speed:
        draws = np.random.RandomState([scenario.seed, block]).standard_normal(noise.shape)
        noise = draws * [[guide], [speed], [speed]]
    if waver:
        time = scenario.step * (block * NOISE_BLOCK + np.arange(NOISE_BLOCK))
        phases = np.random.RandomState(scenario.seed).rand(len(WAVER_PERIODS))
        waves = np.sin(math.tau * (time[:, None] / WAVER_PERIODS + phases)).mean(axis=1)
        noise[0] += waver * waves * np.minimum(time / WAVER_ONSET, 1.0)
    return noise
