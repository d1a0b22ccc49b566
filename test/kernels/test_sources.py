"""The digest behind the kernel cache and a sweep's identity."""

from agv_multitrailer.sources import source_digest


def test_a_change_or_a_move_in_a_subfolder_changes_the_digest(tmp_path):
    file = tmp_path / "physics" / "multibody" / "step.py"
    file.parent.mkdir(parents=True)
    file.write_text("GRAVITY = 9.81")
    digests = [source_digest("physics", root=tmp_path)]
    file.write_text("GRAVITY = 1.62")
    digests.append(source_digest("physics", root=tmp_path))
    file.rename(file.with_name("moved.py"))
    digests.append(source_digest("physics", root=tmp_path))
    (file.parent / "notes.txt").write_text("not source")
    assert len(set(digests)) == 3
    assert source_digest("physics", root=tmp_path) == digests[-1]
