"""Drawings as obstacles. Expected distances are closed forms, or come from ezdxf's own paths."""

import math
from pathlib import Path

import numpy as np
import pytest
import shapely
from support.samples.drawings import (
    INCHES,
    MM,
    distances,
    new_drawing,
    on,
    rectangle,
    saved,
    site_of,
)

from agv_multitrailer.errors import InputError
from agv_multitrailer.inputs.dxf import document
from agv_multitrailer.scenario.load import load_without_warnings
from agv_multitrailer.world.occupancy import FREE, OCCUPIED, values_at
from agv_multitrailer.world.rays import cast_rays
from agv_multitrailer.world.site import boxes_of, read_site

DOWN = {"extrusion": (0, 0, -1)}


def exploded(entities, matrix):
    """The lines of nested blocks, by ezdxf's own matrices and curves."""
    from ezdxf.path import make_path

    for entity in entities:
        if entity.dxftype() == "INSERT":
            for copy in entity.multi_insert():
                yield from exploded(copy.block(), copy.matrix44() @ matrix)
            continue
        curve = entity.construction_tool() if entity.dxftype() in ("SPLINE", "ELLIPSE") else None
        points = (curve or make_path(entity, segments=32)).flattening(2e-4)
        yield shapely.LineString([point.vec2 for point in matrix.transform_vertices(points)])


@pytest.mark.parametrize("form", ["asc", "bin"])
def test_curves_in_nested_blocks_are_within_a_millimetre_and_never_too_far(tmp_path, form):
    drawing, space = new_drawing()
    part = drawing.blocks.new("Part", base_point=(0.3, -0.2))
    part.add_line((0, 0, 1), (1, 0.5, 0))
    part.add_arc((1, 1), 0.5, 300, 100, dxfattribs=DOWN)
    part.add_circle((2, 0), 0.3)
    part.add_lwpolyline([(0, 2, 0.4), (1, 2, -0.9), (1, 3, 0.2)], "xyb", close=True)
    part.add_polyline2d([(2, 2, 0.5), (3, 2, 0), (3, 3, 0)], "xyb", dxfattribs=DOWN)
    part.add_polyline3d([(-1, -1, 0), (-2, -1, 1), (-2, -2, 2)])
    part.add_ellipse((0, -2), (0.8, 0.3), 0.4, 1, 5, dxfattribs=DOWN)
    part.add_spline([(3, 0), (4, 1), (5, -1), (6, 0)])
    part.add_rational_spline([(3, -2), (4, -1), (5, -3), (6, -2)], [1, 4, 0.5, 1])
    group = drawing.blocks.new("group")
    group.add_blockref("PART", (1, 2), {"rotation": 30, "xscale": -1}).grid((2, 1), (7, 0))
    space.add_blockref("group", (0, 0), {"rotation": 70, "xscale": 1.5, "yscale": 0.6})
    space.add_blockref("group", (-14, 3), on("a", rotation=-20, **DOWN))
    space.add_blockref("Part", (3, -9), on("b", extrusion=(0, 1, 1))).add_attrib("name", "A")
    from ezdxf.math import Matrix44

    lines = shapely.MultiLineString([*exploded(space, Matrix44())])
    points = shapely.get_coordinates(lines)
    points = points[np.random.RandomState(0).choice(len(points), 400)]
    points += np.random.RandomState(1).normal(0, 0.2, points.shape)
    found = distances(site_of(saved(drawing, tmp_path, fmt=form)), points @ [1, 1j])
    errors = found - shapely.distance(lines, shapely.points(points))
    assert -0.001 - 3e-4 < errors.min() < errors.max() < 3e-4  # what the reference is off by


def test_a_round_column_is_exact_for_clearance_lidar_and_grid(tmp_path):
    drawing, space = new_drawing(MM)
    space.add_lwpolyline(rectangle(-5000, -4000, 9000, 6000), close=True)
    space.add_circle((3000, 0), 400)
    hall, around = site_of(saved(drawing, tmp_path)), np.exp(1j * np.linspace(0, 6.3, 500))
    gaps = distances(hall, 3 + around)
    assert 0.6 - 0.00101 <= gaps.min() <= gaps.max() <= 0.6
    ranges = cast_rays(boxes_of(hall), 0, 0, 0, math.pi / 2, 4, 30)
    assert ranges == pytest.approx([2.6, 6, 5, 4], abs=0.001)
    for radius, value in ((0.4, OCCUPIED), (0.5, FREE), (0.3, FREE)):
        assert {*values_at(hall, 3 + radius * around.real, radius * around.imag)} == {value}


