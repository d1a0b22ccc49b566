"""A Nav2 map's image as an occupancy grid."""

from __future__ import annotations

import math
import re
import warnings
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..errors import InputError, error_prefix
from ..inputs.files import file_version, opened
from ..routes.route import Remark
from ..scenario.map_file import MapFile, map_remarks, read_map_file

UNKNOWN, FREE, OCCUPIED = -1, 0, 100
UNEXPLORED_GREY = 205  # what mapping programs save for a cell that they have not seen

MAX_PIXELS = 100_000_000
TOO_LARGE = f"more than {MAX_PIXELS // 10**6} million pixels; crop it, or make it coarser"
DAMAGED = "it is cut short or damaged; copy or save it again"
PGM_HEADER = re.compile(rb"P([25])" + rb"(?:\s|#[^\r\n]*[\r\n])+(\d{1,12})" * 3 + rb"\s")
# Rec. 601. Pillow rounds to 8 bits; Nav2's image library rounds to 16, and then down to 8.
GREY_FROM_RGB = (0.299, 0.587, 0.114, 0.5 / 257 - 0.5)

_Picture = tuple[NDArray[np.integer], int, NDArray[np.bool_] | None]  # grey, white, transparent


@dataclass(frozen=True, eq=False)
class Grid:
    """As in nav_msgs/OccupancyGrid: `cells[0, 0]` has its outer corner at `origin` (x, y, yaw)."""

    cells: NDArray[np.int8]  # by row along the map's y, then by column along its x
    resolution: float
    origin: tuple[float, float, float]


@dataclass(frozen=True, eq=False)
class _ImageGrid(Grid):
    doubted: Grid  # the same, but UNKNOWN where the thresholds have made unexplored floor free
    remarks: tuple[Remark, ...]


def read_grid(path: str) -> Grid:
    """The map that a map_server YAML file describes. Its cells are shared, and so read-only."""
    with error_prefix(path):
        description = read_map_file(Path(path))
    with error_prefix(description.image):
        return _read_cells(description, file_version(description.image))


def values_at(grid: Grid, x: ArrayLike, y: ArrayLike) -> NDArray[np.int8]:
    """The cells under points of the floor, and UNKNOWN outside the map."""
    dx, dy = np.subtract(x, grid.origin[0]), np.subtract(y, grid.origin[1])
    cos, sin = math.cos(grid.origin[2]), math.sin(grid.origin[2])
    with np.errstate(invalid="ignore"):  # a point at infinity is simply outside
        column = np.asarray((cos * dx + sin * dy) / grid.resolution)
        row = np.asarray((cos * dy - sin * dx) / grid.resolution)
    height, width = grid.cells.shape
    inside = (column >= 0) & (column < width) & (row >= 0) & (row < height)
    values = np.full(column.shape, UNKNOWN, np.int8)
    values[inside] = grid.cells[row[inside].astype(np.intp), column[inside].astype(np.intp)]
    return values


def is_unmapped(grid: Grid, x: ArrayLike, y: ArrayLike) -> NDArray[np.bool_]:
    """Whether points count as free floor, although the map does not show that they are."""
    values = values_at(grid.doubted if isinstance(grid, _ImageGrid) else grid, x, y)
    return (values != FREE) & (values != OCCUPIED)


def occupied_boxes(grid: Grid) -> NDArray[np.float64]:
    """Rows of centre x, y on the floor, and half length, half width along the map's own axes."""
    changes = np.diff(grid.cells == OCCUPIED, axis=1, prepend=False, append=False)
    rows, columns = np.divmod(np.flatnonzero(changes), changes.shape[1])
    row, left, right = rows[::2], columns[::2], columns[1::2]
    order = np.lexsort((row, right, left))  # equal runs follow each other, from the bottom up
    row, left, right = row[order], left[order], right[order]
    starts_box = np.ones(len(row), bool)
    starts_box[1:] = (np.diff(left) != 0) | (np.diff(right) != 0) | (np.diff(row) != 1)
    bottom, top = row[starts_box], row[np.roll(starts_box, -1)] + 1
    left, right = left[starts_box], right[starts_box]
    half = grid.resolution / 2
    along, across = (left + right) * half, (bottom + top) * half
    cos, sin = math.cos(grid.origin[2]), math.sin(grid.origin[2])
    x, y = grid.origin[0] + cos * along - sin * across, grid.origin[1] + sin * along + cos * across
    return np.column_stack([x, y, (right - left) * half, (top - bottom) * half])


