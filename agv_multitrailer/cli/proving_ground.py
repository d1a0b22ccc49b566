"""`agv-multitrailer proving-ground`: the most that a train can take, course by course."""

from __future__ import annotations

from argparse import Namespace
from functools import partial
from typing import Any

from ..inputs.fields import Number, to_mapping
from ..output.folder import Folder
from ..output.names import PROOFS, REPORT
from ..report.text import aligned
from ..scenario.input_files import input_files
from ..scenario.load import load_without_warnings
from ..scenario.schema.root import FORMAT
from ..scenario.tour.stretches import as_one_train
from . import status
from .progress import run_side_by_side
from .run import title_of, write_report


def proving_ground(given: Namespace) -> int:
    scenario = as_one_train(load_without_warnings(given.scenario, given.set))
    top_speed = Number("m/s", 0.2, 30).read(given.top_speed, "--top-speed")
    lane_scale = Number("", 0.01, 10).read(given.lane_scale, "--lane-scale")
    inputs = input_files(scenario, given.scenario)
    with Folder(given.out, given.force, (PROOFS, REPORT), inputs=inputs) as folder:
        # Slow to import, so only once the input has passed.
        from ..analysis.limits.own_train import set_ups
        from ..analysis.proving.courses import ProvingGround
        from ..analysis.proving.search import proof_data, prove
        from ..report.proving_report import proving_contents

        ground = ProvingGround(scenario, top_speed, lane_scale)
        trains = set_ups(scenario)
        proofs = run_side_by_side(
            [partial(prove, trains, one) for one in ground.courses()], "courses"
        )
        title = f"Proving ground: {title_of(given.scenario)}"
        names = [train.name for train in trains]
        contents = proving_contents(title, scenario, ground.speed, names, proofs)
        data: dict[str, Any] = {"courses": [*map(proof_data, proofs)], "fit": contents.passes}
        data |= {"speed": ground.speed, "set_ups": names, "scenario": to_mapping(scenario)}
        folder.clear()
        folder.write_json(PROOFS, {"format": FORMAT} | data)
        table = contents.tables[0]
        lines = aligned([[*table.header], *map(list, table.rows)])
        print(f"{contents.verdict}. {contents.reason}", "", *lines, "", sep="\n")
        print(f"report: {write_report(contents, folder)}")
    return status.COMPLETED