def test_areas_are_filled_but_for_their_islands(tmp_path):
    drawing, space = new_drawing()
    hatch = space.add_hatch()
    hatch.paths.add_polyline_path(rectangle(0, 0, 10, 10))
    hatch.paths.add_edge_path(flags=16).add_arc((5, 5), 2)
    half_disc = space.add_hatch(dxfattribs=DOWN).paths.add_edge_path()
    half_disc.add_line((-22, 0), (-18, 0))
    half_disc.add_arc((-20, 0), 2, 0, 180, ccw=False)
    space.add_mpolygon().paths.add_polyline_path([(28, 0, 1), (32, 0, 1)])
    space.add_hatch().paths.add_edge_path().add_ellipse((70, 0), (3, 0), 0.5)
    space.add_solid([(38, -2), (42, -2), (38, 2), (42, 2)])
    space.add_lwpolyline([(50, -5), (50, 5), (55, 5)], dxfattribs={"const_width": 2})
    space.add_lwpolyline([(59, 0, 1), (61, 0, 1)], "xyb", close=True).dxf.const_width = 2
    hall = site_of(saved(drawing, tmp_path))
    inside = np.array([1.5 + 1.5j, 20 + 1j, 30, 38.5, 50.5, 49.5 + 5.5j, 60 + 0.5j, 70])
    assert distances(hall, inside).max() <= 0.125
    assert {*values_at(hall, inside.real, inside.imag)} == {OCCUPIED}
    outside = np.array([5 + 5j, 20 - 1j, 30 + 3j, 43, 52, 48 + 6j, 60 + 3j, 70 + 2.5j])
    assert distances(hall, outside) == pytest.approx([2, 1, 1, 1, 1, 1, 1, 1], abs=0.0015)
    assert {*values_at(hall, outside.real, outside.imag)} == {FREE}


@pytest.mark.parametrize(
    ("first", "last"), [(0, 6.2832), (0, 6.28319), (0, 6.283), (-3.1416, 3.1416), (0, 0)]
)
def test_a_full_turn_in_rounded_angles_stays_full(tmp_path, first, last):
    (drawing, space), degrees = new_drawing(), (math.degrees(first), math.degrees(last))
    space.add_ellipse((0, 0), (2, 0), 0.5, first, last)
    space.add_arc((10, 0), 2, *degrees)
    space.add_hatch().paths.add_edge_path().add_ellipse((20, 0), (2, 0), 0.5, *degrees)
    space.add_hatch().paths.add_edge_path().add_arc((30, 0), 2, *degrees)
    beside = np.add.outer([0, 10, 20, 30], [-3, 3]).ravel()
    assert distances(site_of(saved(drawing, tmp_path)), beside) == pytest.approx(
        [1] * 8, abs=0.0011
    )


def test_a_closed_spline_through_points_is_round_where_it_closes(tmp_path):
    (drawing, space), points = new_drawing(), [(2, 0), (0, 2), (-2, 0), (0, -2)]
    space.add_spline(points).closed = True
    space.add_spline([(x + 10, y) for x, y in [*points, points[0]]]).closed = True
    around = np.add.outer([0, 10], 3 * np.exp(1j * np.pi * np.arange(0.25, 2, 0.5))).ravel()
    middle = 2 * 11 / 16 * 2**0.5  # a periodic cubic through 1, 0, -1, 0 is 11/16 after half a span
    gaps = distances(site_of(saved(drawing, tmp_path)), around)
    assert gaps == pytest.approx([3 - middle] * 8, abs=0.001)


def test_spaces_after_the_values_change_nothing(tmp_path):
    drawing, space = new_drawing(MM)
    space.add_circle((3000, 0), 1000)
    file = Path(saved(drawing, tmp_path))
    file.write_text(file.read_text().replace("\n", "  \n"))
    assert distances(site_of(str(file)), [0]) == pytest.approx(2, abs=0.001)


