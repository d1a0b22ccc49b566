"""`agv-multitrailer score` with good, bad, hung and dead controllers of each kind."""

import json
import shlex
import sys

import numpy as np
import pytest
from support.paths import ROOT
from support.running.commands import read_trace
from support.running.waiting import is_alive, wait_for

from agv_multitrailer.cli.main import main

EXAMPLES = ROOT / "examples"
CLASSES = """
import os, time
from agv_multitrailer import Command

class Lazy:
    def __call__(self, reading): return Command(0, 0)
class Blind:
    def __call__(self, reading): return Command(80, 80)
class Hangs:
    def __call__(self, reading): return Command(0, 0) if reading.time < 0.095 else time.sleep(1e6)
class Raises:
    def __call__(self, reading): return Command(1 / reading.time, 0)
class Exits:
    def __call__(self, reading): os._exit(7)
class Mute:
    def __call__(self, reading): pass
"""


def scored(folder, *arguments):
    status = main(["score", *arguments, "--out", str(folder / "out")])
    return status, json.loads((folder / "out" / "score.json").read_text())


@pytest.mark.compiled
def test_a_shipped_controller_passes_all_cases_and_equals_its_baseline(tmp_path, capsys):
    status, score = scored(tmp_path, "fuzzy")
    assert (status, len(score["cases"])) == (0, 7)
    assert all(
        case["metrics"] == case["baselines"]["fuzzy"] != case["baselines"]["pid"]
        for case in score["cases"]
    )
    assert "PASS: 7 of 7" in capsys.readouterr().out
    assert main(["score", "pid", "--out", str(tmp_path / "out")]) == 2
    assert main(["score", "pid", "--max-error", "0.001", "--cases", "circle"]) == 1


@pytest.mark.compiled
def test_the_two_examples_score_the_same(ros, tmp_path, monkeypatch):
    monkeypatch.setenv("ROS_DOMAIN_ID", str(ros.domain))
    command = shlex.join([sys.executable, str(EXAMPLES / "ros_controller.py")])
    (status, by_class), (other_status, by_command) = (
        scored(tmp_path, *controller, "--cases", "noise", "--force", "--timeout", "60")
        for controller in (
            [f"{EXAMPLES / 'python_controller.py'}:LineFollower"],
            ["--command", command],
        )
    )
    assert status == other_status == 0
    assert by_command["cases"][0]["metrics"] == pytest.approx(
        by_class["cases"][0]["metrics"], rel=1e-9
    )


@pytest.mark.compiled
@pytest.mark.parametrize(
    ("name", "failure"),
    [
        ("Lazy", "speed_rms_error is 1, over 0.4"),
        ("Blind", "guide_lost at t ="),
        ("Hangs", "hung: no answer for 3 s at t = 0.10 s"),
        ("Raises", "died at t = 0.00 s: ZeroDivisionError"),
        ("Exits", "died with status 7"),
        ("Mute", "must give a Command, not NoneType"),
    ],
)
def test_a_bad_class_fails_with_the_reason(name, failure, tmp_path):
    (tmp_path / "mine.py").write_text(CLASSES)
    status, score = scored(
        tmp_path, f"{tmp_path / 'mine.py'}:{name}", "--cases", "circle", "--timeout", "3"
    )
    assert status == 1
    assert failure in score["cases"][0]["failure"]


