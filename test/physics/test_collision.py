"""Clearance and collisions, against plain geometry and against shapely."""

import math

import numpy as np
import pytest
from support.samples.plants import waypoints, write_map
from support.samples.trains import REFERENCE, events, run

LINE = {"path": waypoints((0, 0), (8, 0)), "speed": 1, "step": 0.02, "trailers": [{}]}
HALF_WIDTH = 0.39  # of the tractor


def test_the_clearance_beside_a_wall_is_the_gap_to_the_widest_part(tmp_path):
    plant = write_map(tmp_path, [(2, 1, 5, 2)])
    assert run(LINE, map=plant).summary["metrics"]["min_clearance"] == pytest.approx(1 - HALF_WIDTH)
    overhanging = [{"packages": [{"mass": 5, "position": [0.4, 0.2, 0.8], "size": [0.4, 1, 0.4]}]}]
    metrics = run(LINE, map=plant, trailers=overhanging).summary["metrics"]
    assert metrics["min_clearance"] == pytest.approx(1 - 0.7, abs=1e-3)
    assert run(LINE).summary["metrics"]["min_clearance"] is None


@pytest.mark.parametrize("key", ["map", "keep_out"])
@pytest.mark.parametrize("model", ["multibody", "kinematic"])
def test_driving_into_one_cell_stops_the_run_at_the_touch(tmp_path, key, model):
    result = run(LINE, model=model, **{key: write_map(tmp_path, [(5, 0.3, 5.05, 0.35)])})
    assert (result.outcome, events(result)) == ("collision", [("collision", "tractor")])
    assert result.trace["tractor.x"][-1] + 1.125 == pytest.approx(5.01, abs=0.011)
    assert result.summary["metrics"]["min_clearance"] == 0


def test_a_train_that_starts_inside_an_obstacle_has_collided(tmp_path):
    result = run(LINE, map=write_map(tmp_path, [(-8, -8, 8, 8)]))
    assert (result.outcome, result.summary["time"]) == ("collision", 0)


@pytest.mark.parametrize("seed", range(4))
def test_the_least_clearance_among_clutter_on_a_turned_map_is_shapelys(tmp_path, seed):
    shapely = pytest.importorskip("shapely")
    rng = np.random.default_rng(seed)
    yaw, corners = rng.uniform(-3, 3), rng.integers(-180, 180, (60, 2)) * 0.05
    cells = np.hstack([corners, corners + rng.integers(1, 9, corners.shape) * 0.05])
    posts = [
        shapely.affinity.rotate(shapely.box(*cell), yaw, (-10, -10), use_radians=True)
        for cell in cells
    ]
    x, y = shapely.MultiPolygon(posts).envelope.centroid.coords[0]
    scenario = {"model": "kinematic", "start": {"x": x, "y": y - 3}, "path": {"radius": 3}}
    scenario |= {"speed": 1, "duration": 10, "trailers": [{"count": 2}]}
    trace, shapes = run(scenario).trace, []
    for unit, (rear, front, half) in {
        "drive_unit": (0.2, 0.2, 0.26),
        "tractor": (0.125, 1.125, HALF_WIDTH),
        **{f"trailer_{number}": (0.1, 0.8, 0.34) for number in (1, 2)},
    }.items():
        outline = np.array(
            [front + half * 1j, half * 1j - rear, -half * 1j - rear, front - half * 1j]
        )
        placed = (trace[f"{unit}.x"] + 1j * trace[f"{unit}.y"])[:, None]
        placed = placed + np.exp(1j * trace[f"{unit}.yaw"])[:, None] * outline
        shapes += [*shapely.polygons(np.stack([placed.real, placed.imag], -1))]
    gaps = shapely.distance(posts, shapely.GeometryCollection(shapes))
    plant = write_map(tmp_path, cells[gaps > 0.1], size=(20, 20), origin=(-10, -10, yaw))
    found = run(scenario, map=plant).summary["metrics"]["min_clearance"]
    assert found == pytest.approx(gaps[gaps > 0.1].min(), abs=2e-3)


def test_neighbours_touch_at_the_angle_that_their_corners_give():
    body = {"front": 1.0, "rear": 0.1, "width": 1.2}
    tractor = {"type": "differential", "body": body}
    scenario = {"model": "kinematic", "tractor": tractor, "trailers": [{"body": body}]}
    result = run(scenario, start={"turn_radius": 30}, path={"type": "line"}, speed=-0.2)
    assert events(result) == [("collision", "tractor"), ("collision", "trailer_1")]
    assert -result.trace["trailer_1.yaw"][-1] == pytest.approx(2 * math.atan(0.2 / 0.6), abs=3e-3)


def test_a_long_train_runs_into_its_own_tail():
    loop = waypoints((0, 0), (6, 0), (6, 5), (1, 5), (1, -6), corner_radius=2.4)
    scenario = {"model": "kinematic", "path": loop, "speed": 1, "step": 0.05}
    quads = [{"steering": "quad_steer", "count": 14}]
    result = run(scenario, trailers=quads)
    assert result.outcome == "collision"
    assert {unit for _, unit in events(result)} & {"drive_unit", "tractor"}
    assert run(scenario, trailers=[quads[0] | {"count": 4}]).outcome == "completed"


@pytest.mark.compiled
def test_default_trailers_jackknife_before_they_touch():
    result = run(REFERENCE, trailers=[{"count": 6}], duration=200)
    assert events(result) == [("jackknife", "trailer_6")]
