"""The package as pip installs it."""

import importlib.util
import json
import os
import shutil
import subprocess
import sys

import pytest
from support.paths import ROOT


def test_a_wheel_installed_elsewhere_finds_the_bundled_scenarios(tmp_path):
    if not importlib.util.find_spec("pip"):
        pytest.skip("pip is not installed")
    leave_out = shutil.ignore_patterns(".*", "build", "install", "log", "runs", "*.egg-info")
    source, target = shutil.copytree(ROOT, tmp_path / "source", ignore=leave_out), tmp_path / "site"
    options = ["--quiet", "--no-deps", "--no-index", "--no-build-isolation", "--target", target]
    subprocess.run([sys.executable, "-m", "pip", "install", *options, source], check=True)
    (target / "share/agv_multitrailer/config/lap.yaml").rename(
        target / "share/agv_multitrailer/config/moved.yaml"
    )
    command = [
        target / "bin" / "agv-multitrailer",
        "run",
        "moved",
        "--out",
        "out",
        "--set",
        "duration=1",
    ]
    environment = os.environ | {"PYTHONPATH": str(target), "AGV_NO_NUMBA": "1"}
    subprocess.run(command, cwd=tmp_path, env=environment, check=True)
    assert json.loads((tmp_path / "out" / "summary.json").read_text())["scenario"]["speed"] == 1.5
