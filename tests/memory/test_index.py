"""The index follows the library, whatever happens to either."""

import sqlite3
import subprocess
import sys
import threading
from contextlib import closing
from pathlib import Path

import pytest

from dragoman.library.database import Library
from dragoman.memory import importing, store
from dragoman.memory.confirmations import forget_project, forget_segments
from dragoman.memory.importing import import_memory
from dragoman.memory.index_files import sweep
from dragoman.memory.postings import PostingsBuilder
from dragoman.text.tagged import Text
from dragoman_messages.errors import Cancelled, DragomanError
from tests.memory.helpers import Bench, many, remember, shown

QUERY = "Check the pump p7 and valve v7 now"
FOUND = (100, "Pumpe p7 prüfen")


def best(memories, query=QUERY):
    return next(iter(shown(memories.search(Text(query), minimum=90))), None)


def index_files(bench):
    return sorted(bench.library.index_folder.glob("*"))


def stored(bench):
    return bench.library.connection.execute("SELECT count(*) FROM memory_entries").fetchone()[0]


def test_the_next_search_finds_a_confirmation_without_a_rebuild(bench):
    bench.load(many(1200))
    files, memories = index_files(bench), bench.memories()
    assert best(memories) == FOUND
    with Library() as elsewhere:
        remember(elsewhere, bench.id, Text("Brand new"), Text("Ganz neu"), "en", "de")
    assert best(memories, "Brand new") == (100, "Ganz neu")
    assert index_files(bench) == files


def test_confirming_again_replaces_the_segments_entry(bench):
    bench.add("Stop", "Halt", before="a", project_id=1, segment_id=4)
    bench.add("Stop", "Stopp", before="b", project_id=1, segment_id=4)
    bench.add("Stop", "Anhalten", before="b", project_id=1, segment_id=9)
    assert bench.pairs() == [("Stop", "Anhalten")]
    forget_segments(bench.library, 1, [9])
    assert bench.pairs() == [("Stop", "Stopp")]
    forget_segments(bench.library, 1, [4])
    assert bench.search("Stop") == []


def test_a_confirmation_that_is_rolled_back_hides_no_later_one(bench):
    memories = bench.memories()
    bench.add("First words", "Eins")
    with bench.library.transaction() as connection:
        bench.add("Taken back", "Zwei")
        assert best(memories, "Taken back")
        connection.rollback()
    bench.add("Third try", "Drei")
    assert (best(memories, "Taken back"), best(memories, "Third try")) == (None, (100, "Drei"))


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: None,
        lambda data: b"",
        lambda data: data[: len(data) // 16 * 8],
        lambda data: data[:-3],
        lambda data: data[:-9000] + bytes(9000),
        lambda data: data[:200] + b"\xff" * (len(data) - 200),
    ],
)
def test_a_missing_or_damaged_index_is_rebuilt(bench, damage):
    bench.load(many(1200))
    (path,) = index_files(bench)
    data = damage(path.read_bytes())
    path.unlink()
    if data is not None:
        path.write_bytes(data)
    assert best(bench.memories()) == FOUND
    (rebuilt,) = index_files(bench)
    assert rebuilt != path


def test_a_restored_library_gets_no_index_of_its_future(bench):
    bench.load(many(1200))
    memories = bench.memories()
    with closing(sqlite3.connect(":memory:")) as backup:
        bench.library.connection.backup(backup)
        store.delete_entries(bench.library, [memories.search(Text(QUERY))[0].entry.id])
        bench.load(many(1200, "boiler"))
        for path in index_files(bench):
            path.unlink()
        assert best(bench.memories()) is best(memories) is None
        backup.backup(bench.library.connection)
    bench.load(many(1200, "heater"))
    for each in (bench.memories(), memories):
        assert best(each) == FOUND
        assert best(each, QUERY.replace("pump", "heater")) == FOUND
        assert best(each, QUERY.replace("pump", "boiler")) is None


def test_index_files_hold_no_text_and_go_with_a_purge(bench):
    with bench.library.transaction():
        for number in range(1100):
            bench.add(f"Secret merger s{number}", "Geheim", project_id=3)
    bench.add("Public words", "Offen", project_id=4)
    memories = bench.memories()
    assert best(memories, "Secret merger s7")
    (path,) = index_files(bench)
    assert b"merger" not in path.read_bytes().replace(b"\0", b"")
    forget_project(bench.library, 3)
    assert best(memories, "Secret merger s7") is None
    assert (index_files(bench), bench.pairs()) == ([], [("Public words", "Offen")])


