import os

import pytest
from processes import run

import hopyard as hy


def spoil(file, at=0):
    """As a failing disk does: without a change of size or time."""
    before = file.stat()
    with file.open("r+b") as opened:
        opened.seek(at)
        byte = opened.read(1)[0]
        opened.seek(at)
        opened.write(bytes([byte ^ 1]))
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))


def ends(db):
    return db.snapshot().get_edges("e").dst_ids.tolist()


@pytest.fixture
def path(tmp_path):
    """Two imported edges and then three committed ones, from a writer that died."""
    run(
        tmp_path,
        """
        db = hy.open(path)
        db.execute("CREATE NODE n (id INT); CREATE EDGE e FROM n TO n")
        db.import_nodes("n", {"id": range(9)})
        db.import_edges("e", {"src": [0, 0], "dst": [1, 2]})
        for end in (3, 4, 5):
            with db.transaction() as tx:
                tx.add_edges("e", {"src": [0], "dst": [end]})
        os._exit(0)
        """,
    )
    return tmp_path


@pytest.mark.parametrize("read_only", [False, True])
def test_check_rebuilds_a_file_that_only_its_checksum_shows_damaged(path, read_only):
    [file] = path.glob("base/*/dst")
    spoil(file)
    with hy.open(path, read_only=read_only) as db:
        assert db.check().rebuilt == [str(file)]
        assert (ends(db), db.check().rebuilt) == ([1, 2, 3, 4, 5], [])


def test_compaction_and_backup_never_copy_damage(path, tmp_path_factory):
    with hy.open(path) as db:
        spoil(*path.glob("base/*/dst"))
        with pytest.raises(hy.CorruptError, match="damaged"):
            db.backup(tmp_path_factory.mktemp("copy"))
        db.compact()
        assert ends(db) == [1, 2, 3, 4, 5]


@pytest.mark.parametrize("pattern", ["base/*.tail", "store/*.log"])
@pytest.mark.parametrize("share", [0, 0.5, 0.99])
def test_either_copy_of_the_log_mends_the_other(path, pattern, share):
    file = max(path.glob(pattern), key=lambda file: file.stat().st_size)
    spoil(file, int(file.stat().st_size * share))
    assert ends(hy.open(path, read_only=True)) == [1, 2, 3, 4, 5]
    for file in path.glob("base/*.tail"):
        file.unlink()
    assert ends(hy.open(path)) == [1, 2, 3, 4, 5]


def test_damage_beside_a_writer_is_an_error_until_it_checks(path):
    with hy.open(path) as db:
        spoil(*path.glob("base/*.tail"), 50)
        with pytest.raises(hy.CorruptError, match="damaged"):
            hy.open(path, read_only=True)
        db.check()
        assert ends(hy.open(path, read_only=True)) == [1, 2, 3, 4, 5]


def test_check_reports_damage_in_any_file_of_the_store(path):
    hy.open(path).close()
    for file in path.glob("store/*.sst"):
        spoil(file, 20)
        with pytest.raises(hy.CorruptError, match="checksum"):
            hy.open(path, read_only=True).check()
        spoil(file, 20)
    assert hy.open(path, read_only=True).check().read_store


@pytest.mark.parametrize("name", ["out-rows.2", "out-rows.0", "src"])
def test_a_commit_never_goes_by_a_damaged_index(path, name):
    spoil(*path.glob(f"base/*/{name}"), 8 if name == "out-rows.0" else 0)
    with hy.open(path) as db:
        with db.transaction() as tx:
            tx.delete_nodes("n", [0])
        assert (ends(db), db.check().rebuilt) == ([], [])


def test_a_damaged_index_is_mended_for_every_process(path):
    def sources(db):
        return db.snapshot().sample_layers([1], "~e", [-1]).layer_nodes(1).ids.tolist()

    with hy.open(path) as db:
        reader = hy.open(path, read_only=True)
        assert sources(db) == sources(reader) == [0]
        [file] = path.glob("base/*/in-rows.1")
        spoil(file)
        assert db.check().rebuilt == [str(file)]
        assert sources(db) == sources(reader) == [0]
        assert db.check().rebuilt == []
        max(path.glob("base/*/src"), key=lambda file: file.parent.stat().st_mtime_ns).unlink()
        assert db.check().rebuilt != []


@pytest.mark.parametrize("closes", [True, False])
def test_an_import_whose_large_files_were_never_synced_is_rebuilt(closes, tmp_path):
    path = tmp_path / "test.hy"
    program = f"""
        db = hy.open(path)
        db.import_nodes("n", {{"id": np.arange(1 << 12), "v": np.ones((1 << 12, 1 << 10), "f4")}})
        db.close() if {closes} else os._exit(0)
    """
    run(path, program)
    file = max(path.glob("base/*/*"), key=lambda own: own.stat().st_size)
    status = file.stat()
    assert (status.st_mtime_ns % 10**9 == 0) == closes
    if not closes:  # As a loss of power may leave it: with its size and time, but not its data.
        with file.open("r+b") as torn:
            torn.write(bytes(1 << 20))
        os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert hy.open(path, read_only=True).snapshot().get_nodes("n")["v"].all()
