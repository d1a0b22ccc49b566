"""Runs a command, and turns failures into messages and exit statuses."""

from __future__ import annotations

import atexit
import errno
import gc
import logging
import os
import sys
import traceback
from collections.abc import Sequence

from ..errors import InputError
from ..interrupts import has_abandoned_work
from ..output.terminal import tolerant_streams
from . import status
from .arguments import build_parser

NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def _start_and_end_quickly() -> None:
    """Collecting among numba's many lasting objects would take a third of a short run."""
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # no matrix here is worth a thread


@tolerant_streams()
def main(arguments: Sequence[str] | None = None) -> int:
    _start_and_end_quickly()
    logging.basicConfig(format="%(levelname)s: %(message)s")
    logging.addLevelName(logging.WARNING, "warning")
    try:
        given = build_parser().parse_args(arguments)
        return given.start(given)
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        return status.BAD_INPUT
    except KeyboardInterrupt:
        print("interrupted", file=sys.stderr, flush=True)
        if has_abandoned_work():
            os._exit(status.INTERRUPTED)
        return status.INTERRUPTED
    except Exception as error:
        if isinstance(error, OSError) and error.errno in NO_ROOM:  # as for a temporary file
            print(f"error: cannot write a working file: {error.strerror}", file=sys.stderr)
            return status.BAD_INPUT
        if os.environ.get("AGV_DEBUG"):
            traceback.print_exc()
        print(
            f"internal error: {type(error).__name__}: {error}\n"
            "Please report it with the scenario; AGV_DEBUG=1 shows where it happened.",
            file=sys.stderr,
        )
        return status.INTERNAL_ERROR
