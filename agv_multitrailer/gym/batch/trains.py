"""Holds a batch's tables, and does what its kernels cannot: new scenarios, and a tour's halts."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...control.velocity import follow_velocity
from ...kernels import as_array, column, load, numbers, numbers_of, row, table
from ...kernels.copying import Span, spans_of
from ...kernels.parallel import Helpers, build_counters, group_table, usable_cores
from ...sensors.joint_angles import build_joint_angles
from ...simulation.build import build_workspace, kernels_for
from ...simulation.columns import column_names
from ...simulation.tables import RunState, Workspace
from ...simulation.tour.state import Tour
from .course import Course
from .stepping import begin_episode, hold_action, serve, step_all
from .tables import NEEDS_ENGINE, NEEDS_START, Batch, Episode, Options, Train

TRAINS_FOR_A_CORE = 4  # at least; with fewer, to wake a helper costs more than it saves

CourseOf = Callable[[int, int], Course]  # from a seed and an episode's number


class Trains:
    """`actions`, `observations`, `rewards` and `statuses` are views of the kernels' own tables."""

    def __init__(
        self,
        count: int,
        options: Mapping[str, Any],
        limits: list[float],
        course_of: CourseOf,
        is_varied: bool,
    ) -> None:
        self._options, self._limits = options, limits
        self._course_of, self._is_varied = course_of, is_varied
        self._runs: list[tuple[Course, Tour] | None] = [None] * count
        self._build_batch()

    def _build_batch(self) -> None:
        count, options = len(self._runs), row(Options, self._options)
        self._workers = max(1, min(usable_cores(), count // TRAINS_FOR_A_CORE))
        self._workspaces: dict[tuple[int, ...], list[Workspace]] = {}
        self._batch = batch = Batch(
            options=options,
            trains=group_table(Train, count),
            workspaces=group_table(Workspace, self._workers * count),
            counters=build_counters(self._workers),
            limits=numbers_of(np.array(self._limits)),
            actions=numbers(count * options.action_size),
            observations=numbers(count * len(self._limits)),
            rewards=numbers(count),
            statuses=numbers(count),
        )
        self.actions = as_array(batch.actions).reshape(count, -1)
        self.observations = as_array(batch.observations).reshape(count, -1)
        self.rewards, self.statuses = as_array(batch.rewards), as_array(batch.statuses)
        self._helpers = Helpers(partial(serve, batch), self._workers)
        load(step_all, *[serve] * (self._workers > 1), *[follow_velocity] * options.takes_velocity)

    def has_begun(self, index: int) -> bool:
        return self._runs[index] is not None

    def course(self, index: int) -> Course:
        run = self._runs[index]
        assert run
        return run[0]

    def begin(self, index: int, seed: int | None = None) -> None:
        """The first episode of this seed or, with none, the train's next."""
        train, number = self._batch.trains[index], 0
        if seed is None:
            seed, number = train.episode.seed, train.episode.number + 1
        if train and train.episode.starts_alike:
            train.episode.seed, train.episode.number = seed, number
        else:
            course = self._course_of(seed, number)
            tour, setup = course.tour, course.tour.setup
            if len(setup.channels.channels):  # they hold the episode's seed
                tour = replace(tour, setup=replace(setup, channels=setup.channels.copy()))
            episode = {"seed": seed, "number": number, "starts_alike": not self._is_varied}
            state = course.start.copy()
            spans = spans_of(state, course.start)
            self._put(index, course, tour, state, spans, row(Episode, episode))
        begin_episode(self._batch, index, 0)

    def step(self) -> list[int]:
        """With the `actions`. Gives the trains for which Python has begun an episode."""
        self._helpers.wake()
        step_all(self._batch)
        if not np.count_nonzero(self.statuses):
            return []
        begun = np.flatnonzero(self.statuses == NEEDS_START).tolist()
        for index in np.flatnonzero(self.statuses == NEEDS_ENGINE).tolist():
            while self.statuses[index] == NEEDS_ENGINE:
                self._attend(index)
        for index in begun:
            self.begin(index)
        return begun

    def _attend(self, index: int) -> None:
        train, run = self._batch.trains[index], self._runs[index]
        assert run
        course, tour = run
        state, tour = course.attend(train.state, tour)
        train.episode.starts_alike = False  # its tables are no longer those of its start
        self._put(index, course, tour, state, table(Span, []), train.episode)
        hold_action(self._batch, index, 0)

    def _put(
        self,
        index: int,
        course: Course,
        tour: Tour,
        state: RunState,
        spans: Sequence[Span],
        episode: Episode,
    ) -> None:
        joints = build_joint_angles(tour.consist.links, tour.setup.channels)
        train = Train(tour.setup, state, course.start, spans, course.task(), joints, episode)
        self._place(index, train, tour)
        self._runs[index], self.observations[index] = (course, tour), 0.0

    def _place(self, index: int, train: Train, tour: Tour) -> None:
        """Trains of one size share a workspace on each core, which so stays in its cache."""
        setup, model = train.setup, train.setup.model
        width = len(column_names(tour.consist.links, setup.settings))
        kind: tuple[int, ...] = width, train.task.has_noise, len(model.bodies), len(model.shapes)
        kind += tuple(column(model.wheels, "body"))
        if kind not in self._workspaces:
            self._workspaces[kind] = [build_workspace(setup, width) for _ in range(self._workers)]
        for worker, work in enumerate(self._workspaces[kind]):
            self._batch.workspaces[worker * len(self._runs) + index] = work
        self._batch.trains[index] = train

    def __getstate__(self) -> dict[str, Any]:
        kept = ("_options", "_limits", "_course_of", "_is_varied", "_runs")
        trains = [self._batch.trains[index] for index in range(len(self._runs))]
        outputs = self.observations, self.statuses
        return {name: getattr(self, name) for name in kept} | {"trains": trains, "outputs": outputs}

    def __setstate__(self, attributes: dict[str, Any]) -> None:
        trains: list[Train] = attributes.pop("trains")
        outputs: tuple[NDArray[Any], NDArray[Any]] = attributes.pop("outputs")
        vars(self).update(attributes)
        self._build_batch()
        self.observations[:], self.statuses[:] = outputs
        for index, (train, run) in enumerate(zip(trains, self._runs, strict=True)):
            if run:
                load(*kernels_for(train.setup))  # a pickle may be opened by another process
                if train.spans:
                    train = replace(train, spans=spans_of(train.state, train.start))
                self._place(index, train, run[1])
