"""Waiting for other processes. The limit only ends a hung test; it measures nothing."""

import time
from pathlib import Path

LIMIT = 120  # s


def wait_for(condition, pause=lambda: time.sleep(0.02)):
    deadline = time.monotonic() + LIMIT
    while not (value := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        pause()
    return value


def is_alive(pid):
    try:
        return "zombie" not in Path(f"/proc/{pid}/status").read_text()
    except OSError:
        return False
