"""`check` on what route and map files say, and on how Nav2 would read them."""

import numpy as np
import pytest
from PIL import Image
from support.samples.graphs import lif, nav2, on_graph

from agv_multitrailer.analysis.check.verdict import judge
from agv_multitrailer.scenario.checks.warnings import warnings_for
from agv_multitrailer.scenario.load import load_without_warnings
from agv_multitrailer.world.occupancy import Grid, is_unmapped

ENDS = {"A": (0, 0), "B": (12, 0)}
BENT = nav2(ENDS, ("AB", {"coordinates": [[0, 0], [3, 3], [9, 3], [12, 0]]}))
TRAIN = {"trailers": [{}], "speed": 0.8}


def hall(folder, patch, grey=0, yaw="0", mode="trinary"):
    """40 m square about the origin, in cells of 0.1 m; the patch is left, right, bottom, top."""
    cells = np.full((400, 400), 254, np.uint8)
    left, right, bottom, top = (round(10 * value) + 200 for value in patch)
    cells[bottom:top, left:right] = grey
    Image.fromarray(cells[::-1]).save(folder / "hall.png")
    (folder / "hall.yaml").write_text(
        f"image: hall.png\nmode: {mode}\nresolution: 0.1\norigin: [-20, -20, {yaw}]\n"
        "negate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.25\n"
    )
    return {"map": str(folder / "hall.yaml"), **TRAIN}


def straight(**keys):
    return load_without_warnings(
        {"path": {"type": "waypoints", "points": [*ENDS.values()]}, **keys}
    )


def found(scenario):
    return [(finding.kind, finding.severity) for finding in judge(scenario).findings]


def test_a_broken_restriction_fails(tmp_path):
    graph = lif(ENDS, ("AB", {"maxHeight": 0.1}))
    assert found(on_graph(tmp_path, graph, "AB", **TRAIN)) == [("height", "failure")]


@pytest.mark.parametrize(("y", "severity"), [(-0.2, "failure"), (-1.1, "failure"), (-3, "warning")])
def test_a_bent_edge_fails_if_its_chord_lacks_clearance(tmp_path, y, severity):
    scenario = on_graph(tmp_path, BENT, "AB", **hall(tmp_path, (6, 6.4, y, y + 0.4)))
    assert found(scenario) == [("bent_edge", severity)]


def test_a_turned_map_is_also_driven_unturned(tmp_path):
    keys = hall(tmp_path, (6, 6.4, -0.2, 0.2), yaw="0.15")
    [finding] = judge(straight(**keys)).findings
    assert (finding.kind, finding.severity) == ("map_yaw", "warning")
    assert "hits" in finding.text
    assert (finding.x, finding.y) == pytest.approx((6, 0), abs=0.25)
    assert found(on_graph(tmp_path, nav2(ENDS, "AB"), "AB", **keys)) == [("map_yaw", "failure")]


@pytest.mark.parametrize(("grey", "mode"), [(205, "trinary"), (150, "scale")])
def test_one_doubtful_cell_between_the_wheels_is_unmapped(tmp_path, grey, mode):
    keys = hall(tmp_path, (6, 6.1, 0.1, 0.2), grey, mode=mode)
    assert found(straight(**keys)) == [("unmapped", "warning")]


def test_any_grid_tells_where_it_is_unmapped():
    grid = Grid(np.array([[0, 100, -1, 40]], np.int8), 1.0, (0, 0, 0))
    assert is_unmapped(grid, np.arange(5) + 0.5, 0.5).tolist() == [False, False, True, True, True]


@pytest.mark.parametrize("yaw", ["-nan", "nan", ".nan"])
def test_a_yaw_of_nan_is_zero_with_a_warning(tmp_path, yaw):
    scenario = straight(**hall(tmp_path, (6, 6.4, -0.2, 0.2), yaw=yaw))
    assert any("yaw of nan" in text for text in warnings_for(scenario))
    assert {("collision", "failure"), ("map_origin", "warning")} <= {*found(scenario)}
