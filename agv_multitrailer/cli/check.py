"""`agv-multitrailer check`: whether a train gets round its route."""

from __future__ import annotations

import math
import sys
import time
from argparse import Namespace
from pathlib import Path

from ..errors import InputError
from ..extras import missing_extra
from ..output.folder import DXF, GEOJSON, SAFE_SPEED, check_output_folder, writing
from ..scenario.load import load_scenario
from . import status
from .progress import QUIET_START
from .run import drive_into_folder, title_of, write_report


def check(given: Namespace) -> int:
    scenario = load_scenario(given.scenario, given.set)
    check_output_folder(given.out, given.force)
    if problem := missing_extra("shapely", "check"):
        raise InputError(problem)
    # Slow to import, so only once the input has passed.
    from ..analysis.check.verdict import as_checked, check_drive, check_summary
    from ..output.trace import write_summary
    from ..report import exports
    from ..report.check_report import check_contents, check_text

    folder, began = Path(given.out).expanduser(), time.monotonic()
    drive = drive_into_folder(as_checked(scenario), given.out, given.force, log_cells=math.inf)
    if drive.outcome == "interrupted":
        raise KeyboardInterrupt

    def note(stage: str) -> None:
        if (taken := time.monotonic() - began) > 3 * QUIET_START:
            print(f"{stage}, after {taken:.0f} s", file=sys.stderr)

    found = check_drive(drive, note)
    summary = check_summary(found, drive.finish().summary)
    contents = check_contents(f"Route check: {title_of(given.scenario)}", found, summary)
    write_summary(folder, summary)
    with writing(folder):
        exports.write_geojson(found, folder / GEOJSON)
        exports.write_safe_speeds(found, folder / SAFE_SPEED)
        if not (problem := missing_extra("ezdxf", DXF)):
            exports.write_dxf(found, folder / DXF)
    report = write_report(contents, folder)
    print("\n".join(filter(None, [check_text(contents) + "\n", problem, f"report: {report}"])))
    return status.COMPLETED if found.passes else status.FAILED
