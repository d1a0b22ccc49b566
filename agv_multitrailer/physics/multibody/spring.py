"""A spring and a damper over one step, at any stiffness."""

from __future__ import annotations

from ...kernels import kernel


@kernel
def implicitness(stiffness: float, damping: float, mass: float, dt: float) -> float:
    """0 for a spring that the step resolves, and 1 for a far stiffer one.

    It is q² / (1 + q²), with q = (k dt + c) dt / m.
    """
    added = (stiffness * dt + damping) * dt
    return added * added / (mass * mass + added * added)


@kernel
def spring_law(
    stiffness: float,
    damping: float,
    stretch: float,
    rate: float,
    end_rate: float,
    ahead: float,
    dt: float,
) -> tuple[float, float]:
    """The mean force with this rate at the end of the step, and its gain by that: a theta method.

    With `ahead` 0 it is the implicit midpoint rule, which keeps the spring's energy. With 1 it
    looks a step further, so a stiff spring settles at once instead of ringing.
    """
    gain = stiffness * (dt * (0.25 + 0.75 * ahead)) + 0.5 * (1.0 + ahead) * damping
    on_old_rate = stiffness * (0.25 * (1.0 + ahead) * dt) + 0.5 * (1.0 - ahead) * damping
    return stiffness * stretch + on_old_rate * rate + gain * end_rate, gain
