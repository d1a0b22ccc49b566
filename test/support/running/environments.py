"""Makes the Gymnasium environments, or skips the test where Gymnasium is missing."""

from importlib import import_module

import pytest

NAME = "agv_multitrailer/Train-v0"


def registered():
    gymnasium = pytest.importorskip("gymnasium", minversion="1.1")
    import_module("agv_multitrailer.gym")
    return gymnasium


def make(**arguments):
    return registered().make(NAME, **arguments)


def make_vec(count, **arguments):
    return registered().make_vec(NAME, count, **arguments)


def named(env, observation):
    return dict(zip(env.unwrapped.observation_names, observation.T.astype(float), strict=True))
