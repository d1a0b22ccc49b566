"""What the paper says of its results, and what had to be assumed to repeat them."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from . import judges
from .data import FigureNumber
from .experiments import HALF_TRACK, TRAINS
from .judges import Evidence, Verdict


@dataclass(frozen=True)
class Claim:
    figure: FigureNumber
    says: str
    judge: Callable[[Evidence], Verdict]
    why: str = ""  # shown where a model differs


ALONE, TWO_WHEEL, CASTERS = TRAINS
CLOSED_HITCHES = (
    "A trailer whose eye stays on the pin circles about the same centre as the unit ahead, and "
    "inside it if it is longer than the pin's overhang. Algorithm 1 as printed gives each trailer "
    "the drive unit's speed, so nothing keeps its hitches closed."
)
THREE_POINTS = (
    "The formula takes the AGV for a box on four wheels. Its body stands on a triangle, narrower "
    "at the centre of mass, and its drive unit is narrower still."
)
TUNING = (
    "That is a matter of tuning, and the paper gives neither gains nor rules. Here both are tuned "
    "for the least of one cost, and follow one ramp."
)
CLAIMS = [
    Claim(19, "The AGV follows the circle, so its x is a sine.", judges.is_a_sine),
    Claim(
        20, "The farther back a trailer is, the more it strays from the line.", judges.strays_more
    ),
    Claim(
        20, "The last three trailers reach only x = -7.2 to -6 m.", judges.left_edge, CLOSED_HITCHES
    ),
    Claim(21, "Trailers make a wider turn than the AGV.", judges.turns_wider, CLOSED_HITCHES),
    Claim(21, "Their x has a like amplitude and frequency, and a growing delay.", judges.lags_more),
    Claim(21, "Their x also has a growing offset.", judges.is_offset, CLOSED_HITCHES),
    Claim(
        22,
        "On the square and the s-curve too, the error grows along the train.",
        judges.cuts_corners,
    ),
    Claim(23, "PID and fuzzy control of the speed respond alike.", judges.respond_alike, TUNING),
    Claim(
        23,
        "The fuzzy controller is a little faster.",
        judges.fuzzy_is_faster,
        TUNING,
    ),
    Claim(
        "23b",
        "Fuzzy control may help when the payload changes (section 4.1, which does not test it).",
        judges.fuzzy_takes_a_load_better,
        TUNING,
    ),
    Claim(24, "Both keep to the line well.", judges.both_track),
    Claim(25, "When lateral friction drops at 15 s, the AGV skids.", judges.skids_at_the_drop),
    Claim(
        25,
        "It holds the line until then, and leaves it afterwards.",
        judges.slides_off,
        "Algorithm 1 saturates the slip and stops at a skid: it has no equation for sliding.",
    ),
    Claim(
        26,
        "One trailer hardly changes the guiding error.",
        judges.first_trailer_is_free(26, "guiding_mse_m2"),
    ),
    Claim(
        26,
        "More trailers raise it, steeply at first and no more beyond ten.",
        judges.error_levels_off,
        "Steering turns the light drive unit, not the train, and the integral removes any steady "
        "error. What is left is the 3 mm at the start, which a slower train loses later.",
    ),
    Claim(
        26, "Force, payload and friction limit the number of trailers.", judges.has_a_longest_train
    ),
    Claim(27, "Control effort rises with every trailer.", judges.effort_rises),
    Claim(
        27,
        "The first trailer hardly changes it.",
        judges.first_trailer_is_free(27, "control_effort_N2"),
        "It adds half to the mass, and so to the force that starts the train and keeps it rolling.",
    ),
    Claim(
        28,
        "The AGV skids at √(μ g R), alone or with a two-wheel trailer.",
        judges.skids_by_formula(ALONE, TWO_WHEEL),
    ),
    Claim(
        28,
        "The same limit serves for the usual trailer, with casters in front.",
        judges.skids_by_formula(CASTERS),
        "Casters carry weight but no side force. The other axles must take that force without the "
        "load that would give them the grip for it.",
    ),
    Claim(
        28,
        "At 1 m/s on a 1 m radius, the critical friction is near 0.1.",
        lambda evidence: judges.is_critical(evidence.finding("critical_friction", ALONE)),
    ),
    Claim(
        28,
        "An unsecured load needs that same friction on its deck.",
        lambda evidence: judges.is_critical(evidence.finding("critical_deck_friction")),
    ),
    Claim(
        30,
        "The AGV capsizes at √(g R b2 / h).",
        lambda evidence: judges.meets_formula(evidence.figure(30)),
        THREE_POINTS,
    ),
    Claim(
        30, "With this load it cannot capsize at 1 m/s on a 1 m radius.", judges.stands_at_top_speed
    ),
    Claim(
        31,
        "The critical b2 / h there is near 0.1.",
        lambda evidence: judges.is_critical(
            evidence.figure(31).where(b2_m=HALF_TRACK)["c_crit"][0]
        ),
        THREE_POINTS,
    ),
]

ASSUMPTIONS = [
    "Table 3 gives 50 kg for the drive unit, the body and each trailer, tracks of 0.52 and 1.10 m, "
    "and a body 0.40 m long. Its positions are read as measured from the body's centre, which puts "
    "the centre of mass at (0.2, 0, 0.18) and the pivot at (0.4, 0, 0.4) from the rear axle.",
    "Trailers have that body on two wheels and rest on the hitch, as in section 4.4. Assumed: "
    "0.8 m from axle to eye, 0.15 m from axle to pin, and hitches 0.18 m high. "
    "The paper's unit 2 is trailer_1.",
    "Not given, so this package's defaults: inertias, wheel radius, force limit, steering damping, "
    "friction 0.7, rolling resistance 0.015, the sensor, the fuzzy rules, and all gains but "
    "those of the speed loop in Figures 23 and 24.",
    "Assumed: 0.5 m/s; a 20 m square with 3 m corners; an s-curve of two half circles of 5 m; nine "
    "trailers on both; a period of 20 s and one trailer for the sine.",
    "Assumed for Figure 25: 1 m/s, and a drop to 0.005, half of what the curve needs. Lengthwise "
    "friction stays, so the sliding drive unit can still pull itself toward the line.",
    "Assumed for Figure 28: the three frictions. For Figures 30 and 31: friction 3, since on a "
    "real floor this AGV would skid first.",
    "Equation 41 is read as the mean of the two forces' squares.",
]
