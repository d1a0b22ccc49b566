"""Each episode's scenario: the one that was given, with the keys of `vary` drawn as by `sweep`."""

from __future__ import annotations

import json
import logging
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import nullcontext, suppress
from dataclasses import replace
from typing import Any

from ..analysis.sweep.named_files import NamedFiles
from ..analysis.sweep.plan import SweepPlan
from ..analysis.sweep.planning import first_valid_case, gather_files
from ..analysis.sweep.variations import Variation, key_parts, read_variations
from ..errors import InputError, error_prefix
from ..inputs.fields import show, to_mapping, without_numpy
from ..scenario.checks.warnings import warnings_for
from ..scenario.load import Source, as_written, load_scenario
from ..scenario.schema.root import Scenario
from ..scenario.schema.vehicle import MAX_TRAILERS
from ..scenario.tour.makeup import all_trailers
from .batch.course import Course

Vary = str | Iterable[str] | Mapping[str, Any]

TRIES = 100  # draws for one episode
COURSES_KEPT = 64  # so that a few listed values are each built once

logger = logging.getLogger(__name__)


class Scenarios:
    """`most_trailers` and `has_steering` hold for every episode, and so set the spaces' sizes."""

    def __init__(self, source: Source | Scenario, vary: Vary | None) -> None:
        if not isinstance(source, str | os.PathLike | Mapping | Scenario):
            raise InputError(
                f"scenario is {show(source)}; give a bundled name, a file, a mapping or a Scenario"
            )
        variations = _read(() if vary is None else vary)
        self.is_varied, self._has_warned = bool(variations), False
        self._courses: dict[str, Course] = {}
        if variations:
            possible = self._plan_draws(source, variations)
            for warning in warnings_for(possible[0]):
                logger.warning("in one draw: %s", warning)
        else:
            possible = [source if isinstance(source, Scenario) else load_scenario(source)]
            self._courses[""] = Course(possible[0])
        self.most_trailers = max(len(all_trailers(one)) for one in possible)
        self.has_steering = any(one.tractor.servo for one in possible)

    def _plan_draws(
        self, source: Source | Scenario, variations: tuple[Variation, ...]
    ) -> list[Scenario]:
        """Gives scenarios among which are the longest train and each kind of tractor."""
        given = to_mapping(source) if isinstance(source, Scenario) else source
        with nullcontext() if isinstance(given, Mapping) else error_prefix(given):
            data, folder = as_written(given)
            if not isinstance(data, Mapping):
                raise InputError("the scenario must be a mapping with keys such as path and speed")
            self._plan = SweepPlan({"seed": 0, **data}, variations, TRIES, 0, NamedFiles())
            self._paths = gather_files(self._plan, folder, str(variations))
            self._plan = replace(self._plan, files=NamedFiles())  # they are read where they are
            return [first_valid_case(self._plan, self._paths), *self._extremes()]

    def _extremes(self) -> Iterator[Scenario]:
        """Each key of the train is tried in turn, with those before it at their longest."""
        plan = self._plan
        for position, variation in enumerate(plan.variations):
            longest, most = plan, -1
            for value in _shaping_values(variation):
                variations = [*plan.variations]
                variations[position] = replace(variation, form="choice", arguments=(value,))
                trial = replace(plan, variations=tuple(variations))
                with suppress(InputError):
                    yield (scenario := first_valid_case(trial, self._paths))
                    if (trailers := len(all_trailers(scenario))) > most:
                        longest, most = trial, trailers
                    if variation.form == "integers":
                        break
            plan = longest

    def course(self, seed: int, episode: int) -> Course:
        """It follows from these two alone. A draw that is no valid scenario is made again."""
        if not self.is_varied:
            return self._courses[""]
        plan, problems = replace(self._plan, seed=seed), []
        for case in range(episode * TRIES, (episode + 1) * TRIES):
            try:
                course = self._course_of_case(plan, case)
            except InputError as error:
                problems.append(error)
                continue
            if problems and not self._has_warned:
                self._has_warned = True
                logger.warning("vary: a draw that is not valid is made again: %s", problems[0])
            return course
        raise InputError(f"vary: none of {TRIES} draws is valid; in the first, {problems[0]}")

    def _course_of_case(self, plan: SweepPlan, case: int) -> Course:
        values = json.dumps(plan.values(case))
        if values not in self._courses:
            scenario = plan.scenario(case, self._paths)
            if len(all_trailers(scenario)) > self.most_trailers:
                raise InputError(f"the observation has room for {self.most_trailers} trailers")
            if len(self._courses) == COURSES_KEPT:
                del self._courses[next(iter(self._courses))]
            self._courses[values] = Course(scenario)
        return self._courses[values]


def _read(vary: Vary) -> tuple[Variation, ...]:
    """A grid has no order here, so each episode draws one of its values."""
    if isinstance(vary, Mapping):
        texts = [
            f"{key}={values if isinstance(values, str) else json.dumps(values, default=str)}"
            for key, values in without_numpy(vary).items()
        ]
    else:
        texts = [*vary] if isinstance(vary, Iterable) and not isinstance(vary, str) else [vary]
    if not all(isinstance(text, str) for text in texts):
        raise InputError(f"vary is {show(vary)}; write it like ['speed=uniform(0.5,1.5)']")
    variations = read_variations(texts, "vary")
    return tuple(replace(one, form="choice") if one.is_grid else one for one in variations)


def _shaping_values(variation: Variation) -> Iterable[Any]:
    """Those that may change the number of trailers, the highest first, or the kind of tractor."""
    top, *rest = key_parts(variation.key)
    if top not in ("tractor", "trailers", "parked"):
        return ()
    if variation.form == "integers" and rest[-1:] == ["count"]:
        low, high = variation.arguments
        return range(min(high, MAX_TRAILERS), max(low, 0) - 1, -1)
    is_count = rest[-1:] == ["count"]
    return [one for one in variation.listed_values if is_count or not isinstance(one, int | float)]
