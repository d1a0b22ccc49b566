"""Reads a route graph's file. Messages leave naming the file to the caller."""

from __future__ import annotations

import json
import re
from pathlib import Path
from typing import Any

from ....errors import InputError
from ....inputs.files import read_text
from ..parts import RouteGraph
from .lif import read_lif
from .nav2 import read_nav2

MAX_FILE_BYTES = 50_000_000
USUAL_FAULTS = {
    "```": "remove the Markdown fence",
    ",?(//|/\\*|#)": "remove the comment",
    ",[]}]": "remove the comma before the closing bracket",
}


def graph_in(path: Path) -> RouteGraph:
    try:
        return _read_graph(_parse(read_text(path, MAX_FILE_BYTES)))
    except RecursionError:
        raise InputError("it is nested too deeply to be a route graph; export it again") from None


def _parse(text: str) -> Any:
    if not text.strip():
        raise InputError("it is empty; give a Nav2 route graph (GeoJSON) or a LIF layout")
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        start = len(text[: error.pos].rstrip().removesuffix(","))
        rest = "".join(text[start : error.pos + 200].split())
        cure = next((c for sign, c in USUAL_FAULTS.items() if re.match(sign, rest)), "correct it")
        raise InputError(
            f"line {error.lineno}, column {error.colno}: not valid JSON "
            f"({error.msg.removesuffix(' at')}); {cure} there, or export it again"
        ) from None
    except ValueError:
        raise InputError("it holds a number with thousands of digits; export it again") from None


def _read_graph(document: Any) -> RouteGraph:
    if isinstance(document, dict) and ("layouts" in document or "origins" in document):
        graph = read_lif(document)
    elif isinstance(document, dict) and "features" in document:
        graph = read_nav2(document)
    else:
        raise InputError(
            "it is not a route graph; give Nav2 GeoJSON, which has `features` at the top, "
            "or a LIF layout, which has `layouts` or `origins`"
        )
    if not graph.nodes:
        raise InputError("it has no nodes; export the graph with both its nodes and its edges")
    return graph
