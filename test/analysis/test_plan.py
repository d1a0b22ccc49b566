"""`plan`: its lines pass `check`, keep what must be kept, and say why there is none."""

import json

import numpy as np
import pytest
import shapely
import yaml
from support.random_halls import random_hall
from support.running.commands import checked
from support.samples.plants import waypoints, write_graph, write_map

from agv_multitrailer.analysis.check.verdict import judge
from agv_multitrailer.cli.main import main
from agv_multitrailer.scenario.load import load_without_warnings

pytestmark = pytest.mark.compiled
BODY = {"front": 0.9, "rear": 0.2, "width": 0.8}
TRAIN = {
    "tractor": {"body": {"front": 1.2, "rear": 0.2, "width": 0.8}},
    "trailers": [{"count": 2, "body": BODY}],
    "speed": 0.8,
    "safety": {"clearance": 0.3},
}
HALF_AISLE = 0.4 + 0.3
COLUMN = (11.5, -0.8, 12.5, -0.5)  # its near side leaves the straight train 0.1 m of 0.3 m


def planned(folder, scenario, *arguments):
    (folder / "given.yaml").write_text(json.dumps(scenario))
    status = main(["plan", str(folder / "given.yaml"), "--out", str(folder / "plan"), *arguments])
    summary = json.loads((folder / "plan" / "plan.json").read_text())
    assert status == (0 if summary["found"] else 1)
    return summary


def line_in(folder):
    return np.genfromtxt(folder / "plan" / "route.csv", delimiter=",", names=True)


def as_shape(line):
    return shapely.LineString(np.column_stack([line["x"], line["y"]]))


def test_a_failing_route_moves_by_about_what_it_lacks_and_only_there(tmp_path):
    hall = {"map": write_map(tmp_path, [COLUMN], size=(50, 20))}
    route = {"path": waypoints((0, 0), (15, 0), (38, 0)), "stops": [{"at": [5, 0], "dwell": 1}]}
    summary = planned(tmp_path, TRAIN | hall | route)
    assert (summary["before"]["verdict"], summary["after"]["verdict"]) == ("fail", "pass")
    assert 0.2 <= summary["moved"] < 0.35
    line = line_in(tmp_path)
    assert [*line[0], *line[-1]] == pytest.approx([0, 0, 38, 0], abs=1e-3)
    assert as_shape(line).distance(shapely.Point(5, 0)) < 0.01
    assert abs(line["y"][line["x"] > 33]).max() < 0.002
    again = checked(tmp_path, str(tmp_path / "plan" / "scenario.yaml"))
    assert again["verdict"] == "pass"
    assert again["metrics"]["min_clearance"] >= 0.3
    assert (
        yaml.safe_load((tmp_path / "plan" / "scenario.yaml").read_text())["stops"] == route["stops"]
    )
    page = (tmp_path / "plan" / "report.html").read_text()
    assert "Before and after" in page

    ezdxf = pytest.importorskip("ezdxf")
    (drawn,) = ezdxf.readfile(tmp_path / "plan" / "route.dxf").modelspace()
    points = [
        point.vec2 for point in pytest.importorskip("ezdxf.path").make_path(drawn).flattening(1e-4)
    ]
    assert shapely.LineString(points).hausdorff_distance(as_shape(line)) < 0.002
    assert len(drawn) < len(line) / 5


def test_a_goal_is_reached_through_the_only_gap_that_is_wide_enough(tmp_path):
    """The near gap has 1.3 m, and the train needs 1.4 m."""
    walls = [(10, -10, 10.3, -0.65), (10, 0.65, 10.3, 5), (10, 7.5, 10.3, 20)]
    task = {"map": write_map(tmp_path, walls), "start": {"x": 0, "y": 0}, "goal": [22, 0, 0]}
    assert planned(tmp_path, TRAIN | task)["after"]["verdict"] == "pass"
    line = line_in(tmp_path)
    assert 5 + HALF_AISLE < np.interp(10.15, line["x"], line["y"]) < 7.5 - HALF_AISLE
    assert [*line[-1], line["y"][-2]] == pytest.approx([22, 0, 0], abs=2e-3)


