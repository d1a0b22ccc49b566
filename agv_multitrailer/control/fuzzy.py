"""Mamdani inference: minimum for `and`, maximum to combine rules, centroid for the result."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from ..kernels import Tables, clamp, feature, kernel, row, table
from ..scenario.schema.controller import Fuzzy, Sets

SAMPLES = 201  # across the output sets, for the centroid


class FuzzySet:
    """A trapezoid that rises from a to b and falls from c to d."""

    a: float
    b: float
    c: float
    d: float
    strength: float  # scratch: how true it is now


class Rule:
    error_set: int
    rate_set: int
    output_set: int


class Scales:
    """What counts as 1."""

    error_scale: float
    rate_scale: float
    output_scale: float


@dataclass(frozen=True)
class RuleBase(Tables):
    scales: Scales
    error_sets: Sequence[FuzzySet]
    rate_sets: Sequence[FuzzySet]
    output_sets: Sequence[FuzzySet]
    rules: Sequence[Rule]


def build_rule_base(fuzzy: Fuzzy) -> RuleBase:
    def trapezoids(sets: Sets) -> Sequence[FuzzySet]:
        return table(
            FuzzySet, [{"a": c[0], "b": c[1], "c": c[-2], "d": c[-1]} for c in sets.values()]
        )

    outputs = list(fuzzy.output_sets)
    rules = [
        {"error_set": line, "rate_set": position, "output_set": outputs.index(output)}
        for line, name in enumerate(fuzzy.error_sets)
        for position, output in enumerate(fuzzy.rules[name])
    ]
    return RuleBase(
        row(Scales, vars(fuzzy)),
        trapezoids(fuzzy.error_sets),
        trapezoids(fuzzy.rate_sets),
        trapezoids(fuzzy.output_sets),
        table(Rule, rules),
    )


@kernel
def _membership(shape: FuzzySet, value: float) -> float:
    """Trapezoidal membership: max(0, min((x - a) / (b - a), 1, (d - x) / (d - c)))."""
    if shape.b <= value <= shape.c:
        return 1.0
    if value <= shape.a or value >= shape.d:
        return 0.0
    if value < shape.b:
        return (value - shape.a) / (shape.b - shape.a)
    return (shape.d - value) / (shape.d - shape.c)


@kernel
def _fuzzify(sets: Sequence[FuzzySet], value: float) -> None:
    """Fuzzification: each set's strength is its membership of the value, held within -1 to 1."""
    for index in range(len(sets)):
        sets[index].strength = _membership(sets[index], clamp(value, -1.0, 1.0))


@feature
def infer(base: RuleBase, error: float, rate: float) -> float:
    """Mamdani inference for a scaled error and rate, with centroid defuzzification.

    u = ∫ x μ(x) dx / ∫ μ(x) dx, where μ(x) = max over the rules of min(μ_error, μ_rate, μ_out(x)).
    """
    _fuzzify(base.error_sets, error)
    _fuzzify(base.rate_sets, rate)
    outputs = base.output_sets
    low, high = outputs[0].a, outputs[0].d
    for index in range(len(outputs)):
        outputs[index].strength = 0.0
        low, high = min(low, outputs[index].a), max(high, outputs[index].d)
    for index in range(len(base.rules)):
        rule = base.rules[index]
        truth = min(
            base.error_sets[rule.error_set].strength, base.rate_sets[rule.rate_set].strength
        )
        outputs[rule.output_set].strength = max(outputs[rule.output_set].strength, truth)

    area = moment = 0.0
    for sample in range(SAMPLES):
        value = low + (high - low) * (sample + 0.5) / SAMPLES
        height = 0.0
        for index in range(len(outputs)):
            shape = outputs[index]
            if shape.strength > height and shape.a < value < shape.d:
                height = max(height, min(shape.strength, _membership(shape, value)))
        area += height
        moment += height * value
    return moment / area if area > 0.0 else 0.0


@kernel
def fuzzy_output(base: RuleBase, error: float, rate: float) -> float:
    """In the loop's own units: output_scale infer(error / error_scale, rate / rate_scale)."""
    scales = base.scales
    return scales.output_scale * infer(base, error / scales.error_scale, rate / scales.rate_scale)
