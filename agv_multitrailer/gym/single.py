"""The environment of one train, which is a batch of one."""

from __future__ import annotations

from typing import Any

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray

from .batch.tables import OUT_OF_TIME, OUTCOMES
from .task import Task, checked_actions, refuse_options

Values = NDArray[np.float32]


class TrainEnv(gymnasium.Env[Values, Values]):
    """Takes `scenario`, `action`, `action_repeat` and `vary`: see docs/gymnasium.md."""

    def __init__(self, **arguments: Any) -> None:
        self._task = task = Task(1, None, **arguments)
        self.observation_space, self.action_space = task.observation_space, task.action_space
        self.observation_names = task.observation_names
        self._seeded_by: np.random.Generator | None = None

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Values, dict[str, Any]]:
        refuse_options(options)
        super().reset(seed=seed)
        info = self._task.reset(0, None if self.np_random is self._seeded_by else self.np_random)
        self._seeded_by = self.np_random
        return self._task.trains.observations[0].astype(np.float32), info

    def step(self, action: Values) -> tuple[Values, float, bool, bool, dict[str, Any]]:
        trains = self._task.trains
        if trains.statuses[0] or not trains.has_begun(0):
            raise ResetNeeded("no episode is running; call reset first")
        trains.actions[0] = checked_actions(action, trains.actions.shape[1:])
        trains.step()
        status = int(trains.statuses[0])
        return (
            trains.observations[0].astype(np.float32),
            float(trains.rewards[0]),
            status > OUT_OF_TIME,
            status == OUT_OF_TIME,
            {"outcome": OUTCOMES[status]} if status else {},
        )
