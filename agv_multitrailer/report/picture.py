"""A figure as the bytes of a PNG file."""

from __future__ import annotations

import io

from matplotlib.figure import Figure

from ..output.names import PICTURE_SOURCE


def png_of(figure: Figure, dpi: int) -> bytes:
    picture = io.BytesIO()
    figure.savefig(picture, format="png", dpi=dpi, metadata={"Source": PICTURE_SOURCE})
    return picture.getvalue()
