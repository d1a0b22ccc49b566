"""The package as pip installs it, and the rules about what may import what."""

import ast
import importlib.util
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
ROS_MODULES = {"rclpy", "rcl_interfaces", "builtin_interfaces", "std_srvs"}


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


def imports_by_folder():
    for path in (ROOT / "agv_multitrailer").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import):
                yield from ((path.parent.name, alias.name.split(".")[0]) for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and node.module and node.level != 1:
                yield path.parent.name, node.module.split(".")[0]


def test_imports_point_one_way():
    layers = [
        "scenario",
        "physics",
        "guidance",
        "simulation",
        "analysis",
        "sweep",
        "report",
        "topics",
        "web",
        "ros",
        "cli",
    ]
    declared = (ROOT / "package.xml").read_text()
    for folder, module in imports_by_folder():
        if module in ROS_MODULES or module.endswith("_msgs"):
            assert folder == "ros"
            assert f"<exec_depend>{module}<" in declared
        assert module != "matplotlib" or folder == "report"
        if folder in layers and module in layers:
            assert layers.index(module) < layers.index(folder)
