"""Optional libraries, and what to say when one is missing."""

from __future__ import annotations

from importlib import import_module


def missing_extra(library: str, purpose: str) -> str | None:
    try:
        import_module(library)
    except ImportError as error:
        return f"{purpose} needs {library} ({error}); `pip install {library}` adds it"
    return None
