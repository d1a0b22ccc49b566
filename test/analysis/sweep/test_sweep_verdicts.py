"""What `sweep` may call safe, with `--check` and without."""

import json
import math
import sys

import pytest
from support.running.sweeps import BRIEF, rows_of, summary_of, sweep, write_site

from agv_multitrailer import load_scenario, simulate
from agv_multitrailer.analysis.check.verdict import judge
from agv_multitrailer.analysis.findings import FAILURE

pytestmark = pytest.mark.compiled

CART = {"steering": "quad_steer", "mass": 250, "wheelbase": 1.3, "drawbar_length": 0.9}
HEAVY = {
    "tractor": {"type": "steered", "mass": 1260, "wheelbase": 1.19, "track": 0.86}
    | {"drive_unit": {"max_force": 2250}},
    "trailers": [CART | {"count": 4, "track": 0.8, "packages": [{"mass": 1000}]}],
    "path": {"type": "waypoints", "points": [[0, 0], [20, 0], [20, 10]], "corner_radius": 3},
}
STRAIGHT = "path={type: waypoints, points: [[0, 0], [20, 0]]}"
LATE_TOP = "speed={type: table, points: [[0, 1], [100, 1], [101, 3]]}"


@pytest.fixture(autouse=True)
def no_plot(request, monkeypatch):
    if "plot" not in request.node.name:
        monkeypatch.setitem(sys.modules, "matplotlib", None)


def written(folder, scenario):
    (folder / "train.yaml").write_text(json.dumps(scenario))
    return folder / "train.yaml"


def failures(scenario):
    return {finding.kind for finding in judge(scenario).findings if finding.severity == FAILURE}


def test_each_checked_case_has_the_verdict_of_check(tmp_path, capsys):
    train, out = written(tmp_path, HEAVY), tmp_path / "out"
    assert sweep(out, "--vary", "speed=0.8,2", "--check", scenario=train) == 0
    rows, summary, said = rows_of(out), summary_of(out), capsys.readouterr().out
    assert [row["safe"] + row["checked"] for row in rows] == ["11", "01"]
    for case, row in enumerate(rows):
        kinds = failures(load_scenario(train, [f"speed={row['speed']}", f"seed={row['seed']}"]))
        assert set(row["findings"].split()) == kinds
        assert {k for k, entry in summary["findings"].items() if case in entry["cases"]} == kinds
        assert all(f"{kind}: case" in said for kind in kinds)
    worst = summary["worst_case"]
    assert set(worst["findings"]) == failures(load_scenario(out / "worst_case.yaml")) != set()
    assert (summary["checked"], summary["not_tried"]) == (True, [])
    assert "judged in full" in said


def test_a_pass_at_a_speed_that_is_never_reached_keeps_its_warning(tmp_path):
    # At 0.1 m/s², 8 m give √(2 a s) = 1.3 m/s at most.
    keys = ["path={type: line, length: 8}", "controller.max_acceleration=0.1"]
    sweep(tmp_path, "--vary", "speed=1.5", "--check", "--set", *keys)
    (row,) = rows_of(tmp_path)
    assert row["safe"] == "1"
    assert "reaches only" in row["warning"]


def test_a_tractor_without_trailers_can_be_checked(tmp_path):
    sweep(tmp_path, "--vary", "trailers.count=0", "--check", "--set", STRAIGHT)
    assert [row["safe"] + row["error"] for row in rows_of(tmp_path)] == ["1"]


def test_a_plain_sweep_says_what_it_did_not_try_and_never_says_safe(tmp_path, capsys):
    sweep(tmp_path / "out", "--vary", "speed=2,2.7", scenario=written(tmp_path, HEAVY))
    summary, said = summary_of(tmp_path / "out"), capsys.readouterr().out
    assert [row["safe"] + row["checked"] for row in rows_of(tmp_path / "out")] == ["10", "10"]
    assert summary["not_tried"] == ["emergency stops", "other loads", "the disturbance"]
    assert all(words in summary["note"] for words in [*summary["not_tried"], "--check"])
    assert summary["note"] in said
    assert "safe" not in said.replace(summary["note"], "").replace(str(tmp_path), "")


@pytest.mark.parametrize("flags", [[], ["--check"]])
def test_the_plot_says_how_cases_were_judged_and_what_failed(tmp_path, monkeypatch, flags):
    plot = pytest.importorskip("agv_multitrailer.report.sweep.plot")
    texts = []

    def read(figure, dpi):
        texts.extend(text.get_text() for text in figure.findobj(lambda a: hasattr(a, "get_text")))
        return b""

    monkeypatch.setattr(plot, "png_of", read)
    sweep(tmp_path, "--vary", "start.x=0,15", "--set", STRAIGHT, *flags)
    shown = " ".join(texts)
    assert "skipped (1)" in shown
    assert ("judged in full" in shown, "were not tried" in shown) == (bool(flags), not flags)


