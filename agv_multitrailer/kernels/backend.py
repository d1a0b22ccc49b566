"""Whether kernels are compiled, and if not, why."""

from __future__ import annotations

import os


def _why_plain() -> str | None:
    if os.environ.get("AGV_NO_NUMBA"):
        return "AGV_NO_NUMBA is set"
    try:
        import numba.extending
    except Exception as error:  # beside the wrong coverage or numpy it raises all sorts
        return f"{type(error).__name__}: {error}"
    return "NUMBA_DISABLE_JIT is set" if numba.config.DISABLE_JIT else None


WHY_PLAIN = _why_plain()
COMPILED = WHY_PLAIN is None


def _lane_count() -> int:
    """As many numbers as the processor's vector registers hold. No result depends on it."""
    if not COMPILED:
        return 1
    from llvmlite.binding import get_host_cpu_features

    return int(os.environ.get("AGV_LANES") or (8 if get_host_cpu_features().get("avx512f") else 4))


LANES = _lane_count()
