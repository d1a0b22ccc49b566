"""Answers that take many runs: the limits of a train, and the experiments of the paper."""
