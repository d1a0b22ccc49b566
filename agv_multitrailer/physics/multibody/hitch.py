"""An elastic hitch: a spring, a damper and slack along a body's axis, behind its pin."""

from __future__ import annotations

from ...kernels import clamp, feature, kernel
from ...vehicle.model import Model
from ..scratch import BodyScratch, Scratch
from ..state import BodyState, PhysicsState
from .spring import implicitness, spring_law


@feature
def prepare_hitches(model: Model, state: PhysicsState, scratch: Scratch, dt: float) -> None:
    """Fix each pull, k e + c ė beyond the slack, as a function of ė at the end of the step."""
    for index in range(2, len(model.bodies)):
        fixed, body, work = model.bodies[index], state.bodies[index], scratch.bodies[index]
        stiffness = fixed.hitch_stiffness
        damping = fixed.hitch_damping
        play = 0.5 * fixed.hitch_slack
        if stiffness == 0.0:
            continue
        own = state.bodies[index + 1].mass if fixed.is_part_of_next else body.mass
        reduced = 1.0 / (1.0 / own + 1.0 / state.bodies[index - 1].mass)
        ahead = implicitness(stiffness, damping, reduced, dt)
        work.pull_base, work.pull_gain = spring_law(
            stiffness, damping, body.stretch, body.stretch_rate, 0.0, ahead, dt
        )
        if play > 0.0:  # the damper, too, acts only on the way beyond the slack
            work.slack_high = stiffness * play + damping * max(0.0, play - body.stretch) / dt
            work.slack_low = -stiffness * play - damping * max(0.0, play + body.stretch) / dt


@kernel
def hitch_pull(work: BodyScratch, rate: float) -> tuple[float, float]:
    """The forward force on the body, and its derivative by the stretch's rate."""
    pull = work.pull_base + work.pull_gain * rate
    is_slack = work.slack_low < pull < work.slack_high
    return pull - clamp(pull, work.slack_low, work.slack_high), 0.0 if is_slack else work.pull_gain


@kernel
def stretch_terms(body: BodyState, dt: float) -> tuple[float, float, float]:
    """The stretch at mid-step, and the joint's centripetal and Coriolis accelerations from it."""
    rate = body.stretch_rate
    stretch = body.stretch + 0.5 * dt * rate
    return stretch, stretch * body.mid_rate * body.mid_rate, -2.0 * rate * body.mid_rate
