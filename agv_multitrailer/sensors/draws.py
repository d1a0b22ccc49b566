"""Random numbers that follow from a seed, a stream and a count, and so need no state."""

from __future__ import annotations

import math

from ..kernels import kernel

WORD = 0xFFFFFFFF
MULTIPLIER = 0x45D9F3B  # small enough that no product leaves 64 bits


@kernel
def _hashed(word: int) -> int:
    """A xorshift-multiply hash of 32 bits."""
    word = ((word ^ (word >> 16)) * MULTIPLIER) & WORD
    word = ((word ^ (word >> 16)) * MULTIPLIER) & WORD
    return word ^ (word >> 16)


@kernel
def uniform(seed: int, stream: int, count: int) -> float:
    """Between 0 and 1, and never either."""
    key = _hashed((_hashed(seed) + stream + 1) & WORD)
    return (_hashed((_hashed(key ^ count) + key) & WORD) + 0.5) / (WORD + 1)


@kernel
def normal(seed: int, stream: int, count: int) -> float:
    """The Box-Muller transform: √(-2 ln u) cos(2π v)."""
    size = math.sqrt(-2.0 * math.log(uniform(seed, stream, 2 * count)))
    return size * math.cos(math.tau * uniform(seed, stream, 2 * count + 1))
