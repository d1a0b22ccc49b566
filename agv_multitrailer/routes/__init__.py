"""From waypoints or a route graph to a line of straights and arcs."""
