"""`agv-multitrailer paper`: the paper's experiments, figures and claims."""

from __future__ import annotations

import csv
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import InputError
from ..extras import missing_extra
from ..output.folder import check_output_folder, writing
from . import status
from .progress import run_jobs

if TYPE_CHECKING:
    from ..analysis.paper.data import FigureData

PAGE = "index.html"


def paper(out: str, force: bool) -> int:
    if problem := missing_extra("matplotlib", "the paper command"):
        raise InputError(problem)
    from ..analysis.paper.claims import CLAIMS
    from ..analysis.paper.data import tables
    from ..analysis.paper.experiments import MODELS, experiments
    from ..analysis.paper.judges import Evidence
    from ..report.paper.figures import FIGURES
    from ..report.paper.page import figure_name, page, tally

    files = [f"{figure_name(number)}.{ending}" for number in FIGURES for ending in ("png", "csv")]
    check_output_folder(out, force, [PAGE, *files])
    folder, jobs = Path(out).expanduser(), experiments()
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)

    print(f"running {len(jobs)} experiments", flush=True)
    findings = dict(zip(jobs, run_jobs([*jobs.values()], "experiments"), strict=True))
    data = tables(findings)
    verdicts = [[claim.judge(Evidence(m, findings, data)) for m in MODELS] for claim in CLAIMS]
    print(f"drawing {len(FIGURES)} figures", flush=True)
    with writing(folder):
        (folder / PAGE).unlink(missing_ok=True)  # written last, so it never describes a mixture
        saves = [partial(_save, n, data[n], folder / figure_name(n)) for n in FIGURES]
        run_jobs(saves, "figures")
        (folder / PAGE).write_text(page(verdicts), encoding="utf-8")
    print(f"{tally(verdicts)}\npage: {folder / PAGE}")
    return status.COMPLETED


def _save(number: int, table: FigureData, stem: Path) -> None:
    from ..report.paper.figures import draw_figure

    draw_figure(number, table).savefig(stem.with_suffix(".png"), dpi=100)
    with stem.with_suffix(".csv").open("w", newline="") as file:
        rows = zip(*(column.tolist() for column in table.columns.values()), strict=True)
        csv.writer(file).writerows([list(table.columns), *rows])
