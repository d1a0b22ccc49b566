"""`agv-multitrailer run`, the files it writes, and the Python interface beside it."""

import signal
import subprocess
import sys

import numpy as np
import pytest
from support.paths import ROOT
from support.running.commands import COMMAND, python_without, read, run
from support.running.waiting import wait_for

from agv_multitrailer import Command, InputError, Simulation, load_scenario, simulate
from agv_multitrailer.cli.main import main


def test_a_run_writes_the_promised_columns_and_summary(tmp_path):
    assert (
        run(tmp_path, "--set", "duration=2.05", "--set", "record_every=50", "trailers.count=1") == 0
    )
    trace, summary = read(tmp_path)
    common = ["x", "y", "yaw", "speed", "skid_margin", "capsize_margin"]
    rear, front = ["load_rear_left", "load_rear_right"], ["load_front_left", "load_front_right"]
    assert list(trace.dtype.names) == [
        *("t", "force_left", "force_right", "guide_error"),
        *(f"drive_unit.{name}" for name in [*common, "load_left", "load_right"]),
        *(f"tractor.{name}" for name in common + rear),
        *(f"trailer_1.{name}" for name in common + front + rear),
        *(
            f"{unit}.{name}"
            for unit in ("drive_unit", "tractor", "trailer_1")
            for name in ("z", "roll", "pitch")
        ),
    ]
    assert list(trace["t"]) == [0, 0.5, 1, 1.5, 2, 2.05]
    assert trace["trailer_1.x"][0] == -(1 + 0.3 + 1.2)
    assert (summary["format"], summary["outcome"], summary["time"]) == (1, "completed", 2.05)


def test_metrics_are_means_over_every_step(tmp_path):
    run(tmp_path, "--set", "duration=3")
    trace, summary = read(tmp_path)
    effort = np.mean(trace["force_left"][:-1] ** 2 + trace["force_right"][:-1] ** 2)
    assert summary["metrics"]["control_effort"] == pytest.approx(effort)
    assert summary["metrics"]["guiding_mse"] == pytest.approx(
        np.mean(trace["guide_error"][1:] ** 2), rel=1e-6
    )


def test_the_summary_repeats_the_run(tmp_path):
    run(
        tmp_path / "a",
        "--set",
        "duration=3",
        "sensors.guide_noise=1e-3",
        "seed=5",
        scenario="fuzzy",
    )
    assert run(tmp_path / "b", scenario=tmp_path / "a" / "summary.json") == 0
    assert (tmp_path / "a" / "trace.csv").read_bytes() == (
        tmp_path / "b" / "trace.csv"
    ).read_bytes()


def test_an_event_gives_status_1_and_is_named(tmp_path, capsys):
    assert run(tmp_path, scenario="skid") == 1
    trace, summary = read(tmp_path)
    assert summary["events"] == [{"t": trace["t"][-1], "kind": "skid", "unit": "tractor"}]
    assert "ALARM skid on tractor" in capsys.readouterr().out


def test_a_stalled_train_is_pointed_out(tmp_path, capsys):
    blocked = "trailers[0].wheels={rear_left: {dry_friction: 1000}}"
    for changes, is_stalled in (([], False), ([blocked], True)):
        run(tmp_path, "--force", "--set", "duration=6", *changes)
        assert ("hardly moved" in capsys.readouterr().out) == is_stalled


def test_an_earlier_result_survives_unless_forced_with_good_input(tmp_path, capsys):
    run(tmp_path, "--set", "duration=1")
    assert run(tmp_path, "--set", "duration=2") == 2
    assert "--force" in capsys.readouterr().err
    assert run(tmp_path, "--force", "--set", "duration=-2") == 2
    assert read(tmp_path)[1]["time"] == 1
    assert run(tmp_path, "--force", "--set", "duration=2") == 0
    assert read(tmp_path)[1]["time"] == 2


def test_a_file_in_the_folders_place_is_refused(tmp_path, capsys):
    (tmp_path / "file").write_text("mine")
    assert run(tmp_path / "file" / "below", "--force") == 2
    assert "is a file" in capsys.readouterr().err


