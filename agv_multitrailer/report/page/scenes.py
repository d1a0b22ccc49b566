"""A run as a scene of the report: its plan, its replay and its plots."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from ...analysis.findings import Finding
from ...scenario.guide_line import guide_line_poses
from ...scenario.relief import Strip, strip_edges, strips
from ...scenario.schema.floor import Zone
from ...scenario.schema.schedule import highest, initial
from ...scenario.tour.halts import Halt, Itinerary
from ...simulation.log import Log
from ...simulation.readout.view import RunView
from ...simulation.rows import Array
from ...vehicle.links import Link
from ...world.site import read_site
from .. import colours
from .contents import Actor, FloorShape, Plot, Scene, Series
from .looks import INNER_JOINT, unit_looks
from .slopes import slopes_of

MOST_TIMES, MOST_POSES = 2000, 30_000
STOP_SIZE = 0.5  # m
WANTED_DASHES = (4, 4)
SQUARE = np.array([[0.5, 0.5], [-0.5, 0.5], [-0.5, -0.5], [0.5, -0.5]])


def scene_of(
    title: str,
    run: RunView,
    findings: Sequence[Finding],
    envelope: Sequence[Array] = (),
    note: str = "",
    most_times: int = MOST_TIMES,
    *,
    stop_envelope: Sequence[Array] = (),
    fields: Sequence[FloorShape] = (),
    shown_in: Sequence[int | None] = (),
    stop: Log | None = None,
) -> Scene:
    """The log of a `stop` takes the place of the run's own."""
    scenario, links, log = run.scenario, run.links, stop or run.log.whole()
    log = log.thinned(math.ceil(len(log) / max(100, min(most_times, MOST_POSES // len(links)))))
    site, looks = read_site(scenario), unit_looks(links)
    actors = [
        Actor(
            link.name,
            _shapes(link, looks[link.unit].colour),
            np.column_stack([log[n][:, body] for n in ("x", "y", "yaw")]),
            "" if link.is_drawbar else looks[link.unit].short_name,
            looks[link.unit].colour,
        )
        for body, link in enumerate(links)
    ]
    return Scene(
        title=title,
        times=log["t"],
        actors=actors,
        guide_line=np.array(guide_line_poses(scenario))[:, :2],
        envelope=envelope,
        plots=_plots(run, log, is_stop=stop is not None),
        findings=findings,
        floor=[
            *map(_zone_shape, scenario.floor.zones),
            *map(_strip_shape, strips(scenario.floor)),
            *(_stop_shape(run.itinerary, halt) for halt in run.itinerary.halts if halt.number),
        ],
        map=site.map,
        keep_out=site.keep_out,
        note=note,
        slopes=list(slopes_of(scenario.floor)),
        stop_envelope=stop_envelope,
        fields=fields,
        shown_in=shown_in,
    )


def _shapes(link: Link, tint: colours.Colour) -> list[FloorShape]:
    shapes = link.footprint()
    bars = [(s.x, s.y, s.length, s.width, colours.WHEEL) for s in shapes if s.kind == "bar"]
    packages = [package for package in link.packages if highest(package.mass)]
    loads = [(*p.position[:2], *p.size[:2], colours.PACKAGE) for p in packages]
    return [
        FloorShape(SQUARE * (length, width) + (x, y), colour)
        for x, y, length, width, colour in [*bars, (*shapes[0][:4], tint), *loads]
    ]


def _strip_shape(strip: Strip) -> FloorShape:
    left, right = strip_edges(strip)
    return FloorShape(
        np.array([left[0], left[-1], right[-1], right[0]]), colours.RELIEF, strip.feature.type
    )


def _stop_shape(plan: Itinerary, halt: Halt) -> FloorShape:
    x, y, _ = plan.pose_of(halt)
    return FloorShape(STOP_SIZE * SQUARE + (x, y), colours.STOP, f"stop {halt.number}")


def _zone_shape(zone: Zone) -> FloorShape:
    if zone.size:
        points = (SQUARE * zone.size) @ [1, 1j] * np.exp(1j * zone.yaw)
    else:
        points = (zone.radius or 0.0) * np.exp(1j * np.linspace(0, math.tau, 48, endpoint=False))
    friction = None if zone.lateral_friction is None else initial(zone.lateral_friction)
    return FloorShape(
        np.column_stack([points.real, points.imag]) + zone.center,
        colours.of_friction(1.0 if friction is None else friction),
        "rough floor" if friction is None else f"friction {friction:g}",
    )


def _plots(run: RunView, log: Log, is_stop: bool) -> list[Plot]:
    links, safety, looks = run.links, run.scenario.safety, unit_looks(run.links)

    def curve(name: str, values: Array, link: Link) -> Series:
        return Series(name, values, looks[link.unit].colour, looks[link.unit].dashes)

    def by_unit(values: Array) -> list[Series]:
        return [
            curve(link.name, values[:, body], link)
            for body, link in enumerate(links)
            if not link.is_drawbar
        ]

    def by_joint(values: Array) -> list[Series]:
        curves = []
        for joint, (ahead, link) in enumerate(pairwise(links)):
            series = curve(link.joint_name, values[:, joint], link)
            curves.append(replace(series, dashes=INNER_JOINT) if ahead.is_drawbar else series)
        return curves

    wanted = Series("wanted", log["speed_reference"], colours.GUIDE, WANTED_DASHES)
    plots = [Plot("Speed", "m/s", [wanted, by_unit(log["speed"])[0]])]
    if np.isfinite(log["clearance"]).any() and not is_stop:  # which needs no clearance
        plots.append(
            Plot("Clearance", "m", by_unit(log["clearance"]), safety.clearance, "required")
        )
    if any(run.scenario.floor.slope) or run.scenario.floor.relief:
        plots.append(Plot("Height", "m", by_unit(log["z"])))
    plots.append(Plot("Joint angles", "°", by_joint(np.degrees(log["joint_angle"][:, 1:]))))
    if run.scenario.model == "kinematic":
        return plots
    return [
        *plots,
        Plot("Joint forces", "N", by_joint(log["joint_force"][:, 1:])),
        Plot("Roll", "°", by_unit(-np.degrees(np.arcsin(log["lean_y"].clip(-1, 1))))),
        Plot("Skid margin", "", by_unit(log["skid_margin"]), safety.margin, "wanted"),
        Plot("Capsize margin", "", by_unit(log["capsize_margin"]), safety.margin, "wanted"),
        Plot(
            "Distance from the line", "mm", [curve("sensor", 1000 * log["guide_error"], links[0])]
        ),
    ]
