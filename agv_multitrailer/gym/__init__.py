"""Importing this registers the Gymnasium environment `agv_multitrailer/Train-v0`.

It exports no names: use `gymnasium.make` and `gymnasium.make_vec`.
"""

from ..extras import missing_extra

if _problem := missing_extra("gymnasium", "agv_multitrailer.gym"):
    raise ModuleNotFoundError(_problem, name="gymnasium")

import gymnasium

if not hasattr(gymnasium.vector, "AutoresetMode"):
    raise ImportError(
        f"agv_multitrailer.gym needs gymnasium 1.1 or later, not {gymnasium.__version__}; "
        "`pip install --upgrade gymnasium` brings it"
    )

__all__: list[str] = []

gymnasium.register(
    "agv_multitrailer/Train-v0",
    entry_point=f"{__name__}.single:TrainEnv",
    vector_entry_point=f"{__name__}.vector:TrainVectorEnv",
)
