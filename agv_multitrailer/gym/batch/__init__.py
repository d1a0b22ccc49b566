"""Many trains, each in an episode of its own, that one compiled call steps."""
