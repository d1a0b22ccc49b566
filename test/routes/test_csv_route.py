"""The speed limits in a CSV route."""

import math

import pytest
from pytest import approx

from agv_multitrailer.errors import InputError
from agv_multitrailer.routes.csv_route import read_csv_route
from agv_multitrailer.scenario.files import route_of
from agv_multitrailer.scenario.schema.path import RouteFile


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (tmp_path / "route.csv").write_text(text)
        return tmp_path / "route.csv"

    return save


@pytest.mark.parametrize(
    "text",
    [
        "x,y,speed_limit\n0,0,\n10,0,0.5\n20,0,\n30,0,\n",
        "x,y,speed_limit\n0,0\n10,0,0.5\n20,0,inf\n30,0,0\n",
        "Speed limit [km/h];X;Y\n;0;0\n1,8;10;0\n-;20;0\n;30;0\n",
        "x,y,SpeedLimit\nmm,mm,mm/s\n0,0,\n10000,0,500\n20000,0,\n30000,0,\n",
    ],
)
def test_a_limit_holds_from_its_point_to_the_next(saved, text):
    route = route_of(RouteFile(file=str(saved(text)), corner_radius=2))
    assert [stretch.length for stretch in route.stretches] == approx([10, 10, 10])
    assert [s.speed_limit for s in route.stretches] == approx([math.inf, 0.5, math.inf])


def test_a_logged_speed_is_no_limit(saved):
    assert read_csv_route(saved("x,y,speed\n0,0,0\n9,0,1\n")) == [
        (0, 0, math.inf),
        (9, 0, math.inf),
    ]


@pytest.mark.parametrize(
    ("heading", "cell", "words"),
    [
        ("speed_limit", "0", "line 2: speed_limit is '0', which is not between"),
        ("speed_limit", "-1", "not between"),
        ("speed_limit", "500", "give another unit"),
        ("speed_limit", "slow", "leave it empty"),
        ("speed_limit [%]", "20", "unit of .* is not clear"),
        ("speed_limit,speed limit", "1,2", "two columns"),
    ],
)
def test_an_unclear_limit_is_refused(saved, heading, cell, words):
    with pytest.raises(InputError, match=words):
        read_csv_route(saved(f"x,y,{heading}\n0,0,{cell}\n9,0,{cell}\n"))
