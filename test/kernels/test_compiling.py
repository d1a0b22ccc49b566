"""What a run compiles, the cache of machine code, and Ctrl-C meanwhile."""

import os
import signal
import subprocess
import sys

import pytest
from support.running.commands import COMMAND
from support.running.waiting import LIMIT
from support.samples.feature_scenarios import FEATURES, feature_scenario

from agv_multitrailer import load_scenario, simulate
from agv_multitrailer.kernels import compiler

pytestmark = pytest.mark.compiled

# On a slope of 3 in 4, a point 10 m along the floor is 6 m high.
ONE_KERNEL = """
from agv_multitrailer import load_scenario
from agv_multitrailer.world.build import build_world
from agv_multitrailer.world.terrain import floor_height
print(round(floor_height(build_world(load_scenario({"floor": {"slope": [0.75, 0]}})), 10, 0), 9))
"""


@pytest.fixture
def nothing_loaded(monkeypatch):
    for entry in compiler._entry_points.values():
        monkeypatch.setattr(entry, "compiled", None)
    addresses = {entry: entry.address.value for entry in compiler._entry_points.values()}
    for entry in addresses:
        entry.unlink()
    yield
    for entry, address in addresses.items():
        entry.address.value = address


def loaded_features():
    return {f.__name__ for f, e in compiler._entry_points.items() if e.is_optional and e.compiled}


@pytest.mark.parametrize("name", [*FEATURES, "plant_ring"])
def test_a_run_loads_the_features_that_it_calls(name, nothing_loaded):
    source = feature_scenario(name) if name in FEATURES else name
    assert simulate(load_scenario(source, "duration=3")).summary["time"] > 0
    assert (loaded_features() == {"advance", "settle"}) == (name in ("plain", "steady", "skid"))


def test_a_feature_that_was_not_loaded_is_an_error(nothing_loaded, monkeypatch):
    monkeypatch.setattr("agv_multitrailer.simulation.recorder.load", lambda *_: None)
    with pytest.raises(RuntimeError, match=r"called before they were loaded: .*settle"):
        simulate(load_scenario({"duration": 0.1}))


def compiles(cache, **settings):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(cache), **settings}
    done = subprocess.run(
        [sys.executable, "-c", ONE_KERNEL], env=environment, capture_output=True, text=True
    )
    assert done.stdout == "6.0\n", done.stderr
    return "compiling" in done.stderr


def flip_a_stretch(data):
    middle = len(data) // 2
    return (
        data[:middle]
        + bytes(255 - byte for byte in data[middle : middle + 64])
        + data[middle + 64 :]
    )


def test_a_damaged_cache_is_rebuilt(tmp_path):
    assert compiles(tmp_path)
    for damage in (flip_a_stretch, lambda data: data[:-20]):
        (file,) = tmp_path.rglob("*.kernel")
        file.write_bytes(damage(file.read_bytes()))
        assert compiles(tmp_path)
    assert not compiles(tmp_path)


def test_a_home_that_two_processors_share_keeps_code_for_each(tmp_path):
    assert compiles(tmp_path)
    assert compiles(tmp_path, NUMBA_CPU_NAME="generic")
    assert not compiles(tmp_path)


def test_a_warm_run_imports_nothing_slow_that_it_does_not_use(tmp_path):
    simulate(load_scenario("circle", "duration=1"))  # so that its kernels are on the disk
    command = [*COMMAND, "run", "circle", "--out", tmp_path, "--set", "duration=1"]
    environment = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "numba" in imported
    assert not imported & {"scipy.linalg", "scipy.spatial", "bs4"}


def test_a_cache_that_cannot_be_written_is_done_without(tmp_path):
    (tmp_path / "file").touch()
    assert compiles(tmp_path / "file")


def test_ctrl_c_ends_a_first_run_before_it_has_compiled(tmp_path):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    command = [*COMMAND, "run", "lap", "--out", tmp_path / "out"]
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as process:
        assert "compiling" in process.stderr.readline()
        process.send_signal(signal.SIGINT)
        assert process.wait(LIMIT) == 130
        assert process.stderr.read() == "interrupted\n"
    assert not (tmp_path / "out").exists()
    assert not any(tmp_path.glob("cache/*/*/advance-*.kernel"))
