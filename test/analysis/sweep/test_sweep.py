"""`agv-multitrailer sweep` on local cores: its files, its failures, and resuming."""

import os
import shutil
import signal
import subprocess
import sys
import time

import pytest
from support.running.sweeps import (
    BRIEF,
    COMMAND,
    cases_done,
    children_of,
    rows_of,
    summary_of,
    sweep,
    write_site,
)
from support.running.waiting import is_alive, wait_for

from agv_multitrailer import load_scenario, simulate
from agv_multitrailer.analysis.sweep.results import METRICS
from agv_multitrailer.simulation.engine import Engine

NOISY = ["--vary", "speed=uniform(0.5,2)", "sensors.guide_noise=0.001,0.002"]


def moment():
    time.sleep(0.002)


@pytest.fixture(autouse=True)
def no_plot(request, monkeypatch):
    """Drawing would take longer than most of these sweeps."""
    if "plot" not in request.node.name:
        monkeypatch.setitem(sys.modules, "matplotlib", None)


@pytest.fixture
def start():
    processes = []

    def start(folder, *arguments):
        command = [*COMMAND, "circle", "--out", folder, "--workers", "2", *arguments]
        processes.append(subprocess.Popen(command, start_new_session=True))
        return processes[-1]

    yield start
    for process in processes:
        process.kill()
        process.wait()


@pytest.mark.compiled
def test_only_fast_cases_on_the_slippery_floor_skid(tmp_path, capsys):
    # The curve asks for V² / (g R): 0.006 at 0.5 m/s, and 0.23 at 3 m/s.
    varied = ["--vary", "speed=0.5,3", "floor.friction=0.2,1"]
    assert sweep(tmp_path, *varied, "--set", "path.radius=4", "trailers.count=1") == 0
    rows, summary = rows_of(tmp_path), summary_of(tmp_path)
    assert [(row["case"], row["outcome"], row["safe"], row["skid"]) for row in rows] == [
        ("0", "completed", "1", "0"),
        ("1", "completed", "1", "0"),
        ("2", "skid", "0", "1"),
        ("3", "completed", "1", "0"),
    ]
    assert (summary["format"], summary["sampling"], summary["worst_case"]["case"]) == (1, "grid", 2)
    assert summary["events"]["skid"]["probability"] == 1 - summary["safe"]["probability"] == 1 / 4
    # Of the variance 3/16, each key's two means, 1 and 1/2, explain 1/16.
    assert summary["sensitivity"]["safe"] == {"speed": 0.3333, "floor.friction": 0.3333}
    assert "only shares" in capsys.readouterr().out


@pytest.mark.compiled
def test_a_danger_that_does_not_stop_the_run_still_makes_it_unsafe(tmp_path):
    sweep(tmp_path, "--samples", 1, "--set", "stop_on=[]", scenario="skid")
    assert [(row["outcome"], row["safe"]) for row in rows_of(tmp_path)] == [("completed", "0")]


def test_a_run_too_short_to_reach_its_speed_is_not_called_safe(tmp_path, capsys):
    sweep(tmp_path, "--vary", "speed=0.1,9", "--set", "duration=2", "trailers.count=0")
    assert [row["safe"] + row["conclusive"] for row in rows_of(tmp_path)] == ["11", "00"]
    assert summary_of(tmp_path)["worst_case"]["verdict"] == "inconclusive"
    assert "never reached its speed" in capsys.readouterr().out


@pytest.mark.compiled
@pytest.mark.parametrize(
    "keys",
    [
        ["speed={type: table, points: [[0, 0], [5, 1]]}", "duration=20"],
        ["speed={type: safe}", "path={type: waypoints, points: [[0, 0], [9, 0]]}"],
        ["duration=40", "path={type: waypoints, points: [[0, 0], [9, 0]]}"],
    ],
)
def test_nor_is_a_train_that_stalls(tmp_path, keys):
    sweep(tmp_path, "--vary", "trailers[0].mass=100,9000", "--set", *keys)
    light, heavy = rows_of(tmp_path)
    assert (light["safe"], light["warning"], heavy["safe"]) == ("1", "", "0")
    assert "will stall" in heavy["warning"]


