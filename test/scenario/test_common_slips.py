"""A first-time user's slips are named, with what to write."""

import re

import pytest

from agv_multitrailer import InputError, load_scenario

DXF = "  0\nSECTION\n  2\nHEADER\n  0\nENDSEC\n  0\nEOF\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("speed: safe", "write it as {type: safe}"),
        ("path: Circle", "write it as {type: circle}"),
        ("floor: {friction: 0,55}", "floor.friction seems to have a comma"),
        ("tractor: {mass: 1,500}", "tractor.mass seems to have a comma"),
        ("tractor: {mass: 0,5 kg}", "tractor.mass seems to have a comma"),
        ("tractor: {mass: 1,5, track: 0,5}", "numbers seem to have commas"),
        ("tractor:\n  mass: 1,500", "no comma"),
        ("tractor: {cm: [0,5, 0, 0,3]}", "If a number has a comma"),
        ("stops: [{at: [3, 0], load: {tractor: 1,200}}]", "load.tractor seems to have a comma"),
    ],
)
def test_a_slip_is_named(text, message, tmp_path):
    (tmp_path / "a.yaml").write_text(text)
    with pytest.raises(InputError, match=re.escape(message)):
        load_scenario(tmp_path / "a.yaml")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("hall.dxf", DXF.encode()),
        ("HALL.DXF", b"AutoCAD Binary DXF\r\n\x1a\0"),
        ("route.csv", b"x,y\n0,0\n1,0\n"),
        ("route.txt", b"0 0\n1 0\n"),
        ("hall.png", b"\x89PNG\r\n\x1a\n\0\0"),
        ("hall.pgm", b"P2\n1 1\n255\n0\n"),
        ("map.yaml", b"image: hall.pgm\nresolution: 0.05\n"),
        ("graph.geojson", b'{"type": "FeatureCollection", "features": []}'),
    ],
)
def test_another_kind_of_file_is_told_where_it_belongs(name, content, tmp_path):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=r"not a scenario.*`map:`.*`path:`") as error:
        load_scenario(tmp_path / name)
    assert "SECTION" not in str(error.value)


def test_a_scenario_may_have_any_name(tmp_path):
    (tmp_path / "a.csv").write_text("speed: 0.7")
    assert load_scenario(tmp_path / "a.csv").speed == 0.7
