"""The vector environment, bit for bit against Gymnasium's own loop over single ones."""

import copy
import multiprocessing
import os
import pickle
import subprocess
import sys

import numpy as np
import pytest
from support.running.environments import make_vec, registered
from support.running.waiting import LIMIT

from agv_multitrailer import InputError
from agv_multitrailer.kernels import COMPILED

# It points off the line, so each train loses that at another step, or runs out of time.
ASKEW = {
    "path": {"type": "line", "origin": [0, 0], "yaw": 0},
    "trailers": [{"count": 1}],
    "start": {"speed": 1, "yaw": 0.28},
    "duration": 0.56,
}
NOISY = ASKEW | {
    "sensors": {"guide_noise": 0.002, "speed_noise": 0.02, "hitch_noise": 0.01},
    "command_delay": 0.02,
}
VARY = ["trailers.count=0,2", "trailers[0].steering=fixed_axle,turntable", "floor.friction=0.5,0.8"]
HALTING = {
    "path": {"type": "waypoints", "points": [[0, 0], [3, 0]]},
    "trailers": [{"count": 2}],
    "stops": [{"at": [0.01, 0], "dwell": 0.1, "drop": 1, "tolerance": 0.1}],
    "sensors": {"guide_noise": 0.002},
    "duration": 3,
}


@pytest.fixture(autouse=True)
def three_workers(monkeypatch):
    """However many cores there are, and in shares of unlike sizes."""
    registered()
    if COMPILED:
        monkeypatch.setattr("agv_multitrailer.gym.batch.trains.usable_cores", lambda: 3)
        monkeypatch.setattr("agv_multitrailer.gym.batch.trains.TRAINS_FOR_A_CORE", 1)


def bits(results):
    *arrays, info = results
    described = [(array.dtype, array.shape, array.tobytes()) for array in arrays]
    return described, {name: values.tolist() for name, values in info.items()}


def driven(envs, steps, size=1.0):
    actions = np.random.default_rng(0).uniform(-size, size, (steps, *envs.action_space.shape))
    return [bits(envs.step(action)) for action in actions]


def outcomes(steps):
    return {outcome for _, info in steps for outcome in info.get("outcome", ())} - {None}


@pytest.mark.parametrize(
    "arguments",
    [
        {"scenario": ASKEW},
        {"scenario": NOISY, "action": "velocity", "action_repeat": 3},
        {"scenario": NOISY, "vary": VARY, "action_repeat": 3},
        {"scenario": ASKEW | {"duration": 9}, "max_episode_steps": 14, "action_repeat": 4},
    ],
)
def test_each_train_equals_a_single_environment(arguments):
    count, steps = 7 if COMPILED else 3, 130 // arguments.get("action_repeat", 1)
    mask, histories = np.arange(count) % 2 == 1, []
    for mode in ("vector_entry_point", "sync"):
        envs = make_vec(count, vectorization_mode=mode, **arguments)
        history = [bits(envs.reset(seed=3)), *driven(envs, steps)]
        history += [bits(envs.reset(options={"reset_mask": mask})), *driven(envs, 2)]
        history += [bits(envs.reset()), bits(envs.reset(seed=[9, *[None] * (count - 1)]))]
        histories.append([*history, *driven(envs, 2)])
    assert histories[0] == histories[1]
    steps = [arrays for arrays, _ in histories[0] if len(arrays) == 4]
    assert any(any(terminated[2]) for _, _, terminated, _ in steps)
    assert any(any(truncated[2]) for _, _, _, truncated in steps)


@pytest.mark.compiled
def test_so_it_does_across_the_halts_of_a_tour():
    histories = []
    for mode in ("vector_entry_point", "sync"):
        arguments = {"scenario": HALTING, "action": "velocity", "action_repeat": 70}
        envs = make_vec(3, vectorization_mode=mode, **arguments)
        histories.append([bits(envs.reset(seed=0)), *driven(envs, 12, size=1e-4)])
    assert histories[0] == histories[1]
    at = envs.envs[0].unwrapped.observation_names.index("distance_to_stop")
    ways = [np.frombuffer(step[0][2], np.float32)[at] for step, _ in histories[0]]
    # It arrives after 2 s at rest, in the third action, and the fifth ends the episode.
    assert [way > 2 for way in ways] == ([False] * 3 + [True] * 3) * 2 + [False]


