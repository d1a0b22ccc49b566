"""What the launch files start, worked out with no ROS."""

import math
import shutil

import pytest
import yaml
from support.samples.trains import MIXED

from agv_multitrailer import InputError, Simulation, load_scenario
from agv_multitrailer.launch_plan.arguments import SIMULATOR
from agv_multitrailer.launch_plan.plan import make_plan
from agv_multitrailer.topics.markers.view import view_for


@pytest.fixture
def rviz_of(monkeypatch):
    monkeypatch.setenv("DISPLAY", ":0")
    monkeypatch.setattr(shutil, "which", lambda name: name)

    def rviz_of(**arguments):
        with open(make_plan(arguments).nodes[-1].arguments[1]) as file:
            return yaml.safe_load(file)["Visualization Manager"]

    return rviz_of


def test_every_parameter_of_a_running_simulator_is_a_launch_argument(ros):
    from rcl_interfaces.srv import ListParameters

    ros.listen("guide")
    ros.start("simulator")
    ros.latest("guide")
    names = set(ros._ask(ListParameters, "simulator/list_parameters").result.names)
    names -= {"wheel_radius", "drive_track", "wheelbase", "max_force", "total_mass", "step"}
    names -= {"use_sim_time", "start_type_description_service"}  # ROS's own
    payloads = {f"payload.{unit}" for unit in ("tractor", "trailer_1", "trailer_2", "trailer_3")}
    assert names == {"scenario", "overrides", *SIMULATOR, *payloads}


def test_arguments_reach_the_simulator_with_their_types():
    given = {"publish_map_tf": "False", "max_speed": "2", "payload.trailer_2": "80", "out": ""}
    plan = make_plan(given | {"overrides": "[speed=1, floor.friction=0.4]", "trailers": "2"})
    expected = {"publish_map_tf": False, "max_speed": 2.0, "payload.trailer_2": 80.0}
    expected["overrides"] = ["speed=1", "floor.friction=0.4", "trailers.count=2"]
    assert {name: plan.nodes[0].parameters[name] for name in expected} == expected
    assert (
        make_plan({"overrides": "sensors.imu={rate: 5, noise: 1}"}).scenario.sensors.imu.rate == 5
    )


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"payload.trailer_4": "1"}, "payload.trailer_4"),
        ({"payload.tractor": "-1"}, "at least 0"),
        ({"control_period": "0.015"}, "whole number of steps"),
        ({"rviz_config": "nowhere.rviz"}, "no such file"),
        ({"overrides": "sped=1"}, "did you mean speed"),
    ],
)
def test_a_bad_argument_is_refused_before_any_node_starts(given, message):
    with pytest.raises(InputError, match=message):
        make_plan(given)


def test_rviz_shows_a_map_only_where_there_is_one_and_follows_a_namespace(rviz_of):
    def enabled(config):
        return {display["Name"] for display in config["Displays"] if display["Enabled"]}

    plain = rviz_of()
    plant = rviz_of(scenario="plant_ring", namespace="two", overrides="sensors.lidars=[{}]")
    assert enabled(plant) - enabled(plain) == {"Map", "Keep-out zones", "scan"}
    views = [plant["Views"]["Current"], *plant["Views"]["Saved"]]
    assert {view["Target Frame"] for view in views} == {"two/trailer_2"}


@pytest.mark.parametrize("trailers", [[], [{"count": 9}], MIXED, [{"count": 40}]])
def test_the_view_holds_the_whole_train(trailers):
    scenario = load_scenario({"trailers": trailers, "path": {"type": "line"}})
    simulation, view = Simulation(scenario), view_for(scenario)
    target = simulation.units[view.unit]
    reach = max(math.hypot(x - target.x, y - target.y) for x, y in simulation.footprint)
    assert 0.3 < reach / (view.distance * math.sin(math.pi / 8)) < 1  # RViz sees 45° of height


def test_with_rviz_an_alarm_delays_the_exit(rviz_of):
    delays = [
        make_plan({"rviz": on}).nodes[0].parameters.get("exit_delay") for on in ("true", "false")
    ]
    assert delays == [10, None]
