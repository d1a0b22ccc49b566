"""The single environment, against `Simulation`, closed forms and Gymnasium's checker."""

import json
import logging
import math
import runpy
import subprocess
import sys
import warnings

import numpy as np
import pytest
from support.paths import ROOT
from support.running.commands import python_without
from support.running.environments import make, named, registered

from agv_multitrailer import Command, InputError, Simulation, VelocityCommand, load_scenario
from agv_multitrailer.cli.main import main

LINE = {"path": {"type": "line", "origin": [0, 0], "yaw": 0}, "trailers": [{"count": 1}]}
NOISY = LINE | {"sensors": {"guide_noise": 0.002, "speed_noise": 0.03, "hitch_noise": 0.01}}
MIXED = {
    "trailers": [{"steering": "turntable"}, {}, {"steering": "quad_steer"}],
    "start": {"hitch_angles": [0.1, -0.2, 0.15]},
    "sensors": {"encoders": {"delay": 0.03}},
    "command_delay": 0.02,
}


def back(points, **stop):
    legs = [{"reverse": True, "points": points}]
    stops = [{"at": points[-1], "tolerance": 0.02, **stop}]
    return LINE | {"path": {"type": "legs", "legs": legs}, "stops": stops}


def episode(env, policy, seed=0):
    """Its last observation, its return, and how it ended."""
    observation, total = env.reset(seed=seed)[0], 0.0
    while True:
        observation, reward, terminated, truncated, info = env.step(policy(named(env, observation)))
        total += reward
        if terminated or truncated:
            assert terminated != truncated
            return named(env, observation), total, (info["outcome"], terminated)
        assert info == {}


@pytest.mark.parametrize(
    "arguments",
    [
        {},
        {"scenario": NOISY, "action": "velocity", "action_repeat": 3},
        {"scenario": back([[0, 0], [-2, 0]])},
        {"scenario": "circle", "vary": ["trailers.count=integers(0,2)", "speed=uniform(1,2)"]},
    ],
)
def test_gymnasiums_checker_has_no_complaint(arguments):
    env = make(**arguments)
    with warnings.catch_warnings():
        warnings.simplefilter("error", UserWarning)
        pytest.importorskip("gymnasium.utils.env_checker").check_env(env.unwrapped)


def test_each_way_to_give_a_scenario_gives_the_same_episode(tmp_path):
    keys = {"duration": 20, "path": {"type": "circle", "radius": 5}, "speed": 1}
    (file := tmp_path / "train.yaml").write_text(json.dumps(keys))
    ends = []
    for source in ("score_circle", file, str(file), keys, load_scenario(keys)):
        for vary in (None, "speed=1"):
            env = make(scenario=source, vary=vary, action_repeat=5)
            env.reset(seed=0)
            ends.append(env.step([0.3, 0.4])[0].tolist())
    assert ends == [ends[0]] * 10


@pytest.mark.parametrize(
    ("keys", "action", "command"),
    [
        (MIXED, [0.25, 0.5], Command(100, 200)),
        (MIXED, [7, -0.125], Command(400, -50)),
        (MIXED, [0.5, 0.125], VelocityCommand(1.0, 0.25)),
        (LINE | {"speed": 4}, [0.5, 0.125], VelocityCommand(2.5, 0.625)),
        (back([[0, 0], [-2, 0]]), [-0.25, 0.03125], VelocityCommand(-0.5, 0.0625)),
    ],
)
def test_it_observes_what_a_simulation_reads(keys, action, command):
    kind = "forces" if isinstance(command, Command) else "velocity"
    env = make(scenario=keys, action=kind, action_repeat=4)
    simulation = Simulation(load_scenario(keys))
    env.reset(seed=0)
    for _ in range(5):
        seen = named(env, env.step(action)[0])
        reading = [simulation.step(command) for _ in range(4)][-1]
        units = simulation.units.values()
        expected = vars(reading) | {
            "sees_line": not math.isnan(reading.guide_error),
            "distance_to_stop": min(reading.distance_to_stop, 10),
            "tail_curvature": 0,
            "skid_margin": min(unit.skid_margin for unit in units),
            "capsize_margin": min(unit.capsize_margin for unit in units),
        }
        for joint in ("hitch", "drawbar"):
            angles = enumerate(getattr(reading, f"{joint}_angles"), 1)
            expected |= {f"{joint}_angle_{number}": angle for number, angle in angles}
        assert seen == {name: np.nan_to_num(np.float32(expected[name] or 0)) for name in seen}


