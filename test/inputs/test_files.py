"""How a file's bytes become text."""

import pytest
from bs4.dammit import EncodingDetector

from agv_multitrailer.inputs.files import read_text
from agv_multitrailer.inputs.yaml_text import parse


@pytest.fixture
def read(tmp_path, monkeypatch):
    # bs4 looks for a declaration first, and asks an installed detector after that.
    monkeypatch.delattr(EncodingDetector, "find_declared_encoding")

    def read_bytes(data):
        (tmp_path / "file").write_bytes(data)
        return read_text(tmp_path / "file")

    return read_bytes


@pytest.mark.parametrize("text", ["Süd 5 €", '<?xml version="1.0" encoding="koi8-r"?> Süd'])
@pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        (b"", "utf-8"),
        (b"", "cp1252"),
        (b"\xef\xbb\xbf", "utf-8"),
        (b"\xff\xfe", "utf-16-le"),
        (b"\xfe\xff", "utf-16-be"),
    ],
)
def test_each_encoding_gives_the_same_text(read, text, mark, encoding):
    assert read(mark + text.encode(encoding)) == text


def test_any_bytes_in_a_comment_leave_the_rest_readable(read):
    assert parse(read(b"# " + bytes(range(128, 256)) + b"\nname: S\xfcd")) == {"name": "Süd"}


@pytest.mark.parametrize("data", [b"", b"\xef\xbb\xbf"])
def test_an_empty_file_gives_no_warning(tmp_path, caplog, data):
    (tmp_path / "file").write_bytes(data)
    assert (read_text(tmp_path / "file"), caplog.text) == ("", "")
