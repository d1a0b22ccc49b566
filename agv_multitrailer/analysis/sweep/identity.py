"""What must be the same for two sets of results to belong to one sweep."""

from __future__ import annotations

import functools
import hashlib
import json
from typing import Any

from ...sources import source_digest
from .plan import SweepPlan

SOURCES = (
    "kernels",
    "inputs",
    "routes",
    "scenario",
    "world",
    "vehicle",
    "physics",
    "sensors",
    "control",
    "simulation",
    "analysis",
)
VERSION = "the simulator's version"


@functools.cache
def code_version() -> str:
    """From the sources behind a result, since checkouts differ under one version number."""
    return source_digest(*SOURCES)[:12]


def identity_of(plan: SweepPlan) -> dict[str, str]:
    """By the words in which a refusal names each part. More samples only add cases."""
    files = {place: hashlib.sha256(data).hexdigest() for place, data in plan.files.contents.items()}
    return {
        "the scenario or --set": _digest(plan.written),
        "--vary": _digest([(v.key, v.form, v.arguments) for v in plan.variations]),
        "--seed": str(plan.seed),
        "--check": "given" * plan.is_checked,
        "a file that it names": _digest([plan.files.places, files]),
        VERSION: code_version(),
    }


def _digest(data: Any) -> str:
    return hashlib.sha256(json.dumps(data, default=repr).encode()).hexdigest()[:32]
