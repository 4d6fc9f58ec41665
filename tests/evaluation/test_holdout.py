import itertools

import pytest

from dragoman.alignment.aligner import Aligner
from dragoman.evaluation.holdout import Holdout
from dragoman.library.database import Library
from dragoman.memory.importing import import_memory
from dragoman.memory.meaning import MeaningSearch
from dragoman.memory.store import create_memory
from dragoman.operations.context import JobContext
from dragoman.operations.evaluation import memory_languages
from dragoman.pipeline.references import references
from dragoman.text.tagged import Text
from dragoman_messages.errors import UsageError
from tests.support import T5_SMALL, json_lines

# No model would choose these words, so an output that has one got it from the memory or the glossary.
THINGS = {"valve": "Zorgel", "pump": "Wumpel", "filter": "Siebel", "door": "Klappel", "motor": "Brummel"}
DEEDS = {"Open": "Öffnen", "Close": "Schließen", "Check": "Prüfen", "Clean": "Reinigen"}
PAIRS = [
    (f"{deed} the {thing} after 5 days.", f"{DEEDS[deed]} Sie den {THINGS[thing]} nach 5 Tagen.")
    for deed, thing in itertools.product(DEEDS, THINGS)
]


def table(path, pairs):
    path.write_text("".join(f"{source},{target}\n" for source, target in [("en", "de"), *pairs]), encoding="utf-8")
    return path


def in_library(path):
    with Library() as library:
        import_memory(library, create_memory(library, "Acme").id, path)
    return "Acme"


def test_the_sample_depends_on_the_seed_alone(tmp_path):
    path = table(tmp_path / "memory.csv", [*PAIRS, ("12.5", "12.5")])

    def sample(name, size, seed, languages=("en", "de")):
        with references([str(name)], (), languages) as (memories, _):
            return [(source.plain, target.plain) for source, target in Holdout(memories, size, seed).pairs]

    assert sample(path, 6, 1) == sample(in_library(path), 6, 1) != sample(path, 6, 2)
    assert sample("Acme", 6, 1, ("de", "en")) == [pair[::-1] for pair in sample("Acme", 6, 1)]
    half = sample("Acme", 1000, 1)
    assert len(set(half)) == 10
    assert set(half) < set(PAIRS)


def test_no_duplicate_of_what_is_held_out_is_found_and_the_rest_still_is(tmp_path):
    copies = [
        copy
        for source, target in PAIRS
        for copy in [
            (source.upper(), f"Anders: {target}"),
            (source.rstrip("."), target),
            *((source.replace("5", str(days)), target.replace("5", str(days))) for days in range(10, 20)),
        ]
    ]
    with references([in_library(table(tmp_path / "memory.csv", PAIRS + copies))], (), ("en", "de")) as (memories, _):
        holdout = Holdout(memories, 8, 1)
        held = {tuple(source.plain.lower().split()[:3]) for source, _ in holdout.pairs}
        assert len(held) == 8
        for source, target in holdout.pairs:
            assert memories.search(source)[0].score >= 99
            found = holdout.search(source, minimum=40)
            assert len(found) == 5
            assert not held & {tuple(match.source.plain.lower().split()[:3]) for match in found}
            assert holdout.hides(Text("A reworded source."), target)


def test_search_by_meaning_finds_nothing_that_is_held_out(t5_small, tmp_path):
    path = table(tmp_path / "memory.csv", PAIRS)
    with references([str(path)], (), ("en", "de")) as (memories, _), Aligner() as aligner:
        holdout = Holdout(memories, 8, 1)
        sources = [source.plain for source, _ in holdout.pairs]

        def found(searched):
            search = MeaningSearch(searched.by_meaning(), aligner.meanings)
            search.index_all()
            return {example.source.plain for examples in search.find(sources) for example in examples}

        assert found(memories) >= set(sources)
        assert found(holdout)
        assert found(holdout).isdisjoint(sources)


def test_the_languages_are_the_memorys_unless_it_leaves_a_choice(tmp_path):
    (three := tmp_path / "three.csv").write_text("en,de,fr\nOpen it.,Öffnen.,Ouvrez.\n", encoding="utf-8")
    with JobContext() as context:
        assert memory_languages(context, in_library(table(tmp_path / "two.csv", PAIRS)), None, "en") == ("de", "en")
        assert memory_languages(context, str(three), "en", "fr") == ("en", "fr")
        with pytest.raises(UsageError, match="which languages are meant"):
            memory_languages(context, str(three), None, None)


def test_a_real_model_is_compared_and_one_that_fails_loses_nothing(dragoman, t5_small, tmp_path, monkeypatch):
    name, glossary = in_library(table(tmp_path / "memory.csv", PAIRS)), table(tmp_path / "terms.csv", THINGS.items())
    (broken := tmp_path / "broken.gguf").write_bytes(b"GGUF" + bytes(100))
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setenv("TMPDIR", str(scratch))

    def stored():
        with Library() as library:
            return list(library.connection.iterdump())

    before = stored()
    models = "--model", broken, "--model", T5_SMALL
    options = "--glossary", glossary, "--size", 4, "--preset", "fast", "--json"
    records = json_lines(dragoman("evaluate", "--tm", name, *models, *options, expect=1).stdout)
    adapted, plain, failure, _, *segments = records
    assert (adapted["system"], plain["system"]) == ("t5-small, adapted", "t5-small")
    assert (adapted["terms"], plain["terms"]) == (100, 0)
    assert adapted["bertscore"] > plain["bertscore"]
    assert adapted["ter"] < plain["ter"]
    assert 0 < plain["risk"] < 100
    assert min(plain["words_per_second"], plain["loading_seconds"]) > 0
    assert (failure["kind"], failure["system"]) == ("failure", "broken.gguf")
    assert len({(one["source"], *one["references"]) for one in segments} & set(PAIRS)) == 4
    assert stored() == before
    assert not [path for path in scratch.rglob("*") if path.is_file() and b"Zorgel" in path.read_bytes()]
