"""The index by meaning, with a stand-in for the encoder whose vectors are sums of words."""

import shutil
import threading
import zlib

import numpy as np
import pytest

from dragoman.library.database import Library
from dragoman.memory import store
from dragoman.memory.confirmations import forget_project
from dragoman.memory.meaning import MeaningSearch
from dragoman.memory.search import Memories
from dragoman.memory.vectors import EDITION, WIDTH, VectorKey, Vectors
from dragoman.text.tagged import Text
from tests.memory.helpers import Bench, many, remember, tmx, unit


def by_words(texts):
    def vector(word):
        return np.random.default_rng(zlib.crc32(word.encode())).standard_normal(WIDTH)

    vectors = np.array([sum(map(vector, text.lower().split() or [""])) for text in texts], np.float32)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def searching(bench, embed=by_words, languages=("en", "de")):
    return MeaningSearch(bench.memories(languages).by_meaning(), embed)


def nearest(search, plain):
    return [str(example.target) for example in search.find([plain], 0.8, 1)[0]]


def files(bench):
    return sorted(bench.library.index_folder.glob("*meaning*"))


def test_signs_lead_to_the_same_neighbours_as_comparing_every_vector(tmp_path):
    random = np.random.default_rng(0)
    stored = random.standard_normal((20_000, WIDTH)).astype(np.float32)
    stored /= np.linalg.norm(stored, axis=1, keepdims=True)
    vectors = Vectors(tmp_path / "some")
    for start in range(0, len(stored), 7000):
        lot = stored[start : start + 7000]
        vectors.add([VectorKey(start + at, -5) for at in range(len(lot))], lot)
    for wanted in (0, 8191, 8192, 19_999):
        query = stored[wanted] + 1.5 * stored[123]
        query /= np.linalg.norm(query)
        found = Vectors(tmp_path / "some").nearest(query)[:2]
        assert [place for _, place in found] == [(123, -5), (wanted, -5)]
        assert [cosine for cosine, _ in found] == pytest.approx(stored[[123, wanted]] @ query, abs=0.005)


def test_indexing_goes_on_where_it_stopped_and_answers_meanwhile(bench):
    bench.load(many(300))
    read = []

    def counting(texts):
        read.extend(texts)
        return by_words(texts)

    assert searching(bench, counting).index_some(100) == 100
    search = searching(bench, counting)
    assert search.unindexed() == 200
    assert nearest(search, "p7 v7 valve pump now check the and") == ["Pumpe p7 prüfen"]
    assert nearest(search, "p250 v250 valve pump now check the and") == ["Pumpe p250 prüfen"]
    assert len(read) < 130
    read.clear()
    bench.add("Oil the hinge", "Scharnier ölen")
    assert search.index_all() == len(read) == 201
    assert search.index_all() == search.unindexed() == 0


def test_a_large_memory_is_left_unindexed_when_time_counts(bench):
    bench.load(many(30))
    assert searching(bench).index_all(unless_over=29) == 0
    assert searching(bench).index_all(unless_over=30) == 30


@pytest.mark.parametrize("indexed", [False, True])
def test_edited_deleted_and_doubtful_entries_are_never_given(bench, indexed):
    edited, deleted = bench.add("Oil the hinge", "Scharnier ölen"), bench.add("Drain the tank", "Tank leeren")
    bench.load(tmx(unit("Lock the door", "Das Wetter", inside='<prop type="x-alignment">doubtful</prop>')))
    search = searching(bench)
    assert not indexed or search.index_all() == 3
    assert nearest(search, "hinge the oil") == ["Scharnier ölen"]
    store.edit_entry(bench.library, edited, Text("Close every window"), Text("Fenster schließen"))
    store.delete_entries(bench.library, [deleted])
    assert search.find(["hinge the oil", "tank the drain", "door the lock"]) == [[], [], []]
    assert nearest(search, "window every close") == ["Fenster schließen"]


