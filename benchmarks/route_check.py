"""What `check` costs: five trailers on a 50 m map at 3 cm, for 200 m and for ten times that."""

from __future__ import annotations

import json
import tempfile
from pathlib import Path

import numpy as np
from measure import cost_of

CELL, CELLS = 0.03, 1667
# About 200 m with eight corners, round the hall and into one of its aisles.
LAP = [(25, 4), (46, 4), (46, 46), (31, 46), (31, 23), (19, 23), (19, 46), (4, 46), (4, 4), (25, 4)]


def write_hall(folder: Path) -> None:
    """Racks and walls with ragged edges, as a laser scanner maps them."""
    x, y = np.meshgrid(*[CELL * np.arange(CELLS)] * 2)
    x, y = np.random.RandomState(0).normal([x, y], 0.02)
    is_wall = (abs(x - 25) > 24.5) | (abs(y - 25) > 24.5)
    is_rack = (
        (abs(x - 25) < 15) & (abs(y - 25) < 15) & (y % 4 < 1.2) & ((abs(x - 25) > 9.5) | (y < 18))
    )
    pixels = np.where(is_wall | is_rack, 0, 254).astype(np.uint8)[::-1]
    (folder / "hall.pgm").write_bytes(f"P5 {CELLS} {CELLS} 255\n".encode() + pixels.tobytes())
    keys = {"image": "hall.pgm", "resolution": CELL, "origin": [0, 0, 0], "negate": 0}
    (folder / "hall.yaml").write_text(
        json.dumps(keys | {"occupied_thresh": 0.65, "free_thresh": 0.25})
    )


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_hall(folder)
        for laps in (1, 10):
            path = {"type": "waypoints", "points": LAP * laps}
            scenario = {"map": "hall.yaml", "path": path, "trailers": [{"count": 5}]}
            (folder / "route.yaml").write_text(json.dumps(scenario))
            cost = cost_of(
                "check", folder / "route.yaml", "--out", folder / "out", "--force", repeats=2
            )
            summary = json.loads((folder / "out" / "summary.json").read_text())
            print(
                f"check, {summary['metrics']['distance']:.0f} m: {summary['verdict']}, "
                f"{cost.seconds:.1f} s, {cost.megabytes:.0f} MB"
            )


if __name__ == "__main__":
    main()
