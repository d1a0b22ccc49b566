"""The kernels that step the trains of a batch, and end and begin their episodes."""

from __future__ import annotations

import math

from ...kernels import clamp, entry_point, kernel
from ...kernels.copying import overwrite
from ...kernels.parallel import (
    hand_out,
    report_done,
    round_begins_soon,
    take_item,
    wait_for_helpers,
    worker_count,
)
from ...sensors.draws import WORD, normal, uniform
from ...simulation.loop import drive, sense
from ...simulation.tables import NOISE_BLOCK, RunState, Workspace
from .observation import write_observation
from .reward import final_reward, step_reward
from .tables import (
    ARRIVED,
    CUT_SHORT,
    DIVERGED,
    FIRST_EVENT,
    NEEDS_ENGINE,
    NEEDS_START,
    OUT_OF_TIME,
    RUNNING,
    Batch,
    Train,
)

TIGHTEST_TURN = 1.0  # m: the radius when both the speed and the turn rate are at their most
NOISE_STREAM = 900  # and the next two, which no sensor's channel uses


@entry_point
def step_all(batch: Batch) -> None:
    """Every train takes its action or, if its episode has ended, begins the next."""
    hand_out(batch.counters, len(batch.trains))
    step_shares(batch, 0)
    wait_for_helpers(batch.counters)


@entry_point
def serve(batch: Batch, worker: int) -> None:
    """A helper's part in `step_all`, for as long as one call soon follows another."""
    step_shares(batch, worker)
    while round_begins_soon(batch.counters, worker):
        step_shares(batch, worker)


@entry_point
def step_shares(batch: Batch, worker: int) -> None:
    """The trains of the worker's own share, and then those that the others have left."""
    counters, count, done = batch.counters, len(batch.trains), 0
    for turn in range(worker_count(counters)):
        share = (worker + turn) % worker_count(counters)
        index = take_item(counters, share, count)
        while index >= 0:
            _step_train(batch, index, worker)
            index, done = take_item(counters, share, count), done + 1
    report_done(counters, done)


@kernel
def _step_train(batch: Batch, index: int, worker: int) -> None:
    episode = batch.trains[index].episode
    if episode.status == RUNNING:
        _take_action(batch, index)
        hold_action(batch, index, worker)
    elif episode.starts_alike:
        episode.number += 1
        begin_episode(batch, index, worker)
    else:
        batch.statuses[index] = float(NEEDS_START)


@entry_point
def begin_episode(batch: Batch, index: int, worker: int) -> None:
    """From the train's start, with the noise of this episode's number."""
    train, work = batch.trains[index], batch.workspaces[worker * len(batch.trains) + index]
    episode, channels = train.episode, train.setup.channels.channels
    overwrite(train.state, train.start, train.spans)
    episode.status, episode.actions, episode.reward = RUNNING, 0, 0.0
    episode.noise_seed = int(uniform(episode.seed, 0, episode.number) * (WORD + 1))
    for number in range(len(channels)):
        channels[number].seed = episode.noise_seed
    if train.task.has_noise or len(channels) > 0:
        _prepare_workspace(train, work, train.state.progress.step)
        sense(train.setup, train.state, work)
    report(batch, index)


@kernel
def _take_action(batch: Batch, index: int) -> None:
    train, options = batch.trains[index], batch.options
    command, model, at = train.state.command, train.setup.model, index * options.action_size
    first, second = clamp(batch.actions[at], -1.0, 1.0), clamp(batch.actions[at + 1], -1.0, 1.0)
    command.is_velocity = options.takes_velocity
    if options.takes_velocity:
        command.speed = first * train.task.top_speed
        command.yaw_rate = second * train.task.top_speed / TIGHTEST_TURN
    else:
        most = model.constants.max_force
        command.left, command.right, command.brake = first * most, second * most, 0.0
        command.steering = math.nan
        if options.action_size > 2:
            command.steering = batch.actions[at + 2] * model.bodies[1].joint_stop
    train.episode.actions += 1
    train.episode.steps_left, train.episode.reward = options.action_repeat, 0.0


@entry_point
def hold_action(batch: Batch, index: int, worker: int) -> None:
    """For the steps that are left of it, or until the episode ends or the engine is needed."""
    train, work = batch.trains[index], batch.workspaces[worker * len(batch.trains) + index]
    setup, state, episode = train.setup, train.state, train.episode
    status = _status(state)
    while status == RUNNING and episode.steps_left > 0:
        _prepare_workspace(train, work, state.progress.step + 1)
        drive(setup, state, work, 1, math.inf, False)
        episode.steps_left -= 1
        episode.reward += step_reward(state, setup.settings.dt)
        status = _status(state)
    episode.reward += final_reward(status)
    is_cut = status != NEEDS_ENGINE and episode.actions >= batch.options.most_actions
    episode.status = status + CUT_SHORT if is_cut else status
    report(batch, index)


@kernel
def _prepare_workspace(train: Train, work: Workspace, step: int) -> None:
    """Drop the rows that nobody reads, and put this step's noise where the loop looks for it."""
    work.trace.cursor.used = work.log.cursor.used = 0
    task, seed, at = train.task, train.episode.noise_seed, step % NOISE_BLOCK
    if task.has_noise:
        for stream in range(3):
            size = task.speed_noise if stream else task.guide_noise
            draw = normal(seed, NOISE_STREAM + stream, step) if size > 0.0 else 0.0
            work.noise[stream * NOISE_BLOCK + at] = size * draw


@kernel
def _status(state: RunState) -> int:
    """It clears news that needs no attention. Of several events, the gravest names the end."""
    progress = state.progress
    if not math.isfinite(progress.distance):
        return DIVERGED
    if progress.stopped_by:
        bit = 0
        while not progress.stopped_by & (1 << bit):
            bit += 1
        return FIRST_EVENT + bit
    if progress.has_news:
        if progress.is_at_stop or progress.is_held or state.guidance.row.needs_plan:
            return NEEDS_ENGINE
        progress.has_news = False
    if progress.has_arrived:
        return ARRIVED
    return OUT_OF_TIME if progress.step >= progress.last_step else RUNNING


@entry_point
def report(batch: Batch, index: int) -> None:
    train = batch.trains[index]
    write_observation(batch, train, index)
    batch.rewards[index], batch.statuses[index] = train.episode.reward, float(train.episode.status)
