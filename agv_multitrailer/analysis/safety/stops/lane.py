"""Measures a stop against its lane: the same stretch of the drive that it broke off."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from ....scenario.ramps import Places
from ....simulation.log import Log
from ....simulation.rows import Array
from ..drives import Drive

NEAR = 0.3  # m from an obstacle
AMPLE_MARGIN = 0.5
IN_LANE = 0.03  # m; the poses of a stop that stays so near its lane are not kept
RUNAWAY, FOLD, SWING = "runaway", "fold", "swing"
# Locked wheels may slide, so a skid is no failure.
STOP_FAILURES = (
    "capsize",
    "jackknife",
    "collision",
    "side_lift",
    "load_shift",
    RUNAWAY,
    FOLD,
    SWING,
)


@dataclass(frozen=True, eq=False)
class Stop:
    """From the moment `t`, and the pivot's place (x, y) and speed."""

    t: float
    x: float
    y: float
    speed: float
    entry: int  # of the drive's log
    distance: float  # of the pivot; inf if it does not stop
    hitch_angle: float  # the largest on the way
    fold: float  # the most by which a hitch angle exceeds that of driving on
    swing: float  # the farthest that a unit is pushed out of its lane
    departure: float  # the farthest that any corner gets from where it would drive
    clearance_lost: float  # the part of the drive's clearance there, up to NEAR
    strain: float  # 1 at the limit of fold, swing, capsize or collision
    troubles: dict[str, int]  # each kind that the stop brings on, and on which body
    log: Log | None

    @property
    def fails(self) -> bool:
        return any(kind in STOP_FAILURES for kind in self.troubles)


class Lane:
    def __init__(self, drive: Drive) -> None:
        self._log, self._safety, links = drive.log, drive.engine.scenario.safety, drive.engine.links
        self._places = self._log["x"] + 1j * self._log["y"]
        self._way = np.cumsum(abs(np.diff(self._places[:, 0], prepend=self._places[0, 0])))
        legs = np.array([stage.leg for stage in drive.engine.stages])[
            self._log["stage"].astype(int)
        ]
        self._leg_ends = np.searchsorted(legs, legs, side="right")
        self._limits = np.array([link.jackknife_angle for link in links[2:]]).clip(max=math.pi)
        self._reaches = np.array([max(link.outline.front, link.outline.rear) for link in links])

    def entries(self, entry: int, way: float) -> slice:
        """Those of the drive over this way from an entry, and a few around."""
        last = max(np.searchsorted(self._way, self._way[entry] + way), entry) + 3  # it may stand
        return slice(max(entry - 2, 0), min(last, self._leg_ends[entry]))

    def measure(self, entry: int, distance: float, log: Log, troubles: dict[str, int]) -> Stop:
        """The stop that began at this entry of the drive, and raised these events."""
        places, driven, safety = log["x"] + 1j * log["y"], self._log, self._safety
        run = float(abs(np.diff(places[:, 0])).sum())
        lane = self.entries(entry, run)
        beside, turned = self._off_lane(places, log["yaw"], lane)
        swings = beside.max(axis=0) - self._held_curve(entry, log, run, lane)

        angles, usual = (
            abs(joints[:, 2:]).max(axis=0)
            for joints in (log["joint_angle"], driven["joint_angle"][lane])
        )
        # In a tight curve there is less room before a jackknife.
        allowed = np.minimum(safety.max_fold, (self._limits - usual) / 2)
        folds = (angles - usual) / np.maximum(allowed, 4 * safety.misalignment)
        if folds.max(initial=0) > 1:
            troubles[FOLD] = 2 + int(folds.argmax())
        if swings.max() > safety.max_swing:
            troubles[SWING] = int(swings.argmax())
        if distance == math.inf:
            troubles[RUNAWAY] = 0
        room = min(float(driven["clearance"][lane].min()), NEAR)
        if room <= 0:  # the drive's own collision
            troubles.pop("collision", None)
        lost = 1 - float(log["clearance"].min()) / room if room > 0 else 0.0
        tipping = 1 - float(log["capsize_margin"][1:].min()) / AMPLE_MARGIN
        departure = float((beside + turned * self._reaches).max())
        return Stop(
            t=float(log["t"][0]),
            x=float(log["x"][0, 0]),
            y=float(log["y"][0, 0]),
            speed=float(log["speed"][0, 0]),
            entry=entry,
            distance=distance,
            hitch_angle=float(angles.max(initial=0)),
            fold=float((angles - usual).max(initial=0)),
            swing=max(float(swings.max()), 0.0),
            departure=departure,
            clearance_lost=lost,
            strain=max(folds.max(initial=0), swings.max() / safety.max_swing, lost, tipping),
            troubles=troubles,
            log=log.thinned(2) if departure > IN_LANE or troubles else None,
        )

    def _off_lane(self, places: Places, yaws: Array, lane: slice) -> tuple[Array, Array]:
        """For each entry and body: how far beside its lane it is, and by what angle turned."""
        bodies = np.arange(places.shape[1])
        tracks, headings = self._places[lane, bodies], self._log["yaw"][lane, bodies]
        nearest = abs(places[:, None] - tracks).argmin(axis=1)
        heading = headings[nearest, bodies]
        offsets = (places - tracks[nearest, bodies]) * np.exp(-1j * heading)
        return abs(offsets.imag), abs(np.sin(yaws - heading))

    def _held_curve(self, entry: int, log: Log, run: float, lane: slice) -> float:
        """How far the pivot leaves its lane merely by keeping its curve where the line does not."""
        driven, near = self._log, [max(entry - 2, 0), entry]
        turn, way = np.diff(driven["yaw"][near, 1])[0], np.diff(self._way[near])[0]
        curvature, along = turn / max(way, 1e-3), np.linspace(0, run, 6)[:, None]
        heading = log["yaw"][0, 0] + math.pi * (log["speed"][0, 0] < 0) + curvature * along / 2
        chords = along * np.sinc(curvature * along / math.tau) * np.exp(1j * heading)
        return float(
            self._off_lane(log["x"][0, 0] + 1j * log["y"][0, 0] + chords, heading, lane)[0].max()
        )
