"""From the command's arguments to a plan, or to a refusal. It needs no numpy."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from ...errors import InputError, error_prefix
from ...extras import missing_extra
from ...inputs.fields import Number
from ...scenario.files import find_file
from ...scenario.load import as_written
from ...scenario.overrides import apply_overrides
from ...scenario.schema.root import Scenario
from .named_files import MAP_KEYS, NamedFiles, with_files_renamed
from .plan import Paths, SweepPlan
from .variations import read_variations

MAX_CASES = 1_000_000
USUAL_SAMPLES = 100
CASES_TRIED = 100


def plan_sweep(
    source: str,
    overrides: Sequence[str],
    varied: Sequence[str],
    samples: int | None,
    seed: int,
    is_checked: bool = False,
) -> SweepPlan:
    variations = read_variations(varied)
    if not variations and samples is None:
        raise InputError("there is nothing to sweep; add --vary KEY=VALUES, or --samples for noise")
    if samples is None:
        samples = 1 if all(variation.is_grid for variation in variations) else USUAL_SAMPLES
    Number("", 1, MAX_CASES).read(samples, "--samples")
    Number("", 0, 2**32 - 1).read(seed, "--seed")
    with error_prefix(source):
        data, folder = as_written(source)
        plan = SweepPlan(
            _unseeded(data, overrides), variations, samples, seed, NamedFiles(), is_checked
        )
        if plan.size > MAX_CASES:
            raise InputError(
                f"the grids and --samples make {plan.size} cases; the limit is {MAX_CASES}"
            )
        paths = gather_files(plan, folder, "\n".join([*overrides, *varied]))
        _read_images(first_valid_case(plan, paths), plan)
    has_map = any(data.get(key) for data in _data_with_each_value(plan) for key in MAP_KEYS)
    if is_checked and has_map and (problem := missing_extra("shapely", "--check with a map")):
        raise InputError(problem)
    return plan


def _unseeded(data: Any, overrides: Sequence[str]) -> dict[str, Any]:
    if not isinstance(data, Mapping):
        raise InputError("the scenario must be a mapping with keys such as tractor, path, speed")
    unseeded = {name: value for name, value in data.items() if name != "seed"}
    return apply_overrides(unseeded, overrides)


def gather_files(plan: SweepPlan, folder: Path, arguments: str) -> Paths:
    """Put them in the plan, and say where the originals are."""
    paths: dict[str, str] = {}

    def gather(where: str, name: str) -> str:
        # A name on the command line may also be relative to where the user is.
        if name not in paths and (
            file := find_file(name, [folder, *[Path()] * (name in arguments)])
        ):
            plan.files.add(name, file, is_map=where in MAP_KEYS)
            paths[name] = str(file)
        return name

    for data in _data_with_each_value(plan):
        with_files_renamed(data, gather)
    return paths


def _data_with_each_value(plan: SweepPlan) -> Iterator[dict[str, Any]]:
    yield plan.written
    for variation in plan.variations:
        # Of a relief that another key brings, only the place of the file's name matters.
        key = re.sub(r"^floor\.relief\W\d+\]?\.file$", "path.file", variation.key)
        for value in variation.listed_values:
            if isinstance(value, str | list | dict):
                with suppress(InputError):
                    yield apply_overrides(plan.written, {key: value})


def first_valid_case(plan: SweepPlan, paths: Paths) -> Scenario:
    """A wrong key or kind of value spoils every case, which sets it apart from a bad draw."""
    cases: Sequence[int] = range(plan.size)
    if plan.size > CASES_TRIED:
        cases = [0, *(int(plan.draw(n, "trial") * plan.size) for n in range(1, CASES_TRIED))]
    problems = []
    for case in cases:
        try:
            return plan.scenario(case, paths)
        except InputError as error:
            problems.append(str(error))
    if len(set(problems)) == 1:
        raise InputError(problems[0])
    hint = "; draw it with integers(low,high)" * problems[0].endswith("a whole number")
    raise InputError(
        f"none of {len(cases)} cases tried is valid; in the first, {problems[0]}{hint}"
    )


def _read_images(scenario: Scenario, plan: SweepPlan) -> None:
    """Unless the maps vary, a bad image would spoil every case."""
    varied = {variation.key.partition(".")[0] for variation in plan.variations}
    for key in MAP_KEYS:
        if key not in varied and (name := getattr(scenario, key)):
            from ...world.site import read_map  # slow, so only for those with a map

            read_map(name, is_zones=key == "keep_out")
