"""Where a run goes, how fast, and when it has stopped."""
