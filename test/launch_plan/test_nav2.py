"""Nav2's parameters, against trains that are driven along paths that they allow."""

import json
import math

import numpy as np
import pytest
import shapely
import yaml
from support.samples.trains import MIXED, TYPES

from agv_multitrailer import InputError, Simulation, VelocityCommand, load_scenario
from agv_multitrailer.cli.main import main
from agv_multitrailer.launch_plan.nav2 import make_nav2_plan, parameters_for, simulator_plan
from agv_multitrailer.launch_plan.nav2_limits import navigation_limits
from agv_multitrailer.topics.overlay import overlaid
from agv_multitrailer.world.occupancy import Grid

WIDE_LOAD = {"packages": [{"mass": 20, "size": [1.6, 1.5, 0.3], "position": [0.4, 0.1, 0.7]}]}
TRAINS = {
    "default": {},
    "mixed": {"trailers": MIXED},
    "nine": {"trailers": [{"count": 9, "mass": 30}], "tractor": {"type": "steered"}},
    "long hitches": {"trailers": [TYPES["centre_axle"] | {"steering": "centre_axle", "count": 3}]},
    "long tail": {"tractor": {"hitch_offset": 1.5}, "trailers": [{}]},
    "slipping": {"trailers": [{"steering": "quad_steer", "count": 8}]},
    "wide load": {"trailers": [{}, WIDE_LOAD], "tractor": {"type": "differential"}},
}


@pytest.mark.compiled
@pytest.mark.parametrize("name", TRAINS)
def test_the_train_keeps_within_the_planners_width_on_its_tightest_curves(name):
    scenario = load_scenario(
        TRAINS[name] | {"speed": 1, "stop_on": ["jackknife"], "duration": 1e4, "step": 0.02}
    )
    limits, simulation = navigation_limits(scenario), Simulation(scenario)
    path, outlines = [(-30, 0)], []
    for turn in (0, 1.2, -2, 0, 0.5, -0.5, 4):  # rad; 0 is as long a straight as for 1
        for step in range(round((abs(turn) or 1) * limits.turning_radius / 0.02)):
            simulation.step(VelocityCommand(1, np.sign(turn) / limits.turning_radius))
            if step % 10 == 0:
                path.append((simulation.units["tractor"].x, simulation.units["tractor"].y))
                outlines.append(simulation.footprint)
    corners = shapely.points(np.concatenate(outlines[:-10]))
    reach = shapely.distance(corners, shapely.LineString(path)).max()
    assert 0.75 * limits.swept_half_width < reach < limits.swept_half_width + 0.03


def test_off_tracking_on_axle_hitches_is_that_of_pythagoras():
    cart = {"count": 4, "length": 1.5, "hitch_offset": 0, "body": {"width": 0.9}}
    scenario = load_scenario({"tractor": {"hitch_offset": 0}, "trailers": [cart]})
    assert navigation_limits(scenario, 5).swept_half_width == pytest.approx(5 - 4 + 0.45)
    with pytest.raises(InputError, match=r"turning_radius is 3.* needs at least"):
        navigation_limits(scenario, 3)


def parameters(**arguments):
    found = parameters_for(simulator_plan({"rviz": "false", **arguments}), "")
    return {node.rpartition("/")[2]: keys["ros__parameters"] for node, keys in found.items()}


@pytest.mark.parametrize(
    ("tractor", "trailers", "spins"),
    [
        ("hybrid", 0, False),
        ("steered", 0, False),
        ("differential", 1, False),
        ("differential", 0, True),
    ],
)
def test_only_a_lone_tractor_with_fixed_wheels_turns_on_the_spot(tractor, trailers, spins):
    changes = json.dumps([f"tractor={{type: {tractor}}}", f"trailers=[{{count: {trailers}}}]"])
    follower = parameters(overrides=changes if trailers else changes.replace("[{count: 0}]", "[]"))
    assert follower["controller_server"]["FollowPath"]["use_rotate_to_heading"] is spins


def test_inflation_covers_the_footprint_and_the_approach_suits_the_brakes():
    found = parameters(overrides="[speed=1.5, controller.max_deceleration=0.25]", namespace="two")
    costmap, follower = found["global_costmap"], found["controller_server"]["FollowPath"]
    farthest = max(math.hypot(*corner) for corner in json.loads(costmap["footprint"]))
    assert costmap["inflation_layer"]["inflation_radius"] > farthest + costmap["footprint_padding"]
    assert costmap["resolution"] == 0.05  # as in hall.yaml
    assert follower["approach_velocity_scaling_dist"] == 9 < found["local_costmap"]["width"] / 2
    assert (costmap["robot_base_frame"], found["amcl"]["odom_frame_id"]) == (
        "two/base_link",
        "two/odom",
    )


def test_without_nav2_or_a_map_it_says_what_is_missing(capsys):
    with pytest.raises(InputError, match=r"Nav2 is not installed .*apt install"):
        make_nav2_plan({}, installed=["nav2_amcl"])
    assert main(["nav2-params", "lap"]) == 2
    assert "needs a scenario with a `map`" in capsys.readouterr().err
    assert main(["nav2-params", "plant_ring", "--turning-radius", "6"]) == 0
    planner = yaml.safe_load(capsys.readouterr().out)["/planner_server"]["ros__parameters"]
    assert planner["GridBased"]["minimum_turning_radius"] == 6


@pytest.mark.parametrize("seed", range(3))
def test_a_turned_mask_of_finer_cells_marks_just_the_cells_that_it_reaches_into(seed):
    def squares(grid):
        rows, columns = np.indices(grid.cells.shape)
        corners = (columns + 1j * rows)[..., None] + np.array([0, 1, 1 + 1j, 1j])
        corners = (
            complex(*grid.origin[:2]) + grid.resolution * np.exp(1j * grid.origin[2]) * corners
        )
        return shapely.polygons(np.stack([corners.real, corners.imag], axis=-1))

    random = np.random.default_rng(seed)
    grid = Grid(np.zeros((20, 30), np.int8), 0.2, (-3, -2, 0.1))
    mask = Grid(100 * (random.random((40, 40)) < 0.03).astype(np.int8), 0.11, (0, -1, seed + 0.4))
    zones = shapely.union_all(squares(mask)[mask.cells == 100])
    assert (overlaid(grid, mask).cells == 100).tolist() == zones.intersects(squares(grid)).tolist()
