"""Waiting for other processes. The limit only ends a hung test; it measures nothing."""

import time

LIMIT = 120  # s


def wait_for(condition, pause=lambda: time.sleep(0.02)):
    deadline = time.monotonic() + LIMIT
    while not (value := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        pause()
    return value
