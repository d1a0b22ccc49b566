"""What the tests of `sweep` share."""

import csv
import json
import os
import sys
from pathlib import Path

from agv_multitrailer.cli.main import main

COMMAND = [sys.executable, "-m", "agv_multitrailer", "sweep"]
BRIEF = ["--set", "duration=0.5", "trailers.count=1"]


def sweep(folder, *arguments, scenario="circle"):
    return main(["sweep", str(scenario), "--out", str(folder), *map(str, arguments)])


def rows_of(folder):
    with (folder / "sweep.csv").open(newline="", encoding="utf-8") as table:
        return list(csv.DictReader(table))


def summary_of(folder):
    return json.loads((folder / "sweep.json").read_text())


def cases_done(folder):
    journal = folder / "sweep.journal"
    return max(0, journal.read_bytes().count(b"\n") - 1) if journal.exists() else 0


def children_of(pid):
    return [int(word) for word in Path(f"/proc/{pid}/task/{pid}/children").read_text().split()]


def write_site(folder):
    """A scenario that names a file of every kind. A wall crosses its route at x = 4 m."""
    (folder / "images").mkdir(parents=True)
    for name, wall in (("hall", 14), ("mask", 19)):
        row = bytes(0 if column == wall else 254 for column in range(20))
        (folder / "images" / f"{name}.pgm").write_bytes(b"P5 20 10 255\n" + row * 10)
        keys = {"image": os.fspath(folder / "images" / f"{name}.pgm"), "resolution": 1}
        keys |= {"origin": [-10, -5, 0], "negate": 0, "occupied_thresh": 0.65, "free_thresh": 0.2}
        (folder / f"{name}.yaml").write_text(json.dumps(keys))
    (folder / "route.csv").write_text("x,y\n0,0\n8,0\n")
    (folder / "broken.csv").write_text("x,y\n0,0\n")
    (folder / "floor.csv").write_text("distance,left,right\n0,0,0\n1,0.01,0\n2,0,0\n")
    scenario = {
        "duration": 6,
        "trailers": [{"count": 1}],
        "map": "hall.yaml",
        "keep_out": "mask.yaml",
        "path": {"type": "file", "file": "route.csv"},
        "floor": {"relief": [{"type": "profile", "at": [0.5, 0], "file": "floor.csv"}]},
        "sensors": {"guide_noise": 0.001},
    }
    (folder / "site.yaml").write_text(json.dumps(scenario))
    return folder / "site.yaml"
