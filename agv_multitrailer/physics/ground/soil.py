"""Janosi's law, averaged over a contact patch along which the shear grows evenly.

With z = slip * patch length / K, the patch gives 1 - (1 - exp(-z)) / z of the soil's strength.
"""

from __future__ import annotations

import math

from ...kernels import feature, kernel

MOST_USED = 0.99  # beyond it the wheel counts as spinning, not slipping


@kernel
def strength_used(shear: float) -> float:
    """The Janosi-Hanamoto law over a patch: 1 - (1 - exp(-z)) / z, for z = `shear`."""
    return 0.5 * shear if shear < 1e-6 else 1.0 + math.expm1(-shear) / shear


@feature
def soil_slip(share: float, modulus_per_length: float) -> float:
    """The slip z K / length that gives this signed share of the strength; z by Newton's method."""
    used = min(abs(share), MOST_USED)
    shear = used * (2.0 - used) / (1.0 - used)
    for _ in range(3 if used > 1e-4 else 0):
        now = strength_used(shear)
        shear -= (now - used) * shear / (1.0 - now - math.exp(-shear))
    return math.copysign(shear * modulus_per_length, share)
