"""Inside braces or brackets, YAML ends a number at a comma: `{mass: 1,500}` has the key 500."""

from __future__ import annotations

import re
from collections.abc import Mapping
from itertools import pairwise
from typing import Any

CURE = "write decimals with a point, as in 0.55, and thousands with no comma, as in 1500"


def split_number(mapping: Mapping[Any, Any]) -> Any:
    """The key whose number is followed by digits that have no value, or None."""
    for (name, value), (digits, nothing) in pairwise(mapping.items()):
        if type(value) in (int, float) and nothing is None and _begins_with_digit(digits):
            return name
    return None


def _begins_with_digit(name: Any) -> bool:
    return type(name) in (int, float) or bool(isinstance(name, str) and re.match("[0-9]", name))
