"""Plans the angles with which a train backs along its line, from how it stands.

Direct collocation: the trapezoidal rule ties each row of states to the next, and Gauss-Newton steps
minimise the offset from the line and the change of steering.
"""

from __future__ import annotations

import numpy as np
from scipy import sparse
from scipy.ndimage import gaussian_filter1d
from scipy.sparse.linalg import spsolve

from ..scenario.tour.reversing import CURVE_SHARE, Array, Chain, jacobians, slopes, steady_states

BRISKNESS = 7.0  # rad of the plan's corrections in a train's length
EASINGS = (1.0, 0.6, 0.36, 0.2)  # of that, until the angles fit their limits
WORTH_EASING = 1.12
SMOOTHING = 0.6  # of the shortest arm: the way over which the steering changes
FINAL_WEIGHT = 300.0
MOST_ROUNDS, LONGEST_STEP, SETTLED = 12, 0.4, 1e-5  # -, rad, rad


def plan_states(
    chain: Chain,
    first: Array,
    curvatures: Array,
    offsets: Array,
    spacing: float,
    halt: int | None,
) -> Array:
    """A row of z for each of the line's curvatures, beginning with `first`.

    The last unit keeps near `offsets`, and above all at the row `halt`.
    """
    blurred = gaussian_filter1d(curvatures, chain.length / 4 / spacing, mode="nearest")
    steady = np.nan_to_num(steady_states(chain, blurred / (1 - blurred * offsets)))
    steady[:, 0] = offsets
    limits = CURVE_SHARE * np.append(chain.guards, chain.sharpest)
    for start in (first, steady[0]):  # from too far off, it is left to the regulator
        plans = []
        for easing in EASINGS:
            weights = _weights(
                chain, steady.shape, easing * BRISKNESS / chain.length, spacing, halt
            )
            if (
                states := _optimised(chain, start, steady, weights, curvatures, spacing)
            ) is not None:
                strain = float((abs(states[1:, 2:]) / np.maximum(limits, abs(start[2:]))).max())
                plans.append((max(strain, 1.0), states))
                if strain <= 1:
                    break
        if plans:  # to stray from the line must gain something
            least = min(strain for strain, _ in plans)
            return next(states for strain, states in plans if strain <= WORTH_EASING * least)
    return steady


def _weights(
    chain: Chain, shape: tuple[int, ...], wavenumber: float, spacing: float, halt: int | None
) -> Array:
    """Of each entry's squared departure from the steady state."""
    weights, way = np.zeros(shape), spacing * np.arange(shape[0])
    on_line = (chain.wheelbase * wavenumber**2) ** 2
    weights[:, 0] = on_line * (0.02 + (way / (1.5 * chain.length)).clip(max=1) ** 4)
    weights[:, 2:] = 1.0
    if halt is not None:
        weights[halt, :2] += FINAL_WEIGHT * on_line * np.array([1, chain.length**2 / 16]) / spacing
    weights[-1, 1:] += FINAL_WEIGHT  # or it would end as if nothing came after
    return weights


def _optimised(
    chain: Chain, first: Array, steady: Array, weights: Array, curvatures: Array, spacing: float
) -> Array | None:
    (count, width), states = steady.shape, steady.copy()
    steering = sparse.kron(
        sparse.eye(count - 1, count, 1) - sparse.eye(count - 1, count), np.eye(width)[-1:]
    )
    gentleness = (SMOOTHING * chain.arms.min(initial=chain.wheelbase) / spacing) ** 2
    smoothness = gentleness * steering.T @ steering
    costs = sparse.diags(weights.ravel()) + smoothness
    kept = np.eye(width - 1, width)
    blocks = (
        np.column_stack([np.arange(count - 1), np.arange(1, count)]).ravel(),
        np.arange(0, 2 * count - 1, 2),
    )
    for _ in range(MOST_ROUNDS):
        rates, gradients = slopes(chain, states, curvatures), jacobians(chain, states, curvatures)
        defects = np.diff(states[:, :-1], axis=0) - spacing * (rates[:-1] + rates[1:]) / 2
        pairs = np.stack(
            [-kept - spacing / 2 * gradients[:-1], kept - spacing / 2 * gradients[1:]], 1
        )
        rule = sparse.bsr_matrix((pairs.reshape(-1, width - 1, width), *blocks))
        ties = sparse.vstack([sparse.eye(width, count * width), rule])
        slope = (weights * (states - steady)).ravel() + smoothness @ states.ravel()
        wanted = np.concatenate([-slope, first - states[0], -defects.ravel()])
        if not np.isfinite(wanted).all():
            return None
        step = spsolve(sparse.bmat([[costs, ties.T], [ties, None]], "csc"), wanted)
        step = step[: count * width].reshape(count, width)
        if not (size := abs(step[:, 1:]).max()) > SETTLED:
            return states + step if np.isfinite(size) else None
        states += step * min(1.0, LONGEST_STEP / size)
    return states if size < 100 * SETTLED else None
