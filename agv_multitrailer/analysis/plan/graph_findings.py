"""What a route graph says, and a planned line no longer carries."""

from __future__ import annotations

from dataclasses import replace

from ...scenario.schema.path import GraphPath
from ...scenario.schema.root import Scenario
from ..check.full_check import Check
from ..check.listing import Listed
from ..check.route_findings import remark_findings
from ..findings import WARNING, Finding

OFF_GRAPH = Finding(
    WARNING,
    "off_graph",
    "The planned line is no part of the graph. It keeps the speed limits of the old way, but it is "
    "not held to the graph's corridors, deviations or other restrictions.",
    "Enter the line in the graph as a trajectory, and check the graph again.",
)


def with_graph_findings(check: Check, former: Scenario) -> Check:
    if not isinstance(former.path, GraphPath):
        return check
    kept = [finding for finding in remark_findings(former) if finding.kind != "bent_edge"]
    at_start = replace(OFF_GRAPH, x=former.start.x, y=former.start.y)
    return replace(check, listing=[*check.listing, *map(Listed, [at_start, *kept])])
