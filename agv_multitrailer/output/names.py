"""The names of our files, and how each begins, which tells it from a user's file of that name."""

from __future__ import annotations

import hashlib
import re
import struct
from fnmatch import fnmatchcase
from pathlib import Path

TRACE, SUMMARY, REPORT, PATHS = "trace.csv", "summary.json", "report.html", "paths.png"
GEOJSON, DXF, SAFE_SPEED = "envelope.geojson", "envelope.dxf", "safe_speed.csv"
BAG_DRAFT, BAG_FILES = "recording", ("recording.mcap", "metadata.yaml")
SURFACE, PAPER_SURFACES = "control_surface.png", "figure_control_surfaces.png"
RUN_FILES = (TRACE, SUMMARY, PATHS, SURFACE, REPORT, GEOJSON, DXF, SAFE_SPEED, *BAG_FILES)
CHECK_FILES = (REPORT, GEOJSON, DXF, SAFE_SPEED)
PLAN_FILES = ROUTE, ROUTE_DXF, PLANNED, PLAN = (
    "route.csv",
    "route.dxf",
    "scenario.yaml",
    "plan.json",
)
LIMITS, LIMITS_PLOT = "limits.json", "limits.png"
PROOFS, SCORE, PAPER = "proving_ground.json", "score.json", "index.html"
SWEEP_TABLE, SWEEP_SUMMARY, SWEEP_PLOT = "sweep.csv", "sweep.json", "sweep.png"
WORST_CASE, SWEEP_FILES, JOURNAL = "worst_case.yaml", "sweep_files", "sweep.journal"

PICTURE_SOURCE = "agv_multitrailer"  # in a PNG's metadata
BEGINNING = 16_384  # bytes


def _json(keys: bytes) -> bytes:
    return rb'\{\s*"format": ?\d+,\s*' + keys


def _png(width: int, *heights: int) -> bytes:
    """Older pictures do not name their source, so they are known by their size."""
    sizes = b"|".join(re.escape(struct.pack(">II", width, height)) for height in heights)
    return rb"\x89PNG.{12}((%b).*Matplotlib|.*Source\0%b)" % (sizes, PICTURE_SOURCE.encode())


# Folders have no list of their files. Every version's files must still match here.
SIGNATURES = {
    TRACE: rb"t,force_left,force_right,guide_error,|\Z",
    SUMMARY: _json(rb'("outcome": ?"\w+",\s*"time"|"verdict": ?"\w+",\s*"findings")'),
    REPORT: rb"<!DOCTYPE html>\n.*content=\"default-src 'none'; img-src data:; style-src 'sha256-",
    PATHS: _png(990, 715),
    SURFACE: rb"\x89PNG.*Source\0" + PICTURE_SOURCE.encode(),
    GEOJSON: rb'\{"type": "FeatureCollection", [^}]*"properties": \{"name": "envelope"\}',
    DXF: rb"  0\nSECTION\n.*\$LASTSAVEDBY\n  1\nezdxf\n.*\nguide_line\n.*\nfindings\n",
    SAFE_SPEED: rb"station,x,y,speed\n(-?\d+\.\d{4},){3}",
    # Our bags begin at 1 s.
    BAG_FILES[0]: rb"\x89MCAP0.{,30}rosbags-.*\0\xca\x9a;\0\0\0\0",
    BAG_FILES[1]: rb"rosbag2_bagfile_information:.* recording\.mcap\n.*_epoch: 1000000000\n",
    LIMITS: _json(rb'"floor":.*"deck_friction":.*"curves"'),
    LIMITS_PLOT: _png(1100, 605),
    PLAN: _json(rb'"found":.*"needs_safe_speed"'),
    PROOFS: _json(rb'"courses"'),
    SCORE: _json(rb'"controller":.*"passes"'),
    PAPER: rb"<!doctype html>\n.*<title>The paper's experiments, repeated<",
    "figure_*.csv": rb"(scenario,)?model,[\w,]+\r\n(\w+,)?iterative,",
    "figure_*.png": _png(1200, 460, 800, 1140),
    SWEEP_TABLE: rb"case,seed,.*outcome,safe,conclusive,time,",
    SWEEP_SUMMARY: _json(rb'"cases": ?\d+,\s*"samples"'),
    SWEEP_PLOT: _png(1100, 650, 850),
    WORST_CASE: rb"# The worst case of a sweep: ",
    JOURNAL: rb'[0-9a-f]{8} \{"|\Z',
}


def is_ours(file: Path) -> bool:
    """We make no links, so a link is the user's wherever it leads."""
    if file.is_symlink() or not file.is_file():
        return False
    if file.name in (ROUTE, ROUTE_DXF, PLANNED):  # users have such files too, and may edit ours
        listing, digest = file.with_name(PLAN), hashlib.sha256(file.read_bytes()).hexdigest()
        return is_ours(listing) and digest.encode() in listing.read_bytes()
    with file.open("rb") as stream:
        beginning = stream.read(BEGINNING)
    return any(
        fnmatchcase(file.name, name) and re.match(signature, beginning, re.DOTALL)
        for name, signature in SIGNATURES.items()
    )
