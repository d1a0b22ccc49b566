"""Runs the command, and reads what it wrote."""

import json
import os
import sys

import numpy as np
import pytest

from agv_multitrailer.cli.main import main

COMMAND = [sys.executable, "-m", "agv_multitrailer"]
# A short use of each command that takes --out.
WRITERS = {
    "run": ["run", "circle", "--set", "duration=0.05"],
    "mcap": ["run", "circle", "--mcap", "--set", "duration=0.05"],
    "check": ["check", "circle", "--set", "trailers.count=0"],
    "plan": ["plan", "circle", "--set", "trailers.count=0"],
    "limits": ["limits", "circle", "--radii", "5", "--set", "trailers.count=1"],
    "proving-ground": ["proving-ground", "circle", "--top-speed", "0.5"],
    "paper": ["paper"],
    "score": ["score", "pid", "--cases", "circle"],
    "sweep": ["sweep", "circle", "--samples", "1", "--set", "duration=0.05"],
}


def run(folder, *arguments, scenario="circle"):
    return main(["run", str(scenario), "--out", str(folder), *arguments])


def skip_without_extras():
    """Some of the WRITERS need them."""
    for library in ("matplotlib", "rosbags"):
        pytest.importorskip(library)


def read(folder):
    trace = read_trace(folder)
    return trace, json.loads((folder / "summary.json").read_text())


def python_without(module, tmp_path, error="ImportError"):
    """An environment in which importing `module` fails."""
    (tmp_path / f"{module}.py").write_text(f"raise {error}('broken here')")
    paths = [str(tmp_path), *filter(None, [os.environ.get("PYTHONPATH")])]
    return {"env": os.environ | {"PYTHONPATH": os.pathsep.join(paths)}, "cwd": tmp_path}


def read_trace(folder):
    return np.genfromtxt(folder / "trace.csv", delimiter=",", names=True, deletechars="")


def limits_of(scenario, folder, *arguments):
    (folder / "train.yaml").write_text(json.dumps(scenario))
    assert (
        main(["limits", str(folder / "train.yaml"), "--out", str(folder / "out"), *arguments]) == 0
    )
    return json.loads((folder / "out" / "limits.json").read_text())


def checked(folder, scenario, name="scenario.yaml", **keys):
    pytest.importorskip("shapely")
    if not isinstance(scenario, str):
        (folder / name).write_text(json.dumps(scenario | keys))
        scenario = str(folder / name)
    status = main(["check", scenario, "--out", str(folder / "out"), "--force"])
    summary = json.loads((folder / "out" / "summary.json").read_text())
    assert status == {"pass": 0, "fail": 1}[summary["verdict"]]
    return summary