def test_a_steered_tractor_has_a_third_action():
    keys = LINE | {"tractor": {"type": "steered", "drive_unit": {"max_steering_angle": 0.8}}}
    env = make(scenario=keys, action_repeat=150)
    env.reset(seed=0)
    assert named(env, env.step([0, 0, 0.25])[0])["steering_angle"] == pytest.approx(0.2, abs=0.01)


@pytest.mark.parametrize(
    ("speed", "offset", "share"),
    [(1, 0, 1), (1, 0.04, 1 / 5), (0.5, 0, 0.5 / 5), (1.25, 0, 1 / 2), (-0.5, 0.04, -0.5)],
)
def test_the_reward_is_the_way_that_is_driven_well(speed, offset, share):
    keys = {"speed": 1, "start": {"speed": speed, "y": offset}, "floor": {"rolling_resistance": 0}}
    env = make(scenario=LINE | keys, action_repeat=10)
    env.reset(seed=0)
    assert env.step([0, 0])[1] == pytest.approx(0.1 * share, rel=1e-3)


def test_an_event_terminates_and_the_duration_truncates():
    env = make(scenario=LINE | {"duration": 0.07}, action_repeat=5)
    assert episode(env, lambda _: [0, 0])[1:] == (pytest.approx(0), ("out_of_time", False))
    with pytest.raises(registered().error.ResetNeeded):
        env.step([0, 0])
    env = make(scenario=LINE | {"speed": 0, "start": {"speed": 1, "yaw": 0.4}})
    seen, total, ending = episode(env, lambda _: [0, 0])
    assert (seen["sees_line"], total, ending) == (0, -1, ("guide_lost", True))


def backing(seen, late=False):
    """The hitch is steered to the angle that takes the trailer onto its line."""
    speed = -0.3 if late and seen["distance_to_stop"] > 0 else seen["speed_reference"]
    curvature = seen["tail_curvature"] + 0.4 * seen["tail_error"] - 1.2 * seen["tail_heading"]
    turn = seen["tail_curvature"] + 3 * (seen["hitch_angle_1"] - 1.5 * curvature)
    return [speed / 2, speed * turn / 2]


@pytest.mark.compiled
def test_docking_arrives_only_within_the_tolerance():
    keys = back([[0, 0], [-6, 0], [-14, -5]], dwell=1)
    keys["path"]["legs"][0]["corner_radius"] = 8
    env = make(scenario=keys, action="velocity", action_repeat=5)
    curvatures = set()
    seen, total, ending = episode(env, lambda s: curvatures.add(s["tail_curvature"]) or backing(s))
    assert ending == ("arrived", True)
    assert curvatures == {0, -1 / 8}  # it faces east, and the bend's centre is to the south
    assert math.hypot(seen["tail_error"], seen["distance_to_stop"]) < 0.02
    assert 10 < total < 10 + 1.1 * (6 + math.hypot(8, 5))
    assert episode(env, lambda seen: backing(seen, late=True))[2] == ("missed_stop", True)
    assert episode(env, lambda _: [-0.25, 0.1])[2][0] in ("hitch_limit", "jackknife", "guide_lost")
    assert episode(env, backing)[1] == total


@pytest.mark.compiled
def test_a_tour_drops_its_trailer_as_a_simulation_does():
    path = {"type": "waypoints", "points": [[0, 0], [4, 0]]}
    keys = {"path": path, "stops": [{"at": [2, 0], "dwell": 0.5, "drop": 1}]}
    keys |= {"start": {"hitch_angles": [0, 0, 0.2]}}
    env, simulation = make(scenario=keys, action="velocity"), Simulation(load_scenario(keys))

    def policy(seen):
        reading = simulation.reading
        assert seen["left_wheel_rate"] == np.float32(reading.left_wheel_rate)
        assert seen["hitch_angle_3"] == np.float32((*reading.hitch_angles, 0)[2])
        simulation.step(VelocityCommand(reading.speed_reference))
        return [reading.speed_reference / 2, 0]

    assert episode(env, policy)[2] == ("arrived", True)
    assert (simulation.outcome, len(simulation.reading.hitch_angles)) == ("completed", 2)


