"""`agv-multitrailer paper`: the paper's experiments, figures and claims."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from ..errors import InputError
from ..extras import missing_extra
from ..output.folder import Folder
from ..output.names import PAPER, PAPER_SURFACES
from ..output.table import csv_lines
from . import status
from .progress import run_jobs

if TYPE_CHECKING:
    from ..analysis.paper.data import FigureData, FigureNumber


def paper(out: str, force: bool) -> int:
    if problem := missing_extra("matplotlib", "the paper command"):
        raise InputError(problem)
    from ..analysis.paper.claims import CLAIMS
    from ..analysis.paper.data import tables
    from ..analysis.paper.experiments import MODELS, experiments
    from ..analysis.paper.judges import Evidence
    from ..report.paper.figures import FIGURES, preset_surfaces
    from ..report.paper.page import figure_name, page, tally
    from ..report.surface_plot import plot_surfaces

    files = [f"{figure_name(number)}.{ending}" for number in FIGURES for ending in ("png", "csv")]
    with Folder(out, force, [PAPER, PAPER_SURFACES, *files]) as folder:
        jobs = experiments()
        print(f"running {len(jobs)} experiments")
        findings = dict(zip(jobs, run_jobs([*jobs.values()], "experiments"), strict=True))
        data = tables(findings)
        verdicts = [[claim.judge(Evidence(m, findings, data)) for m in MODELS] for claim in CLAIMS]
        print(f"drawing {len(FIGURES)} figures")
        folder.clear()
        run_jobs([partial(_save, n, data[n], folder, figure_name(n)) for n in FIGURES], "figures")
        folder.write(PAPER_SURFACES, plot_surfaces(preset_surfaces()))
        print(f"{tally(verdicts)}\npage: {folder.write(PAPER, page(verdicts, findings))}")
    return status.COMPLETED


def _save(number: FigureNumber, table: FigureData, folder: Folder, name: str) -> None:
    from ..report.paper.figures import draw_figure
    from ..report.picture import png_of

    folder.write(f"{name}.png", png_of(draw_figure(number, table), dpi=100))
    rows = zip(*(column.tolist() for column in table.columns.values()), strict=True)
    folder.write(f"{name}.csv", csv_lines([table.columns, *rows], ending="\r\n"))
