"""Summaries and sweep folders that the release wrote still open and run."""

import json
import re
import shutil
import zlib

import pytest
from support.running.commands import python_without
from support.running.released import (
    CORRECTED,
    DATA,
    EXACT,
    SCENARIOS,
    assert_kept,
    command,
    read_json,
    read_rows,
)

from agv_multitrailer import load_scenario, simulate

SWEEP = (
    *("sweep", SCENARIOS / "swept.yaml", "--samples", 2, "--seed", 7, "--workers", 1),
    *("--vary", "speed=0.5,1", "floor.friction=uniform(0.4,0.8)"),
)


@pytest.fixture
def no_plot(tmp_path, monkeypatch):
    """It takes longer than all the rest of such a short sweep."""
    (hidden := tmp_path / "hidden").mkdir()
    monkeypatch.setenv("PYTHONPATH", python_without("matplotlib", hidden)["env"]["PYTHONPATH"])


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
    released = read_json(stored)
    del released["energy"]["residual"]  # mere rounding
    assert_kept(released, read_json(tmp_path / "summary.json"), CORRECTED)


@pytest.mark.compiled
def test_a_summary_repeats_its_check(tmp_path):
    stored = DATA / "summaries" / "check.json"
    command("check", stored, "--out", tmp_path, "--set", "safety.disturbance=1e-5")  # it had none
    released = read_json(stored)
    for name in ("x", "y", "max_hitch_angle"):  # stops are now tried from more places
        del released["emergency_stop"][name]
    for finding in released["findings"]:
        del finding["text"], finding["cure"]
    assert_kept(released, read_json(tmp_path / "summary.json"), CORRECTED)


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
        assert summary["metrics"][metric] == pytest.approx(row[metric], **CORRECTED)


def stored_sweep(state, tmp_path):
    return shutil.copytree(DATA / "sweeps" / state, tmp_path / state)


def assert_released_results(folder, tolerance=EXACT):
    assert_kept(table(DATA / "sweeps" / "finished"), table(folder), tolerance)
    released, now = (
        read_json(place / "sweep.json") for place in (DATA / "sweeps/finished", folder)
    )
    if tolerance != EXACT:  # cases 1 and 3 tie for the least margin, but for rounding
        del released["worst_case"]
        assert now["worst_case"]["case"] in (1, 3)
    assert_kept(released, now, tolerance)


def rewrite_results(folder, change):
    """As a version with other physics would have written them: a CRC-32, then JSON."""
    first, *lines = (folder / "sweep.journal").read_bytes().splitlines(keepends=True)
    texts = [json.dumps(change(json.loads(line[9:]))).encode() for line in lines]
    lines = [b"%08x %s\n" % (zlib.crc32(text), text) for text in texts]
    (folder / "sweep.journal").write_bytes(b"".join([first, *lines]))


def test_a_finished_sweep_is_reported_again_with_a_warning_each_time(tmp_path, no_plot):
    folder = stored_sweep("finished", tmp_path)
    journal = (folder / "sweep.journal").read_bytes()
    for _ in range(2):
        for name in ("sweep.csv", "sweep.json", "worst_case.yaml"):
            (folder / name).unlink()
        said = command(*SWEEP, "--out", folder).stderr
        assert "from another version" in said
        assert "--force runs them anew" in said
        assert (folder / "sweep.journal").read_bytes() == journal
        assert_released_results(folder)
    assert load_scenario(folder / "worst_case.yaml").duration == 6


def test_a_finished_sweep_keeps_its_results_until_forced(tmp_path, no_plot):
    folder = stored_sweep("finished", tmp_path)
    rewrite_results(folder, lambda entry: [*entry[:2], 77.0, *entry[3:]])
    command(*SWEEP, "--out", folder)
    assert [row["time"] for row in table(folder)] == [77] * 4
    for more in (["--force"], []):
        assert "another version" not in command(*SWEEP, "--out", folder, *more).stderr
        assert_released_results(folder, CORRECTED)


@pytest.mark.parametrize(
    ("state", "more", "message"),
    [
        ("interrupted", (), "2 of 4 cases from another version.*not mixed.*--force"),
        ("finished", ("--samples", 3), "4 of 6 cases from another version"),
        ("finished", ("--samples", 1), "--samples differs"),
        ("finished", ("--seed", 8), "--seed differs"),
    ],
)
def test_a_sweep_that_lacks_cases_or_differs_is_refused_and_left_whole(
    state, more, message, tmp_path
):
    folder = stored_sweep(state, tmp_path)
    with (folder / "sweep.journal").open("ab") as journal:
        journal.write(b"cut sho")
    before = contents(folder)
    assert re.search(message, command(*SWEEP, *more, "--out", folder, status=2).stderr)
    assert contents(folder) == before


@pytest.mark.parametrize(
    "change", [lambda e: [*e, "more"], lambda e: [*e[:4], [*e[4], 0.0], *e[5:]]]
)
def test_results_of_an_unknown_shape_are_refused(change, tmp_path):
    folder = stored_sweep("finished", tmp_path)
    rewrite_results(folder, change)
    assert "another version" in command(*SWEEP, "--out", folder, status=2).stderr


def test_an_unfinished_sweep_runs_anew_when_forced(tmp_path):
    folder = stored_sweep("interrupted", tmp_path)
    rewrite_results(folder, lambda entry: [*entry[:2], 77.0, *entry[3:]])
    command(*SWEEP, "--out", folder, "--force")
    assert_released_results(folder, CORRECTED)
