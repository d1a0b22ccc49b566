"""`agv-multitrailer check`: whether a train gets round its route."""

from __future__ import annotations

import math
import sys
import time
from argparse import Namespace

from ..errors import InputError
from ..extras import missing_extra
from ..output.folder import Folder, run_folder
from ..output.names import DXF, GEOJSON, REPORT, SAFE_SPEED, SUMMARY
from ..scenario.input_files import input_files
from ..scenario.load import load_scenario
from ..scenario.schema.root import Scenario
from . import status
from .progress import QUIET_START
from .run import drive_into_folder, title_of, write_report


def check(given: Namespace) -> int:
    scenario = load_scenario(given.scenario, given.set)
    if problem := missing_extra("shapely", "check"):
        raise InputError(problem)
    inputs = input_files(scenario, given.scenario)
    with run_folder(given.out, given.force, inputs, REPORT, GEOJSON, DXF, SAFE_SPEED) as folder:
        return _check(f"Route check: {title_of(given.scenario)}", scenario, folder)


def _check(title: str, scenario: Scenario, folder: Folder) -> int:
    # Slow to import, so only once the input has passed.
    from ..analysis.check.verdict import as_checked, check_drive, check_summary
    from ..report import exports
    from ..report.check_report import check_contents, check_text

    began = time.monotonic()
    drive = drive_into_folder(as_checked(scenario), folder, log_cells=math.inf)
    if drive.outcome == "interrupted":
        raise KeyboardInterrupt

    def note(stage: str) -> None:
        if (taken := time.monotonic() - began) > 3 * QUIET_START:
            print(f"{stage}, after {taken:.0f} s", file=sys.stderr)

    found = check_drive(drive, note)
    summary = check_summary(found, drive.finish().summary)
    contents = check_contents(title, found, summary)
    folder.write_json(SUMMARY, summary)
    folder.write(GEOJSON, exports.geojson_text(found))
    folder.write(SAFE_SPEED, exports.safe_speed_lines(found))
    if not (problem := missing_extra("ezdxf", DXF)):
        folder.write(DXF, exports.dxf_text(found))
    report = write_report(contents, folder)
    print("\n".join(filter(None, [check_text(contents) + "\n", problem, f"report: {report}"])))
    return status.COMPLETED if found.passes else status.FAILED
