"""A CSV file as people save it gives the clean file's points, or a message that says why not."""

import pytest

from agv_multitrailer.errors import InputError
from agv_multitrailer.inputs import csv_columns
from agv_multitrailer.inputs.csv_columns import read_columns
from agv_multitrailer.routes.route import CSV_HEADINGS
from agv_multitrailer.scenario import relief

CLEAN = "x,y\n0,0\n12.5,-8.25\n"


@pytest.fixture
def saved(tmp_path):
    def save(text, encoding="utf-8"):
        path = tmp_path / "table.csv"
        path.write_bytes(text.encode(encoding))
        return path

    return save


def read_route_csv(path):
    return read_columns(path, CSV_HEADINGS)


def coordinates(path):
    return [value for point in read_route_csv(path) for value in point]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", "   "),
        CLEAN.replace(",", " , "),
        CLEAN.replace("\n", ",\n\n,,\n"),
        CLEAN.replace("-", "\N{NO-BREAK SPACE}\N{MINUS SIGN}"),
        "X;Y\n0;0\n12,5;-8,25",
        "sep=;\nx;y\n0;0\n12,5;-8,25",
        '"x","y"\n"0","0"\n"12,5","-8,25"',
        "0,0\n1.25e1,-8.25",
        "0,0;0,0\n12,5;-8,25",
        "0,0 0,0\n12,5 -8,25",
        "Milk run\ndock,0,0\ngate,12.5,-8.25",
        "Hall 3, milk run\nRevision,4,2\n\n" + CLEAN + "End of export",
        "# y x\n0 0\n# 5 5\n-8.25 12.5",
        "# x y\n0,0\n12.5,-8.25",
        "```csv\n" + CLEAN + "```",
        '#,Y,note,X,yaw\n1,0,"dock,\nnorth",0,0\n2,-8.25,,12.5,1.57',
        "x [mm],Y (cm)\n0,0\n12500,-825",
        "x [mm] y [mm]\n0 0\n12500 -8250",
        "x_m,y/mm,x_vel\n0,0,1\n12.5,-8250,1",
        "x;y\nmm;[cm]\n0;0\n12 500;-825",
        "x in mm;y in mm\n0;0\n12.500,0;-8.250",
        'x_mm,y_mm\n0,0\n"12,500.0","-8,250.0"',
        "PosX,pose.position.y,pose.orientation.x\n0,0,0\n12.5,-8.25,0",
        "x;y\n0;0,0\n12,500;-8,250",
        "x,y\n0,0\n12.500,-8.250",
    ],
)
def test_a_file_as_people_save_it_gives_the_clean_points(saved, text):
    assert coordinates(saved(text)) == pytest.approx([0, 0, 12.5, -8.25])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_windows_encodings_are_read(saved, encoding):
    assert coordinates(saved("x;y;Ort\n1;2,5;Süd\n", encoding)) == [1, 2.5]


def test_feet_and_inches_become_metres(saved):
    assert coordinates(saved("x (ft),y_in\n10,100")) == pytest.approx([3.048, 2.54])


def test_repeated_points_stay_in(saved):
    assert coordinates(saved("1,2\n1,2")) == [1, 2, 1, 2]


def test_other_columns_come_in_the_order_asked_for_under_any_of_their_names(saved):
    path = saved("Right [mm];Station [m];left [cm]\n5;2;3")
    (row,) = read_columns(path, relief.CSV_HEADINGS)
    assert row == pytest.approx((2, 0.03, 0.005))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no row has 2 numbers"),
        ("x,y\n", "no rows under its header"),
        ("PK\x03\x04\0\0", "not plain text"),
        ("1,0,0\n2,5,0", "line 1 has 3 numbers and no header"),
        ("x,pos_x,y\n1,2,3", "line 1: both 'x' and 'pos_x' may be x"),
        ('x,y\n0,0\n"1,234",5', "line 3: x is '1,234', where ',' may be a decimal mark"),
        ("x;y\n0;0\n1.234;5", "line 3: x is '1.234', where '.' may be a decimal mark"),
        ("x;y\n0,5;0\n1.234;5", "line 3: x is '1.234', where"),
        ("x;y\n0,5;0\n1.5;5", "line 3: x is '1.5', but line 2 has '0,5'"),
        ("x,y\n0,0\n1,5,2,5", "line 3 has 4 cells but the header has 2"),
        ("x y z\n0 0 0\n1 2", "line 3 has 2 cells but the header has 3"),
        ("x [px],y [px]\n1,2", "line 1: the unit of x is 'px'"),
        ("x_px,y_px\n1,2", "line 1: 'x_px' has an unknown unit"),
        ("x,y\npx,px\n1,2", "line 2: the unit of x is 'px'"),
        ("x [m],y [m]\nmm,mm\n1,2", "line 2: .* the header gives another"),
        ("x [mm],y\n1,2", "line 1: x has a unit but y has none"),
        ("All in mm\nx,y\n1,2", "line 1 mentions mm"),
        ("x,y,unit\n1,2,cm", "line 2 mentions cm"),
        ("lat,lon\n48.1,11.5", "line 1: no column is named x"),
        ("# lat,lon\n48.1,11.5", "line 1: no column is named x"),
        ("# y x\n1,2", "line 1 names x, y in another order"),
        ("nan,3\n1,2\n3,4", "line 1 may be a title or a row that lacks a number"),
        ("x,y\nnan,nan\n1,2", "line 2: x is 'nan'"),
        ("x,y\n1,2\n#N/A,3", "line 3: x is '#N/A'"),
        ("x,y\n1,2\n3,", "line 3: y is empty"),
        ("x,y\n1,2\n3", "line 3: y is empty"),
        ("x,y\n1 m,2 m", "line 2: x is '1 m'"),
        ("x,y\n1,2\n1e999,3", "line 3: x is '1e999', which is beyond 10000 km"),
        ('x,y,note\n1,2,"dock\n3,4,gate\n', "line 2: .* quotation mark"),
        ("name,x,y\ndock,1,2\nTotal,1,2", "line 3 looks like a total"),
    ],
)
def test_a_doubtful_file_is_refused_with_the_reason(saved, text, message):
    with pytest.raises(InputError, match=message):
        read_route_csv(saved(text))


def test_rows_are_read_up_to_the_limit_and_refused_beyond_it(saved, monkeypatch):
    monkeypatch.setattr(csv_columns, "MAX_ROWS", 500)
    assert len(read_route_csv(saved("x,y\n" + "1,2\n" * 500))) == 500
    with pytest.raises(InputError, match="line 502: it has more than 500 rows"):
        read_route_csv(saved("x,y\n" + "1,2\n" * 2000))


def test_many_titles_do_not_hide_rows_beyond_the_limit(saved, monkeypatch):
    monkeypatch.setattr(csv_columns, "MAX_ROWS", 500)
    with pytest.raises(InputError, match="more than 500 rows"):
        read_route_csv(saved("title\n" * 450 + "1\t2\n" * 600))


@pytest.mark.parametrize("headings", [CSV_HEADINGS, relief.CSV_HEADINGS], ids=["route", "floor"])
@pytest.mark.parametrize("piece", ["1,", "1;", "1 ", ",,", '""', "11"])
def test_a_huge_line_is_refused_before_it_is_split(saved, monkeypatch, piece, headings):
    monkeypatch.delattr(csv_columns, "split_rows")
    with pytest.raises(InputError, match="line 2 has over 1000000 characters"):
        read_columns(saved("Hall 3\r" + piece * 3_500_000), headings)