def test_with_no_way_it_says_where_how_much_and_how_many_trailers_fit(tmp_path):
    """The door has 1.6 m. The third trailer is 1.3 m wide, and needs 1.9 m."""
    walls = [(10, -10, 10.3, -0.8), (10, 0.8, 10.3, 20)]
    task = {"map": write_map(tmp_path, walls), "start": {"x": 0, "y": 0}, "goal": [22, 0]}
    trailers = [*TRAIN["trailers"], {"body": BODY | {"width": 1.3}}]
    found = planned(tmp_path, TRAIN | task | {"trailers": trailers})["obstruction"]
    assert [found["x"], found["y"]] == pytest.approx([10.15, 0], abs=0.4)
    assert found["missing"] == pytest.approx(0.3, abs=0.06)
    assert found["most_trailers"] == 2
    assert not (tmp_path / "plan" / "route.csv").exists()


def test_a_route_may_begin_with_another_heading_if_the_standing_train_lacks_room(tmp_path):
    """A post behind the start is 0.28 m from the last trailer's side."""
    hall = write_map(
        tmp_path, [(-3.6, 0.68, -3.2, 1.0)], size=(24, 8), origin=(-8, -4, 0), cell=0.04
    )
    summary = planned(tmp_path, TRAIN | {"map": hall, "path": waypoints((0, 0), (6, 0), (12, 0))})
    assert (summary["before"]["verdict"], summary["after"]["verdict"]) == ("fail", "pass")
    assert summary["moved"] < 0.1


def test_a_goal_may_face_a_wall_that_is_nearer_than_half_an_aisle(tmp_path):
    """The tractor reaches 0.2 m ahead of its pivot, which leaves 0.4 m."""
    hall = write_map(tmp_path, [(8.6, -4, 9, 4)], size=(16, 8), origin=(-6, -4, 0))
    task = {"map": hall, "start": {"x": 0, "y": 1}, "goal": [8, 0], "trailers": []}
    assert planned(tmp_path, TRAIN | task)["found"]


def test_a_goal_on_an_obstacle_is_named_as_the_cause(tmp_path):
    hall = write_map(tmp_path, [COLUMN], size=(24, 8), origin=(-6, -4, 0))
    task = {"map": hall, "start": {"x": 0}, "goal": [12, -0.6], "trailers": []}
    found = planned(tmp_path, TRAIN | task)["obstruction"]
    assert [found["x"], found["y"]] == [12, -0.6]
    assert "narrows" not in found["text"]


def test_a_line_goes_round_floor_that_the_train_cannot_cross(tmp_path):
    mud = {"center": [10, 0], "size": [6, 2], "rolling_resistance": 0.9}
    task = {"floor": {"zones": [mud]}, "start": {"x": 0}, "goal": [20, 0], "trailers": []}
    assert planned(tmp_path, TRAIN | task)["found"]
    assert as_shape(line_in(tmp_path)).distance(shapely.box(7, -1, 13, 1)) > 0.4


def test_a_reverse_leg_that_fails_is_named_as_the_cause(tmp_path):
    """The forward leg is straight and clear, so there is nothing to improve."""
    back = {"reverse": True, "points": [[8, 0], [4, 0], [4, -6]], "corner_radius": 3}
    legs = {"type": "legs", "legs": [{"points": [[0, 0], [9, 0]]}, back]}
    hall = write_map(tmp_path, [(3, -5.5, 3.5, -5)], size=(16, 12), origin=(-4, -9, 0))
    found = planned(tmp_path, TRAIN | {"map": hall, "path": legs, "trailers": []})["obstruction"]
    assert "reverse leg" in found["text"]
    assert found["missing"] == pytest.approx(HALF_AISLE - 0.5, abs=0.03)


def test_a_line_for_the_safe_speed_has_its_room_at_a_low_speed_too(tmp_path):
    walls = [(-6, 1.2, 18.3, 19), (-6, -3, 23, -1.2), (21.5, -3, 23, 19)]
    route = waypoints((0, 0), (20, 0), (20, 16), corner_radius=2)
    fast = TRAIN | {"speed": 3, "map": write_map(tmp_path, walls), "path": route}
    assert planned(tmp_path, fast)["needs_safe_speed"]
    assert judge(load_without_warnings(tmp_path / "plan" / "scenario.yaml", ["speed=0.5"])).passes