def test_files_that_windows_will_not_give_up_are_taken_later(bench, monkeypatch):
    def refuse(path, missing_ok=False):
        raise PermissionError

    bench.load(many(1200))
    memories = bench.memories()
    assert best(memories) == FOUND
    with monkeypatch.context() as windows:
        windows.setattr(Path, "unlink", refuse)
        store.delete_memory(bench.library, bench.id)
        assert best(memories) is None
    assert index_files(bench)
    sweep(bench.library)
    assert not index_files(bench)


def test_an_import_shows_only_when_whole_and_lets_others_write(bench, monkeypatch):
    monkeypatch.setattr(importing, "_BATCH", 500)
    path = bench.folder / "big.tmx"
    path.write_text(many(3000), encoding="utf-8")
    seen = []
    with Library() as window:
        watcher = Bench(window, None, "other")
        watcher.id = bench.id
        memories = watcher.memories()

        def meanwhile(*_):
            watcher.add("Typed meanwhile", "Inzwischen")
            seen.append((stored(watcher), best(memories), store.contents(window, bench.id)))

        import_memory(bench.library, bench.id, path, meanwhile)
        assert max(rows for rows, *_ in seen) > 1000
        assert all(shows == [None, {("en", "de"): 1}] for _, *shows in seen)
        monkeypatch.setattr(
            PostingsBuilder, "add", lambda self, ids, texts, add=PostingsBuilder.add: add(self, ids[:1], texts[:1])
        )
        assert best(memories) == FOUND, "the import brought its own index"


@pytest.mark.parametrize("failure", [Cancelled, DragomanError])
def test_an_import_that_is_stopped_leaves_nothing(bench, monkeypatch, failure):
    def interfere(*_):
        if stored(bench) and failure is Cancelled:
            raise Cancelled
        if stored(bench):
            store.delete_memory(bench.library, bench.id)

    monkeypatch.setattr(importing, "_BATCH", 500)
    with pytest.raises(failure):
        bench.load(many(3000), progress=interfere)
    assert (stored(bench), index_files(bench)) == (0, [])


def test_a_killed_import_shows_nothing_and_is_cleared_away(bench):
    path = bench.folder / "big.tmx"
    path.write_text(many(6000), encoding="utf-8")
    script = f"""
import sys, pathlib
from dragoman.library.database import Library
from dragoman.memory.importing import import_memory
def wait(task, done, total):
    if done == total:
        print(flush=True), input()
import_memory(Library(), {bench.id}, pathlib.Path(sys.argv[1]), wait)
"""
    with subprocess.Popen([sys.executable, "-c", script, path], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as child:
        child.stdout.readline()
        child.kill()
    assert stored(bench)
    assert (best(bench.memories()), bench.entries()) == (None, [])
    assert bench.load(many(10)).added == stored(bench) == 10


def test_imports_at_once_neither_freeze_nor_duplicate(bench):
    other = Bench(bench.library, bench.folder, "other")
    path = bench.folder / "big.tmx"
    path.write_text(many(2500), encoding="utf-8")
    added = []

    def work(memory_id):
        with Library() as library:
            added.append(import_memory(library, memory_id, path).added)

    threads = [threading.Thread(target=work, args=[memory_id]) for memory_id in (bench.id, bench.id, other.id)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert sorted(added) == [0, 2500, 2500]
    assert best(bench.memories()) == best(other.memories()) == FOUND


def test_a_source_repeated_very_many_times_is_one_match(bench):
    with bench.library.transaction():
        for number in range(1500):
            bench.add("Warning", "Warnung", before=f"Step {number}")
    assert shown(bench.search("Warning", before="Step 3")) == [(101, "Warnung", "context")]
    assert shown(bench.search("Warning!")) == [(99, "Warnung", "punctuation")]


def test_browsing_filters_in_any_case_and_script(bench):
    ids = [bench.add("Size [mm]?", "GRÖSSE"), bench.add("100% sure", "Ganz sicher")]
    found = {part: store.browse(bench.library, bench.id, part) for part in ("", "grös", "[mm]?", "0%", "_")}
    assert found == {"": ids[::-1], "grös": ids[:1], "[mm]?": ids[:1], "0%": ids[1:], "_": []}
