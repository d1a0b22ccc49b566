"""The kernels' own sine and arctangent, against the C library's."""

import math
from itertools import product

import numpy as np
import pytest

from agv_multitrailer.kernels.trigonometry import arctangent, sine


@pytest.mark.parametrize("size", [1e-9, 1.0, 10.0, 1e4, 9e7, 1e12])
def test_the_sine_is_right_to_the_last_digits(size):
    for angle in np.random.default_rng(0).uniform(-size, size, 2000).tolist():
        assert sine(angle) == pytest.approx(math.sin(angle), rel=0, abs=5e-16 * min(size, 1.0))


def test_the_arctangent_is_right_all_round_and_at_any_size():
    generator = np.random.default_rng(0)
    points = generator.normal(size=(5000, 2)) * 10 ** generator.uniform(-6, 6, (5000, 2))
    for y, x in [*points.tolist(), *generator.normal(size=(5000, 2)).tolist()]:
        assert arctangent(y, x) == pytest.approx(math.atan2(y, x), rel=1e-15, abs=0)


def test_the_arctangent_on_the_axes_and_of_what_is_no_number():
    for y, x in product([0.0, -0.0, 1.0, -1.0, math.inf, -math.inf, math.nan], repeat=2):
        assert arctangent(y, x) == pytest.approx(math.atan2(y, x), rel=1e-15, abs=0, nan_ok=True)