@lru_cache(maxsize=4)
def _read_cells(description: MapFile, _image_version: object) -> Grid:
    grey, white, transparent = _read_pgm(description.image) or _read_picture(description.image)
    levels = np.arange(white + 1) * 65535 // white // 257  # Nav2 goes by way of 16 bits to 8
    cells = _occupancy_by_level(description)[levels][grey[::-1]]
    if transparent is not None and description.mode != "raw":
        cells[transparent[::-1]] = UNKNOWN
    cells = np.ascontiguousarray(cells)
    cells.flags.writeable = False
    is_doubted = (levels == UNEXPLORED_GREY)[grey[::-1]] & (cells == FREE)
    doubted = np.where(is_doubted, np.int8(UNKNOWN), cells) if is_doubted.any() else cells
    place = description.resolution, description.origin
    return _ImageGrid(cells, *place, Grid(doubted, *place), map_remarks(description))


def _occupancy_by_level(description: MapFile) -> NDArray[np.int8]:
    level = np.arange(256, dtype=np.float32)  # as in Nav2, for the same result at a threshold
    if description.mode == "raw":
        return np.where(level <= OCCUPIED, level, UNKNOWN).astype(np.int8)
    darkness = level / 255 if description.negate else 1 - level / 255
    free, occupied = description.free_thresh, description.occupied_thresh
    table = np.full(256, UNKNOWN, np.int8)
    table[darkness >= np.float32(occupied)] = OCCUPIED
    table[darkness <= np.float32(free)] = FREE
    if description.mode == "scale":
        between = table == UNKNOWN
        percent = (darkness[between] - np.float32(free)) / np.float32(occupied - free) * 100
        table[between] = np.floor(percent.astype(float) + 0.5)
    return table


def _check_size(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise InputError(f"at {width} x {height} it has {TOO_LARGE}")


def _read_pgm(path: Path) -> _Picture | None:
    """Not by Pillow, which takes 2 s for 2000 x 2000 pixels as text or with a white of 254."""
    with opened(path) as file:
        header = PGM_HEADER.match(file.read(65536))
        if not header:
            return None
        kind, width, height, white = map(int, header.groups())
        _check_size(width, height)
        count = width * height
        if not count or not 0 < white < 65536:
            raise InputError(DAMAGED)
        file.seek(header.end())
        if kind == 5:
            grey = np.fromfile(file, ">u2" if white > 255 else "u1", count)
        else:
            text = re.sub(rb"#[^\r\n]*", b"", file.read(16 * count + 65536)).strip()
            if text.translate(None, b"0123456789 \t\r\n"):
                raise InputError(DAMAGED)
            grey = np.fromstring(text, np.uint32, sep=" ")[:count]
    if grey.size < count or grey.max() > white:
        raise InputError(DAMAGED)
    return grey.reshape(height, width), white, None


def _read_picture(path: Path) -> _Picture:
    try:
        from PIL import Image
    except ImportError as error:
        raise InputError(
            f"reading it needs pillow ({error}); `pip install pillow` adds it"
        ) from None
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # of large images, for which we have our own limit
            image = Image.open(path, formats=("PNG", "BMP", "PPM", "JPEG"))
        with image:
            _check_size(*image.size)
            image.load()
            clear = image.info.get("transparency")
            if image.mode.startswith("I"):
                deep = np.asarray(image)
                return deep, 65535, None if clear is None else deep == clear
            if image.mode in ("1", "L") and clear is None:
                return np.asarray(image.convert("L")), 255, None
            colour, transparent = image.convert("RGBA"), None
            if clear is not None or "A" in image.mode:
                transparent = np.asarray(colour.getchannel("A")) < 255
            return np.asarray(colour.convert("RGB").convert("L", GREY_FROM_RGB)), 255, transparent
    except InputError:
        raise
    except Image.DecompressionBombError:
        raise InputError(f"it has {TOO_LARGE}") from None
    except Image.UnidentifiedImageError:
        raise InputError("it is not an image, or is damaged; save it as PGM or PNG") from None
    except (OSError, ValueError, SyntaxError, EOFError):  # all are Pillow's ways of saying so
        raise InputError(DAMAGED) from None
