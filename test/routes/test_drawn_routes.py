"""Routes on a layer of a drawing."""

import cmath
import math

import numpy as np
import pytest
import shapely
from support.samples.drawings import INCHES, MM, new_drawing, on, saved

from agv_multitrailer.errors import InputError
from agv_multitrailer.report.check.exports import route_dxf_text
from agv_multitrailer.scenario.files import route_of
from agv_multitrailer.scenario.load import load_without_warnings, on_route


def route_in(file, **keys):
    path = {"type": "file", "file": str(file), "corner_radius": 2, **keys}
    return route_of(load_without_warnings({"path": path}).path)


def length_of(route):
    return sum(stretch.length for stretch in route.stretches)


def points_of(route):
    for x, y, yaw, length, turn, _ in route.stretches:
        for share in np.linspace(0, 1, 9):
            chord = length * share * np.sinc(share * turn / math.tau)
            yield complex(x, y) + cmath.rect(chord, yaw + share * turn / 2)


def test_entities_in_any_order_make_one_route_with_exact_arcs(tmp_path):
    drawing, space = new_drawing(MM)
    space.add_arc((10_000, -1500), 1500, -90, 90)  # driven clockwise
    space.add_line((2000, -3000), (4000, -3000))  # drawn backwards
    space.add_line((0, 0), (9992, 0))
    space.add_line((10_000, -3000), (4000, -3000))
    space.add_line((4000, -3000), (2000, -3000))  # twice
    file = saved(drawing, tmp_path)
    route = route_in(file)
    assert route.stretches[0][:3] == (0, 0, 0)
    assert length_of(route) == pytest.approx(18 + 1.5 * math.pi)
    assert [s.length / s.turn for s in route.stretches if abs(s.turn) > 1e-6] == pytest.approx(
        [-1.5, -1.5]
    )
    assert not route.tight_corners
    assert route_in(file, flip=True).stretches[0][:3] == pytest.approx((2, -3, 0))


@pytest.mark.parametrize("flip", [False, True])
def test_a_loop_begins_at_its_first_entity(tmp_path, flip):
    drawing, space = new_drawing()
    space.add_line((0, 0), (9, 0))
    space.add_arc((0, 3), 3, 90, 270)
    space.add_lwpolyline([(9, 0, 1), (9, 6, 0), (0, 6, 0)], "xyb")
    route = route_in(saved(drawing, tmp_path), flip=flip)
    assert route.is_closed
    assert route.stretches[0][:2] == pytest.approx((0, 0), abs=1e-9)
    assert length_of(route) == pytest.approx(18 + 6 * math.pi)
    assert sum(s.turn for s in route.stretches) == pytest.approx(-math.tau if flip else math.tau)


def test_a_spline_keeps_its_place_and_its_curvature(tmp_path):
    drawing, space = new_drawing()
    space.add_line((-5, 0), (0, 0))
    space.add_open_spline([(0, 0), (3, 0), (6, 6)], degree=2)  # y = x² / 6, of radius 3 at x = 0
    route = route_in(saved(drawing, tmp_path), corner_radius=5)
    points = np.array([*points_of(route)])
    assert points.imag == pytest.approx(points.real.clip(0) ** 2 / 6, abs=0.001)
    assert points[-1] == pytest.approx(6 + 6j)
    assert max(s.turn / s.length for s in route.stretches) == pytest.approx(1 / 3, rel=0.05)
    assert not route.tight_corners


def test_a_corner_beside_an_arc_is_rounded_and_the_rest_of_the_arc_stays(tmp_path):
    drawing, space = new_drawing()
    space.add_lwpolyline([(0, -20, math.tan(math.pi / 8)), (20, 0, 0), (30, 0, 0)], "xyb")
    route = route_in(saved(drawing, tmp_path))
    far = [point for point in points_of(route) if point.imag < -6]
    assert np.abs(far) == pytest.approx(20)
    assert min(s.length / abs(s.turn) for s in route.stretches if abs(s.turn) > 0.01) > 1.99


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ([[(9050, 0), (20_000, 0)]], r"gap of 50 mm between \(9000, 0\) mm and \(9050, 0\) mm"),
        ([[(9000, 0), (20_000, 0)], [(9000, 4), (9000, 9000)]], r"branches at \(9000, 0\) mm"),
        ([[(9000, 0), (20_000, 0)], [(9000, 0), (9000, 9000)]], r"branches at \(9000, 0\) mm"),
        ([[(0, 900), (900, 900), (0, 2000), (0, 900)]], r"separate lines, .* \(0, 900\) mm"),
    ],
)
def test_no_part_of_a_route_is_skipped(tmp_path, lines, message):
    drawing, space = new_drawing(MM)
    for points in [[(0, 0), (9000, 0)], *lines]:
        space.add_lwpolyline(points)
    with pytest.raises(InputError, match=message):
        route_in(saved(drawing, tmp_path))


def test_the_routes_layer_is_no_obstacle_even_on_another_route(tmp_path):
    drawing, space = new_drawing(0)
    space.add_line((0, 900), (900, 900), on("Walls"))
    space.add_line((0, 0), (900, 0), on("AGV"))
    file = saved(drawing, tmp_path)
    keys = {"map": {"file": file, "units": "cm"}, "path": {"type": "file", "file": file}}
    with pytest.raises(InputError, match=r"path\.layer; .* 'AGV', 'Walls'"):
        load_without_warnings(keys)
    scenario = load_without_warnings(keys, ["path.layer=agv"])
    assert length_of(route_of(scenario.path)) == pytest.approx(9)
    assert on_route(scenario, [(0, 0), (5, 0)]).map.ignore_layers == ("agv",)


def test_a_written_route_reads_back_in_the_drawings_units(tmp_path):
    drawing, space = new_drawing(INCHES)
    space.add_line((0, 900), (900, 900))
    scenario = load_without_warnings({"map": saved(drawing, tmp_path)})
    (file := tmp_path / "route.dxf").write_text(
        route_dxf_text(scenario, [[(0, 0, 0), (25.4, 0, 1), (25.4, 8, 0)]])
    )
    assert length_of(route_in(file)) == pytest.approx(25.4 + 4 * math.pi)
    (line,) = pytest.importorskip("ezdxf").readfile(file).modelspace()
    assert shapely.LineString(line.get_points("xy")).bounds[2] == pytest.approx(1000)


def test_a_flipped_csv_keeps_each_limit_on_its_stretch(tmp_path):
    (file := tmp_path / "route.csv").write_text("x,y,speed_limit\n0,0,0.3\n4,0,0.8\n10,0,0.8\n")
    stretches = route_in(file, flip=True).stretches
    assert [(s.x, s.speed_limit) for s in stretches] == [(10, 0.8), (pytest.approx(4), 0.3)]
    with pytest.raises(InputError, match=r"path\.units is for a \.dxf"):
        route_in(file, units="mm")
