"""The page that sets each of the paper's claims beside our results."""

from __future__ import annotations

from html import escape

from ...analysis.paper import tuning
from ...analysis.paper.claims import ASSUMPTIONS, CLAIMS
from ...analysis.paper.data import FigureNumber
from ...analysis.paper.experiments import CONTROLLERS, MODELS, Findings
from ...analysis.paper.judges import CLOSE, ON_THE_LINE, Verdict
from ...output.names import PAPER_SURFACES
from .figures import FIGURES

STYLE = """
body { font: 16px/1.45 system-ui, sans-serif; color: #1d2430; max-width: 66rem; margin: 2rem auto;
       padding: 0 1rem; }
h2 { margin-top: 2.5rem; }
table { border-collapse: collapse; width: 100%; table-layout: fixed; margin-bottom: 1rem; }
th, td { text-align: left; vertical-align: top; padding: .45rem .7rem; }
th, tr.claim td { border-top: 1px solid #d5d9e0; }
tr.why td { color: #505a6b; padding-top: 0; font-size: .92em; }
.agrees { color: #13692e; } .differs { color: #b3400c; }
img { max-width: 100%; }
"""

Verdicts = list[list[Verdict]]  # by claim, then by model


def figure_name(number: FigureNumber) -> str:
    return f"figure_{number}"


def tally(verdicts: Verdicts) -> str:
    counts = (sum(agrees for agrees, _ in column) for column in zip(*verdicts, strict=True))
    agreeing = " and ".join(f"{model} with {n}" for model, n in zip(MODELS, counts, strict=True))
    return f"Of {len(verdicts)} claims, {agreeing.replace(' with', ' agrees with', 1)}."


def page(verdicts: Verdicts, findings: Findings) -> str:
    sections = "".join(_section(number, verdicts) for number in FIGURES)
    assumptions = "".join(f"<li>{escape(text)}</li>" for text in ASSUMPTIONS)
    return f"""<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>The paper's experiments, repeated</title><style>{STYLE}</style>
<h1>The paper's experiments, repeated</h1>
<p><b>{tally(verdicts)}</b></p>
<p>Section 5 of Sánchez-Martinez, Sierra-García and Santos, <i>Mathematics</i> 10(24), 4783, 2022,
run in two models: <b>iterative</b> is its Algorithm 1 with the misprints corrected, and
<b>multibody</b> gives every wheel its own load, slip and friction limit. The claims are put in our
words. "Alike" and "near" mean within {CLOSE:.0%}, and "on the line"
within {100 * ON_THE_LINE:g} cm.
Much had to be <a href="#assumed">assumed</a>. The controllers of Figures 23 and 24 are
<a href="#tuning">tuned alike</a>.</p>
{sections}{_tuning(findings)}
<h2 id="assumed">What was assumed</h2><ul>{assumptions}</ul></html>
"""


def _tuning(findings: Findings) -> str:
    rows = ""
    for controller in CONTROLLERS:
        gains, first_cost, cost = findings["tuning", controller]
        keys = "<br>".join(f"{key}={value:.6g}" for key, value in gains.items())
        rows += (
            f"<tr><td>{controller}</td><td>{keys}</td><td>{first_cost:.3f}, {cost:.3f}</td></tr>"
        )
    return f"""<h2 id="tuning">How the two controllers were tuned</h2>
<p>Both run without feed-forward, behind the same ramp, with {1000 * tuning.SPEED_NOISE:g} mm/s of
noise on each wheel's speed. Each has three values to tune. The Nelder-Mead method searches their
logarithms, from the defaults (but kd from kp times the filter's time), in
{tuning.RUNS} runs of one period of the sine in
<b>multibody</b>. The cost is (rms speed error / {1000 * tuning.ERROR_UNIT:g} mm/s)² +
(jitter / {tuning.JITTER_UNIT:g} N)², where jitter is the rms change of the wheels' mean force in a
step. The start from rest, the payload step and the figures' noise are not in those runs.</p>
<table><tr><th>Controller</th><th>Tuned values</th><th>Cost: first, best</th></tr>{rows}</table>
<p>These are the control surfaces at the default scales.
Tuning stretches the axes of the second.</p>
<img src="{PAPER_SURFACES}" alt="Fuzzy control surfaces">"""


def _section(number: FigureNumber, verdicts: Verdicts) -> str:
    rows = [f"<tr><th>The paper says</th>{''.join(f'<th>{model}</th>' for model in MODELS)}</tr>"]
    for claim, by_model in zip(CLAIMS, verdicts, strict=True):
        if claim.figure != number:
            continue
        rows.append(
            f'<tr class="claim"><td>{escape(claim.says)}</td>{"".join(map(_cell, by_model))}</tr>'
        )
        if claim.why and not all(agrees for agrees, _ in by_model):
            rows.append(
                f'<tr class="why"><td></td><td colspan="2">Why: {escape(claim.why)}</td></tr>'
            )
    name, title = figure_name(number), escape(FIGURES[number][0])
    return (
        f"<h2>Figure {number}: {title}</h2><table>{''.join(rows)}</table>"
        f'<img src="{name}.png" alt="{title}"><p><a href="{name}.csv">{name}.csv</a></p>\n'
    )


def _cell(verdict: Verdict) -> str:
    word = "agrees" if verdict[0] else "differs"
    return f'<td><b class="{word}">{word}</b>: {escape(verdict[1])}</td>'
