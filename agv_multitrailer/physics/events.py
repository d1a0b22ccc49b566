"""The kinds of event, and a bit for each."""

from dataclasses import dataclass

# Gravest first: of several in one step, the first names the outcome.
EVENT_KINDS = (
    "capsize",
    "jackknife",
    "collision",
    "skid",
    "guide_lost",
    "hitch_limit",
    "coupling_failed",
    "missed_stop",
    "blocked",
    "battery_empty",
    "side_lift",
    "load_shift",
    "jolt",
    "wheel_lift",
    "wheel_spin",
)
(
    CAPSIZE,
    JACKKNIFE,
    COLLISION,
    SKID,
    GUIDE_LOST,
    HITCH_LIMIT,
    COUPLING_FAILED,
    MISSED_STOP,
    BLOCKED,
    BATTERY_EMPTY,
    SIDE_LIFT,
    LOAD_SHIFT,
    JOLT,
    WHEEL_LIFT,
    WHEEL_SPIN,
) = (1 << bit for bit in range(len(EVENT_KINDS)))
WARNINGS = ("jolt", "wheel_lift", "wheel_spin")  # these alone do not make a run unsafe


@dataclass(frozen=True)
class Event:
    """The moment `t`, in s, at which a `kind` of trouble began on a `unit`."""

    t: float
    kind: str
    unit: str
