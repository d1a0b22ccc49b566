"""The rules about what may import what."""

import ast
import re
from importlib.util import resolve_name

from support.paths import ROOT

PACKAGE = "agv_multitrailer"
ROS_MODULES = {"rclpy", "rcl_interfaces", "builtin_interfaces", "std_srvs"}
# Each may import only those before it.
LAYERS = [
    *("inputs", "output", "routes", "scenario", "kernels", "world", "vehicle", "physics"),
    *("sensors", "control", "simulation", "analysis", "api", "gym", "report", "topics"),
    *("web", "launch_plan", "ros", "cli"),
]


def imports_in(folder):
    """For each import: the importing module and the imported name, as lists of their parts."""
    for path in (ROOT / folder).rglob("*.py"):
        own = path.relative_to(ROOT).with_suffix("").parts
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import):
                yield from ((own, alias.name.split(".")) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                module = resolve_name("." * node.level + (node.module or ""), ".".join(own[:-1]))
                yield from ((own, [*module.split("."), alias.name]) for alias in node.names)


def test_imports_point_one_way():
    folders = {path.parent.name for path in (ROOT / PACKAGE).glob("*/__init__.py")}
    assert folders <= set(LAYERS)
    for own, name in imports_in(PACKAGE):
        if name[0] == PACKAGE and own[1] in LAYERS and name[1] in LAYERS:
            assert LAYERS.index(name[1]) <= LAYERS.index(own[1]), (own, name)


def test_ros_matplotlib_and_gymnasium_each_stay_in_one_folder():
    declared = (ROOT / "package.xml").read_text()
    for own, (library, *_) in imports_in(PACKAGE):
        if library in ROS_MODULES or library.endswith("_msgs"):
            assert own[1] == "ros"
            assert f"<exec_depend>{library}<" in declared
        assert library != "matplotlib" or own[1] == "report"
        assert library != "gymnasium" or own[1] == "gym"


def test_no_test_module_imports_another():
    for own, name in imports_in("test"):
        assert not any(part.startswith("test_") for part in name), own


def test_rclpys_private_parts_stay_in_one_file():
    private = re.compile(
        r"rclpy\.impl|\b_rclpy|\.handle\b|(?<!self)(?<!os)\._(?!asdict)[a-z]|attr\(\w+, \"_"
    )
    files = (ROOT / PACKAGE / "ros").rglob("*.py")
    assert [file.name for file in files if private.search(file.read_text())] == ["rclpy_private.py"]


def test_only_the_simulation_sees_the_state_and_the_solver():
    """Topics, reports and analysis read `RunView`. The kernels of `gym/batch` drive the loop."""
    for own, name in imports_in(PACKAGE):
        if own[1:3] == ("gym", "batch"):
            continue
        if name[0] == PACKAGE and own[1] in LAYERS[LAYERS.index("analysis") :]:
            assert name[1:3] not in (["simulation", "tables"], ["simulation", "loop"]), own
            assert name[1] != "physics" or name[2] in ("events", "misalignment"), own
