"""`agv-multitrailer check`: whether a train gets round its route."""

from __future__ import annotations

import math
import sys
from argparse import Namespace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import InputError
from ..extras import missing_extra
from ..output.folder import Folder, run_folder
from ..output.names import DXF, GEOJSON, REPORT, SAFE_SPEED, SUMMARY
from ..scenario.input_files import input_files
from ..scenario.load import load_scenario, scenario_file
from ..scenario.schema.root import Scenario
from ..scenario.schema.schedule import Safe
from . import status
from .progress import meanwhile, progress_in_shares
from .run import drive_into_folder, title_of, write_report

if TYPE_CHECKING:
    from ..analysis.check.full_check import Check


def check(given: Namespace) -> int:
    scenario = load_scenario(given.scenario, given.set)
    if problem := missing_extra("shapely", "check"):
        raise InputError(problem)
    inputs = input_files(scenario, given.scenario)
    with run_folder(given.out, given.force, inputs, REPORT, GEOJSON, DXF, SAFE_SPEED) as folder:
        return _check(given, scenario, folder)


def _check(given: Namespace, scenario: Scenario, folder: Folder) -> int:
    # Slow to import, so only once the input has passed.
    from ..analysis.check.summary import check_summary
    from ..report.check import exports
    from ..report.check.contents import check_contents, check_text
    from ..report.check.tables import inputs_table

    files = [scenario_file(given.scenario), *map(Path, input_files(scenario))]
    inputs = inputs_table([(title_of(str(file)), file) for file in files], given.set)
    found = _find(scenario, folder)
    summary = check_summary(found)
    contents = check_contents(f"Route check: {title_of(given.scenario)}", found, summary, inputs)
    folder.write_json(SUMMARY, summary)
    folder.write(GEOJSON, exports.geojson_text(found))
    folder.write(SAFE_SPEED, exports.safe_speed_lines(found))
    if not (problem := missing_extra("ezdxf", DXF)):
        folder.write(DXF, exports.dxf_text(found))
    text, report = check_text(contents, found, summary), write_report(contents, folder)
    print("\n".join(filter(None, [text + "\n", problem, f"report: {report}"])))
    return status.COMPLETED if found.judgement.passes else status.FAILED


def _find(scenario: Scenario, folder: Folder) -> Check:
    from ..analysis.check.estimate import plain_python_seconds
    from ..analysis.check.full_check import full_check
    from ..analysis.check.verdict import as_checked, judge
    from ..analysis.safety.evidence import part_of
    from ..analysis.safety.safe_speed import safe_speed
    from ..kernels import COMPILED

    if not COMPILED:
        minutes = math.ceil(plain_python_seconds(scenario) / 60)
        print(f"without numba, this check takes roughly {minutes} min", file=sys.stderr)
    with meanwhile(partial(safe_speed, scenario), "finding the safe speed") as wait_for_safe:
        safe = wait_for_safe() if isinstance(scenario.speed, Safe) else None
        limits = safe.speeds if safe else None
        run = drive_into_folder(as_checked(scenario), folder, limits, log_cells=math.inf)
        if run.outcome == "interrupted":
            raise KeyboardInterrupt
        with progress_in_shares("trying loads and stops") as tick:
            judgement = judge(scenario, safe, run, part_of(tick, 0, 0.4))
            with_safe_speed = full_check(judgement, part_of(tick, 0.4, 1))
        return with_safe_speed(wait_for_safe())
