"""Tours over ROS: lockstep, the tour's topics, and the services that shunt."""

import numpy as np
import pytest
from support.running.commands import read_trace

from agv_multitrailer import load_scenario, simulate

pytestmark = pytest.mark.compiled
CART = {"length": 1.5, "hitch_offset": 0.3}
LINE = {"type": "waypoints", "points": [[0, 0], [30, 0]]}


def test_a_tour_in_lockstep_repeats_a_run_without_ros(ros):
    legs = [{"reverse": True, "points": [[0, 0], [-4, 0]]}, {"points": [[-4, 0], [2, 0]]}]
    scenario = ros.scenario(
        step=0.02,
        speed=1,
        trailers=[CART],
        parked=[{"x": -5.8, "y": 0.02, "trailer": CART}],
        path={"type": "legs", "legs": legs},
        stops=[
            {"at": [-4, 0], "pick_up": 1},
            {"at": [1, 0], "leg": 2, "dwell": 0.2, "drop": 1, "load": {"trailer_1": 150}},
        ],
        sensors={"guide_noise": 0.001, "hitch_noise": 0.002},
    )
    simulator, _ = ros.launch(
        f"scenario:={scenario}", "out:=out", "lockstep:=true", "real_time_factor:=0"
    )
    assert ros.exit_status(simulator) == 0
    expected, trace = simulate(load_scenario(scenario)), read_trace(ros.folder / "out")
    assert [stop["stop"] for stop in expected.summary["stops"]] == [1, 2, None]
    for name, values in expected.trace.items():
        np.testing.assert_allclose(trace[name], values, rtol=0, atol=1e-8, err_msg=name)


def test_services_uncouple_couple_and_go_on(ros):
    def hitches(message):
        return [name for name in message.name if name.startswith("hitch_")]

    ros.listen("tour_state", "arrivals", "joint_states", "robot_description", "tf")
    stops = [{"at": [1, 0], "dwell": 1e5}]
    scenario = ros.scenario(trailers=[CART | {"count": 2}], path=LINE, stops=stops, duration=1e6)
    ros.launch(f"scenario:={scenario}", "real_time_factor:=2")
    ros.latest("tour_state", lambda state: state.message == "at a stop")
    assert "no trailer is parked" in ros.call("couple").message

    assert ros.call("uncouple").success
    ros.latest("joint_states", lambda message: hitches(message) == ["hitch_1"])
    ros.latest("robot_description", lambda description: '"hitch_2"' not in description.data)
    ros.heard["tf"].clear()
    ros.until(
        lambda: any(t.child_frame_id == "trailer_2" for m in ros.heard["tf"] for t in m.transforms)
    )
    assert ros.call("couple").success
    ros.latest("joint_states", lambda message: hitches(message) == ["hitch_1", "hitch_2"])

    assert ros.call("go_on").success
    ros.latest("tour_state", lambda state: state.message == "driving")
    assert "not waiting at a stop" in ros.call("go_on").message
    assert [arrival.name for arrival in ros.heard["arrivals"]] == ["stop 1"]
