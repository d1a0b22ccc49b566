"""DXF files that tests draw for themselves."""

import numpy as np
import pytest

from agv_multitrailer.scenario.load import load_without_warnings
from agv_multitrailer.world.site import boxes_of, read_site

MM, METRES, INCHES = 4, 6, 1


def new_drawing(units=METRES, version="R2010"):
    drawing = pytest.importorskip("ezdxf").new(version, units=units)
    return drawing, drawing.modelspace()


def saved(drawing, folder, name="hall.dxf", **options):
    drawing.saveas(folder / name, **options)
    return str(folder / name)


def on(layer, **values):
    return {"layer": layer, **values}


def rectangle(left, bottom, right, top):
    return [(left, bottom), (right, bottom), (right, top), (left, top)]


def site_of(file, **keys):
    return read_site(load_without_warnings({"map": {"file": file, **keys}})).map


def distances(grid, points):
    """From each point to the nearest of a map's boxes."""
    x, y, half_length, half_width, yaw = boxes_of(grid).T
    offsets = (np.array(points, complex)[:, None] - x - 1j * y) * np.exp(-1j * yaw)
    along, across = abs(offsets.real) - half_length, abs(offsets.imag) - half_width
    return np.hypot(along.clip(0), across.clip(0)).min(axis=1)
