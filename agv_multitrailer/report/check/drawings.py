"""How a scenario's drawings were read, since wrong units or layers move the verdict."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ...inputs.dxf.document import read_document
from ...inputs.dxf.edges import LAYER
from ...scenario.drawings import geometry_of
from ...scenario.schema.drawing import Drawing
from ...scenario.schema.root import Scenario


def describe_drawings(scenario: Scenario) -> Iterator[str]:
    for title, drawing in (("Obstacles", scenario.map), ("Keep-out zones", scenario.keep_out)):
        if not isinstance(drawing, Drawing):
            continue
        from ...inputs.dxf.geometry import main_extent  # needs ezdxf

        document, geometry = read_document(drawing.file), geometry_of(drawing)
        layers = [*document.layers]
        counted = {layers[int(number)] for number in np.unique(geometry.edges[:, LAYER])}
        width, height = np.ptp(main_extent(geometry.edges), axis=0)
        text = f"{title}: {document.listed(counted)} of {Path(drawing.file).name}, "
        text += f"read in {geometry.units.in_words} as {width:.1f} x {height:.1f} m."
        if drawing is scenario.map and geometry.left_out:
            text += f" Left out: {document.listed(geometry.left_out)}."
        yield text
