import stat

from topkcrawl.exporters.spool import Spool, warn_of_spools


def recovery(path):
    return f"recover {path.name}"


def test_a_spool_is_private_and_gives_its_lists_back(tmp_path):
    spool = Spool(tmp_path / "new", "é" * 127, recovery)
    records = [{"title": "Café"}, {"title": "x" * 20_000}, {"title": "\ud83d"}]
    offsets = []
    for record in records:
        offsets.append(spool.add(record))
        assert spool.read(offsets[0]) == records[0]
    assert list(map(spool.read, offsets)) == records
    (path,) = tmp_path.glob("new/*")
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    spool.remove()
    assert not path.exists()


def test_only_the_spools_of_runs_that_have_ended_are_named(tmp_path, caplog):
    (running := Spool(tmp_path, "a.csv", recovery)).add({})
    (tmp_path / "a.csv.empty.spool").touch()
    (killed := tmp_path / "a.csv.killed.spool").write_text('{}\n{}\n{"cut')
    warn_of_spools(tmp_path, recovery)
    running.remove()
    (message,) = caplog.messages
    assert f"left 2 lists in {killed}" in message and message.endswith(f"recover {killed.name}")


def test_a_spool_that_cannot_be_written_is_reported_once(tmp_path, caplog):
    (tmp_path / "file").touch()
    spool = Spool(tmp_path / "file" / "spool", "a", recovery)
    assert [spool.add({}), spool.add({})] == [None, None]
    spool.leave()
    assert len(caplog.messages) == 1
