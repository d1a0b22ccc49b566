"""Whether kernels are compiled, and if not, why."""

from __future__ import annotations

import os
import sys
import sysconfig
from pathlib import Path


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


def how_to_compile() -> str:
    """What to tell a user whose kernels are plain Python."""
    if os.environ.get("AGV_NO_NUMBA") or WHY_PLAIN == "NUMBA_DISABLE_JIT is set":
        return "unset that variable to use it"
    import numpy

    marker = Path(sysconfig.get_path("stdlib"), "EXTERNALLY-MANAGED")  # PEP 668
    is_managed = sys.prefix == sys.base_prefix and marker.exists()
    options = "--user --break-system-packages " * is_managed
    # ROS is built against this numpy, and numba fails to import beside an older coverage.
    libraries = f'numba orjson numpy=={numpy.__version__} "coverage>=7.6.1"'
    return f"`pip install {options}{libraries}` adds it"


def _lane_count() -> int:
    """As many numbers as the processor's vector registers hold. No result depends on it."""
    if not COMPILED:
        return 1
    from llvmlite.binding import get_host_cpu_features

    return 8 if get_host_cpu_features().get("avx512f") else 4


LANES = _lane_count()
