"""Driving routes: where they begin and end, crossings, limits, and the files they come from."""

import json
import math

import pytest
from support.paths import SHARED
from support.samples.plants import waypoints, write_graph
from support.samples.trains import events, run

from agv_multitrailer import InputError, load_scenario, simulate

PLANTS = SHARED / "plants"
SHORT = {"trailers": [{}], "speed": 1, "step": 0.02}


def pivot(trace, row):
    return trace["drive_unit.x"][row], trace["drive_unit.y"][row]


@pytest.mark.parametrize("model", ["multibody", "iterative", "kinematic"])
def test_with_no_start_and_no_duration_it_drives_from_end_to_end(model):
    result = run(SHORT, model=model, path=waypoints((3, 4), (3, 12), (-5, 12), corner_radius=2))
    assert (result.outcome, events(result)) == ("completed", [])
    assert pivot(result.trace, 0) == (3, 4)
    assert result.trace["trailer_1.y"][0] == pytest.approx(4 - 1 - 0.3 - 1.2)
    assert pivot(result.trace, -1) == pytest.approx((-5, 12), abs=0.02)
    assert abs(result.trace["drive_unit.speed"][-1]) < 2e-3
    length = 16 - 4 + math.pi
    assert result.summary["metrics"]["distance"] == pytest.approx(length, abs=0.05)
    assert length < result.summary["time"] < length + 5


def test_a_closed_route_is_driven_once_or_for_its_duration():
    path = waypoints((0, 0), (4, 0), (4, 6), (-4, 6), (-4, 0), (0, 0), corner_radius=2)
    length = 28 - 16 + 4 * math.pi
    once = run(SHORT, path=path)
    assert pivot(once.trace, -1) == pytest.approx((0, 0), abs=0.02)
    assert once.trace["drive_unit.yaw"][-1] == pytest.approx(math.tau, abs=0.02)
    assert run(SHORT, path=path, duration=40).summary["metrics"]["distance"] > 1.5 * length


@pytest.mark.parametrize("half_width", [8, pytest.param(1.5, marks=pytest.mark.compiled)])
def test_the_sensor_keeps_to_its_branch_where_the_route_crosses_itself(half_width):
    slant = half_width / 20
    out = [(-6, -6 * slant), (20, half_width), (20, 12), (28, 12), (28, -half_width)]
    path = waypoints(*out, (20, -half_width), (-6, 6 * slant), corner_radius=1.8)
    result = run(SHORT, path=path, trailers=[], speed=1.3, step=0.04)
    assert events(result) == []
    assert pivot(result.trace, -1) == pytest.approx((-6, 6 * slant), abs=0.03)
    assert result.trace["drive_unit.y"].max() > 11.9


def test_a_route_that_uses_an_aisle_twice_is_driven_in_order():
    lap = [(6, 0), (6, 5), (-6, 5), (-6, 0)]
    path = waypoints((0, 0), *lap, (12, 0), corner_radius=2)
    result = run(SHORT, path=path, step=0.04)
    assert pivot(result.trace, -1) == pytest.approx((12, 0), abs=0.03)
    assert result.trace["drive_unit.yaw"][-1] == pytest.approx(math.tau, abs=0.02)


def test_a_train_that_only_reverses_backs_along_the_route():
    result = run(SHORT, path=waypoints((0, 0), (3, 0)), trailers=[], speed=-0.5, model="kinematic")
    assert pivot(result.trace, -1) == pytest.approx((3, 0))
    assert result.trace["tractor.x"][-1] == pytest.approx(4)


def test_a_speed_limit_holds_from_the_pivots_entry_until_the_last_trailer_has_left(tmp_path):
    path = write_graph(tmp_path, [[0, 0], [8, 0], [10, 0], [22, 0]], [None, 0.4, None])
    trace = run(SHORT, path=path).trace
    x, speed = trace["drive_unit.x"], trace["drive_unit.speed"]
    assert speed[(x > 8) & (trace["trailer_1.x"] < 10)] == pytest.approx(0.4, abs=0.02)
    assert [speed[x < 8].max(), speed[x > 10].max()] == pytest.approx([1, 1], abs=0.03)


def test_files_are_found_beside_the_scenario_and_the_summary_repeats_the_run(tmp_path, monkeypatch):
    (tmp_path / "site" / "routes").mkdir(parents=True)
    (tmp_path / "site" / "routes" / "a.csv").write_text("Route A\nY [mm];X [mm]\n0;0\n0;2500,5\n")
    keys = {"path": {"type": "file", "file": "routes\\a.csv"}, **SHORT}
    (tmp_path / "site" / "train.yaml").write_text(json.dumps(keys))
    monkeypatch.chdir(tmp_path)
    first = simulate(load_scenario("site/train.yaml"), "out")
    assert pivot(first.trace, -1) == pytest.approx((2.5005, 0), abs=0.02)
    assert simulate(load_scenario("out/summary.json")).summary == first.summary


def test_a_corner_that_does_not_fit_is_named_at_load(load_warnings):
    load_scenario({"path": waypoints((0, 0), (9, 0), (9, 1.5), corner_radius=4)})
    assert (
        "does not fit at 1 of the corners; at (9.00, 0.00) it is only 1.50 m" in load_warnings.text
    )


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        (
            {"path": {"type": "file", "file": "absent.csv"}},
            "path.file is 'absent.csv', but there is no",
        ),
        ({"path": {"type": "file"}}, "path.file is missing"),
        ({"path": waypoints((1, 1), (1, 1))}, "path.points: "),
        ({"map": "absent.yaml"}, "map is 'absent.yaml', but there is no file"),
        ({"map": __file__}, "map 'test_routes.py': "),
        ({"safety": {"crawl_clearance": 0.6}}, "at most safety.clearance"),
        ({"floor": {"friction": {"type": "safe"}}}, "floor.friction.type is 'safe'"),
    ],
)
def test_bad_routes_and_maps_are_refused_by_key(keys, message):
    with pytest.raises(InputError, match=message):
        load_scenario(keys)


@pytest.mark.skipif(not PLANTS.is_dir(), reason="the public plant files are not here")
def test_the_lif_example_whose_curve_misses_its_nodes_says_so():
    path = {"type": "graph", "file": str(PLANTS / "lif/spec-10.17-trajectory.lif.json")}
    with pytest.raises(InputError, match="miss"):
        load_scenario({"path": path | {"nodes": ["N1", "N2"]}})
