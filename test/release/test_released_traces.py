"""Samples of the release's traces.

These are the release's own outputs, held to catch unintended change. They are not reference
values, and say nothing of whether the physics is right. The bundled scenarios use derived gains, so
a deliberate improvement of those gains moves their samples too.
"""

import numpy as np
import pytest
from support.released import (
    DATA,
    SCENARIOS,
    TOLERANCE,
    assert_in_order,
    assert_kept,
    pinned,
    read_rows,
)

from agv_multitrailer import load_scenario, simulate

ENDINGS, BUNDLED = pinned("trace_endings"), pinned("bundled_scenarios")


@pytest.mark.parametrize(
    "name", [pytest.param(n, marks=[pytest.mark.compiled] * (n in BUNDLED)) for n in ENDINGS]
)
def test_a_trace_is_as_released(name):
    result = simulate(load_scenario(name if name in BUNDLED else SCENARIOS / f"{name}.yaml"))
    assert_kept(ENDINGS[name], result.summary | {"rows": len(result.trace["t"])})
    # A line for each column of the trace, and a column for each sampled row.
    sample = {line.pop("row"): line for line in read_rows(DATA / "traces" / f"{name}.csv")}
    assert_in_order(sample, result.trace)
    for column, values in sample.items():
        now, then = result.trace[column][[*map(int, values)]], [*map(float, values.values())]
        np.testing.assert_allclose(now, then, rtol=0, atol=TOLERANCE, err_msg=column)
