"""--force removes and replaces only what we wrote, and never an input."""

import io
import json
import os

import pytest
from support.running.commands import WRITERS, read, run, skip_without_extras
from support.running.sweeps import BRIEF, sweep, write_site

from agv_multitrailer import InputError, load_scenario, simulate
from agv_multitrailer.cli.main import main
from agv_multitrailer.output.folder import run_folder
from agv_multitrailer.output.names import RUN_FILES, is_ours

SHORT = ["--set", "duration=0.05"]
MINE = "format: 1\n"
SAFE_SPEEDS = "station,x,y,speed\n0.0000,0.0000,0.0000,1.0000\n9.0000,9.0000,0.0000,1.0000\n"


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("command", "name"),
    [
        *(("run", name) for name in ("trace.csv", "summary.json", "report.html")),
        ("mcap", "metadata.yaml"),
        ("check", "envelope.dxf"),
        ("limits", "limits.png"),
        ("proving-ground", "report.html"),
        ("paper", "index.html"),
        ("score", "score.json"),
        ("score", "circle/trace.csv"),
        ("sweep", "sweep.csv"),
        ("sweep", "sweep.journal"),
    ],
)
def test_a_users_file_with_a_name_that_we_need_is_named_and_kept(command, name, tmp_path, capsys):
    skip_without_extras()
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text(MINE)
    assert main([*WRITERS[command], "--out", str(tmp_path), "--force"]) == 2
    assert f"{tmp_path / name} is not one of our results" in capsys.readouterr().err
    assert contents(tmp_path) == {tmp_path / name: MINE.encode()}


def test_a_users_files_with_other_names_of_ours_stay_where_they_are(tmp_path):
    for name in {*RUN_FILES, "scenario.yaml"} - {"trace.csv", "summary.json", "report.html"}:
        (tmp_path / name).write_text(MINE)
    mine = contents(tmp_path)
    assert run(tmp_path, *SHORT) == run(tmp_path, *SHORT, "--force") == 0
    with run_folder(tmp_path, True, ()) as folder:
        aside = folder.set_aside()
    assert sorted(os.listdir(aside)) == ["report.html", "summary.json", "trace.csv"]
    assert contents(tmp_path).items() >= mine.items()


def test_a_file_that_the_user_saves_during_the_run_is_kept(tmp_path):
    with run_folder(tmp_path, True, (), "report.html") as folder:
        (tmp_path / "report.html").write_text(MINE)
        with pytest.raises(InputError, match="not one of our results"):
            folder.write("report.html", "ours")
    assert contents(tmp_path) == {tmp_path / "report.html": MINE.encode()}


@pytest.mark.parametrize("link", [None, os.symlink, os.link])
def test_a_result_that_is_now_an_input_is_kept(link, tmp_path, capsys):
    route = result = tmp_path / "safe_speed.csv"
    result.write_text(SAFE_SPEEDS)
    assert is_ours(result)
    if link:
        link(result, route := tmp_path / "route.csv")
    scenario = {"duration": 0.05, "path": {"type": "file", "file": str(route)}}
    (tmp_path / "s.yaml").write_text(json.dumps(scenario))
    assert main(["check", str(tmp_path / "s.yaml"), "--out", str(tmp_path), "--force"]) == 2
    assert "safe_speed.csv is an input" in capsys.readouterr().err
    assert run(tmp_path, "--force", scenario=tmp_path / "s.yaml") == 0
    simulate(load_scenario(scenario), tmp_path, force=True)
    assert result.read_text() == SAFE_SPEEDS


def test_nothing_is_written_through_a_link(tmp_path):
    run(tmp_path / "a", *SHORT)
    kept = contents(tmp_path / "a")
    for link, status in ((os.link, 0), (os.symlink, 2)):
        (folder := tmp_path / link.__name__).mkdir()
        for file in kept:
            link(file, folder / file.name)
        assert run(folder, "--set", "duration=0.1", "--force") == status
    assert contents(tmp_path / "a") == kept


def test_a_run_repeats_in_place_and_keeps_its_summary_if_it_fails(tmp_path, monkeypatch):
    run(tmp_path, *SHORT)
    summary = tmp_path / "summary.json"
    assert run(tmp_path, "--force", "--set", "duration=0.1", scenario=summary) == 0
    monkeypatch.setattr("agv_multitrailer.simulation.engine.Engine.finish", lambda _: 1 / 0)
    assert run(tmp_path, "--force", *SHORT, scenario=summary) == 3
    assert json.loads(summary.read_text())["time"] == 0.1


def test_a_refused_run_keeps_the_earlier_result_and_makes_no_folder(tmp_path):
    site = write_site(tmp_path / "site")
    run(tmp_path / "old", *SHORT)
    (tmp_path / "site" / "images" / "hall.pgm").write_bytes(b"P5 20")
    for out in ("old", "new/deep"):
        assert run(tmp_path / out, "--force", scenario=site) == 2
    assert read(tmp_path / "old")[1]["time"] == 0.05
    assert not (tmp_path / "new").exists()


def test_a_sweep_replaces_only_its_own_copies(tmp_path, capsys):
    site, out = write_site(tmp_path / "site"), tmp_path / "out"
    arguments = ["--vary", "speed=1", *BRIEF, "--force"]
    assert sweep(out, *arguments, scenario=site) == 0
    assert sweep(out, *arguments, scenario=out / "worst_case.yaml") == 2
    assert "worst_case.yaml is an input" in capsys.readouterr().err
    mine = [out / "sweep_files" / "notes.txt", out / "sweep_files" / "3" / "notes.txt"]
    for file in mine:
        file.write_text(MINE)
    assert sweep(out, *arguments) == 0
    assert sorted(os.listdir(out / "sweep_files")) == ["3", "notes.txt"]
    assert all(file.read_text() == MINE for file in mine)


@pytest.mark.compiled
@pytest.mark.parametrize("command", sorted(set(WRITERS) - {"paper", "proving-ground"}))
def test_we_know_every_file_that_we_write(command, tmp_path):
    """The two slow commands' own tests ask the same of their folders."""
    skip_without_extras()
    assert main([*WRITERS[command], "--out", str(tmp_path)]) in (0, 1)
    assert [file for file in contents(tmp_path) if not is_ours(file)] == []


@pytest.mark.parametrize(("size", "known"), [((9, 6.5), True), ((6.4, 4.8), False)])
def test_a_picture_that_does_not_name_its_source_is_known_by_its_size(size, known, tmp_path):
    pytest.importorskip("matplotlib.figure").Figure(size).savefig(picture := io.BytesIO(), dpi=110)
    (tmp_path / "paths.png").write_bytes(picture.getvalue())
    assert is_ours(tmp_path / "paths.png") == known
