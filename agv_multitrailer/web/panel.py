"""The side panel: state, alarms, buttons and live plots."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from html import escape
from typing import Any

import numpy as np
import viser

from ..report import colours
from ..simulation.readout.view import RUNNING
from ..topics.bus import Message
from ..topics.diagnostics import LinkState, state_in_words

HISTORY = 300  # samples
PLOTS = {
    "Guide error [mm]": {"error": "#4dabf7"},
    "Speed [m/s]": {"wanted": "#868e96", "speed": "#51cf66"},
    "Least margins (0 is the limit)": {"skid": "#ff922b", "capsize": "#ff5252"},
}
AXIS = {"stroke": "#adb5bd", "grid": {"stroke": "#33373f", "width": 1}, "size": 38}


class Panel:
    def __init__(self, server: viser.ViserServer, call: Callable[[str], None]) -> None:
        """`call` is given `pause`, `resume` or `reset`."""
        gui = server.gui
        self._status = gui.add_html(_banner("waiting for the simulator", None))
        self._pause = gui.add_button("Pause")
        self._pause.on_click(lambda _: call(self._pause.label.lower()))
        gui.add_button("Reset", color="gray").on_click(lambda _: call("reset"))
        self._follow = gui.add_checkbox("Follow the train", True)
        self._running_at: float | None = None
        self._samples: deque[dict[str, float]] = deque(maxlen=HISTORY)
        self._plots = [_plot(gui, title, series) for title, series in PLOTS.items()]

    @property
    def follows(self) -> bool:
        return self._follow.value

    def show_silence(self) -> None:
        """A run that has ended keeps its outcome."""
        if self._running_at is not None:
            text = f"t = {self._running_at:.1f} s: the simulator has stopped answering"
            self._status.content, self._running_at = _banner(text, None), None

    def show(self, statuses: list[Message], error: float, speed: float, wanted: float) -> None:
        """`statuses` are the simulator's diagnostics: one for each unit, and the command's last."""
        *units, run = ({pair.key: pair.value for pair in status.values} for status in statuses)
        time, is_paused = float(run["run_time"]), run["paused"] == "true"
        link = LinkState(statuses[-1].message, is_paused=is_paused)
        state = state_in_words(run["outcome"], link)
        alarms = [
            _banner(f"{kind.upper()} on {status.hardware_id}", colours.ALARMS.get(kind))
            for status, unit in zip(statuses, units, strict=False)
            for kind in filter(None, unit["alarms"].split(",")[:1])
        ]
        self._status.content = _banner(f"t = {time:.1f} s: {state}", None) + "".join(alarms[:3])
        self._pause.label = "Resume" if is_paused else "Pause"
        self._running_at = time if run["outcome"] == RUNNING else None

        if self._samples and time < self._samples[-1]["t"]:
            self._samples.clear()
        if self._samples and time == self._samples[-1]["t"]:
            return
        margins = {
            kind: min(float(unit[f"{kind}_margin"]) for unit in units)
            for kind in ("skid", "capsize")
        }
        self._samples.append(
            {"t": time, "error": 1000 * error, "speed": speed, "wanted": wanted, **margins}
        )
        for plot, series in zip(self._plots, PLOTS.values(), strict=True):
            data = np.array([[sample[name] for sample in self._samples] for name in ("t", *series)])
            plot.data = tuple(data[:, np.isfinite(data).all(axis=0)])


def _plot(gui: viser.GuiApi, title: str, series: dict[str, str]) -> Any:
    names = "".join(
        f' <span style="color:{colour}">{name}</span>' for name, colour in series.items()
    )
    heading = f"<b>{title}</b>{names if len(series) > 1 else ''}"
    gui.add_html(f'<div style="padding:.5em .8em 0;font-size:.85em">{heading}</div>')
    lines: Any = (
        {},
        *(
            {"label": name, "stroke": colour, "width": 2, "points": {"show": False}}
            for name, colour in series.items()
        ),
    )
    scales: Any = {"x": {"time": False}, **({"y": {"range": (0, 1.1)}} if "skid" in series else {})}
    axes: Any = (AXIS | {"size": 26}, AXIS)
    empty = tuple(np.zeros(1) for _ in lines)
    return gui.add_uplot(empty, lines, scales=scales, axes=axes, legend={"show": False}, height=125)


def _banner(text: str, colour: colours.Colour | None) -> str:
    style = "margin:.3em .7em;padding:.35em .6em;border-radius:4px;font-weight:600"
    if colour:
        style += ";color:#111;background:rgb({:.0%},{:.0%},{:.0%})".format(*colour)
    return f'<div style="{style}">{escape(text)}</div>'
