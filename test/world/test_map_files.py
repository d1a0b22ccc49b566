"""Nav2 map files, and the grids that they give."""

import io
import math
import os
import struct
import sys
import zlib

import numpy as np
import pytest
from support.paths import SHARED

from agv_multitrailer.errors import InputError
from agv_multitrailer.scenario.map_file import MapFile, read_map_file
from agv_multitrailer.world.occupancy import (
    FREE,
    OCCUPIED,
    UNKNOWN,
    Grid,
    occupied_boxes,
    read_grid,
    values_at,
)

DEPOT = SHARED / "plants" / "nav2-depot"
KEYS = {
    "image": "floor.img",
    "resolution": 0.5,
    "origin": [1, 2, 0.25],
    "negate": 0,
    "occupied_thresh": 0.65,
    "free_thresh": 0.25,
}


def pgm(*levels):
    return b"P5 %d 1 255\n" % len(levels) + bytes(levels)


def png(pixels, dtype=np.uint8, palette=None, **options):
    image = pytest.importorskip("PIL.Image").fromarray(np.array(pixels, dtype))
    if palette:
        image.putpalette(palette)
    image.save(file := io.BytesIO(), "PNG", **options)
    return file.getvalue()


def with_level_one_clear(content):
    """Pillow 10.2 cannot write this chunk for 16 bits."""
    chunk = b"tRNS\0\1"
    return content[:33] + struct.pack(">I6sI", 2, chunk, zlib.crc32(chunk)) + content[33:]


@pytest.fixture
def write(tmp_path):
    def write_map(content=b"P5 1 1 255\n\0", **changes):
        (tmp_path / "floor.img").write_bytes(content)
        lines = [f"{key}: {value}" for key, value in (KEYS | changes).items() if value is not None]
        (tmp_path / "floor.yaml").write_text("\n".join(lines))
        return tmp_path / "floor.yaml"

    return write_map


@pytest.fixture
def cells(write):
    return lambda content, **changes: read_grid(str(write(content, **changes))).cells.tolist()


def test_a_map_file_is_read_as_leniently_as_nav2_reads_it(write, tmp_path):
    found = read_map_file(write(resolution="'0.5'", mode="Scale", surveyor="Ann"))
    assert found == MapFile(tmp_path / "floor.img", 0.5, (1, 2, 0.25), 0.25, 0.65, False, "scale")


def test_negate_may_be_a_whole_number_or_a_truth_value(write):
    assert all(read_map_file(write(negate=word)).negate for word in (1, 2, "true", "Yes", "'1'"))
    assert not any(read_map_file(write(negate=word)).negate for word in (0, "False", "off", "'0'"))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"free_thresh": None}, "free_thresh is missing"),
        ({"image": "other.pgm"}, "image is 'other.pgm', but there is no such file"),
        ({"image": '"a\\0"'}, "no such file"),
        ({"image": []}, "image is a list"),
        ({"resolution": 0}, "resolution is 0 m; must be above 0"),
        ({"resolution": "0,05"}, "with a decimal point"),
        ({"origin": [0, 0]}, r"origin .* \[x, y, yaw\]"),
        ({"origin": "[0, nan, 0]"}, "finite"),
        ({"occupied_thresh": 65}, "at most 1"),
        ({"negate": 0.5}, "must be 0 or 1"),
        ({"mode": "ternary"}, "did you mean trinary"),
    ],
)
def test_a_faulty_map_file_is_refused_by_name_with_the_cause(write, changes, message):
    with pytest.raises(InputError, match=rf"floor\.yaml: .*{message}"):
        read_grid(str(write(**changes)))


def test_the_thresholds_split_the_grey_levels(cells):
    # 255 (1 - 0.65) = 89.25, and 255 (1 - 0.25) = 191.25.
    assert cells(pgm(89, 90, 191, 192)) == [[OCCUPIED, UNKNOWN, UNKNOWN, FREE]]
    assert cells(pgm(166, 165, 64, 63), negate=1) == [[OCCUPIED, UNKNOWN, UNKNOWN, FREE]]


def test_a_level_on_a_threshold_is_free_or_occupied(cells):
    found = cells(pgm(0, 1, 254, 255), free_thresh=0, occupied_thresh=1)
    assert found == [[OCCUPIED, UNKNOWN, UNKNOWN, FREE]]


def test_scale_mode_is_linear_between_the_thresholds(cells):
    # Darkness 0.6 and 0.4 lie 0.8 and 0.4 of the way from 0.2 to 0.7.
    found = cells(pgm(0, 102, 153, 255), mode="scale", free_thresh=0.2, occupied_thresh=0.7)
    assert found == [[100, 80, 40, 0]]


def test_raw_mode_keeps_levels_up_to_100_and_ignores_negate(cells):
    assert cells(pgm(0, 37, 100, 101, 255), mode="raw", negate=1) == [[0, 37, 100, -1, -1]]


@pytest.mark.parametrize(
    "make",
    [
        lambda: b"P5\n# by 3 scans\n2 2\n#\n255\n\x0a\x80\xff\xff",
        lambda: b"P2\r\n2 2 # size\r\n15\r\n0 8 # top\r\n15  15\r\n",
        lambda: b"P5 2 2 100\n\x00\x32\x64\x64",
        lambda: b"P5 2 2 1000\n" + struct.pack(">4H", 0, 500, 1000, 1000),
        lambda: b"P5 2 2 65535\n" + struct.pack(">4H", 255, 32768, 65280, 65535),
        lambda: png([[0, 128], [255, 255]]),
        lambda: png([[255, 32768], [65280, 65535]], np.uint16),
        lambda: png([[[0, 0, 255], [0, 255, 0]], [[255, 255, 0], [255] * 3]]),
        lambda: png([[2, 1], [0, 0]], palette=[255] * 3 + [128] * 3 + [0] * 3),
    ],
)
def test_every_kind_of_image_gives_the_same_grid_with_the_bottom_row_first(cells, make):
    assert cells(make()) == [[FREE, FREE], [OCCUPIED, UNKNOWN]]


