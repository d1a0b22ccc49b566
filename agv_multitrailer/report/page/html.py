"""report.html: one file that works offline. Scripts draw only the plan and the plots."""

from __future__ import annotations

import base64
import hashlib
import html
import re
from collections.abc import Sequence
from itertools import zip_longest
from pathlib import Path

from ...analysis.findings import FAILURE, Finding
from .contents import Contents, Figure, Scene, Table
from .data import finite, printable, replayed_in, scenes_json

ASSETS = Path(__file__).with_name("assets")
SCRIPTS = (
    *("drawing", "scene", "gestures", "labels", "overlay", "slopes", "fields", "names"),
    *("legend", "plan", "plots", "replay", "findings", "main"),
)
VERDICTS = {True: ("pass", "&#10003;"), False: ("fail", "&#10005;"), None: ("open", "i")}
QUANTITY = re.compile(r"[-+\u2212<>\u2264\u2265 ]*\d[\d.,]*( ?\S{1,5})?|[-\u2013\u2014]?")
CHECKSUM = re.compile("[0-9a-f]{32,}")
LONG_WORD = re.compile(r"\S{25}")
WIDEST_ROW = 60  # letters that a phone shows in columns, with a little scrolling

PLAN = """
<div class="scripted" id="plan-and-replay">
<div class="frame">
<div id="shown" hidden>
<p id="chosen-finding" aria-live="polite"></p>
<button id="leave-finding">Whole plan</button>
<button id="back-to-list"></button>
</div>
<svg id="plan" tabindex="0" role="group" aria-label="Plan of the floor, in metres"></svg>
<div class="controls" id="view-controls">
<button id="zoom-in" aria-label="Zoom in">+</button>
<button id="zoom-out" aria-label="Zoom out">&minus;</button>
<button id="zoom-reset">Whole plan</button>
<label><input type="checkbox" id="follow"> Follow the train</label>
<span class="hint">Drag to pan; Ctrl + scroll to zoom; on a touch screen, use two fingers.</span>
</div>
<div class="controls" id="replay">
<button id="play">Play</button>
<input type="range" id="time" step="any" aria-label="Time">
<span id="time-readout"></span>
<select id="speed" aria-label="Replay speed">
<option value="0.25">0.25&times;</option><option value="1" selected>1&times;</option>
<option value="4">4&times;</option><option value="16">16&times;</option>
<option value="64">64&times;</option>
</select>
</div>
</div>
<ul class="legend" id="legend"></ul>
</div>
<noscript><p class="note">The plan, the replay and the plots need JavaScript.</p></noscript>
"""
PLOTS = """
<section class="scripted" id="plots-section">
<h2>Plots<span id="plots-scene"></span></h2><div id="plots"></div>
</section>
"""
SIGNATURE = """
<section id="signature" aria-label="Signature"><p>Name</p><p>Date</p><p>Signature</p></section>
"""


def render(contents: Contents) -> str:
    """The whole page, in ASCII, so that it may be saved in any encoding."""
    style = _asset("page.css")
    script = "\n".join(_asset(f"{name}.js") for name in SCRIPTS)
    policy = (
        f"default-src 'none'; img-src data:; style-src {_digest(style)}; "
        f"script-src {_digest(script)}; base-uri 'none'; form-action 'none'"
    )
    return f"""<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{_text(contents.title)}: {_text(contents.verdict)}</title>
<link rel="icon" href="data:,">
<style>{style}</style>
</head>
<body>
<main>
{_body(contents)}
</main>
<script type="application/json" id="data">{scenes_json(contents.scenes)}</script>
<script type="module">{script}</script>
</body>
</html>
"""


def _asset(name: str) -> str:
    return (ASSETS / name).read_text(encoding="ascii")