def test_a_hall_in_mm_that_says_inches_needs_its_units(tmp_path):
    drawing, space = new_drawing(INCHES)
    space.add_lwpolyline(rectangle(0, 0, 18_000, 12_000), close=True)
    file = saved(drawing, tmp_path)
    with pytest.raises(InputError, match=r"in inches, .* 457.2 m across"):
        site_of(file)
    gaps = [distances(site_of(file, units=units), [9 + 8j])[0] for units in ("mm", "in")]
    assert gaps == pytest.approx([4, 8], abs=1e-5)


def test_multilines_and_meshes_count(tmp_path):
    drawing, space = new_drawing()
    space.add_mline([(0, 0), (9, 0)], dxfattribs={"scale_factor": 0.4, "justification": 1})
    space.add_3dface([(x, y, 1) for x, y in rectangle(20, 0, 22, 2)])
    space.add_polyface().append_face([(x, y, 1) for x, y in rectangle(30, 0, 32, 2)])
    with space.add_mesh().edit_data() as mesh:
        mesh.add_face([(x, y, 1) for x, y in rectangle(40, 0, 42, 2)])
    gaps = distances(site_of(saved(drawing, tmp_path)), [4 + 1j, 19 + 1j, 29 + 1j, 39 + 1j])
    assert gaps == pytest.approx([0.8, 1, 1, 1], abs=1e-5)


@pytest.fixture
def layered(tmp_path):
    """Each line stands at its own x."""
    drawing, space = new_drawing()
    drawing.layers.add("Off").off()
    drawing.layers.add("Frozen").freeze()
    rack = drawing.blocks.new("rack")
    rack.add_line((0, 0), (0, 5))
    rack.add_line((1, 0), (1, 5), on("Feet"))
    for x, layer in enumerate(["Wände", "Off", "Defpoints"]):
        space.add_line((x, 0), (x, 5), on(layer))
    space.add_blockref("rack", (10, 0), on("Racks"))
    space.add_blockref("rack", (20, 0), on("Frozen"))
    space.add_line((30, 0), (30, 5), on("Wände", color=123))
    drawing.paperspace().add_line((31, 0), (31, 5))
    space.add_text("Aisle", dxfattribs={"insert": (32, 0)})
    space.add_point((33, 0))
    space.add_linear_dim((34, 2), (34, 0), (36, 0)).render()
    space.add_image(drawing.add_image_def("scan.png", (9, 9)), (0, 0), (9, 9), 0, on("Scan"))
    file = saved(drawing, tmp_path)
    # That colour becomes the tag for "invisible", which ezdxf 1.1 does not write.
    Path(file).write_bytes(Path(file).read_bytes().replace(b" 62\n123\n", b" 60\n1\n"))
    return file


@pytest.mark.parametrize(
    ("keys", "places", "remarks"),
    [
        ({}, [0, 10, 11], ["hidden_layers", "pictures"]),
        ({"ignore_layers": ["off", "frozen", "scan", "feet", "defpoints"]}, [0, 10], []),
        ({"ignore_layers": ["off", "frozen", "scan"]}, [0, 10, 11], ["hidden_layers"]),
        ({"layers": "RACKS"}, [10, 11], []),
        ({"layers": ["wände", "off"]}, [0, 1], []),
        ({"layers": ["Feet"]}, [11, 21], []),
        ({"layers": ["Racks"], "ignore_layers": "Feet"}, [10], []),
    ],
)
def test_layers_choose_what_counts(layered, keys, places, remarks):
    hall = site_of(layered, **keys)
    assert sorted(boxes_of(hall)[:, 0]) == places
    assert [remark.kind for remark in hall.remarks] == remarks


def test_an_unknown_layer_gets_the_list(layered):
    with pytest.raises(InputError, match=r"no layer 'walls'; .*'Feet', 'Frozen', .*'Wände'"):
        load_without_warnings({"map": layered}, ["map.layers=[walls]"])


def test_a_closed_outline_is_a_whole_zone_to_keep_out_of(tmp_path):
    drawing, space = new_drawing()
    space.add_lwpolyline(rectangle(0, 0, 30, 30), close=True)
    space.add_lwpolyline(rectangle(5, 5, 25, 25), close=True, dxfattribs=on("zone"))
    file = saved(drawing, tmp_path)
    keys = {"map": file, "keep_out": {"file": file, "layers": "zone"}}
    walls, zones = read_site(load_without_warnings(keys))
    assert distances(walls, [15 + 15j]) == pytest.approx(15)
    assert distances(zones, [15 + 15j]) <= 0.125


