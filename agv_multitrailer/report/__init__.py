"""Results for people: text and plots. Only this folder imports matplotlib."""

from importlib import import_module


def missing_matplotlib() -> str | None:
    """What to tell a user whose Python cannot draw."""
    try:
        import_module("matplotlib.figure")
    except ImportError as error:
        return f"matplotlib is missing ({error}); `pip install matplotlib` adds it"
    return None