def test_noise_has_its_size_and_follows_from_the_seed():
    env, count = make(scenario=NOISY), 300
    firsts = np.array([env.reset(seed=None if n else 5)[0] for n in range(count)])
    later = np.array([env.step([0, 0])[0] for _ in range(count)])
    sizes = {"guide_error": 0.002, "left_wheel_rate": 0.3, "right_wheel_rate": 0.3}
    for seen in (named(env, firsts), named(env, later)):
        for name, size in (sizes | {"hitch_angle_1": 0.01}).items():
            assert seen[name].std() == pytest.approx(size, rel=4 / math.sqrt(2 * count))
        assert abs(np.corrcoef(seen["left_wheel_rate"], seen["right_wheel_rate"])[0, 1]) < 0.25
    assert np.array_equal([env.reset(seed=5)[0], env.reset()[0]], firsts[:2])
    assert not np.array_equal(env.reset(seed=6)[0], firsts[0])


def test_varied_keys_are_drawn_anew_and_the_observation_fits_the_longest_train():
    vary = {
        "speed": "uniform(0.5,1.5)",
        "trailers.count": "integers(0,2)",
        "tractor.mass": [90, 99],
    }
    env = make(scenario=LINE, vary=vary)
    assert env.unwrapped.observation_names[-1] == "drawbar_angle_2"
    starts = [env.reset(seed=None if number else 1) for number in range(16)]
    drawn = [info["scenario"] for _, info in starts]
    speeds = [named(env, observation)["speed_reference"] for observation, _ in starts]
    assert speeds == [np.float32(one.speed) for one in drawn]
    assert len({*speeds}) == 16 and 0.5 < min(speeds) < 0.8 and 1.2 < max(speeds) < 1.5
    assert {sum(trailer.count for trailer in one.trailers) for one in drawn} == {0, 1, 2}
    assert {one.tractor.mass for one in drawn} == {90, 99}
    assert [env.reset(seed=1)[1]["scenario"], env.reset()[1]["scenario"]] == drawn[:2]


def test_varied_files_are_beside_the_scenario(tmp_path):
    for name, end in (("a.csv", 3), ("b.csv", 5)):
        (tmp_path / name).write_text(f"x,y\n0,0\n{end},0\n")
    keys = LINE | {"path": {"type": "file", "file": "a.csv"}}
    (tmp_path / "train.yaml").write_text(json.dumps(keys))
    env = make(scenario=tmp_path / "train.yaml", vary="path.file=a.csv,b.csv")
    files = {env.reset(seed=seed)[1]["scenario"].path.file for seed in range(8)}
    assert files == {str(tmp_path / "a.csv"), str(tmp_path / "b.csv")}


def test_a_draw_that_is_not_valid_is_made_again_with_a_warning(caplog, monkeypatch):
    env = make(scenario=LINE, vary="tractor.mass=choice(-1,100)")
    monkeypatch.setattr(logging.getLogger("agv_multitrailer.gym.scenarios"), "propagate", True)
    assert {env.reset(seed=seed)[1]["scenario"].tractor.mass for seed in range(8)} == {100}
    assert caplog.text.count("made again: tractor.mass") == 1


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"scenario": "lapp"}, "no such file.*lap"),
        ({"scenario": 3}, "scenario is 3"),
        ({"scenario": {"model": "kinematic"}}, "ignores commands"),
        ({"vary": "model=kinematic"}, "ignores commands"),
        ({"action": "torque"}, "action.*forces"),
        ({"action_repeat": 0}, "action_repeat"),
        ({"vary": "sped=1,2"}, "sped.*speed"),
        ({"vary": ["speed=uniform(2,1)"]}, "^vary .*must be below high"),
        ({"vary": 3}, "vary is 3"),
    ],
)
def test_bad_arguments_are_named(arguments, words):
    with pytest.raises(InputError, match=words):
        make(**arguments).reset(seed=0)


def test_a_bad_action_is_refused_and_changes_nothing():
    env = make(scenario=LINE).unwrapped
    env.reset(seed=0)
    for action, words in (([0, math.nan], r"action\[1\] is nan"), (1, "shape"), ("go", "numbers")):
        with pytest.raises(InputError, match=words):
            env.step(action)
    after = env.step([1, 1])[0]
    env.reset(seed=0)
    assert np.array_equal(env.step([1, 1])[0], after)


def test_without_gymnasium_the_import_says_how_to_add_it(tmp_path):
    command = [sys.executable, "-c", "import agv_multitrailer.gym"]
    options = python_without("gymnasium", tmp_path)
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert "`pip install gymnasium` adds it" in done.stderr


@pytest.mark.compiled
def test_the_example_learns_a_controller_that_passes_score(tmp_path, monkeypatch):
    registered()
    monkeypatch.chdir(tmp_path)
    runpy.run_path(example := str(ROOT / "examples/learn_controller.py"), run_name="__main__")
    assert main(["score", f"{example}:LearnedController", "--cases", "wet_patch"]) == 0
