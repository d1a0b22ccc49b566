"""The environment of many trains, which one compiled call steps on all cores."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.utils import seeding
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from ..errors import InputError
from ..inputs.fields import Number, without_numpy
from .batch.tables import CUT_SHORT, OUT_OF_TIME, OUTCOMES
from .task import Task, checked_actions, refuse_options

Array = NDArray[Any]
COUNT = Number("", 1, 100_000, whole=True)
OUTCOME_NAMES = np.array(OUTCOMES, object)


class TrainVectorEnv(VectorEnv[Array, Array, Array]):
    """Gives what `SyncVectorEnv` would, for single environments with the same arguments."""

    def __init__(
        self, num_envs: int = 1, max_episode_steps: int | None = None, **arguments: Any
    ) -> None:
        self.metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP, "render_modes": []}
        self.num_envs = int(COUNT.read(without_numpy(num_envs), "num_envs"))
        self._task = task = Task(self.num_envs, max_episode_steps, **arguments)
        self.single_observation_space = task.observation_space
        self.single_action_space = task.action_space
        self.observation_space = batch_space(task.observation_space, self.num_envs)
        self.action_space = batch_space(task.action_space, self.num_envs)
        self.observation_names = task.observation_names
        self._has_begun = False

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Array, dict[str, Any]]:
        """One seed s gives train i the seed s + i. The option `reset_mask` picks some trains."""
        refuse_options(options, "reset_mask")
        seeds, trains, infos = self._seeds(seed), self._task.trains, dict[str, Any]()
        for index in self._chosen((options or {}).get("reset_mask")):
            is_seeded = seeds[index] is not None or not trains.has_begun(index)
            generator = seeding.np_random(seeds[index])[0] if is_seeded else None
            self._add_info(infos, self._task.reset(index, generator), index)
        self._has_begun = True
        return trains.observations.astype(np.float32), infos

    def _seeds(self, given: Any) -> list[int | None]:
        seed = without_numpy(given)
        if seed is None:
            return [None] * self.num_envs
        if isinstance(seed, int):
            super().reset(seed=seed)
            return [*range(seed, seed + self.num_envs)]
        if not isinstance(seed, Sequence) or len(seed) != self.num_envs:
            raise InputError(f"seed must be a whole number, or a list of {self.num_envs}")
        return [*seed]

    def _chosen(self, mask: Any) -> Sequence[int]:
        if mask is None:
            return range(self.num_envs)
        if not self._has_begun:
            raise ResetNeeded("the first reset must be of all trains")
        if np.shape(mask) != (self.num_envs,) or np.asarray(mask).dtype != bool:
            raise InputError(f"reset_mask must be {self.num_envs} booleans")
        return np.flatnonzero(mask).tolist()

    def step(self, actions: Array) -> tuple[Array, Array, Array, Array, dict[str, Any]]:
        """A train whose episode has ended ignores its action, and begins the next."""
        if not self._has_begun:
            raise ResetNeeded("no episode is running; call reset first")
        trains, infos = self._task.trains, dict[str, Any]()
        trains.actions[:] = checked_actions(actions, trains.actions.shape)
        for index in trains.step():
            self._add_info(infos, self._task.first_info(index), index)
        terminated, truncated = np.zeros(self.num_envs, bool), np.zeros(self.num_envs, bool)
        if np.count_nonzero(trains.statuses):
            is_cut, statuses = np.divmod(trains.statuses.astype(int), CUT_SHORT)
            terminated, truncated = statuses > OUT_OF_TIME, (statuses == OUT_OF_TIME) | (is_cut > 0)
            if statuses.any():
                infos |= {"outcome": OUTCOME_NAMES[statuses], "_outcome": statuses > 0}
        observations = trains.observations.astype(np.float32)
        return observations, trains.rewards.copy(), terminated, truncated, infos
