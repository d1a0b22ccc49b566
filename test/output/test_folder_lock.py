"""One writer at a time in a folder."""

import gc
import multiprocessing
import os
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from support.running.commands import COMMAND, WRITERS, read, run, skip_without_extras
from support.running.waiting import wait_for

from agv_multitrailer import Command, InputError, Simulation, load_scenario, simulate
from agv_multitrailer.cli.main import main
from agv_multitrailer.output.folder import Folder

SHORT = load_scenario({"duration": 0.05})
HOLDER = """
import os, sys
from agv_multitrailer.output.folder import Folder
folder = Folder(sys.argv[1], False, ())
if not os.fork():
    print("held", flush=True)
sys.stdin.read()
"""


def is_free(folder):
    """To another thread, which counts as another program does."""
    with ThreadPoolExecutor(1) as pool:
        error = pool.submit(lambda: Folder(folder, True, ()).close()).exception()
    assert error is None or "is running in" in str(error)
    return error is None


@pytest.fixture
def holder(tmp_path):
    """A process that holds the folder, and has forked a child."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", HOLDER, tmp_path], **pipes) as process:
        assert process.stdout.readline() == b"held\n"
        yield process


@pytest.mark.parametrize("name", [*WRITERS, "demo"])
def test_every_command_refuses_a_folder_in_use(name, holder, tmp_path, capsys):
    skip_without_extras()
    if name == "demo":
        assert main(["demo", f"out:={tmp_path}", "force:=true"]) == 2
    else:
        assert main([*WRITERS[name], "--out", str(tmp_path), "--force"]) == 2
    assert f"is running in {tmp_path}" in capsys.readouterr().err
    assert not [*tmp_path.iterdir()]


def test_a_killed_writer_leaves_no_lock_although_its_child_lives(holder, tmp_path):
    with pytest.raises(InputError, match="is running"):
        simulate(SHORT, tmp_path, force=True)
    holder.kill()
    holder.wait()
    assert simulate(SHORT, tmp_path).outcome == "completed"


def test_a_second_run_leaves_the_first_unharmed(tmp_path):
    with subprocess.Popen(
        [*COMMAND, "run", "circle", "--out", tmp_path, "--set", "duration=1e6"]
    ) as first:
        try:
            wait_for((tmp_path / "trace.csv").exists)
            assert run(tmp_path, "--force") == 2
            first.send_signal(signal.SIGINT)
            assert first.wait(60) == 130
        finally:
            first.kill()
    assert sorted(os.listdir(tmp_path)) == ["report.html", "summary.json", "trace.csv"]


def test_the_lock_lasts_until_the_report_is_written(tmp_path, monkeypatch):
    monkeypatch.setattr(
        "agv_multitrailer.report.page.html.render", lambda _: f"{is_free(tmp_path)}"
    )
    assert run(tmp_path, "--set", "duration=0.05") == 0
    assert (tmp_path / "report.html").read_text() == "False"
    assert is_free(tmp_path)


def test_a_simulation_holds_its_folder_until_it_is_finished_or_collected(tmp_path):
    simulation = Simulation(SHORT, tmp_path)
    child = multiprocessing.get_context("fork").Process(target=gc.collect)
    child.start()
    child.join()
    assert not is_free(tmp_path)
    simulation.finish()
    assert is_free(tmp_path)
    simulation = Simulation(SHORT, tmp_path, force=True)
    assert not is_free(tmp_path)
    del simulation
    gc.collect()
    assert is_free(tmp_path)


def test_a_forced_simulation_replaces_an_unfinished_one_of_its_thread(tmp_path):
    first = Simulation(SHORT, tmp_path)
    with pytest.raises(InputError, match="force=True"):
        Simulation(SHORT, tmp_path)
    first.step(Command(1, 1))
    second = Simulation(SHORT, tmp_path, force=True)
    for late in (lambda: first.step(Command(1, 1)), first.finish):
        with pytest.raises(InputError, match="a later run has replaced it"):
            late()
    assert not is_free(tmp_path)
    while second.outcome == "running":
        second.step(Command(7, 7))
    assert [*read(tmp_path)[0]["force_left"]] == [7] * 6


def test_a_run_whose_folder_was_removed_does_not_write_into_the_next(tmp_path):
    first = Simulation(SHORT, tmp_path / "out")
    shutil.rmtree(tmp_path / "out")
    simulate(SHORT, tmp_path / "out")
    with pytest.raises(InputError, match="no longer write"):
        first.finish()
    assert read(tmp_path / "out")[1]["outcome"] == "completed"


def test_the_simulator_node_holds_its_folder_after_its_run_has_ended(ros):
    scenario = ros.scenario(duration=0.05)
    ros.start("simulator", scenario=scenario, out="out", on_end="hold", wait_for_controller=False)
    ros.until((ros.folder / "out" / "summary.json").exists)
    assert not is_free(ros.folder / "out")