def test_an_internal_error_gives_status_3_without_a_traceback(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("agv_multitrailer.cli.run.load_scenario", lambda *_: 1 / 0)
    assert run(tmp_path) == 3
    assert capsys.readouterr().err.startswith("internal error: ZeroDivisionError")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_run_keeps_what_it_had(number, tmp_path):
    arguments = ["run", "circle", "--out", tmp_path, "--set", "duration=1e6"]
    with subprocess.Popen([*COMMAND, *arguments]) as process:
        try:
            trace = tmp_path / "trace.csv"
            wait_for(lambda: trace.exists() and trace.stat().st_size > 10_000)
            process.send_signal(number)
            assert process.wait(60) == 130
        finally:
            process.kill()
    trace, summary = read(tmp_path)
    assert summary["outcome"] == "interrupted"
    assert trace["t"] == pytest.approx(np.linspace(0, summary["time"], len(trace)))


def test_a_refusal_needs_no_numpy(tmp_path):
    command = [*COMMAND, "run", "circle", "--out", "out", "--set", "step=0"]
    result = subprocess.run(
        command, capture_output=True, text=True, **python_without("numpy", tmp_path)
    )
    assert (result.returncode, result.stderr) == (
        2,
        "error: circle: step is 0 s; must be above 0\n",
    )


def test_a_numba_that_breaks_on_import_means_plain_python(tmp_path):
    command = [*COMMAND, "run", "circle", "--out", "out", "--set", "duration=1"]
    broken = python_without("numba", tmp_path, "AttributeError")
    result = subprocess.run(command, capture_output=True, text=True, **broken)
    assert (result.returncode, result.stderr.count("plain Python")) == (0, 1)


def test_without_ros_the_demo_says_so_and_runs_the_scenario(tmp_path):
    command = [*COMMAND, "demo", "scenario:=skid"]
    result = subprocess.run(
        command, capture_output=True, text=True, **python_without("rclpy", tmp_path)
    )
    assert result.returncode == 1
    assert "without ROS" in result.stdout
    (folder,) = (tmp_path / "runs").iterdir()
    assert read(folder)[1]["outcome"] == "skid"
    assert (
        "pip install matplotlib" in result.stdout or (folder / "paths.png").stat().st_size > 10_000
    )


@pytest.mark.parametrize(
    ("argument", "message"),
    [
        ("trailers:=many", "trailers is 'many'; must be a number"),
        ("controler:=pid", "did you mean controller?"),
        ("controller:=lqr", "use one of pid, fuzzy, keyboard, none"),
        ("lockstep:=maybe", "use one of true, false"),
        ("namespace:=2 trains", "letters, digits and underscores"),
        ("real_time_factor:=-1", "must be at least 0"),
        ("skid", "is not NAME:=VALUE"),
    ],
)
def test_the_demo_refuses_bad_arguments(argument, message, capsys):
    assert main(["demo", argument]) == 2
    assert message in capsys.readouterr().err


def test_python_gets_the_same_trace_in_memory_as_in_a_folder(tmp_path):
    scenario = load_scenario({"duration": 12, "record": "full"})
    np.testing.assert_equal(simulate(scenario).trace, simulate(scenario, tmp_path).trace)


def test_a_simulation_refuses_nan_and_steps_after_its_end(tmp_path):
    simulation = Simulation(load_scenario({"duration": 0.02}), tmp_path)
    with pytest.raises(InputError, match="finite"):
        simulation.step(Command(np.nan, 0))
    assert [simulation.step(Command(50, 50)).time for _ in range(2)] == [0.01, 0.02]
    assert read(tmp_path)[1]["outcome"] == simulation.outcome == "completed"
    with pytest.raises(RuntimeError, match="has ended"):
        simulation.step(Command(0, 0))


def test_the_python_example_follows_its_line():
    example = ROOT / "examples" / "python_controller.py"
    assert subprocess.check_output([sys.executable, example], text=True).startswith("completed")
