"""Summaries and sweep folders that the release wrote still open and run."""

import shutil

import pytest
from support.released import DATA, SCENARIOS, TOLERANCE, assert_kept, command, read_json, read_rows

from agv_multitrailer import load_scenario, simulate

SWEEP = (
    *("sweep", SCENARIOS / "swept.yaml", "--samples", 2, "--seed", 7, "--workers", 1),
    *("--vary", "speed=0.5,1", "floor.friction=uniform(0.4,0.8)"),
)


def cell(text):
    try:
        return float(text)
    except ValueError:
        return text


def table(folder):
    """Without the warnings, whose wording is free."""
    rows = read_rows(folder / "sweep.csv")
    return [{name: cell(text) for name, text in row.items() if name != "warning"} for row in rows]


def contents(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def test_a_summary_repeats_its_run(tmp_path):
    stored = DATA / "summaries" / "run.json"
    command("run", stored, "--out", tmp_path, status=1)
    assert_kept(read_json(stored), read_json(tmp_path / "summary.json"))


@pytest.mark.compiled
def test_a_summary_repeats_its_check(tmp_path):
    stored = DATA / "summaries" / "check.json"
    command("check", stored, "--out", tmp_path)
    released = read_json(stored)
    for finding in released["findings"]:
        del finding["text"], finding["cure"]
    assert_kept(released, read_json(tmp_path / "summary.json"))


@pytest.mark.parametrize("name", ["run", "check"])
def test_a_summary_loads_as_its_scenario(name):
    stored = DATA / "summaries" / f"{name}.json"
    assert_kept(read_json(stored)["scenario"], load_scenario(stored))


def test_a_worst_case_repeats_its_row():
    folder = DATA / "sweeps" / "finished"
    row = table(folder)[read_json(folder / "sweep.json")["worst_case"]["case"]]
    summary = simulate(load_scenario(folder / "worst_case.yaml")).summary
    assert (summary["outcome"], summary["time"]) == (row["outcome"], row["time"])
    for metric in ("distance", "guiding_mse", "min_skid_margin", "min_capsize_margin"):
        assert summary["metrics"][metric] == pytest.approx(row[metric], abs=TOLERANCE)


@pytest.mark.parametrize("state", ["finished", "interrupted"])
def test_a_sweep_folder_is_taken_up_or_left_whole_until_forced(state, tmp_path):
    """Whether another version goes on with it is free, but it may neither fail nor lose it."""
    folder = shutil.copytree(DATA / "sweeps" / state, tmp_path / state)
    before = contents(folder)
    done = command(*SWEEP, "--out", folder, status=None)
    if done.returncode:
        assert done.returncode == 2, done.stderr
        assert before.items() <= contents(folder).items()
        command(*SWEEP, "--out", folder, "--force")
    assert_kept(table(DATA / "sweeps" / "finished"), table(folder))
    assert_kept(read_json(DATA / "sweeps/finished/sweep.json"), read_json(folder / "sweep.json"))
