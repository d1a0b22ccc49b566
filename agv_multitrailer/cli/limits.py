"""`agv-multitrailer limits`: how fast, how tight and how long a train can be."""

from __future__ import annotations

from argparse import Namespace
from functools import partial
from typing import Any

from ..errors import InputError
from ..extras import missing_extra
from ..inputs.fields import Number, to_mapping
from ..output.folder import Folder, new_folder
from ..output.names import LIMITS, LIMITS_PLOT
from ..report.limits_text import limits_text
from ..scenario import turning
from ..scenario.input_files import input_files
from ..scenario.load import load_without_warnings
from ..scenario.schema.root import FORMAT, Scenario
from ..scenario.tour.stretches import as_one_train
from . import status
from .progress import run_side_by_side


def limits(given: Namespace) -> int:
    scenario = as_one_train(load_without_warnings(given.scenario, given.set))
    deck_friction = Number("", 0.001, 3).read(given.deck_friction, "--deck-friction")
    radii = sorted({Number("m", 0.1, 1e4).read(radius, "--radii") for radius in given.radii or ()})
    tightest = turning.tightest_line(scenario)
    if radii and radii[0] <= 1.001 * tightest:
        raise InputError(f"--radii has {radii[0]:g} m; this train needs more than {tightest:.2f} m")
    out, inputs = given.out or new_folder("limits"), input_files(scenario, given.scenario)
    with Folder(out, given.force, (LIMITS, LIMITS_PLOT), inputs=inputs) as folder:
        if scenario.model != "multibody":
            print("using model multibody: the paper's point-mass limits are shown in brackets")
        found = _find(scenario, radii, deck_friction)
        print(limits_text(found))
        folder.clear()
        print(f"\ndata: {folder.write_json(LIMITS, found)}")
        if problem := missing_extra("matplotlib", "the plot"):
            print(problem)
        else:
            from ..report.limits_plot import plot_limits

            print(f"plot: {folder.write(LIMITS_PLOT, plot_limits(found))}")
    return status.COMPLETED


def _find(scenario: Scenario, radii: list[float], deck_friction: float) -> dict[str, Any]:
    from ..analysis.limits import search  # slow, so only once the input has passed
    from ..analysis.limits.usable import UsableSpeeds
    from ..analysis.safety import snaking
    from ..analysis.safety.steady_trains import steady_trains

    cases, onset = steady_trains(scenario), snaking.snaking_onset(scenario)
    tightest = search.tightest_curve(cases)
    radii = radii or search.default_radii(tightest["radius"] or tightest["geometric"])
    speeds = UsableSpeeds(scenario, onset)

    def row(radius: float | None) -> tuple[list[dict[str, Any]], dict[str, Any], dict[str, Any]]:
        if radius is None:
            return [], *speeds.on_straight
        curves = [search.curve_limit(cases, k, radius, deck_friction, onset) for k in search.KINDS]
        return curves, *speeds.in_corner(radius, curves)

    jobs = [partial(row, radius) for radius in (None, *radii)]
    curves, stops, usable = zip(*run_side_by_side(jobs, "rows"), strict=True)
    return {
        "format": FORMAT,
        "floor": cases[0]["floor"],
        "deck_friction": deck_friction,
        "curves": [entry for found in curves for entry in found],
        "usable": [*usable],
        "stops": [*stops],
        "set_ups": speeds.set_up_names,
        "snaking": {
            "speed": onset and onset.speed,
            "unit": onset and onset.unit,
            "searched_to": snaking.FASTEST,
        },
        "tightest_curve": tightest,
        "most_trailers": search.most_trailers(cases),
        "scenario": to_mapping(scenario),
    }
