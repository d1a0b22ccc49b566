"""The command's exit statuses."""

COMPLETED, STOPPED_BY_EVENT, BAD_INPUT, INTERNAL_ERROR, INTERRUPTED = 0, 1, 2, 3, 130
FAILED = STOPPED_BY_EVENT


def of_outcome(outcome: str) -> int:
    return {"completed": COMPLETED, "interrupted": INTERRUPTED}.get(outcome, STOPPED_BY_EVENT)