@pytest.mark.compiled
def test_nor_one_that_passes_too_close(tmp_path):
    """The wall is at x = 4 m, and the tractor is 0.8 m wide at most."""
    routes = [f"[[{x}, -2], [{x}, 2]]" for x in (2.5, 3.3)]
    keys = ["path={type: waypoints}", "floor={}", "duration=20"]
    site = write_site(tmp_path / "site")
    sweep(tmp_path, "--vary", f"path.points={','.join(routes)}", "--set", *keys, scenario=site)
    assert [row["safe"] + row["too_close"] for row in rows_of(tmp_path)] == ["10", "01"]


def test_more_samples_extend_a_sweep_and_fewer_are_refused(tmp_path, capsys):
    for samples, status in ((1, 0), (3, 0), (2, 2)):
        assert sweep(tmp_path / "grown", *NOISY, "--samples", samples, *BRIEF) == status
    said = capsys.readouterr().err
    assert "resuming: 2 of 6" in said
    assert "--samples differs" in said
    sweep(tmp_path / "whole", *NOISY, "--samples", 3, *BRIEF)
    assert rows_of(tmp_path / "grown") == rows_of(tmp_path / "whole")


@pytest.mark.compiled
def test_the_worst_case_repeats_its_row_wherever_the_folder_goes(tmp_path):
    varied = ["--vary", "speed=0.3,1.5,1.2", "trailers[0].cm[2]=uniform(0.4,0.6)", "--samples", 1]
    assert sweep(tmp_path / "out", *varied, scenario=write_site(tmp_path / "site")) == 0
    shutil.rmtree(tmp_path / "site")
    moved = (tmp_path / "out").rename(tmp_path / "moved")
    row = rows_of(moved)[summary_of(moved)["worst_case"]["case"]]
    assert (row["speed"], row["outcome"]) == ("1.5", "collision")  # first at the wall
    summary = simulate(load_scenario(moved / "worst_case.yaml")).summary
    assert (summary["outcome"], summary["time"]) == ("collision", float(row["time"]))
    assert summary["metrics"] == {name: float(row[name]) for name in METRICS if row[name]}


def test_failing_cases_are_rows_that_do_not_count_as_safe(tmp_path, monkeypatch):
    drive_to_end = Engine.drive_to_end

    def faulty(engine):
        if engine.scenario.speed == 2:
            raise OSError("cannot open /home/someone/cache/kernel.bin")
        if engine.scenario.speed == 3:
            os.kill(os.getpid(), signal.SIGKILL)
        if engine.scenario.speed == 4 and not (tmp_path / "died").exists():
            (tmp_path / "died").touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return drive_to_end(engine)

    monkeypatch.setattr(Engine, "drive_to_end", faulty)
    assert (
        sweep(tmp_path, "--vary", "speed=99,2,3,4,1", *BRIEF, "duration=12", "path.radius=99") == 0
    )
    rows, summary = rows_of(tmp_path), summary_of(tmp_path)
    assert [row["outcome"] for row in rows] == ["invalid", *["crashed"] * 2, *["completed"] * 2]
    assert [row["safe"] + row["skid"] for row in rows] == ["0", "0", "0", "10", "10"]
    assert rows[0]["error"] == "speed is 99 m/s; must be at most 30"
    assert rows[1]["error"] == "OSError: cannot open kernel.bin"
    assert (summary["safe"]["of"], summary["events"]["skid"]["of"], summary["cases"]) == (2, 2, 5)


def test_text_stays_text_in_a_spreadsheet(tmp_path):
    texts = """model=kinematic,'=1+1','@a','-2','007','a;=b "c"'"""
    sweep(tmp_path, "--vary", texts, "start.x=-1", *BRIEF)
    rows = rows_of(tmp_path)
    assert [row["model"] for row in rows[1:]] == ["'=1+1", "'@a", "'-2", "'007", 'a;=b "c"']
    assert rows[0]["start.x"] == "-1"


