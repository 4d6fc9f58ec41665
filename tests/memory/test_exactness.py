"""The index must give the same matches as scoring every entry."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dragoman.library.database import Library
from dragoman.memory import index, store
from dragoman.memory.entries import Context
from dragoman.memory.internal import internal_matches
from dragoman.memory.ranking import Ranking
from dragoman.memory.score import ComparableSource, similarity
from dragoman.text.tagged import Text
from tests.memory.helpers import Bench, tmx, unit
from tests.support import needs_shared, shared_rows

WORDS = [
    "the",
    "The",
    "of",
    "pump",
    "valve",
    "red",
    "May",
    "may",
    "7",
    "1,200",
    "%s",
    "弁",
    "を",
    "é",
    "e\u0301",
    ",",
    "!",
]
sentences = st.lists(st.sampled_from([*WORDS, "<1/>", "a<2/>b"]), min_size=1, max_size=9).map(" ".join)


def score_everything(bench, query, minimum, context, limit=5):
    ranking = Ranking(ComparableSource(query, "en"), context, ("en", "de"), minimum, limit=10**6)
    for searched, _ in bench.memories().searched_pairs():
        for entry in bench.entries():
            if entry.source_language.startswith("de") == searched.turned:
                ranking.add(entry, searched)
    return ranking.matches()[:limit]


def summary(matches):
    return [(match.score, match.entry.id, match.labels) for match in matches]


@given(
    st.lists(
        st.tuples(sentences, st.sampled_from(["A 7", "B", "C"]), st.sampled_from("xy"), st.booleans()), max_size=40
    ),
    st.lists(sentences, min_size=1, max_size=4),
    st.sampled_from([1, 30, 50, 70, 75, 99, 100, 101]),
)
def test_top_five_are_those_of_scoring_every_entry(tmp_path_factory, entries, queries, minimum):
    with Library(tmp_path_factory.mktemp("library")) as library, library.transaction():
        bench = Bench(library, None)
        for source, target, before, turned in entries:
            bench.add(*(target, source, ("de", "en")) if turned else (source, target), before=before)
        memories = bench.memories()
        for query in map(Text.parse, queries + [source for source, *_ in entries[:3]]):
            expected = score_everything(bench, query, minimum, Context("x"))
            assert summary(memories.search(query, before="x", minimum=minimum)) == summary(expected)


def test_it_stays_exact_through_imports_edits_and_deletions(bench, monkeypatch):
    monkeypatch.setattr(index, "MAX_RECENT", 7)
    chance = random.Random(0)
    memories = bench.memories()

    def sentence():
        return " ".join(chance.choices(WORDS[:7], k=chance.randint(1, 8)))

    for step in range(90):
        ids = store.browse(bench.library, bench.id)
        if step % 10 == 0:
            bench.load(tmx(*(unit(sentence(), sentence()) for _ in range(chance.randint(1, 20)))))
        elif step % 3 == 0:
            store.edit_entry(bench.library, chance.choice(ids), Text(sentence()), Text(sentence()))
        elif step % 7 == 0:
            store.delete_entries(bench.library, [chance.choice(ids)])
        else:
            bench.add(sentence(), sentence())
        query = Text(sentence())
        expected = summary(score_everything(bench, query, 50, Context()))
        assert summary(memories.search(query, minimum=50)) == expected
        assert summary(bench.memories().search(query, minimum=50)) == expected
    memories.prepare()
    assert 0 < len(list(bench.library.index_folder.iterdir())) <= 4


def test_it_stays_exact_for_a_source_in_very_many_contexts(bench):
    chance, memories = random.Random(0), bench.memories()

    def context():
        return Context(*chance.choices([None, "", " ", "a b", "a  b", *"cdefg"], k=2), chance.choice(["", "", *"klm"]))

    for step in range(120):
        bench.add(chance.choice(["Yes", "Yes", "Yes<1/>", "yes"]), chance.choice(["Ja", "Doch"]), **context()._asdict())
        for here in (context() for _ in range(4 * (step % 10 == 9))):
            expected = score_everything(bench, Text("Yes"), 70, here)
            assert summary(memories.search(Text("Yes"), **here._asdict())) == summary(expected)


@needs_shared
@pytest.mark.parametrize("name", ["tm-postgres/en-de", "tm-emea-jrc/law.en-de"])
def test_real_queries_get_the_best_word_scores(bench, name):
    rows = shared_rows(f"{name}.train")[:1200]
    with bench.library.transaction():
        for row in rows:
            bench.add(row["src"], row["ref"])
    memories = bench.memories()
    matched = 0
    for row in shared_rows(f"{name}.dev")[:15]:
        expected = summary(score_everything(bench, Text(row["src"]), 30, Context()))
        assert summary(memories.search(Text(row["src"]), minimum=30)) == expected
        matched += bool(expected)
    assert matched > 2


@given(st.lists(sentences, max_size=15))
def test_internal_matches_are_those_of_comparing_every_pair(lines):
    sources = list(map(Text.parse, lines))
    best = [max((similarity(one, other, "en") for other in sources[:at]), default=0) for at, one in enumerate(sources)]
    assert internal_matches(sources, "en", 50) == [score >= 50 for score in best]