@pytest.mark.compiled
def test_256_trains_need_no_arguments_and_no_python_for_a_new_episode(monkeypatch):
    envs = make_vec(256)
    first, _ = envs.reset(seed=0)
    assert first in envs.observation_space
    monkeypatch.delattr("agv_multitrailer.gym.batch.trains.Trains.begin")
    spinning = np.tile([-1.0, 1.0], (256, 1))
    ended = next(step for _ in range(200) if (step := envs.step(spinning))[2].any())
    assert ended[2].all() and (ended[0] == ended[0][0]).all()
    observations, rewards, terminated, truncated, info = envs.step(spinning)
    assert np.array_equal(observations, first)
    assert not (rewards.any() or terminated.any() or truncated.any() or info)


@pytest.mark.parametrize("twin_of", [copy.deepcopy, lambda envs: pickle.loads(pickle.dumps(envs))])
def test_a_copy_goes_on_alike(twin_of):
    envs = make_vec(3, scenario=NOISY, action_repeat=20)
    envs.reset(seed=0)
    driven(envs, 2)
    twin = twin_of(envs)
    assert driven(twin, 4) == (steps := driven(envs, 4)) and outcomes(steps)


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_forked_process_goes_on_alike():
    envs, context = (
        make_vec(6, scenario=NOISY, action_repeat=5),
        multiprocessing.get_context("fork"),
    )
    envs.reset(seed=0)
    ours, theirs = context.Pipe()
    driven(envs, 2)  # so its helpers are awake
    child = context.Process(target=lambda: theirs.send(driven(envs, 15)), daemon=True)
    child.start()
    assert ours.poll(LIMIT) and ours.recv() == driven(envs, 15)
    child.join(LIMIT)
    assert child.exitcode == 0


PLAIN = """
import pickle, sys, numpy
envs = pickle.load(sys.stdin.buffer)
steps = [envs.step(numpy.full((2, 2), 0.25))[:4] for _ in range(5)]
pickle.dump(steps, sys.stdout.buffer)
"""


@pytest.mark.compiled
def test_plain_python_gives_the_same():
    envs = make_vec(2, scenario=NOISY, action_repeat=20)
    envs.reset(seed=0)
    environment = os.environ | {"AGV_NO_NUMBA": "1"}
    command, given = [sys.executable, "-c", PLAIN], pickle.dumps(envs)
    plain = pickle.loads(subprocess.check_output(command, input=given, env=environment))
    for theirs in plain:
        for got, expected in zip(envs.step(np.full((2, 2), 0.25)), theirs, strict=False):
            assert np.allclose(got, expected, rtol=1e-6, atol=1e-9)
    assert any(step[2].any() or step[3].any() for step in plain[:-1])


def test_bad_input_is_named():
    with pytest.raises(InputError, match="num_envs"):
        make_vec(0)
    envs = make_vec(2, scenario=ASKEW)
    with pytest.raises(registered().error.ResetNeeded):
        envs.step(np.zeros((2, 2)))
    envs.reset()
    for call, words in (
        (lambda: envs.step([[0, 0], [np.inf, 0]]), r"action\[1, 0\] is inf"),
        (lambda: envs.step([0, 0]), r"shape \(2, 2\)"),
        (lambda: envs.reset(seed=[1, 2, 3]), "list of 2"),
        (lambda: envs.reset(options={"reset_mask": [0, 1]}), "2 booleans"),
        (lambda: envs.reset(options={"speed": 1}), "no option 'speed'"),
    ):
        with pytest.raises(InputError, match=words):
            call()
