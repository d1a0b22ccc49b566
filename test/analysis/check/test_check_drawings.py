"""`check` and `sweep` on a hall that is a drawing."""

import html
import json

import numpy as np
import pytest
from support.running.browser import chromium, watched
from support.running.commands import checked
from support.samples.drawings import INCHES, METRES, MM, new_drawing, on, rectangle, saved
from support.samples.plants import waypoints, write_map

from agv_multitrailer import load_scenario, simulate
from agv_multitrailer.cli.main import main
from agv_multitrailer.output.names import is_ours

TRAIN = {"speed": 1, "step": 0.04, "trailers": [{"count": 2}]}
STRAIGHT = TRAIN | {"path": waypoints((0, 0), (9, 0))}
HALF_WIDTH = 0.39  # of the tractor
SIZES = {MM: 0.001, METRES: 1, INCHES: 0.0254}


def hall(folder, rack, units=MM):
    """With a route that turns left round the rack."""
    (drawing, space), scale = new_drawing(units), 1 / SIZES[units]
    for layer, edges in (("walls", (-6, -3, 11, 10)), ("racks", rack)):
        space.add_lwpolyline(np.array(rectangle(*edges)) * scale, close=True, dxfattribs=on(layer))
    route = np.array([(0, 0, 0), (5, 0, 2**0.5 - 1), (8, 3, 0), (8, 7, 0)]) * (scale, scale, 1)
    space.add_lwpolyline(route, "xyb", dxfattribs=on("route"))
    file = saved(drawing, folder, f"hall_{units}.dxf")
    return TRAIN | {"map": file, "path": {"type": "file", "file": file}}


def least_clearance(keys):
    return simulate(load_scenario(keys)).summary["metrics"]["min_clearance"]


@pytest.mark.parametrize("seed", range(3))
def test_any_units_and_a_centimetre_grid_give_the_same_clearance(tmp_path, seed):
    rack = np.array([2, 1.8, 6.2, 5]) + np.random.RandomState(seed).uniform(-0.2, 0.2, 4)
    found = [least_clearance(hall(tmp_path, rack, units)) for units in SIZES]
    assert 0 < found[0] < 1.5
    assert found == pytest.approx([found[0]] * 3, abs=1e-6)
    walls = [(-7, -4, 12, -3), (-7, 10, 12, 11), (-7, -4, -6, 11), (11, -4, 12, 11)]
    grid = write_map(tmp_path, [*walls, rack], size=(19, 15), origin=(-7, -4, 0), cell=0.01)
    path = waypoints((0, 0), (8, 0), (8, 7), corner_radius=3)
    on_grid = least_clearance(TRAIN | {"map": grid, "path": path})
    assert on_grid == pytest.approx(found[0], abs=0.015)


def test_a_contact_has_its_depth_and_layer_and_the_results_land_on_the_drawing(tmp_path):
    keys = hall(tmp_path, (4, 0.2, 6, 2)) | STRAIGHT
    summary = checked(tmp_path, keys, map={"file": keys["map"], "ignore_layers": "route"})
    (finding,) = summary["findings"]
    assert (
        "on its left; the train overlaps it by 0.20 m. It is on the layer 'racks'"
        in (finding["text"])
    )
    assert "0.70 m to the right" in finding["cure"]  # 0.39 - 0.2 + 0.5, and the line wavers
    out = tmp_path / "out"
    drawing = pytest.importorskip("ezdxf").readfile(out / "envelope.dxf")
    (ring,) = drawing.modelspace().query("LWPOLYLINE[layer=='envelope']")
    top = max(y for _, y in ring.get_points("xy"))
    assert (drawing.units, top) == (MM, pytest.approx(1000 * HALF_WIDTH, abs=5))
    assert is_ours(out / "envelope.dxf")
    assert load_scenario(out / "summary.json").map.ignore_layers == ("route",)
    with chromium() as browser, watched(browser.new_page()) as page:
        page.goto((out / "report.html").as_uri())
        size = page.evaluate("(({width, height}) => [width, height])(map.lastChild.getBBox())")
    assert size == pytest.approx([17, 13], abs=1e-3)


def test_a_line_across_the_way_fails(tmp_path):
    drawing, space = new_drawing()
    space.add_line((5, -4), (5.5, 4))
    findings = checked(tmp_path, STRAIGHT, map=saved(drawing, tmp_path))["findings"]
    assert ["right across" in f["cure"] for f in findings if f["severity"] == "failure"] == [True]


def test_a_route_in_other_coordinates_than_its_map_fails(tmp_path, capsys):
    drawing, space = new_drawing()
    space.add_lwpolyline(rectangle(1000, -5, 1030, 15), close=True, dxfattribs=on("walls"))
    space.add_circle((1010, 0), 0.2, on("columns"))
    keys = {"file": saved(drawing, tmp_path), "layers": "walls"}
    findings = checked(tmp_path, STRAIGHT, map=keys)["findings"]
    (failure,) = [one for one in findings if one["severity"] == "failure"]
    assert (failure["kind"], "(1015.0, 5.0)" in failure["cure"]) == ("off_map", True)
    for text in (capsys.readouterr().out, (tmp_path / "out" / "report.html").read_text()):
        assert "read in m as 30.0 x 20.0 m. Left out: 'columns'." in html.unescape(text)


def test_a_sweep_takes_its_drawing_along(tmp_path):
    keys = hall(tmp_path, (4, 0.2, 6, 2))
    keys |= {"map": {"file": "hall_4.dxf"}, "path": {"type": "file", "file": "./hall_4.dxf"}}
    (tmp_path / "hall.yaml").write_text(json.dumps(keys))
    arguments = ["--vary", "map.layers=walls,racks", "--workers", "1", "--out", str(tmp_path / "o")]
    main(["sweep", str(tmp_path / "hall.yaml"), *arguments])
    rows = (tmp_path / "o" / "sweep.csv").read_text().splitlines()[1:]
    assert [("completed" in row, "collision" in row) for row in rows] == [
        (True, False),
        (False, True),
    ]
