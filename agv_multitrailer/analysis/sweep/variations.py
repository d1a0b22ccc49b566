"""Reads `--vary KEY=VALUES`: a grid of values, or a distribution to draw from."""

from __future__ import annotations

import json
import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any

from ...errors import InputError, error_prefix
from ...inputs import yaml_text
from ...inputs.fields import Number, show, suggest
from ...scenario.overrides import KEY_PATH

MAX_KEYS, MAX_VALUES = 30, 10_000
FORMS = {
    "linspace": "first, last, count",
    "uniform": "low, high",
    "loguniform": "low, high",
    "normal": "mean, deviation[, low, high]",
    "integers": "low, high",
    "choice": "a, b, ...",
}
CALL = re.compile(r"([\w-]+)\s*\((.*)\)", re.DOTALL)
RANGE_OF_OTHER_TOOLS = re.compile(r"[-+.\d]+(:|\.\.)[-+.:\d]+")
NUMBER, WHOLE = Number("", -1e15, 1e15), Number("", -1e15, 1e15, whole=True)


@dataclass(frozen=True)
class Variation:
    key: str
    form: str  # `grid`, or a distribution of FORMS
    arguments: tuple[Any, ...]  # a grid's or a choice's values; else the distribution's numbers

    @property
    def is_grid(self) -> bool:
        return self.form == "grid"

    @property
    def listed_values(self) -> tuple[Any, ...]:
        return self.arguments if self.form in ("grid", "choice") else ()

    def quantile(self, share: float) -> Any:
        """The value below which this share of the draws lies."""
        if self.listed_values:
            return self.arguments[int(share * len(self.arguments))]
        low, high = self.arguments[-2:]
        if self.form == "integers":
            return min(high, low + int(share * (high - low + 1)))
        if self.form == "uniform":
            value = low + share * (high - low)
        elif self.form == "loguniform":
            value = math.exp(math.log(low) + share * (math.log(high) - math.log(low)))
        else:
            bell = NormalDist(*self.arguments[:2])
            share = bell.cdf(low) + share * (bell.cdf(high) - bell.cdf(low))
            value = bell.inv_cdf(min(max(share, 1e-16), 1 - 1e-16))
        return min(max(_tidy(value), low), high)


def key_parts(key: str) -> list[str]:
    return re.findall(r"\w+", key)


def read_variations(texts: Sequence[str], option: str = "--vary") -> tuple[Variation, ...]:
    if len(texts) > MAX_KEYS:
        raise InputError(f"{option} has {len(texts)} keys; the limit is {MAX_KEYS}")
    variations: list[Variation] = []
    for text in texts:
        with error_prefix(f"{option} {show(text)}"):
            variation = _read(text)
            if any(key_parts(other.key) == key_parts(variation.key) for other in variations):
                raise InputError("this key is varied twice; keep one")
        variations.append(variation)
    return tuple(variations)


def _read(text: str) -> Variation:
    key, _, values = (part.strip() for part in text.partition("="))
    if not KEY_PATH.fullmatch(key):
        raise InputError(f"{show(key)} is not a key; write it like trailers[0].mass")
    if RANGE_OF_OTHER_TOOLS.fullmatch(values):
        raise InputError(f"write a range as linspace({FORMS['linspace']})")
    call = CALL.fullmatch(values)
    if not call:
        if values.startswith(tuple(f"{form}(" for form in FORMS)):
            raise InputError("its closing parenthesis is missing")
        return Variation(key, "grid", _values(values))
    form = call[1]
    if form not in FORMS:
        raise InputError(f"{show(form)} is not a range or distribution; {suggest(form, FORMS)}")
    arguments = _values(call[2])
    if form == "choice":
        return Variation(key, form, arguments)
    if len(arguments) not in {"linspace": (3,), "normal": (2, 4)}.get(form, (2,)):
        raise InputError(f"write {form}({FORMS[form]})")
    if form == "linspace":
        return Variation(key, "grid", _evenly_spaced(*arguments))
    if form == "normal":
        return Variation(key, form, _normal(*arguments))
    read: Callable[[Any, str], float] = (WHOLE if form == "integers" else NUMBER).read
    low, high = _rising(read(arguments[0], "low"), read(arguments[1], "high"))
    if form == "loguniform" and low <= 0:
        raise InputError(f"low is {show(low)}; must be above 0")
    return Variation(key, form, (low, high))


def _values(text: str) -> tuple[Any, ...]:
    values = yaml_text.parse(f"[{text}]")
    if not isinstance(values, list):
        raise InputError("its brackets do not match")
    if len(values) == 1 and isinstance(values[0], list):
        values = values[0]
    if not values:
        raise InputError("it has no values; write KEY=1,2,3 or 'KEY=uniform(1,3)'")
    if len(values) > MAX_VALUES:
        raise InputError(f"it has {len(values)} values; the limit is {MAX_VALUES}")
    try:
        json.dumps(values, allow_nan=False)
    except (TypeError, ValueError):
        raise InputError("values must be finite numbers, text, lists or mappings") from None
    return tuple(values)


def _evenly_spaced(first: Any, last: Any, count: Any) -> tuple[float, ...]:
    first, last = NUMBER.read(first, "first"), NUMBER.read(last, "last")
    gaps = int(Number("", 2, MAX_VALUES, whole=True).read(count, "count")) - 1
    values = [_tidy((first * (gaps - step) + last * step) / gaps) for step in range(gaps + 1)]
    return tuple(map(int, values) if all(value.is_integer() for value in values) else values)


def _normal(mean: Any, deviation: Any, low: Any = None, high: Any = None) -> tuple[float, ...]:
    mean = NUMBER.read(mean, "mean")
    deviation = Number("", 1e-15, 1e15).read(deviation, "deviation")
    low, high = _rising(
        -math.inf if low is None else NUMBER.read(low, "low"),
        math.inf if high is None else NUMBER.read(high, "high"),
    )
    if low > mean + 6 * deviation or high < mean - 6 * deviation:
        raise InputError("its bounds are over 6 deviations from its mean; move them or the mean")
    return mean, deviation, low, high


def _rising(low: float, high: float) -> tuple[float, float]:
    if low >= high:
        raise InputError(f"low is {show(low)}; must be below high, {show(high)}")
    return low, high


def _tidy(value: float) -> float:
    """Short enough to retype, and free of the last bits in which maths libraries differ."""
    return float(f"{value:.10g}")