def _digest(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"


def _with_code(text: str) -> str:
    """A backtick within a word, or after an escaped quote, is part of a name that the user gave."""
    return re.sub(r"(?<![\w;])`([^`]+)`", r"<code>\1</code>", _text(text))


def _text(text: str) -> str:
    return html.escape(printable(text)).encode("ascii", "xmlcharrefreplace").decode()


def _note(note: str) -> str:
    return f'<p class="note">{_text(note)}</p>' if note else ""


def _body(contents: Contents) -> str:
    scenes = contents.scenes
    # A table that chooses what the plan shows comes before the plan.
    choosers = [_table(table, scenes) for table in contents.tables if table.scenes]
    tables = [_table(table, scenes) for table in contents.tables if not table.scenes]
    run, plots = (_plan(scenes) + _findings(scenes), PLOTS) if scenes else ("", "")
    foot = _notes(contents.notes) + (SIGNATURE if contents.is_signed else "")
    return "\n".join(
        (_verdict(contents), _figures(contents.figures), *choosers, run, *tables, plots, foot)
    )


def _verdict(contents: Contents) -> str:
    look, sign = VERDICTS[contents.passes]
    return (
        f'<header><h1>{_text(contents.title)}</h1><div id="verdict" class="{look}">'
        f'<span class="sign" aria-hidden="true">{sign}</span>'
        f"<div><strong>{_text(contents.verdict)}</strong>"
        f"<p>{_with_code(contents.reason)}</p></div>"
        "</div></header>"
    )


def _figures(figures: Sequence[Figure]) -> str:
    cards = "".join(
        f'<div><dt>{_text(figure.label)}</dt><dd class="value">{_text(figure.value)}</dd>'
        f'<dd class="note">{_text(figure.note)}</dd></div>'
        for figure in figures
    )
    return f'<dl id="figures">{cards}</dl>' if figures else ""


def _plan(scenes: Sequence[Scene]) -> str:
    selector = ""
    if len(scenes) > 1:
        options = "".join(f"<option>{_text(scene.title)}</option>" for scene in scenes)
        selector = (
            '<label class="scripted controls" id="scene-choice">Run '
            f'<select id="scene" autocomplete="off">{options}</select></label>'
        )
    notes = "".join(
        f'<div data-scene="{index}">{_note(scene.note)}</div>' for index, scene in enumerate(scenes)
    )
    return (
        '<section id="plan-section"><h2>Plan and replay<span id="plan-scene"></span></h2>'
        f"{selector}{notes}{PLAN}</section>"
    )


def _findings(scenes: Sequence[Scene]) -> str:
    groups = []
    for index, scene in enumerate(scenes):
        heading = f"<h3>Run: {_text(scene.title)}</h3>" if len(scenes) > 1 else ""
        replays = [None if one == index else scenes[one] for one in replayed_in(scenes, index)]
        items = "".join(map(_finding, range(len(replays)), scene.findings, replays))
        none = "No findings in this run." if len(scenes) > 1 else "No findings."
        listing = f"<ol>{items}</ol>" if items else _note(none)
        look = "listed" if items else "empty"
        groups.append(f'<div data-scene="{index}" class="{look}">{heading}{listing}</div>')
    return f'<section id="findings"><h2>Findings</h2>{"".join(groups)}</section>'


def _finding(index: int, finding: Finding, elsewhere: Scene | None) -> str:
    t, x, y = finite(finding.t), finite(finding.x), finite(finding.y)
    placed = x is not None and y is not None
    facts = [finding.unit] if finding.unit else []
    if placed:
        facts.append(f"x {x:.2f} m, y {y:.2f} m")
    if t is not None:
        facts.append(f"at {t:.1f} s")
    if elsewhere:
        facts.append(f"in the run \u201c{elsewhere.title}\u201d")
    look = "failure" if finding.severity == FAILURE else "warning"
    details = "".join(f"<span>{_text(fact)}</span>" for fact in facts)
    cure = f"<p><b>What to do:</b> {_with_code(finding.cure)}</p>" if finding.cure else ""
    button = ""
    if placed or t is not None or elsewhere:
        button = f'<button class="scripted" aria-label="Show finding {index + 1}">Show</button>'
    return (
        f'<li class="finding {look}" data-finding="{index}"><span class="number">{index + 1}</span>'
        f'<div><p class="facts"><span class="severity">{_text(finding.severity)}</span>'
        f'{details}</p><p class="text">{_with_code(finding.text)}</p>{cure}</div>{button}</li>'
    )


def _table(table: Table, scenes: Sequence[Scene]) -> str:
    worded = {
        column
        for row in table.rows
        for column, cell in enumerate(row)
        if not QUANTITY.fullmatch(cell)
    }

    labels = dict(enumerate(table.header))

    def cell(tag: str, column: int, text: str) -> str:
        look, shown = "words" if column in worded else "quantity", _text(text)
        if LONG_WORD.search(text):
            look += " checksum" if CHECKSUM.fullmatch(text) else " long"
            shown = shown.replace("/", "/<wbr>")
        label = f' data-label="{_text(labels.get(column, ""))}"' if is_stacked else ""
        return f'<{tag} class="{look}"{label}>{shown}</{tag}>'

    def cells(tag: str, row: Sequence[str]) -> str:
        return "".join(cell(tag, column, text) for column, text in enumerate(row))

    links = {
        row: f'<button data-show-scene="{scene}">Replay</button>'
        for row, scene in enumerate(table.scenes)
        if scene is not None and 0 <= scene < len(scenes) and len(scenes) > 1
    }
    # On a phone, long cells leave no room for columns: each row becomes a list.
    columns = zip_longest(*table.rows, fillvalue="")
    is_stacked = sum(max(map(len, column)) for column in columns) > WIDEST_ROW
    header = cells("th", table.header) + ('<td class="scripted link"></td>' if links else "")
    rows = "".join(
        f"<tr>{cells('td', row)}"
        + (f'<td class="scripted link">{links.get(index, "")}</td></tr>' if links else "</tr>")
        for index, row in enumerate(table.rows)
    )
    return (
        f'<section class="table"><h2>{_text(table.title)}</h2><div class="scroller">'
        f'<table class="{"stacked" if is_stacked else "columns"}">'
        f"<thead><tr>{header}</tr></thead><tbody>{rows}</tbody></table></div>"
        f"{_note(table.note)}</section>"
    )


def _notes(notes: Sequence[str]) -> str:
    items = "".join(f"<li>{_text(note)}</li>" for note in notes)
    return f'<footer id="notes"><h2>Notes</h2><ul>{items}</ul></footer>' if notes else ""
