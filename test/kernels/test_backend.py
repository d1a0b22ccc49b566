"""The advice for a user who has no numba."""

import sys
import sysconfig

import numpy
import pytest
from support.paths import ROOT

from agv_multitrailer.kernels import backend


@pytest.fixture
def ubuntu(monkeypatch, tmp_path):
    """Ubuntu 24.04's own Python, without numba."""
    (tmp_path / "EXTERNALLY-MANAGED").touch()
    monkeypatch.setattr(sysconfig, "get_path", lambda _: str(tmp_path))
    monkeypatch.setattr(sys, "prefix", sys.base_prefix)
    monkeypatch.setattr(numpy, "__version__", "1.26.4")
    monkeypatch.setattr(backend, "WHY_PLAIN", "ModuleNotFoundError: No module named 'numba'")
    monkeypatch.delenv("AGV_NO_NUMBA", raising=False)


def advised_command():
    return backend.how_to_compile().split("`")[1]


def test_on_ubuntu_the_advice_is_the_manuals_command(ubuntu):
    assert advised_command() in (ROOT / "docs" / "install.md").read_text().splitlines()


def test_a_venv_gets_no_option_that_pip_refuses_there_and_keeps_its_own_numpy(ubuntu, monkeypatch):
    monkeypatch.setattr(sys, "prefix", "/venv")
    monkeypatch.setattr(numpy, "__version__", "2.1.0")
    assert advised_command() == 'pip install numba orjson numpy==2.1.0 "coverage>=7.6.1"'


def test_whoever_switched_numba_off_is_not_told_to_install_it(ubuntu, monkeypatch):
    monkeypatch.setenv("AGV_NO_NUMBA", "1")
    assert "pip" not in backend.how_to_compile()
