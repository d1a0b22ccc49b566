"""Two-way aisles: the width that is missing, against the sum of widths and clearances."""

import json
import math

import numpy as np
import pytest
import shapely
from support.samples.plants import waypoints, write_map

from agv_multitrailer.cli.main import main

pytestmark = pytest.mark.compiled
WIDTH, CLEARANCE = 0.8, 0.3
TRAIN = {
    "tractor": {"body": {"front": 1.2, "rear": 0.2, "width": WIDTH}},
    "trailers": [{"count": 2, "body": {"front": 0.9, "rear": 0.2, "width": WIDTH}}],
    "safety": {"clearance": CLEARANCE},
    "speed": 0.8,
    "path": waypoints((0, 0), (24, 0)),
}


def pinches(folder, scenario, *arguments):
    (folder / "own.yaml").write_text(json.dumps(scenario))
    assert main(["check", str(folder / "own.yaml"), "--out", str(folder / "out"), *arguments]) == 0
    summary = json.loads((folder / "out" / "summary.json").read_text())
    kinds = [finding["kind"] for finding in summary["findings"]]
    assert kinds.count("no_passing") == len(summary["passing"])
    return summary["passing"]


def test_an_aisle_must_hold_two_trains_and_three_clearances(tmp_path):
    """It has 2.7 m from x = 2 to 6, and 2.1 m from 14 to 18."""
    racks = [(2, 1, 6, 2), (2, -3, 6, -1.7), (14, 1, 18, 2), (14, -2, 18, -1.1)]
    (pinch,) = pinches(tmp_path, TRAIN | {"map": write_map(tmp_path, racks)}, "--two-way")
    assert pinch["missing"] == pytest.approx(2 * WIDTH + 3 * CLEARANCE - 2.1, abs=0.02)
    assert 12.5 < pinch["x"] < 19.5
    assert 4 <= pinch["length"] < 7.5


@pytest.mark.parametrize(("beside", "missing"), [(0, 1.1), (0.6, 0.5), (1.0, 0.1), (1.2, None)])
def test_an_oncoming_line_must_be_a_width_and_a_clearance_away(beside, missing, tmp_path):
    (tmp_path / "back.csv").write_text(f"x,y\n20,{beside}\n4,{beside}\n")
    found = pinches(tmp_path, TRAIN, "--other-routes", str(tmp_path / "back.csv"))
    expected = [pytest.approx(missing, abs=0.02)] if missing else []
    assert [one["missing"] for one in found] == expected


def test_another_scenario_has_its_own_train(tmp_path):
    wide = {"tractor": {"body": {"front": 1.2, "rear": 0.2, "width": 1.6}}}
    other = TRAIN | wide | {"path": waypoints((20, 1.3), (4, 1.3))}
    (tmp_path / "wide.yaml").write_text(json.dumps(other))
    (pinch,) = pinches(tmp_path, TRAIN, "--other-routes", str(tmp_path / "wide.yaml"))
    assert pinch["missing"] == pytest.approx(WIDTH / 2 + 0.8 + CLEARANCE - 1.3, abs=0.02)


def test_a_crossing_is_marked_and_a_train_that_follows_is_not(tmp_path):
    (tmp_path / "across.csv").write_text("x,y\n12,-8\n12,8\n")
    (tmp_path / "behind.csv").write_text("x,y\n0,0\n24,0\n")
    files = [str(tmp_path / name) for name in ("across.csv", "behind.csv")]
    (pinch,) = pinches(tmp_path, TRAIN, "--other-routes", *files)
    assert (pinch["other"], pinch["missing"]) == ("across.csv", None)
    assert pinch["x"] == pytest.approx(12, abs=0.2)


def test_a_train_on_the_same_narrow_loop_is_not_marked(tmp_path):
    """The loop's two sides are 2.6 m apart, and two tractors need 1.1 m."""
    loop = waypoints((4, 0), (8, 0), (8, 2.6), (0, 2.6), (0, 0), closed=True, corner_radius=1.3)
    lone = TRAIN | {"trailers": [], "path": loop}
    assert pinches(tmp_path, lone, "--other-routes", str(tmp_path / "own.yaml")) == []


def test_a_route_that_follows_and_then_comes_back_is_held_to_its_way_back(tmp_path):
    there_and_back = [(0, 0), (40, 0), (44, -5), (50, 0), (44, 5), (40, 0.6), (0, 0.6)]
    (tmp_path / "other.yaml").write_text(json.dumps(TRAIN | {"path": waypoints(*there_and_back)}))
    (pinch,) = pinches(tmp_path, TRAIN, "--other-routes", str(tmp_path / "other.yaml"))
    assert pinch["missing"] == pytest.approx(WIDTH + CLEARANCE - 0.6, abs=0.02)


def test_floor_beyond_the_map_is_no_part_of_an_aisle(tmp_path):
    """The map ends 1 m to the right, and a rack stands 1 m to the left."""
    hall = write_map(tmp_path, [(6, 1, 18, 2)], size=(40, 5), origin=(-10, -1, 0))
    (pinch,) = pinches(tmp_path, TRAIN | {"map": hall}, "--two-way")
    assert pinch["missing"] == pytest.approx(2 * WIDTH + 3 * CLEARANCE - 2, abs=0.06)


def test_in_a_bend_the_inner_train_sweeps_more_than_the_outer(tmp_path):
    """On a radius R the sensor-led bodies circle at sqrt(R² - A), as Pythagoras gives."""
    ezdxf = pytest.importorskip("ezdxf")
    line, outer_wall, inner_wall = 4.0, 4.9, 1.4
    drawing = ezdxf.new(units=6)
    for radius in (outer_wall, inner_wall):
        drawing.modelspace().add_circle((0, 0), radius)
    drawing.saveas(tmp_path / "ring.dxf")
    keys = {
        "map": "ring.dxf",
        "path": waypoints(*shapely.Point(0, 0).buffer(line, 50).exterior.coords),
        "start": {"x": line, "y": 0, "yaw": -math.pi / 2, "turn_radius": -line},
        "trailers": [TRAIN["trailers"][0] | {"length": 1.2}],
        "speed": 0.5,
    }

    def edges(pivot):
        axle = np.sqrt(pivot**2 - 1)
        return np.sqrt(axle**2 + 2 * (0.3**2 - 1.2**2)) - WIDTH / 2, np.hypot(axle + WIDTH / 2, 1.2)

    pivots = np.linspace(2, 5, 3000)
    inside, outside = edges(pivots)
    first = np.interp(outer_wall - CLEARANCE, outside, inside)
    second = np.interp(first - CLEARANCE, outside, inside)
    (pinch,) = pinches(tmp_path, TRAIN | keys, "--two-way")
    assert pinch["missing"] == pytest.approx(inner_wall + CLEARANCE - second, abs=0.08)


def test_two_way_needs_a_map(tmp_path, capsys):
    assert main(["check", "lap", "--two-way", "--out", str(tmp_path)]) == 2
    assert "`map`" in capsys.readouterr().err
