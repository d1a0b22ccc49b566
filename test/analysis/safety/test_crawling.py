"""A pass must not rest on the slip of a fast train."""

import math

import numpy as np
import pytest
from support.samples.plants import write_map

from agv_multitrailer import load_scenario
from agv_multitrailer.analysis.check.verdict import judge

pytestmark = pytest.mark.compiled
RADIUS, SLIP, SPEED, TRAILERS = 5.0, 0.2, 2.0, 3


@pytest.mark.parametrize(("gap", "severity"), [(0.25, "warning"), (0.05, "failure"), (0.4, None)])
def test_a_column_inside_a_curve_is_judged_at_a_crawl_too(gap, severity, tmp_path):
    """With no slip, R² of an axle grows by hitch_offset² and shrinks by length²."""
    axle = math.sqrt(RADIUS**2 - 0.25**2 - 1.0 + TRAILERS * (0.3**2 - 1.2**2))
    edge = np.round(axle - 0.4 - gap, 2)
    body = {"front": 0.9, "rear": 0.2, "width": 0.8}
    scenario = {
        "trailers": [{"count": TRAILERS, "body": body}],
        "tyre": {"lateral_slip": SLIP},
        "path": {"type": "circle", "center": [0, RADIUS], "radius": RADIUS},
        "map": write_map(tmp_path, [(edge - 0.2, 4.9, edge, 5.1)], size=(18, 22), cell=0.01),
        "speed": SPEED,
        "safety": {"clearance": 0.28 if gap > 0.1 else 0.1, "crawl_clearance": 0.1},
    }
    judgement = judge(load_scenario(scenario))
    assert judgement.drives[0].lap["clearance"].min() > scenario["safety"]["clearance"]
    slow = [
        finding.severity
        for finding, fault in judgement.listing
        if finding.kind == "clearance" and "0.3 m/s" in fault.drive.name
    ]
    assert set(slow) == {severity} - {None}
