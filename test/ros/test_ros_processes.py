"""How the nodes and the demo start and end."""

import json
import signal
from pathlib import Path

import pytest
from support.ros.messages import LONG_STEPS
from support.running.waiting import is_alive


def children(process):
    return Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()


def handles_sigterm(process):
    lines = Path(f"/proc/{process.pid}/status").read_text().splitlines()
    mask = next(line for line in lines if line.startswith("SigCgt")).split()[1]
    return int(mask, 16) >> (signal.SIGTERM - 1) & 1


@pytest.mark.parametrize("executable", ["simulator", "controller"])
@pytest.mark.parametrize("moment", ["starting", "running"])
def test_a_node_exits_0_on_sigint(ros, executable, moment):
    process = ros.start(executable)
    if moment == "starting":
        ros.until(lambda: handles_sigterm(process))
    else:
        ros.until(lambda: "to run" in process.log or "ready" in process.log)
    process.send_signal(signal.SIGINT)
    assert ros.exit_status(process) == 0
    assert "Traceback" not in process.log


# A cycle that only the collector can free, as most of numba's objects are.
WITH_A_CYCLE = """
import os, sys
from agv_multitrailer.ros.controller import main
class Cycle:
    def __del__(self, write=os.write):
        write(1, b"collected at exit")
cycle = Cycle()
cycle.itself = cycle
sys.exit(main())
"""
# Stands for the search for the safe speed, which can take minutes.
WITH_AN_ENDLESS_SEARCH = """
import sys, threading
from agv_multitrailer.analysis.safety import safe_speed
from agv_multitrailer.interrupts import run_interruptibly
from agv_multitrailer.ros.simulator import main
def search(*_):
    print("searching", flush=True)
    run_interruptibly(threading.Event().wait)
safe_speed.safe_speed = search
sys.exit(main())
"""


def test_a_stopped_node_does_not_spend_launchs_patience_on_collecting_garbage(ros):
    controller = ros.python("-c", WITH_A_CYCLE)
    ros.until(lambda: "ready" in controller.log)
    controller.send_signal(signal.SIGINT)
    assert ros.exit_status(controller) == 0
    assert "collected at exit" not in controller.log


def test_sigint_ends_the_search_for_the_safe_speed(ros):
    scenario = ros.scenario(speed={"type": "safe"})
    simulator = ros.python(
        "-c", WITH_AN_ENDLESS_SEARCH, "--ros-args", "-p", f"scenario:={scenario}"
    )
    ros.until(lambda: "searching" in simulator.log)
    simulator.send_signal(signal.SIGINT)
    assert ros.exit_status(simulator) == 0
    assert "Traceback" not in simulator.log


@pytest.mark.parametrize(
    ("executable", "parameters", "message"),
    [
        ("simulator", {"scenario": "nowhere.yaml"}, "nowhere.yaml: no such file"),
        ("controller", {"scenario": "nowhere.yaml"}, "nowhere.yaml: no such file"),
        ("simulator", {"on_end": "stop"}, "on_end is 'stop'; use one of hold, exit"),
        ("simulator", {"out": "[1,"}, "ROS cannot start with these arguments"),
        ("simulator", {"lockstep": 3}, "lockstep is 3; must be true or false"),
    ],
)
def test_a_node_refuses_bad_input_with_status_2(ros, executable, parameters, message):
    process = ros.start(executable, **parameters)
    assert ros.exit_status(process) == 2
    assert message in process.log
    assert "Traceback" not in process.log


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
@pytest.mark.compiled
def test_a_stopped_demo_keeps_its_results_and_leaves_no_process(ros, number):
    ros.listen("tractor/odom")
    demo = ros.demo("out:=out")
    ros.latest("tractor/odom", lambda message: message.twist.twist.linear.x > 0.1)
    nodes = children(demo)
    assert len(nodes) == 2
    demo.send_signal(number)
    assert ros.exit_status(demo) == (-number if number == signal.SIGKILL else 130)
    ros.until(lambda: not any(map(is_alive, nodes)))
    assert json.loads((ros.folder / "out" / "summary.json").read_text())["outcome"] == "interrupted"


def test_the_demo_shows_alarms_and_ends_with_a_summary(ros):
    demo = ros.demo("scenario:=skid", LONG_STEPS, "lockstep:=true", "real_time_factor:=0")
    assert ros.exit_status(demo) == 1
    assert "[simulator] ALARM skid on tractor" in demo.log
    assert "least margins" in demo.log


def test_with_the_shapely_of_humbles_ubuntu_a_node_says_what_to_install(ros):
    metadata = ros.folder / "shapely-1.8.0.dist-info" / "METADATA"
    metadata.parent.mkdir()
    metadata.write_text("Name: shapely\nVersion: 1.8.0\n")
    simulator = ros.start("simulator")
    assert ros.exit_status(simulator) == 2
    assert "shapely is 1.8.0, as with Humble; `pip install 'shapely>=2'" in simulator.log