@pytest.mark.parametrize(
    "varied",
    [
        ["--samples", 2],
        ["--vary", "model=kinematic,'$\\x{'"],
        ["--vary", "speed=0.01,0.1,1,99", "tractor.mass=loguniform(50,500)", "--samples", 2],
        [*NOISY, "trailers.count=integers(0,2)", "tractor.cm[2]=0.3", "--samples", 4],
    ],
)
def test_there_is_a_plot_for_any_number_and_kind_of_inputs(tmp_path, varied):
    pytest.importorskip("matplotlib")
    assert sweep(tmp_path, *varied, *BRIEF) == 0
    assert (tmp_path / "sweep.png").read_bytes().startswith(b"\x89PNG")


def test_damaged_doubled_and_torn_lines_cost_only_their_cases(tmp_path, capsys):
    sweep(tmp_path, *NOISY, "--samples", 3, *BRIEF)
    table, journal = (tmp_path / "sweep.csv").read_bytes(), tmp_path / "sweep.journal"
    head, a, b, c, d, *_ = journal.read_bytes().splitlines(keepends=True)
    journal.write_bytes(head + c + b.replace(b"0.5", b"0.6") + a + a + d[:-1])
    assert sweep(tmp_path, *NOISY, "--samples", 3, *BRIEF, "--force") == 0
    assert sweep(tmp_path, *NOISY, "--samples", 3, *BRIEF) == 0
    said = capsys.readouterr().err
    assert "resuming: 2 of 6" in said
    assert "resuming: 6 of 6" in said
    assert (tmp_path / "sweep.csv").read_bytes() == table


def test_another_sweep_in_the_same_folder_needs_force(tmp_path, capsys):
    site, out = write_site(tmp_path / "site"), tmp_path / "out"
    same = ["--vary", "speed=1", *BRIEF]
    assert sweep(out, *same, scenario=site) == 0
    for change in (["--seed", 1], ["--vary", "step=0.02"], ["--set", "seed=1"]):
        assert sweep(out, *same, *change, scenario=site) == 2
        assert f"{change[0]} differs" in capsys.readouterr().err
    image = tmp_path / "site" / "images" / "mask.pgm"
    image.write_bytes(image.read_bytes()[:-1] + b"\1")
    assert sweep(out, *same, scenario=site) == 2
    assert "a file that it names differs" in capsys.readouterr().err
    assert sweep(out, *same, "--force", scenario=site) == 0
    (out / "sweep.journal").unlink()
    assert sweep(out, *same, scenario=site) == 2


@pytest.mark.compiled
def test_a_sweep_stopped_twice_ends_with_the_table_of_an_unbroken_one(tmp_path, start, capsys):
    arguments = [*NOISY, "--samples", "60", "--set", "duration=90"]
    out = tmp_path / "broken"
    process = start(out, *arguments)
    wait_for(lambda: cases_done(out) > 2, moment)
    process.send_signal(signal.SIGSTOP)
    assert sweep(out, *arguments, "--force") == 2
    assert "another sweep is running" in capsys.readouterr().err
    os.killpg(process.pid, signal.SIGINT)
    process.send_signal(signal.SIGCONT)
    assert process.wait() == 130
    kept = len(rows_of(out))
    assert kept == cases_done(out)

    process = start(out, *arguments)
    wait_for(lambda: cases_done(out) > kept + 2, moment)
    process.kill()
    process.wait()
    assert cases_done(out) < 120

    assert sweep(out, *arguments, "--workers", 3) == 0
    assert sweep(tmp_path / "whole", *arguments, "--workers", 1) == 0
    assert cases_done(out) == 120
    for name in ("sweep.csv", "sweep.json", "worst_case.yaml"):
        assert (out / name).read_bytes() == (tmp_path / "whole" / name).read_bytes()


def test_workers_in_the_middle_of_long_cases_end_with_a_killed_sweep(tmp_path, start):
    process = start(tmp_path, "--samples", "2", "--set", "duration=1e6")
    wait_for(lambda: len(children_of(process.pid)) == 2)
    workers = children_of(process.pid)
    process.kill()
    wait_for(lambda: not any(map(is_alive, workers)))