def test_it_reads_a_memory_in_reverse_and_no_other_memory(bench, tmp_path):
    bench.add("Oil the hinge", "Das Scharnier ölen")
    other = Bench(bench.library, tmp_path, "rival")
    other.add("Drain the tank", "Tank leeren")
    for each in (bench, other):
        searching(each).index_all()
    assert nearest(searching(bench), "Drain the tank") == []
    reverse = searching(bench, languages=("de", "en"))
    assert reverse.index_all() == 1
    assert nearest(reverse, "ölen das Scharnier") == ["Oil the hinge"]


@pytest.mark.parametrize("part", [0, 1])
@pytest.mark.parametrize("damage", ["cut", "zeroed", "gone"])
def test_a_damaged_index_is_mended(bench, part, damage):
    bench.load(many(100))
    searching(bench).index_all()
    path = files(bench)[part]
    data = path.read_bytes()
    half = data[: len(data) // 2 + 3]
    path.unlink() if damage == "gone" else path.write_bytes(half.ljust(len(data) * (damage == "zeroed"), b"\0"))
    search = searching(bench)
    assert nearest(search, "p90 v90 valve pump now check the and") == ["Pumpe p90 prüfen"]
    assert search.index_all() >= 50
    assert path.read_bytes() == data


def test_an_index_of_a_later_state_of_the_library_is_not_believed(bench, tmp_path):
    bench.add("Oil the hinge", "Scharnier ölen")
    with Library(tmp_path / "earlier") as earlier:
        bench.library.connection.backup(earlier.connection)
        bench.add("Drain the tank", "Tank leeren")
        searching(bench).index_all()
        shutil.copytree(bench.library.index_folder, earlier.index_folder)
        remember(earlier, bench.id, Text("Lock a door"), Text("Tür abschließen"), "en", "de")
        search = MeaningSearch(Memories(earlier, [(bench.id, 0)], "en", "de").by_meaning(), by_words)
        assert nearest(search, "Drain the tank") == []
        assert search.index_all() == 2


@pytest.mark.parametrize(
    "erase", [lambda bench: forget_project(bench.library, 7), lambda bench: store.delete_memory(bench.library, 1)]
)
def test_nothing_outlives_a_purge_that_comes_in_the_middle_of_indexing(bench, erase):
    bench.add("Oil the hinge", "Scharnier ölen")
    searching(bench).index_all()
    bench.add("The secret merger", "Die geheime Fusion", project_id=7)
    assert files(bench)

    def overtaken(texts):
        erase(bench)
        return by_words(texts)

    search = searching(bench, overtaken)
    search.index_all()
    assert not files(bench)
    assert nearest(searching(bench), "The secret merger") == []


def test_two_indexers_at_once_write_each_entry_once(bench):
    bench.load(many(400))

    def index():
        with Library() as library:
            search = MeaningSearch(Memories(library, [(bench.id, 0)], "en", "de").by_meaning(), by_words)
            while search.index_some(10):
                pass

    threads = [threading.Thread(target=index) for _ in range(2)]
    for step in (threading.Thread.start, threading.Thread.join):
        list(map(step, threads))
    assert searching(bench).unindexed() == 0
    assert files(bench)[1].stat().st_size == 400 * WIDTH


def test_an_inexact_index_of_the_first_edition_is_replaced_and_only_suggests_entries_meanwhile(bench):
    def inexactly(texts):
        return 0.9 * by_words(texts) + 0.4 * by_words(["noise"])

    def in_other_words(texts):
        return by_words([text.replace("Lubricate a joint", "Oil the hinge") for text in texts])

    bench.load(many(20))
    bench.add("Oil the hinge", "Scharnier ölen")
    searching(bench, inexactly).index_all()
    inexact = [path.rename(path.with_name(path.name.replace(f".{EDITION}-", "-"))) for path in files(bench)]
    search = searching(bench, in_other_words)
    for unindexed, count in (21, 10), (11, 11), (0, 1):
        assert (search.unindexed(), set(inexact) <= set(files(bench))) == (unindexed, unindexed > 0)
        [[example]] = search.find(["Lubricate a joint"])
        assert (example.target.plain, example.similarity) == ("Scharnier ölen", pytest.approx(1, abs=0.001))
        search.index_some(count)
    assert len(files(bench)) == 2
