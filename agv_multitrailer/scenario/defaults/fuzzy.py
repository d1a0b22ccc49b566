"""The presets of fuzzy sets and rules, and the scales that match them to a PID's gains."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any, TypeVar

from ...inputs.fields import fill
from ..schema.controller import SCALE, Fuzzy, FuzzySteering, Sets

Loop = TypeVar("Loop", bound=Fuzzy)

# Negative or Positive: Very big, Big, Medium, Small; and ZEro.
INPUT_NAMES = ("NB", "NS", "ZE", "PS", "PB")
OUTPUT_NAMES = ("NV", "NB", "NM", "NS", "ZE", "PS", "PM", "PB", "PV")
TABLES = ("error_sets", "rate_sets", "output_sets", "rules")
LEAST_GAIN = 1e-9
LEAST_STEERING_ERROR_SCALE = 0.1  # m


@dataclass(frozen=True)
class Preset:
    """A rule base that is odd: negative inputs give the opposite output."""

    small_input: float  # the peak of PS; that of PB is 1
    output_peaks: tuple[float, ...]  # of PS, PM, PB and PV
    output_reach: float  # one for all, or the wide sets would outweigh the others in the centroid
    rows: tuple[str, ...]  # for each error set, the outputs by rate set
    rate_span: float  # the PID's answer to a rate of 1, over its answer to an error of 1
    output_span: float  # `output_scale`, over that answer to an error of 1

    def tables(self) -> dict[str, Any]:
        small, reach = self.small_input, self.output_reach
        corners = (-1.5, -1.0, -small, 0.0, small, 1.0, 1.5)
        inputs: Sets = {name: corners[i : i + 3] for i, name in enumerate(INPUT_NAMES)}
        peaks = (*(-peak for peak in reversed(self.output_peaks)), 0.0, *self.output_peaks)
        outputs = {
            name: (round(peak - reach, 9), peak, round(peak + reach, 9))
            for name, peak in zip(OUTPUT_NAMES, peaks, strict=True)
        }
        rules = {name: tuple(row.split()) for name, row in zip(INPUT_NAMES, self.rows, strict=True)}
        return dict(zip(TABLES, (inputs, dict(inputs), outputs, rules), strict=True))


# About (error + rate) / 2.
LINEAR = Preset(
    small_input=0.5,
    output_peaks=(0.25, 0.5, 0.75, 1.0),
    output_reach=0.25,
    rows=tuple(" ".join(OUTPUT_NAMES[row : row + 5]) for row in range(5)),
    rate_span=1.0,
    output_span=2.0,
)
SPEED_PRESETS = {
    "linear": LINEAR,
    # Harder on an error that is large or growing. The gain on the rate stays near the PID's,
    # because noise and delay limit that one.
    "nonlinear": Preset(
        small_input=0.4,
        output_peaks=(0.08, 0.24, 0.5, 1.0),
        output_reach=0.25,
        rows=(
            "NV NV NB NM PM",
            "NV NB NS PS PB",
            "NB NM ZE PM PB",
            "NB NS PS PB PV",
            "NM PM PB PV PV",
        ),
        rate_span=5.0,
        output_span=7.5,
    ),
}
# Guidance has little gain margin, so these have the PID's gains where they are steepest: at 0.
STEERING_PRESETS = {
    "linear": replace(LINEAR, output_span=4 / 3),
    # From far off it closes more slowly than the PID, and so turns less sharply.
    "nonlinear": Preset(
        small_input=0.25,
        # Wide outputs and this PM keep the slope even around 0, where ripples would ring.
        output_peaks=(0.25, 0.47, 0.75, 1.0),
        output_reach=1.0,
        rows=(
            "NV NV NM NS PM",
            "NV NM NS ZE PB",
            "NV NS ZE PS PV",
            "NB ZE PS PM PV",
            "NM PS PM PV PV",
        ),
        rate_span=1.0,
        output_span=8 / 9,
    ),
}
SPEED_ERROR_SCALES = {"linear": 0.5, "nonlinear": 0.1}  # m/s


def fuzzy_speed(given: Fuzzy, kp: float, ki: float) -> Fuzzy:
    """Its output is a rate of force, so ki is the gain on the error, and kp that on its rate."""
    fuzzy = _with_preset(given)
    fuzzy = fill(fuzzy, error_scale=SPEED_ERROR_SCALES[fuzzy.preset])
    return _matched(fuzzy, SPEED_PRESETS[fuzzy.preset], ki, kp)


def fuzzy_steering(given: FuzzySteering, kp: float, kd: float, most: float) -> FuzzySteering:
    """An error of 1 gives the output PM, which must reach the `most` that steering can do.

    A stiff loop reaches that within millimetres. It needs a wider range all the same: with both
    inputs beyond their scales, the rules cannot tell when to turn back.
    """
    fuzzy, kp, kd = _with_preset(given), max(kp, LEAST_GAIN), max(kd, LEAST_GAIN)
    preset = STEERING_PRESETS[fuzzy.preset]
    needed = most / (preset.output_peaks[1] * preset.output_span * kp)
    fuzzy = fill(fuzzy, error_scale=_in_range(max(needed, LEAST_STEERING_ERROR_SCALE)))
    return _matched(fuzzy, preset, kp, kd)


def has_other_presets_tables(fuzzy: Fuzzy) -> bool:
    """As after a change to `preset` alone, in a file that has them written out."""
    presets = STEERING_PRESETS if isinstance(fuzzy, FuzzySteering) else SPEED_PRESETS
    own = {name: getattr(fuzzy, name) for name in TABLES}
    return any(own == preset.tables() for name, preset in presets.items() if name != fuzzy.preset)


def _with_preset(fuzzy: Loop) -> Loop:
    """Sets or rules of the user's own are completed by the even ones that they were written for."""
    has_own = any(getattr(fuzzy, name) is not None for name in TABLES)
    return fill(fuzzy, preset="linear" if has_own else "nonlinear")


def _matched(fuzzy: Loop, preset: Preset, error_gain: float, rate_gain: float) -> Loop:
    return fill(
        fuzzy,
        rate_scale=_in_range(preset.rate_span * fuzzy.error_scale * error_gain / rate_gain),
        output_scale=_in_range(preset.output_span * fuzzy.error_scale * error_gain),
        **preset.tables(),
    )


def _in_range(scale: float) -> float:
    """Also for a gain or force of 0, a summary must read back as a scenario."""
    return min(max(scale, SCALE.low), SCALE.high)
