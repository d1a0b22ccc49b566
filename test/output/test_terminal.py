"""Closed pipes and ASCII terminals change neither the results nor the exit status."""

import io
import os
import subprocess
import sys

import pytest
from support.running.commands import COMMAND

from agv_multitrailer.cli import progress
from agv_multitrailer.output.table import csv_lines
from agv_multitrailer.output.terminal import tolerant_streams

ASCII = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "PYTHONIOENCODING": "ascii"}
STOPPED = ["run", "skid", "--out", "é"]


@pytest.mark.parametrize(("arguments", "status"), [(["--help"], 0), (["run"], 2), (STOPPED, 1)])
@pytest.mark.parametrize("trouble", ["pipe", "closed", "ascii"])
def test_the_status_and_the_results_are_as_usual(arguments, status, trouble, tmp_path):
    unread, pipe = os.pipe()
    os.close(unread)
    options = {
        "pipe": {"stdout": pipe, "stderr": pipe},
        "closed": {"preexec_fn": lambda: os.closerange(1, 3)},
        "ascii": {"env": os.environ | ASCII},
    }
    assert subprocess.call([*COMMAND, *arguments], cwd=tmp_path, **options[trouble]) == status
    os.close(pipe)
    if status == 1:
        assert (tmp_path / "é" / "report.html").read_text().endswith("</html>\n")


def test_an_ascii_terminal_gets_other_letters_spelt_out(monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(shown := io.BytesIO(), "ascii"))
    with tolerant_streams():
        print("5°, 2 m², é")
    assert shown.getvalue() == b"5 deg, 2 m^2, \\xe9\n"


def test_progress_goes_to_a_log_as_whole_lines(monkeypatch, capsys):
    monkeypatch.setattr(progress, "QUIET_START", 0)
    monkeypatch.setattr(progress, "PERIOD", 0)
    assert progress.run_jobs([int] * 4, "cases") == [0] * 4
    shown = capsys.readouterr().err
    assert "1 of 4 cases" in shown
    assert shown.endswith("left\n")
    assert "\r" not in shown


def test_a_table_keeps_numbers_and_text_apart():
    row = [-1, 0.5, None, "-1", "=A1", "a;b", 'say "é"', [1, 2], True]
    line = '''-1,0.5,,'-1,'=A1,"a;b","say ""é""","[1, 2]",true\n'''
    assert [*csv_lines([row])] == [line]