def external(drawing, space):
    drawing.add_xref_def("base.dwg", "base")
    space.add_blockref("base", (0, 0), on("odd"))


def cyclic(drawing, space):
    drawing.blocks.new("loop").add_blockref("loop", (1, 0))
    space.add_blockref("loop", (0, 0))


def endless(drawing, space):
    drawing.blocks.new("post").add_circle((0, 0), 1)
    space.add_blockref("post", (0, 0)).grid((30_000, 30_000), (1, 1))


@pytest.mark.parametrize(
    ("add", "message"),
    [
        (external, "'base' on the layer 'odd' is not in this file.*bind it"),
        (cyclic, "holds itself"),
        (endless, "more than 4,000,000 segments"),
        (lambda _, space: space.add_3dsolid(on("odd")), "'3DSOLID' .* 'odd' cannot be read"),
        (lambda _, space: space.add_line((0, 0), (math.nan, 1)), "not a number"),
        (lambda _, space: space.add_line((0, 0), (42_000, 0)), "in m, .* 42000 m across"),
        (lambda drawing, _: setattr(drawing, "units", 4), "in mm, .* 0.009 m across"),
        (lambda drawing, _: setattr(drawing, "units", 0), "give `units`"),
    ],
)
def test_what_cannot_be_read_is_refused(tmp_path, add, message):
    drawing, space = new_drawing()
    space.add_line((0, 0), (9, 0))
    add(drawing, space)
    if solids := space.query("3DSOLID"):
        solids[0].sat = ["400 0 1 0"]  # an empty one is not saved
    with pytest.raises(InputError, match=message):
        site_of(saved(drawing, tmp_path))


BARE = (
    "0\nSECTION\n2\nENTITIES\n0\nLINE\n8\nw\n10\n0\n20\n0\n11\n9000\n21\n0\n{}0\nENDSEC\n0\nEOF\n"
)


def test_a_file_without_a_header_needs_units_and_an_unknown_entity_is_refused(tmp_path):
    (file := tmp_path / "r12.DXF").write_text(BARE.format("0\nAEC_WALL\n100\nAcDbEntity\n8\naec\n"))
    with pytest.raises(InputError, match="does not state units"):
        site_of(str(file))
    with pytest.raises(InputError, match="'AEC_WALL' entity on the layer 'aec'"):
        site_of(str(file), units="mm")
    assert distances(site_of(str(file), units="mm", layers="w"), [10]) == pytest.approx(1, abs=1e-5)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("hall.dwg", "", "DWG.*save it as DXF"),
        ("hall.dxf", "AC1032", "DWG.*save it as DXF"),
        ("hall.dxf", "", "empty"),
        ("hall.dxf", "x,y", "not DXF"),
        ("hall.dxf", BARE.format("")[:-15], "cut short"),
    ],
)
def test_other_files_are_named_for_what_they_are(tmp_path, name, content, message):
    pytest.importorskip("ezdxf")
    (tmp_path / name).write_text(content)
    with pytest.raises(InputError, match=message):
        site_of(str(tmp_path / name))


def test_the_number_of_entities_is_limited(layered, monkeypatch):
    monkeypatch.setattr(document, "MAX_ENTITIES", 5)
    with pytest.raises(InputError, match="more than 5 entities"):
        site_of(layered)


def test_a_stray_far_away_leaves_the_grid_fine(tmp_path):
    drawing, space = new_drawing()
    for y in range(20):
        space.add_line((5e5, 5e6 + y), (5e5 + 30, 5e6 + y))
    space.add_line((0, 0), (1, 1))
    hall = site_of(saved(drawing, tmp_path))
    assert (hall.resolution, hall.cells.shape) == (0.05, (421, 641))
    assert (hall.cells == OCCUPIED).sum() == 20 * 601


def test_the_sample_plant_is_the_same_as_its_picture():
    pytest.importorskip("ezdxf")
    drawn, pictured = map(load_without_warnings, ("plant_drawing", "plant_ring"))
    points = np.random.RandomState(0).uniform(0, (42, 26), (500, 2)) @ [1, 1j]
    assert Path(drawn.map.file).name == "hall.dxf"
    for ours, theirs in zip(read_site(drawn), read_site(pictured), strict=True):
        free = points[distances(theirs, points) > 0]
        assert distances(ours, free) == pytest.approx(distances(theirs, free), abs=1e-5)
