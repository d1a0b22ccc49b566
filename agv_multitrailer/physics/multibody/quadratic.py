"""A quadratic form in one body's six accelerations, and the steps that minimise it.

E = ½ ξᵀ M ξ, with ξ = (1, x, y, yaw, z, lean x, lean y). The leading 1 puts known forces into the
same symmetric matrix: M[i, ONE] is minus the force on i. Only the lower triangle is stored.
"""

from __future__ import annotations

from ...kernels import Numbers, kernel, unrolled

SIZE = 7
ONE, X, Y, YAW, Z, LEAN_X, LEAN_Y = range(SIZE)
PLANAR = Z  # the number of variables before those of heave and lean
CELLS = SIZE * SIZE


@kernel
def at(i: int, j: int) -> int:
    """The cell of M[i, j]."""
    return SIZE * i + j if i > j else SIZE * j + i


@unrolled
def add_form(form: Numbers, other: Numbers) -> None:
    """M += the other."""
    for i in range(1, SIZE):
        for j in range(i + 1):
            form[SIZE * i + j] += other[SIZE * i + j]


@unrolled
def copy_form(form: Numbers, other: Numbers, count: int) -> None:
    """M = the other, in the first `count` variables."""
    for i in range(1, count):
        for j in range(i + 1):
            form[SIZE * i + j] = other[SIZE * i + j]


@unrolled
def add_square(form: Numbers, row: Numbers, weight: float) -> None:
    """E += ½ weight (row · ξ)²."""
    for i in range(1, SIZE):
        factor = weight * row[i]
        for j in range(i + 1):
            form[SIZE * i + j] += factor * row[j]


@unrolled
def substitute(form: Numbers, i: int, j: int, factor: float) -> None:
    """The change of variables ξ[i] → ξ[i] + factor ξ[j]."""
    if j != ONE:
        form[at(j, j)] += factor * (2.0 * form[at(i, j)] + factor * form[at(i, i)])
    for k in range(SIZE):
        if k != j:
            form[at(j, k)] += factor * form[at(i, k)]


@kernel
def turned_matrix(
    xx: float, xy: float, yy: float, cos: float, sin: float
) -> tuple[float, float, float]:
    """R M Rᵀ, for a symmetric 2 by 2 matrix and a rotation."""
    return (
        cos * cos * xx - 2.0 * cos * sin * xy + sin * sin * yy,
        cos * sin * (xx - yy) + (cos * cos - sin * sin) * xy,
        sin * sin * xx + 2.0 * cos * sin * xy + cos * cos * yy,
    )


@unrolled
def rotate(form: Numbers, i: int, count: int, cos: float, sin: float) -> None:
    """M → R M Rᵀ, where R turns the vector (ξ[i], ξ[i + 1]). Rows from `count` on are zero."""
    xx, xy, yy = at(i, i), at(i, i + 1), at(i + 1, i + 1)
    form[xx], form[xy], form[yy] = turned_matrix(form[xx], form[xy], form[yy], cos, sin)
    for k in range(count):
        if k < i or k > i + 1:
            x, y = at(i, k), at(i + 1, k)
            form[x], form[y] = cos * form[x] - sin * form[y], sin * form[x] + cos * form[y]


@unrolled
def eliminate(form: Numbers, k: int, count: int, rules: Numbers) -> None:
    """Gaussian elimination of ξ[k] among the first `count`: M[i, j] -= M[i, k] M[k, j] / M[k, k].

    The rule that gives ξ[k] from the others is kept in row k of `rules`.
    """
    per_pivot, form[at(k, k)] = -1.0 / form[at(k, k)], 0.0
    for i in range(count - 1, -1, -1):
        if i != k:
            rules[SIZE * k + i] = factor = per_pivot * form[at(k, i)]
            for j in range(i + 1 if i != ONE else 0):
                if j != k:
                    form[SIZE * i + j] += factor * form[at(k, j)]
            form[at(k, i)] = 0.0


@unrolled
def eliminate_joined(form: Numbers, k: int, damping: float, force: float, rules: Numbers) -> None:
    """Eliminate a ξ[k] on which the body ahead exerts force - damping (ξ[k] - its own ξ[k]).

    Afterwards index k stands for that body's.
    """
    pivot, known = form[at(k, k)], form[at(k, ONE)]
    per_pivot = 1.0 / (pivot + damping)
    held, form[at(k, ONE)] = damping * per_pivot, known - force
    for i in range(SIZE - 1, -1, -1):
        if i != k:
            rules[SIZE * k + i] = factor = -per_pivot * form[at(k, i)]
            for j in range(i + 1 if i != ONE else 0):
                if j != k:
                    form[SIZE * i + j] += factor * form[at(k, j)]
            form[at(k, i)] *= held
    rules[SIZE * k + k] = held
    form[at(k, k)], form[at(k, ONE)] = held * pivot, held * known + force * pivot * per_pivot


@unrolled
def recover(motion: Numbers, k: int, count: int, rules: Numbers) -> None:
    """Back substitution: ξ[k] = Σ rule[j] ξ[j], over the others of the first `count`."""
    value = rules[SIZE * k + ONE]
    for j in range(1, count):
        if j != k:
            value += rules[SIZE * k + j] * motion[j]
    motion[k] = value


@unrolled
def recover_joined(motion: Numbers, k: int, rules: Numbers) -> None:
    """`eliminate_joined`, backward: ξ[k] is that of the body ahead at first."""
    held = rules[SIZE * k + k] * motion[k]
    recover(motion, k, SIZE, rules)
    motion[k] += held
