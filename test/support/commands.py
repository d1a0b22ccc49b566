"""Runs the command, and reads what it wrote."""

import json
import os
import sys

import numpy as np

from agv_multitrailer.cli.main import main

COMMAND = [sys.executable, "-m", "agv_multitrailer"]


def run(folder, *arguments, scenario="circle"):
    return main(["run", str(scenario), "--out", str(folder), *arguments])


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
