"""Section 5 of the paper, run from the `paper_*` scenarios in both models."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, partial
from itertools import product
from typing import Any

from ...inputs.fields import to_mapping
from ...scenario.load import load_without_warnings
from ...simulation.engine import Engine
from ...simulation.result import Result
from ..limits.formulas import critical_ratio, point_mass_speed
from ..limits.search import most_trailers
from ..limits.trials import Data, boundary, holds, speed_limit
from ..safety.steady_trains import unsecured
from .tuning import CONDITIONS, Tuning, tune

MODELS = ("iterative", "multibody")
DRIVES = ("circle", "circle_9", "square", "s_curve", "friction_drop")
CONTROLLERS = ("pid", "fuzzy")
# The train's mass doubles while the wanted speed rises fastest.
STEP_TIME, STEP_MASS = 20.0, 150.0
PAYLOAD = {"type": "table", "points": [[STEP_TIME, 0], [STEP_TIME, STEP_MASS]]}
COMPARISONS: dict[str, dict[str, Any]] = {
    "speed_sine": {},
    "payload_step": {
        "duration": 30,
        "trailers[0].packages": [{"mass": PAYLOAD, "position": [0.2, 0, 0.18]}],
    },
}
TRAILER_COUNTS = range(16)
FRICTIONS = (0.1, 0.3, 0.5)
TRAINS: dict[str, dict[str, Any]] = {
    "AGV alone": {},
    "with a two-wheel trailer": {"trailers.count": 1},
    "with a trailer on casters": {
        "trailers.count": 1,
        "trailers[0].steering": "fixed_axle",
        "trailers[0].wheelbase": 0.4,
    },
}
RADII = (1.0, 2.0, 3.0, 5.0, 7.0, 10.0)
HALF_TRACKS = (0.2, 0.3, 0.4, 0.5, 0.62)
HEIGHT, HALF_TRACK = 0.5, 0.62  # of Figure 30
CRITICAL = critical_ratio(radius=1.0, speed=1.0)  # on the tightest curve, at the top speed

Key = tuple[Any, ...]  # the experiment, the model, then what is varied
Findings = dict[Key, Any]


def experiments() -> dict[Key, Callable[[], Any]]:
    jobs: dict[Key, Callable[[], Any]] = {}
    tuned = cache(tune)
    for controller in CONTROLLERS:
        jobs["tuning", controller] = partial(tuned, controller)
    for model in MODELS:
        for name in DRIVES:
            jobs[name, model] = partial(_drive, name, model, {})
        for name, controller in product(COMPARISONS, CONTROLLERS):
            jobs[name, model, controller] = partial(_compare, name, model, controller, tuned)
        for count in TRAILER_COUNTS:
            jobs["trailer_count", model, count] = partial(_metrics, model, count)
        for train in TRAINS:
            jobs["critical_friction", model, train] = partial(_critical_friction, model, train)
            for friction in FRICTIONS:
                for radius in RADII:
                    job = partial(_skid_speed, model, train, friction, radius)
                    jobs["skid", model, train, friction, radius] = job
        jobs["most_trailers", model] = partial(_most_trailers, model)
        jobs["critical_deck_friction", model] = partial(_critical_deck_friction, model)
        for radius in RADII:
            expected = point_mass_speed(radius, HALF_TRACK / HEIGHT)
            jobs["capsize", model, radius] = partial(
                speed_limit, _vehicle("capsize", model), radius, expected
            )
        for half_track in HALF_TRACKS:
            jobs["critical_height", model, half_track] = partial(
                _critical_height, model, half_track
            )
    return jobs


def _drive(name: str, model: str, changes: dict[str, Any]) -> Result:
    changes = {"model": model, "record_every": 10, **changes}
    return Engine(load_without_warnings(f"paper_{name}", changes)).drive_to_end()


def _compare(name: str, model: str, controller: str, tuned: Callable[[str], Tuning]) -> Result:
    changes = {**CONDITIONS, **COMPARISONS[name], **tuned(controller).gains}
    return _drive("speed_sine", model, changes | {"controller.type": controller, "record_every": 1})


def _metrics(model: str, count: int) -> dict[str, Any]:
    result = _drive("trailer_count", model, {"trailers.count": count, "record_every": 10_000})
    return {"outcome": result.outcome, **result.summary["metrics"]}


def _vehicle(name: str, model: str, changes: dict[str, Any] | None = None) -> Data:
    """A scenario's train and floor, for the trials. The paper lets its wide units overlap."""
    data = to_mapping(load_without_warnings(f"paper_{name}", {"model": model, **(changes or {})}))
    stop_on = [kind for kind in data["stop_on"] if kind != "collision"]
    return {key: data[key] for key in ("model", "tractor", "trailers", "floor")} | {
        "stop_on": stop_on
    }


def _on_floor(model: str, train: str, friction: float) -> Data:
    return _vehicle("skid", model, {**TRAINS[train], "floor.friction": friction})


def _skid_speed(model: str, train: str, friction: float, radius: float) -> Any:
    return speed_limit(
        _on_floor(model, train, friction), radius, point_mass_speed(radius, friction)
    )


def _critical_friction(model: str, train: str) -> float:
    return boundary(lambda friction: holds(_on_floor(model, train, friction), 1.0, 1.0), 1, 0.04)


def _critical_deck_friction(model: str) -> float:
    vehicle = {**_on_floor(model, "AGV alone", 0.7), "stop_on": ["load_shift"]}
    return boundary(lambda friction: holds(unsecured(vehicle, friction), 1.0, 1.0), 1, 0.02)


def _most_trailers(model: str) -> dict[str, Any]:
    return most_trailers([_vehicle("trailer_count", model)])


def _critical_height(model: str, half_track: float) -> float:
    def stands(height: float) -> bool:
        changes = {"tractor.track": 2 * half_track, "tractor.cm[2]": height}
        return holds(_vehicle("capsize", model, changes), 1.0, 1.0)

    return boundary(stands, 0.1, 2 * half_track / CRITICAL)