@pytest.mark.compiled
@pytest.mark.parametrize(
    ("script", "failure"),
    [
        ("echo no licence; exit 4", "died with status 4, saying 'no licence'"),
        ("wait", "hung: no answer for 1 s"),
    ],
)
def test_a_command_that_dies_or_hangs_fails_and_leaves_no_process(
    ros, script, failure, tmp_path, monkeypatch
):
    monkeypatch.setenv("ROS_DOMAIN_ID", str(ros.domain))
    monkeypatch.chdir(tmp_path)
    command = shlex.join(["sh", "-c", f"sleep 1000 & echo $! > child; {script}"])
    status, score = scored(
        tmp_path, "--command", command, "--timeout", "1", "--cases", "circle", "noise"
    )
    assert status == 1
    assert failure in score["cases"][0]["failure"]
    assert "not tried" in score["cases"][1]["failure"]
    wait_for(lambda: not is_alive(int((tmp_path / "child").read_text())))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["lqr"], "use pid, fuzzy, FILE.py:CLASS"),
        (["nowhere.py:Mine"], "nowhere.py: no such file"),
        (["json:Mine"], "json has no Mine"),
        (["--command", "no-such-program"], "is not a program"),
        (["pid", "--timeout", "0"], "must be above 0"),
    ],
)
def test_bad_input_is_refused(arguments, message, capsys):
    assert main(["score", *arguments]) == 2
    assert message in capsys.readouterr().err


PURSUIT = """
import math
from agv_multitrailer import VelocityCommand

class Pursuit:
    def __call__(self, reading):
        pose, speed = reading.pose, reading.speed_reference
        ahead = math.atan2(pose.y - 4, pose.x) + 0.2
        dx, dy = 4 * math.cos(ahead) - pose.x, 4 + 4 * math.sin(ahead) - pose.y
        left = dy * math.cos(pose.yaw) - dx * math.sin(pose.yaw)
        return VelocityCommand(speed, speed * 2 * left / (dx * dx + dy * dy))
"""


def own_scenario(folder, **keys):
    (folder / "my.ring.yaml").write_text(json.dumps({"duration": 8, "path": {"radius": 4}} | keys))
    return str(folder / "my.ring.yaml")


@pytest.mark.compiled
def test_a_controller_that_holds_base_link_on_the_line_passes_at_that_point(tmp_path):
    (tmp_path / "mine.py").write_text(PURSUIT)
    scenario = own_scenario(tmp_path, sensors={"pose": {}}, record_every=50)
    arguments = f"{tmp_path / 'mine.py'}:Pursuit", "--scenarios", scenario, "--force"
    assert scored(tmp_path, *arguments)[0] == 1
    status, score = scored(tmp_path, *arguments, "--reference-point", "base_link")
    (case,), trace = score["cases"], read_trace(tmp_path / "out" / "my_ring")
    errors = np.hypot(trace["tractor.x"], trace["tractor.y"] - 4) - 4
    assert (status, case["case"], len(errors)) == (0, "my_ring", 801)
    assert case["metrics"]["max_guide_error"] == pytest.approx(abs(errors).max(), abs=1e-5)
    assert case["metrics"]["guiding_mse"] == pytest.approx(np.mean(errors**2), rel=0.01)


@pytest.mark.compiled
@pytest.mark.parametrize(
    ("name", "keys", "failure"),
    [("Lazy", {"speed": 0.3}, "it drove 0.0 m"), ("Blind", {"stop_on": []}, "guide_lost at t =")],
)
def test_a_lenient_scenario_lets_no_bad_controller_pass(name, keys, failure, tmp_path):
    (tmp_path / "mine.py").write_text(CLASSES)
    scenario = own_scenario(tmp_path, **keys)
    status, score = scored(tmp_path, f"{tmp_path / 'mine.py'}:{name}", "--scenarios", scenario)
    assert (status, failure in score["cases"][0]["failure"]) == (1, True)


@pytest.mark.compiled
def test_the_delay_case_fails_the_example_and_not_the_shipped_controller(tmp_path):
    example = f"{EXAMPLES / 'python_controller.py'}:LineFollower"
    statuses = [main(["score", one, "--cases", "delay"]) for one in (example, "pid")]
    assert statuses == [1, 0]


def test_a_scenario_that_ignores_commands_is_refused(tmp_path, capsys):
    assert main(["score", "pid", "--scenarios", own_scenario(tmp_path, model="kinematic")]) == 2
    assert "ignores commands" in capsys.readouterr().err
