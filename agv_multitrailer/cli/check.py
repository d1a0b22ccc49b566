"""`agv-multitrailer check`: whether a train gets round its route."""

from __future__ import annotations

import math
import os
import sys
from argparse import Namespace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..errors import InputError, error_prefix
from ..extras import missing_extra
from ..output.folder import Folder, run_folder
from ..output.names import CHECK_FILES, DXF, GEOJSON, SAFE_SPEED, SUMMARY
from ..scenario.input_files import input_files
from ..scenario.load import (
    as_written,
    load_scenario,
    load_without_warnings,
    scenario_file,
    validated,
)
from ..scenario.overrides import apply_overrides
from ..scenario.schema.root import Scenario
from ..scenario.schema.schedule import Safe
from . import status
from .progress import meanwhile, progress_in_shares
from .run import drive_into_folder, title_of, write_report

if TYPE_CHECKING:
    from ..analysis.check.full_check import Check
    from ..report.page.contents import Contents, Table

OF_A_ROUTE = ("path", "start", "stops", "parked", "duration", "stop_at_end")


def check(given: Namespace) -> int:
    scenario = load_scenario(given.scenario, given.set)
    if problem := missing_extra("shapely", "check"):
        raise InputError(problem)
    if given.two_way and not (scenario.map or scenario.keep_out):
        raise InputError("--two-way measures the aisles, so the scenario needs a `map`")
    others = [(source, _other_route(source, given)) for source in given.other_routes]
    inputs = [
        file
        for source, one in [(given.scenario, scenario), *others]
        for file in input_files(one, source)
    ]
    with run_folder(given.out, given.force, inputs, *CHECK_FILES) as folder:
        return _check(given, scenario, others, folder)


def _other_route(source: str, given: Namespace) -> Scenario:
    """A scenario, or a route for this scenario's train."""
    if Path(source).suffix.lower() not in (".csv", ".txt", ".dxf"):
        return load_without_warnings(source)
    data, folder = as_written(given.scenario)
    kept = {k: v for k, v in apply_overrides(data, given.set).items() if k not in OF_A_ROUTE}
    path = {"type": "file", "file": os.path.abspath(source)}
    with error_prefix("--other-routes"):
        return validated(kept | {"path": path}, (), folder, str(given.set))


def _check(
    given: Namespace, scenario: Scenario, others: list[tuple[str, Scenario]], folder: Folder
) -> int:
    # Slow to import, so only once the input has passed.
    from ..analysis.check.summary import check_summary
    from ..report.check.contents import check_contents, check_text

    inputs = inputs_of(
        given, scenario, *(Path(name) for s, one in others for name in input_files(one, s))
    )
    found, pinches = find(scenario, folder), None
    if given.two_way or others:
        from ..analysis.check.passing import with_pinches

        found, pinches = with_pinches(
            found, given.two_way, [(title_of(s), one) for s, one in others]
        )
    summary = check_summary(found)
    contents = check_contents(f"Route check: {title_of(given.scenario)}", found, summary, inputs)
    if pinches is not None:
        from ..report.check.passing import passing_summary, with_passing

        summary["passing"], contents = passing_summary(pinches), with_passing(contents, pinches)
    text = check_text(contents, found, summary)
    print("\n".join([text + "\n", *write_results(found, summary, contents, folder)]))
    return status.COMPLETED if found.judgement.passes else status.FAILED


def inputs_of(given: Namespace, scenario: Scenario, *more: Path) -> Table:
    from ..report.check.tables import inputs_table

    files = dict.fromkeys([scenario_file(given.scenario), *map(Path, input_files(scenario)), *more])
    return inputs_table([(title_of(str(file)), file) for file in files], given.set)


def write_results(
    found: Check, summary: dict[str, Any], contents: Contents, folder: Folder
) -> list[str]:
    """Gives the lines that tell of them."""
    from ..report.check import exports

    folder.write_json(SUMMARY, summary)
    folder.write(GEOJSON, exports.geojson_text(found))
    folder.write(SAFE_SPEED, exports.safe_speed_lines(found))
    if not (problem := missing_extra("ezdxf", DXF)):
        folder.write(DXF, exports.dxf_text(found))
    return [*filter(None, [problem]), f"report: {write_report(contents, folder)}"]


def find(scenario: Scenario, folder: Folder) -> Check:
    from ..analysis.check.estimate import plain_python_seconds
    from ..analysis.check.full_check import full_check
    from ..analysis.check.plain_run import as_checked, late_arrival
    from ..analysis.check.verdict import judge
    from ..analysis.progress import part_of
    from ..analysis.safety.safe_speed import safe_speed
    from ..kernels import COMPILED

    if not COMPILED:
        minutes = math.ceil(plain_python_seconds(scenario) / 60)
        print(f"without numba, this check takes roughly {minutes} min", file=sys.stderr)
    with meanwhile(partial(safe_speed, scenario), "finding the safe speed") as wait_for_safe:
        safe = wait_for_safe() if isinstance(scenario.speed, Safe) else None
        limits = safe.speeds if safe else None
        run = drive_into_folder(as_checked(scenario), folder, limits, log_cells=math.inf)
        if late := late_arrival(run):
            run = drive_into_folder(late.scenario, folder, limits, log_cells=math.inf)
        if run.outcome == "interrupted":
            raise KeyboardInterrupt
        with progress_in_shares("trying loads and stops") as tick:
            judgement = judge(scenario, safe, run, part_of(tick, 0, 0.4))
            with_safe_speed = full_check(judgement, part_of(tick, 0.4, 1))
        return with_safe_speed(wait_for_safe())
