"""An elastic hitch: a spring, a damper and slack along a body's axis, behind its pin."""

from __future__ import annotations

from ...kernels import clamp, feature, kernel
from ...vehicle.model import Model
from ..scratch import BodyScratch, Scratch
from ..state import BodyState, PhysicsState


@feature
def prepare_springs(model: Model, state: PhysicsState, scratch: Scratch, dt: float) -> None:
    """Fix each pull as a function of the stretch's rate at the end of the step.

    A spring that the step resolves acts at mid-step, which keeps its energy. A stiffer one looks
    further ahead, and so settles at once like a rigid hitch instead of ringing.
    """
    for index in range(2, len(model.bodies)):
        fixed, body, work = model.bodies[index], state.bodies[index], scratch.bodies[index]
        stiffness = fixed.hitch_stiffness
        damping = fixed.hitch_damping
        play = 0.5 * fixed.hitch_slack
        if stiffness == 0.0:
            continue
        own = state.bodies[index + 1].mass if fixed.is_part_of_next else body.mass
        speed = (stiffness * dt + damping) * dt * (1.0 / own + 1.0 / state.bodies[index - 1].mass)
        ahead = speed * speed / (1.0 + speed * speed)
        work.pull_base = stiffness * (body.stretch + 0.25 * (1.0 + ahead) * dt * body.stretch_rate)
        work.pull_base += 0.5 * (1.0 - ahead) * damping * body.stretch_rate
        work.pull_gain = stiffness * dt * (0.25 + 0.75 * ahead) + 0.5 * (1.0 + ahead) * damping
        if play > 0.0:  # the damper, too, acts only on the way beyond the slack
            work.slack_high = stiffness * play + damping * max(0.0, play - body.stretch) / dt
            work.slack_low = -stiffness * play - damping * max(0.0, play + body.stretch) / dt


@kernel
def spring_pull(work: BodyScratch, rate: float) -> tuple[float, float]:
    """The forward force on the body, and its derivative by the stretch's rate."""
    pull = work.pull_base + work.pull_gain * rate
    is_slack = work.slack_low < pull < work.slack_high
    return pull - clamp(pull, work.slack_low, work.slack_high), 0.0 if is_slack else work.pull_gain


@kernel
def add_spring(body: BodyState, work: BodyScratch, dt: float) -> None:
    """Turn the chain's inertia and bias at the joint into those felt at the pin."""
    stretch, inward, sideways = _stretching(body, dt)
    xx = work.inertia_xx
    xy = work.inertia_xy
    yy = work.inertia_yy
    xw = work.inertia_xw
    yw = work.inertia_yw
    bias_x = work.bias_x - xx * inward - xy * sideways
    bias_y = work.bias_y - xy * inward - yy * sideways
    bias_w = work.bias_w - xw * inward - yw * sideways - stretch * bias_y
    ww = work.inertia_ww - 2.0 * stretch * yw + stretch * stretch * yy
    xw, yw = xw - stretch * xy, yw - stretch * yy

    give = 1.0 / (xx + dt * work.pull_slope)
    work.slide_xx, work.slide_xy, work.slide_xw = give * xx, give * xy, give * xw
    work.slide_bias = give * (bias_x + work.pull)
    held = give * dt * work.pull_slope  # 1 - slide_xx, without its rounding
    work.inertia_xx, work.inertia_xy, work.inertia_xw = held * xx, held * xy, held * xw
    work.inertia_yy, work.inertia_yw = yy - xy * work.slide_xy, yw - xy * work.slide_xw
    work.inertia_ww = ww - xw * work.slide_xw
    work.bias_x = held * bias_x - work.slide_xx * work.pull
    work.bias_y, work.bias_w = bias_y - xy * work.slide_bias, bias_w - xw * work.slide_bias


@kernel
def find_slide(body: BodyState, work: BodyScratch, dt: float) -> None:
    """Turn the pin's trial acceleration into the stretch's and the joint's."""
    stretch, inward, sideways = _stretching(body, dt)
    slide = (
        work.slide_xx * work.trial_x + work.slide_xy * work.trial_y + work.slide_xw * work.trial_w
    )
    work.trial_slide = slide - work.slide_bias
    work.trial_x += inward - work.trial_slide
    work.trial_y += sideways - stretch * work.trial_w


@kernel
def _stretching(body: BodyState, dt: float) -> tuple[float, float, float]:
    """The stretch at mid-step, and the joint's centripetal and Coriolis accelerations from it."""
    rate = body.stretch_rate
    stretch = body.stretch + 0.5 * dt * rate
    return stretch, stretch * body.mid_rate * body.mid_rate, -2.0 * rate * body.mid_rate
