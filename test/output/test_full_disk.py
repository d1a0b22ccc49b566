"""A limit on a file's size stands in for a full disk."""

import os
import resource
import sys
from contextlib import contextmanager

import pytest
from support.paths import ROOT
from support.running.commands import WRITERS, read_trace, run, skip_without_extras

from agv_multitrailer import Command, InputError, Simulation, load_scenario
from agv_multitrailer.cli.main import main
from agv_multitrailer.simulation.engine import compile_kernels

CLASS = f"{ROOT / 'examples' / 'python_controller.py'}:LineFollower"


@pytest.fixture(autouse=True)
def no_bytecode(monkeypatch):
    """Python would leave its own files cut short."""
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")


@contextmanager
def room_for(size):
    compile_kernels()  # so that the cache is not what fills up
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@pytest.mark.parametrize(
    ("arguments", "size", "left"),
    [
        (WRITERS["run"], 100, []),
        (WRITERS["run"], 4000, ["trace.csv"]),
        (WRITERS["run"], 20_000, ["summary.json", "trace.csv"]),
        (WRITERS["mcap"], 10_000, ["summary.json", "trace.csv"]),
        (WRITERS["sweep"], 100, ["sweep.journal"]),
        (WRITERS["sweep"], 9000, ["sweep.csv", "sweep.journal", "sweep.json", "worst_case.yaml"]),
        (["score", CLASS, "--cases", "circle"], 20_000, ["circle"]),
    ],
)
def test_the_error_is_clear_and_no_file_is_half_written(arguments, size, left, tmp_path, capsys):
    skip_without_extras()
    with room_for(size):
        assert main([*arguments, "--out", str(tmp_path)]) == 2
    assert "cannot write the results there: File too large" in capsys.readouterr().err
    assert sorted(os.listdir(tmp_path)) == left


def test_a_simulation_fails_again_when_it_is_finished_and_frees_its_folder(tmp_path):
    simulation = Simulation(load_scenario({"duration": 1e4, "record": "full"}), tmp_path)
    with room_for(10_000), pytest.raises(InputError, match="File too large"):
        while True:
            simulation.step(Command(0, 0))
    trace = simulation._engine._work.trace
    assert trace.cursor.used < len(trace.cells)  # kernels do not check their bounds
    with pytest.raises(InputError, match="File too large"):
        simulation.finish()
    assert os.listdir(tmp_path) == ["trace.csv"]
    assert not simulation._folder.lock.holds(tmp_path)


def test_a_trace_that_is_cut_short_ends_on_a_whole_row(tmp_path):
    with room_for(10_000):
        assert run(tmp_path, "--set", "duration=2") == 2
    assert (tmp_path / "trace.csv").read_bytes().endswith(b"\n")
    assert len(read_trace(tmp_path)) > 10
    assert run(tmp_path, "--set", "duration=0.1", "--force") == 0