def test_a_stop_in_a_dead_end_gives_no_line(tmp_path):
    walls = [(8, 1, 16, 1.3), (8, -1.3, 16, -1), (16, -1.3, 16.3, 1.3)]
    hall = write_map(tmp_path, walls, size=(24, 8), origin=(-6, -4, 0))
    task = {"map": hall, "start": {"x": 0, "y": 0}, "stops": [{"at": [14, 0]}], "goal": [0, 2]}
    assert not planned(tmp_path, TRAIN | task | {"trailers": []})["found"]


def test_a_round_trip_does_not_use_up_the_search_before_its_stop(tmp_path):
    """The stop is near the goal, in a passage that only leads on, the long way round."""
    walls = [(10, 1, 24, 1.3), (10, -1.3, 24, -1)]
    task = {"map": write_map(tmp_path, walls, size=(44, 24), origin=(-12, -12, 0)), "trailers": []}
    task |= {"start": {"x": -8}, "stops": [{"at": [13, 0]}], "goal": [-8, 3]}
    assert planned(tmp_path, TRAIN | task)["found"]
    assert line_in(tmp_path)["x"].max() > 24


def test_a_graphs_speed_limit_is_kept_and_its_other_rules_are_a_finding(tmp_path):
    graph = write_graph(tmp_path, [[0, 0], [9, 0], [15, 0], [24, 0]], [None, 0.4, None])
    assert planned(tmp_path, TRAIN | {"map": write_map(tmp_path, [COLUMN]), "path": graph})["found"]
    line = line_in(tmp_path)
    assert (line["speed_limit"][(line["x"] >= 9) & (line["x"] <= 15)] == 0.4).all()
    assert np.isnan(line["speed_limit"][abs(line["x"] - 12) > 4.5]).all()
    findings = json.loads((tmp_path / "plan" / "summary.json").read_text())["findings"]
    assert "off_graph" in [finding["kind"] for finding in findings]


def test_a_loop_stays_a_loop(tmp_path):
    ring = waypoints((6, 0), (12, 0), (12, 10), (0, 10), (0, 0), closed=True, corner_radius=3)
    hall = write_map(tmp_path, [(1.6, 1.6, 10.4, 8.4)])
    summary = planned(tmp_path, TRAIN | {"map": hall, "path": ring})
    assert (summary["before"]["verdict"], summary["after"]["verdict"]) == ("fail", "pass")
    assert shapely.Polygon(as_shape(line_in(tmp_path)).coords).contains(shapely.box(1, 2, 11, 8))
    lap = json.loads((tmp_path / "plan" / "summary.json").read_text())["metrics"]
    assert lap["flying_lap_time"] > 0


def test_a_route_file_that_plan_did_not_write_is_never_overwritten(tmp_path, capsys):
    (tmp_path / "route.csv").write_text("x,y\n0,0\n9,0\n")
    assert main(["plan", "circle", "--out", str(tmp_path), "--force"]) == 2
    assert "route.csv" in capsys.readouterr().err
    assert (tmp_path / "route.csv").read_text() == "x,y\n0,0\n9,0\n"


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"goal": [9, 0]}, "needs a `start`"),
        ({"goal": [9, 0], "start": {"x": 0}, "path": {"type": "circle"}}, "both"),
        ({"goal": [9], "start": {"x": 0}}, "goal"),
        ({"path": {"type": "line"}}, "endless"),
    ],
)
def test_bad_input_names_its_cause(keys, cause, tmp_path, capsys):
    (tmp_path / "given.yaml").write_text(json.dumps(keys))
    assert main(["plan", str(tmp_path / "given.yaml"), "--out", str(tmp_path / "plan")]) == 2
    assert cause in capsys.readouterr().err


@pytest.mark.parametrize("seed", range(6))
def test_a_hall_that_was_built_round_a_passing_line_gets_a_line_that_passes(seed, tmp_path):
    """`benchmarks/planning.py` tries many more."""
    assert planned(tmp_path, random_hall(seed, tmp_path))["found"]
    assert json.loads((tmp_path / "plan" / "summary.json").read_text())["verdict"] == "pass"
