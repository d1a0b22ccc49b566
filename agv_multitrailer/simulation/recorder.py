"""Takes the rows that kernels write into the trace and the log, and their news into events."""

from __future__ import annotations

import numpy as np

from ..kernels import load
from ..output.trace import FolderOutput
from ..physics.events import EVENT_KINDS, Event
from ..sensors.joint_angles import build_joint_angles
from .build import build_workspace, kernels_for
from .log import log_instant
from .readout.view import RunView
from .rows import History, is_full
from .tables import Workspace
from .tour.stage import Columns
from .tour.state import Tour

DECIMALS = 10  # of the trace's numbers


class Recorder(RunView):
    _keep_trace: bool
    _log_cells: float
    _output: FolderOutput | None
    _trace: History
    _work: Workspace
    _noise_block: int

    def _use(self, tour: Tour, is_new_train: bool = False) -> None:
        """Rows of the train before must have been taken."""
        is_new_train = is_new_train or tour.consist is not self._tour.consist
        self._tour, self._setup = tour, tour.setup
        if is_new_train:
            self._columns = Columns(tour.consist, tour.setup.settings)
            self._work, self._noise_block = build_workspace(tour.setup, len(self._columns.own)), -1
            self._joint_angles = build_joint_angles(tour.consist.links, tour.setup.channels)
            load(*kernels_for(tour.setup))

    def _make_room(self) -> None:
        """Right before a kernel writes: it checks no bounds, and Ctrl-C may have come anywhere."""
        if is_full(self._work.trace):
            self._take_trace()
        if is_full(self._work.log):
            self._take_log()

    def _log_now(self) -> None:
        self._make_room()
        log_instant(self._setup.model, self._setup.world, self._state, self._work.log)

    def _take_trace(self) -> None:
        rows = self._columns.trace(self._work.trace.take(), self._tour.seen)
        np.round(rows, DECIMALS, out=rows)
        rows += 0.0  # turns -0.0 into 0.0
        if self._output:
            self._output.add(rows)
        elif self._keep_trace:
            self._trace = self._trace.plus(rows)

    def _take_log(self) -> None:
        """The loop stops where the log is to be thinned, so snapshots do not move that place."""
        buffer = self._work.log
        rows = self._columns.log(buffer.take(), self._tour.seen)
        self.log, most = self.log.plus(rows), max(200, self._log_cells / rows.shape[1])
        if len(self.log.rows) >= most:
            self.log = self.log.halved()
            self._state.log.spacing *= 2
        buffer.limit_to(most - len(self.log.rows))

    def _collect_events(self) -> None:
        watches, time = self._state.watches, round(self.time, 9)
        for bit, kind in enumerate(EVENT_KINDS):
            for link, watch in zip(
                self.consist.links, watches[bit :: len(EVENT_KINDS)], strict=True
            ):
                if watch.is_new:
                    self.events += (Event(time, kind, link.name),)
                    watch.is_new = False
