import os
import stat

import pytest

from topkcrawl.files.atomic import AtomicFile, atomic_write


def test_a_file_appears_only_once_it_is_whole(tmp_path):
    path = tmp_path / "new" / "données.json"
    with atomic_write(path) as draft:
        draft.write_text("whole")
        assert draft.name == path.name and not path.exists()
    assert path.read_text() == "whole" and list(path.parent.iterdir()) == [path]


def test_a_failure_leaves_the_old_file_and_no_draft(tmp_path):
    (path := tmp_path / "lists").write_text("old")
    with pytest.raises(KeyboardInterrupt), atomic_write(path) as draft:
        draft.write_text("half")
        raise KeyboardInterrupt
    assert path.read_text() == "old" and list(tmp_path.iterdir()) == [path]


def test_a_link_and_the_permissions_are_kept(tmp_path):
    (path := tmp_path / "lists").write_text("old")
    path.chmod(0o600)
    (link := tmp_path / "latest").symlink_to(path)
    output = AtomicFile(link)
    output.file.write(b"new")
    output.file.flush()
    assert path.read_text() == "old"
    output.commit()
    assert link.is_symlink() and path.read_text() == "new"
    assert stat.S_IMODE(path.stat().st_mode) == 0o600


def test_a_pipe_is_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with atomic_write(pipe) as draft:
        assert draft == pipe
    assert pipe.is_fifo()
