"""`agv-multitrailer plan`: a guide line that the whole train can drive."""

from __future__ import annotations

import hashlib
import sys
import tempfile
from argparse import Namespace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..extras import missing_extra
from ..output.folder import Folder, run_folder
from ..output.names import CHECK_FILES, PLAN, PLAN_FILES, PLANNED, ROUTE, ROUTE_DXF
from ..output.yaml_output import yaml_of
from ..scenario.input_files import input_files
from ..scenario.load import load_without_warnings
from . import status
from .check import find, inputs_of, write_results
from .run import title_of, write_report

if TYPE_CHECKING:
    from ..analysis.check.verdict import Judgement
    from ..analysis.plan.planner import Plan
    from ..analysis.plan.request import Request

HEADING = "# Written by `agv-multitrailer plan`. `agv-multitrailer check` repeats its proof.\n"


def plan(given: Namespace) -> int:
    from ..analysis.plan.request import read_request

    request = read_request(given.scenario, given.set)
    inputs = input_files(request.scenario, given.scenario)
    with (
        run_folder(given.out, given.force, inputs, *CHECK_FILES, *PLAN_FILES) as folder,
        tempfile.TemporaryDirectory() as scratch,
    ):
        from ..analysis.check.verdict import judge
        from ..analysis.plan.fewer import most_trailers
        from ..analysis.plan.planner import plan_route
        from ..kernels import COMPILED

        if not COMPILED:
            print("without numba, each of a plan's checks takes minutes", file=sys.stderr)
        _say("checking the route" if request.has_route else "reading the map")
        before = judge(request.scenario) if request.has_route else None
        found = plan_route(request, before, Path(scratch), _say)
        if not found.obstruction:
            return _line(given, request, before, found, folder)
        fits = most_trailers(request, Path(scratch), _say)
        return _no_line(given, request, before, found, folder, fits)


def _say(doing: str) -> None:
    print(f"{doing} ...", file=sys.stderr, flush=True)


def _line(
    given: Namespace,
    request: Request,
    before: Judgement | None,
    found: Plan,
    folder: Folder,
) -> int:
    from ..analysis.check.summary import check_summary
    from ..analysis.plan.graph_findings import with_graph_findings
    from ..analysis.plan.legs import legs_in
    from ..report.check.contents import check_contents, check_text
    from ..report.plan import plan_summary, with_plan

    old = [] if request.places and not request.has_route else legs_in(request.scenario, False)
    summary = plan_summary(found, old, before, None)
    names = _write_line(request, found, summary, folder)
    _say("writing the report")
    check = find(load_without_warnings(folder.path / PLANNED), folder)
    check = with_graph_findings(check, request.scenario)
    checked = check_summary(check)
    inputs = inputs_of(given, request.scenario, folder.path / ROUTE)
    contents = check_contents(f"Plan: {title_of(given.scenario)}", check, checked, inputs)
    contents = with_plan(contents, summary, old, before)
    lines = [
        check_text(contents, check, checked) + "\n",
        *write_results(check, checked, contents, folder),
    ]
    print("\n".join([*lines, f"the line: {', '.join(str(folder.shown / name) for name in names)}"]))
    return status.COMPLETED if check.judgement.passes else status.FAILED


def _write_line(
    request: Request, found: Plan, summary: dict[str, Any], folder: Folder
) -> list[str]:
    from ..analysis.plan.legs import path_of, route_csv
    from ..report.check.exports import route_dxf_text
    from ..report.plan import as_arcs

    data = request.data | found.keys | {"path": path_of(found.legs, ROUTE)}
    texts = {ROUTE: route_csv(found.legs), PLANNED: HEADING + yaml_of(data)}
    if not missing_extra("ezdxf", ROUTE_DXF):
        texts[ROUTE_DXF] = route_dxf_text(
            request.scenario, [[*as_arcs(leg.places)] for leg in found.legs]
        )
    digests = {name: hashlib.sha256(text.encode()).hexdigest() for name, text in texts.items()}
    folder.clear()
    folder.write_json(PLAN, summary | {"sha256": digests})
    for name, text in texts.items():
        folder.write(name, text)
    folder.keep(PLAN_FILES)
    return [*texts]


def _no_line(
    given: Namespace,
    request: Request,
    before: Judgement | None,
    found: Plan,
    folder: Folder,
    fits: int | None,
) -> int:
    from ..report.plan import no_line_contents, plan_summary
    from ..report.text import aligned

    summary = plan_summary(found, [], before, fits)
    title, inputs = f"Plan: {title_of(given.scenario)}", inputs_of(given, request.scenario)
    contents = no_line_contents(title, found, summary, before, fits, inputs)
    folder.clear()
    folder.write_json(PLAN, summary)
    figures = aligned([[figure.label, figure.value, figure.note] for figure in contents.figures])
    report = write_report(contents, folder)
    print("\n".join([f"NO LINE. {contents.reason}", "", *figures, "", f"report: {report}"]))
    return status.FAILED
