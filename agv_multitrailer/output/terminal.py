"""Standard output and error that cannot end a command or change its exit status."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import Any, TextIO

IN_ASCII = str.maketrans({"°": " deg", "²": "^2", "·": " ", "…": "...", "μ": "mu", "Ω": "ohm"})


class _Tolerant:
    def __init__(self, stream: TextIO | None) -> None:
        self._stream = stream or open(os.devnull, "w")  # noqa: SIM115 (it was closed from the start)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        try:
            self._stream.write(text)
            self._stream.flush()
        except UnicodeEncodeError:
            self.write(text.translate(IN_ASCII).encode("ascii", "backslashreplace").decode())
        except OSError as error:
            # What is still buffered must go somewhere, or Python fails on it as it exits.
            with open(os.devnull, "w") as nowhere:
                os.dup2(nowhere.fileno(), self._stream.fileno())
            if not isinstance(error, BrokenPipeError):
                print(f"warning: cannot print: {error.strerror}", file=sys.stderr)
        return len(text)


@contextmanager
def tolerant_streams() -> Iterator[None]:
    """What nobody reads is dropped, and what the terminal cannot show is spelt in ASCII."""
    streams: list[Any] = [_Tolerant(sys.stdout), _Tolerant(sys.stderr)]
    with redirect_stdout(streams[0]), redirect_stderr(streams[1]):
        yield
