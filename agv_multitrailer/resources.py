"""Finds the files that ship with the package, however it was installed."""

from pathlib import Path

PACKAGE = "agv_multitrailer"


def share_folder() -> Path:
    """The folder that holds `config/` and `rviz/`: the checkout, or `share/` of the prefix."""
    for parent in Path(__file__).resolve().parents[1:]:
        if (parent / "resource" / PACKAGE).is_file() and (parent / "config").is_dir():
            return parent
        if (parent / "share" / PACKAGE / "config").is_dir():
            return parent / "share" / PACKAGE
    raise FileNotFoundError(f"share/{PACKAGE} is missing; reinstall the package")


def bundled_scenarios() -> dict[str, Path]:
    return {path.stem: path for path in sorted((share_folder() / "config").glob("*.yaml"))}
