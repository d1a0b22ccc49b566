"""How long a hall of 100,000 mixed entities takes from its DXF file to the solver's obstacles."""

from __future__ import annotations

import json
import random
import tempfile
from pathlib import Path

from ezdxf.filemanagement import new
from measure import cost_of

ENTITIES = 100_000
HALL = 300_000  # mm
SHARES = {"line": 50, "polyline": 18, "arc": 7, "circle": 5, "block": 8, "text": 8}
SHARES |= {"hatch": 2, "spline": 1, "ellipse": 1}


def write_hall(file: Path) -> None:
    """With one free aisle, along y = 0."""
    drawing, draw = new(units=4), random.Random(0)
    space, rack = drawing.modelspace(), drawing.blocks.new("rack")
    rack.add_lwpolyline([(0, 0), (2700, 0), (2700, 1100), (0, 1100)], close=True)
    for post in (50, 2650):
        rack.add_circle((post, 550), 40)
    for kind in draw.choices([*SHARES], [*SHARES.values()], k=ENTITIES):
        x, y = draw.uniform(0, HALL), draw.choice((-1, 1)) * draw.uniform(6000, HALL / 3)
        points = [(x + draw.uniform(-900, 900), y + draw.uniform(-900, 900)) for _ in range(5)]
        if kind == "line":
            space.add_line(*points[:2])
        elif kind == "polyline":
            space.add_lwpolyline([(*points[0], 0.3), *((*p, 0) for p in points[1:])], "xyb")
        elif kind == "arc":
            space.add_arc((x, y), 900, 0, 90)
        elif kind == "circle":
            space.add_circle((x, y), 200)
        elif kind == "block":
            space.add_blockref("rack", (x, y), {"rotation": draw.uniform(0, 360)})
        elif kind == "text":
            space.add_text("Bay", dxfattribs={"insert": (x, y)})
        elif kind == "hatch":
            space.add_hatch().paths.add_polyline_path(points)
        elif kind == "spline":
            space.add_open_spline(points)
        else:
            space.add_ellipse((x, y), (500, 0), 0.5)
    drawing.saveas(file)


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_hall(folder / "hall.dxf")
        path = {"type": "waypoints", "points": [(10, 0), (40, 0)]}
        for command in ("run", "check"):
            for title, keys in (("no map", {}), (f"{ENTITIES} entities", {"map": "hall.dxf"})):
                (folder / "route.yaml").write_text(json.dumps({"path": path} | keys))
                cost = cost_of(
                    command, folder / "route.yaml", "--out", folder / "out", "--force", repeats=2
                )
                print(f"{command}, {title}: {cost.seconds:.1f} s, {cost.megabytes:.0f} MB")


if __name__ == "__main__":
    main()