@pytest.mark.parametrize(("first", "then"), [([], ["--check"]), (["--check"], [])])
def test_a_folder_is_resumed_only_as_it_was_begun(tmp_path, capsys, first, then):
    same, journal = ["--vary", "speed=0.5,1", *BRIEF, STRAIGHT], tmp_path / "sweep.journal"
    sweep(tmp_path, *same, *first)
    table = (tmp_path / "sweep.csv").read_bytes()
    journal.write_bytes(half := b"".join(journal.read_bytes().splitlines(keepends=True)[:2]))
    assert sweep(tmp_path, *same, *then) == 2
    assert "--check differs" in capsys.readouterr().err
    assert sweep(tmp_path, *same, *first) == 0
    assert "resuming: 1 of 2" in capsys.readouterr().err
    assert (tmp_path / "sweep.csv").read_bytes() == table
    journal.write_bytes(half)
    assert sweep(tmp_path, *same, *then, "--force") == 0
    assert "resuming" not in capsys.readouterr().err


@pytest.mark.parametrize(
    ("kind", "keys"),
    [
        ("wrong_direction", ["speed=-0.5", "path={type: line, length: 40}"]),
        ("wrong_direction", [STRAIGHT, "start={x: 0, y: 0, yaw: 3.14}"]),
        ("skipped", [STRAIGHT, "start.x=15"]),
        ("skipped", ["path={type: waypoints, points: [[0, 0], [15, 0], [12, 0], [30, 0]]}"]),
        ("speed_not_driven", [STRAIGHT, LATE_TOP]),
        ("speed_not_driven", ["duration=8", LATE_TOP]),
        ("unfinished", ["duration=8", "path={type: square}"]),
        ("unfinished", ["duration=1", "speed=0"]),
    ],
)
def test_a_case_that_did_not_drive_its_route_is_inconclusive(tmp_path, kind, keys):
    sweep(tmp_path, "--samples", 1, "--set", *keys)
    (row,) = rows_of(tmp_path)
    assert (row["safe"], row["conclusive"], row["findings"].split()[0]) == ("0", "0", kind)


@pytest.mark.parametrize("path", ["circle", "line", "line, length: 500"])
def test_a_circle_or_a_line_may_end_by_its_duration(tmp_path, path):
    sweep(tmp_path, "--samples", 1, "--set", "duration=8", f"path={{type: {path}}}")
    assert [row["safe"] for row in rows_of(tmp_path)] == ["1"]


def test_the_trailers_must_take_the_last_corner_of_a_loop(tmp_path):
    """The post is inside the corner at whose end the lap begins, where only trailers come."""
    (tmp_path / "post.pgm").write_bytes(b"P5 1 1 255\n\0")
    inset = 3 - (3 - 0.95) / math.sqrt(2)  # 0.95 m inside the middle of the arc
    post = {"image": "post.pgm", "resolution": 0.1, "origin": [inset, inset, 0], "negate": 0}
    post |= {"occupied_thresh": 0.65, "free_thresh": 0.2}
    (tmp_path / "post.yaml").write_text(json.dumps(post))
    loop = HEAVY["path"] | {"points": [[0, 0], [20, 0], [20, 20], [0, 20]], "closed": True}
    carts = [HEAVY["trailers"][0] | {"steering": "turntable"}]
    keys = {"trailers": carts, "path": loop, "map": "post.yaml", "safety": {"clearance": 0.05}}
    train = written(tmp_path, HEAVY | keys | {"speed": 1})
    assert not simulate(load_scenario(train)).summary["events"]
    sweep(tmp_path / "out", "--vary", "trailers.count=4,0", scenario=train)
    assert [row["safe"] + row["collision"] for row in rows_of(tmp_path / "out")] == ["01", "10"]


def test_a_safe_speed_that_does_not_exist_is_a_failure(tmp_path):
    """Without brakes it cannot stop on a floor that hardly slows it, though it drives well."""
    keys = ["speed={type: safe}", "path={type: waypoints, points: [[0, 0], [5, 0]]}"]
    keys += ["floor.rolling_resistance=0", "trailers.count=1"]
    sweep(tmp_path, "--vary", "tractor.drive_unit.brake_force=0,200", "--set", *keys)
    assert [row["safe"] + row["findings"] for row in rows_of(tmp_path)] == ["0no_safe_speed", "1"]


def test_check_needs_shapely_only_with_a_map(tmp_path, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "shapely", None)
    site, once = write_site(tmp_path / "site"), ["--samples", 1, "--check"]
    assert sweep(tmp_path / "out", *once, scenario=site) == 2
    assert "needs shapely" in capsys.readouterr().err
    assert sweep(tmp_path / "out", *once, "--set", STRAIGHT, "speed=0.5") == 0
    assert summary_of(tmp_path / "out")["safe"]["count"] == 1


def test_the_duty_of_a_rated_drive_is_in_the_table(tmp_path):
    sweep(tmp_path, "--samples", 1, "--set", "duration=5", scenario="tugger_train")
    metrics = simulate(load_scenario(tmp_path / "worst_case.yaml")).summary["metrics"]
    for name in ("rms_drive_force", "derated_time"):
        assert float(rows_of(tmp_path)[0][name]) == metrics[name]
