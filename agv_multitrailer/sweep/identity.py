"""What must be the same for two sets of results to belong to one sweep."""

from __future__ import annotations

import functools
import hashlib
import json
from pathlib import Path
from typing import Any

from .plan import Plan

SOURCES = ("kernels.py", "occupancy.py")
SOURCE_FOLDERS = ("scenario", "physics", "guidance", "simulation", "analysis", "sweep")


@functools.cache
def code_version() -> str:
    """From the sources behind a result, since checkouts differ under one version number."""
    package = Path(__file__).parents[1]
    files = [package / name for name in SOURCES]
    files += [file for folder in SOURCE_FOLDERS for file in sorted((package / folder).glob("*.py"))]
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:12]


def identity_of(plan: Plan) -> dict[str, str]:
    """By the words in which a refusal names each part. More samples only add cases."""
    files = {place: hashlib.sha256(data).hexdigest() for place, data in plan.files.contents.items()}
    return {
        "the scenario or --set": _digest(plan.written),
        "--vary": _digest([(v.key, v.form, v.arguments) for v in plan.variations]),
        "--seed": str(plan.seed),
        "a file that it names": _digest([plan.files.places, files]),
        "the simulator's version": code_version(),
    }


def _digest(data: Any) -> str:
    return hashlib.sha256(json.dumps(data, default=repr).encode()).hexdigest()[:32]
