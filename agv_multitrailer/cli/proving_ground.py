"""`agv-multitrailer proving-ground`: the most that a train can take, course by course."""

from __future__ import annotations

import json
from argparse import Namespace
from functools import partial
from pathlib import Path

from ..inputs.fields import Number, to_mapping
from ..output.folder import REPORT, check_output_folder, writing
from ..report.text import aligned
from ..scenario.load import load_without_warnings
from ..scenario.schema.root import FORMAT
from . import status
from .progress import run_jobs
from .run import title_of, write_report

DATA = "proving_ground.json"


def proving_ground(given: Namespace) -> int:
    scenario = load_without_warnings(given.scenario, given.set)
    top_speed = Number("m/s", 0.2, 30).read(given.top_speed, "--top-speed")
    lane_scale = Number("", 0.01, 10).read(given.lane_scale, "--lane-scale")
    check_output_folder(given.out, given.force, (DATA, REPORT))
    # Slow to import, so only once the input has passed.
    from ..analysis.proving.courses import ProvingGround
    from ..analysis.proving.search import proof_data, prove, train_on_level_floor
    from ..report.proving_report import proving_contents

    folder = Path(given.out).expanduser()
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
    ground, train = ProvingGround(scenario, top_speed, lane_scale), train_on_level_floor(scenario)
    proofs = run_jobs([partial(prove, train, course) for course in ground.courses()], "courses")
    title = f"Proving ground: {title_of(given.scenario)}"
    contents = proving_contents(title, scenario, min(ground.speed, top_speed), proofs)
    data = {
        "format": FORMAT,
        "courses": [*map(proof_data, proofs)],
        "scenario": to_mapping(scenario),
    }
    with writing(folder):
        (folder / DATA).write_text(json.dumps(data, indent=2) + "\n")
    table = contents.tables[0]
    lines = aligned([[*table.header], *map(list, table.rows)])
    print(f"{contents.verdict}. {contents.reason}", "", *lines, "", sep="\n")
    print(f"report: {write_report(contents, folder)}")
    return status.COMPLETED
