"""Samples of the release's traces.

These are the release's own outputs, held to catch unintended change. They are not reference values,
and say nothing of whether the physics is right. Derived gains may improve, so those that have are
given as the release derived them.

`multibody` is held on stiff wheels, since its bodies were rigid in the release. Where they fly or
fall, the release was wrong, and only the columns are held.
"""

import numpy as np
import pytest
from support.running.released import (
    DATA,
    EXACT,
    SCENARIOS,
    TOLERANCE,
    assert_in_order,
    assert_kept,
    pinned,
    read_rows,
)
from support.samples.trains import stiff

from agv_multitrailer import load_scenario, simulate

ENDINGS, BUNDLED = pinned("trace_endings"), pinned("bundled_scenarios")
FLY_OR_FALL = ("capsize", "paper_capsize", "relief")
POSE_TOLERANCE = 1e-3  # m and rad


@pytest.mark.parametrize(
    "name", [pytest.param(n, marks=[pytest.mark.compiled] * (n in BUNDLED)) for n in ENDINGS]
)
def test_a_trace_is_as_released(name):
    source = name if name in BUNDLED else SCENARIOS / f"{name}.yaml"
    leans = load_scenario(source).model == "multibody"
    result = simulate(
        stiff(source, **pinned("derived_gains").get(name, {})) if leans else load_scenario(source)
    )
    # A line for each column of the trace, and a column for each sampled row.
    sample = {line.pop("row"): line for line in read_rows(DATA / "traces" / f"{name}.csv")}
    assert_in_order(sample, result.trace)
    if name in FLY_OR_FALL:
        return
    ending = result.summary | {"rows": len(result.trace["t"])}
    assert_kept(ENDINGS[name], ending, {"abs": 0.011} if leans else EXACT)
    for column, values in sample.items():
        now, then = result.trace[column][[*map(int, values)]], [*map(float, values.values())]
        if not leans:
            np.testing.assert_allclose(now, then, rtol=0, atol=TOLERANCE, err_msg=column)
        elif column.endswith((".x", ".y", ".yaw", ".speed")):
            np.testing.assert_allclose(now, then, rtol=0, atol=POSE_TOLERANCE, err_msg=column)