def test_a_one_bit_image_is_black_and_white(cells):
    assert cells(png([[False, True]], bool)) == [[OCCUPIED, FREE]]


def test_colours_turn_grey_by_their_luma_rounded_down(cells):
    # 0.299 x 200 = 59.8, 0.587 x 100 = 58.7, 0.114 x 200 = 22.8
    colours = [[[200, 0, 0], [0, 100, 0], [0, 0, 200], [77, 77, 77]]]
    assert cells(png(colours), mode="raw") == [[59, 58, 22, 77]]


@pytest.mark.parametrize(
    "make",
    [
        lambda: png([[[0, 254]], [[0, 255]]]),
        lambda: png([[[0, 0, 0, 0]], [[0, 0, 0, 255]]]),
        lambda: png([[1], [0]], palette=[0] * 6, transparency=1),
        lambda: with_level_one_clear(png([[1], [0]], np.uint16)),
    ],
)
def test_any_transparency_is_unknown_except_in_raw_mode(cells, make):
    assert cells(make()) == cells(make(), mode="scale") == [[OCCUPIED], [UNKNOWN]]
    assert cells(make(), mode="raw") == [[0], [0]]


def png_that_claims(width, height):
    content = png([[0]])
    header = b"IHDR" + struct.pack(">II", width, height) + content[24:29]
    return content[:12] + header + struct.pack(">I", zlib.crc32(header)) + content[33:]


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: b"P5 10001 10000 255\n", "more than 100 million pixels"),
        (lambda: png_that_claims(10001, 10000), "more than 100 million pixels"),
        (lambda: png_that_claims(90000, 90000), "more than 100 million pixels"),
        (lambda: b"P5 2 2 255\n123", "cut short"),
        (lambda: b"P5 0 2 255\n", "damaged"),
        (lambda: b"P2 2 1 255\n1 x", "damaged"),
        (lambda: b"P2 2 1 15\n1 16", "damaged"),
        (lambda: b"P2 1 1 255\n \n", "cut short"),
        (lambda: png(np.arange(900).reshape(30, 30) ** 2 % 251)[:-90], "cut short"),
        (lambda: png([[0]])[1:], "not an image"),
    ],
)
def test_a_faulty_image_is_refused_by_name_with_the_cause(cells, make, message):
    with pytest.raises(InputError, match=rf"floor\.img: .*{message}"):
        cells(make())


def test_without_pillow_a_png_asks_for_it(cells, monkeypatch):
    monkeypatch.setitem(sys.modules, "PIL", None)
    with pytest.raises(InputError, match="pip install pillow"):
        cells(b"\x89PNG")


def test_a_grid_is_shared_and_read_only_until_either_file_changes(write):
    path = write(pgm(0))
    grid = read_grid(str(path))
    assert read_grid(str(path)) is grid
    assert not grid.cells.flags.writeable
    path.write_text(path.read_text().replace("negate: 0", "negate: 1"))
    assert read_grid(str(path)).cells[0, 0] == FREE
    path.with_suffix(".img").write_bytes(pgm(255))
    os.utime(path.with_suffix(".img"), (1, 1))
    assert read_grid(str(path)).cells[0, 0] == OCCUPIED


def test_values_are_looked_up_in_the_turned_map_and_unknown_outside_it():
    grid = Grid(np.array([[1, 2, 3], [4, 5, 6]], np.int8), 0.5, (10, 20, math.pi / 2))
    x = [9.9, 9.9, 9.1, 10.1, 8.9, 9.9, 9.9, math.nan, math.inf]
    y = [20.1, 21.4, 20.6, 20.1, 20.1, 19.9, 21.6, 20.1, math.inf]
    assert values_at(grid, x, y).tolist() == [1, 3, 5] + [UNKNOWN] * 6


def test_a_solid_rack_is_one_box_and_an_empty_floor_is_none():
    floor = np.full((6, 8), 99, np.int8)
    assert occupied_boxes(Grid(floor, 0.5, (0, 0, 0))).shape == (0, 4)
    floor[1:3, 2:8] = OCCUPIED
    boxes = occupied_boxes(Grid(floor, 0.5, (10, 20, math.pi / 2)))
    assert boxes == pytest.approx(np.array([[9, 22.5, 1.5, 0.5]]))


def test_boxes_cover_each_occupied_cell_once_and_no_other():
    floor = np.random.default_rng(1).choice([OCCUPIED] * 4 + [FREE, UNKNOWN], (30, 9))
    covers = np.zeros_like(floor)
    for x, y, length, width in occupied_boxes(Grid(floor.astype(np.int8), 1, (0, 0, 0))):
        covers[int(y - width) : int(y + width), int(x - length) : int(x + length)] += 1
    assert (covers == (floor == OCCUPIED)).all()


@pytest.mark.skipif(not DEPOT.is_dir(), reason="the public plant files are absent")
@pytest.mark.parametrize("name", ["depot", "depot_keepout"])
def test_the_depot_is_occupied_where_its_image_is_dark(name):
    grid = read_grid(str(DEPOT / f"{name}.yaml"))
    levels = np.frombuffer((DEPOT / f"{name}.pgm").read_bytes()[-604 * 307 :], np.uint8)
    assert ((grid.cells == OCCUPIED) == (levels <= 89).reshape(307, 604)[::-1]).all()
