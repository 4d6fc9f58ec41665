"""Which pairs are learnt, in what form, and what counts as text like them."""

import random
from collections import Counter

import pytest

from dragoman.learning.pairs import MemoryPair, PairReader
from dragoman.learning.presenting import Presenter
from dragoman.learning.record import TrainingRecord
from dragoman.learning.selection import MOST_READINGS, most_useful_first, planned
from dragoman.memory.likeness import Likeness
from dragoman.memory.search import Memories
from dragoman.pipeline.job import Job
from dragoman.pipeline.pipeline import Pipeline
from dragoman.pipeline.references import references
from dragoman.text.tagged import Text
from dragoman_engines.training.batches import ROW_TOKENS, TokenPair, take_batch
from dragoman_messages.progress import no_progress
from tests.learning.client import NEWS, PAIRS, add_pairs
from tests.support import T5_SMALL

ALL = [MemoryPair(at, Text(source), Text(target), None) for at, (source, target) in enumerate(PAIRS, 1)]


def test_a_pair_is_shown_as_the_pipeline_shows_it(library, t5_small, tmp_path):
    wanted = "Open the <b>valve</b> of {name} now. Then wait.", "Das <b>Sperrstück</b> von {name} öffnen. Dann warten."
    match = "Open the valve of {name} daily. Then wait.", "Das Sperrstück von {name} täglich öffnen. Dann warten."
    faulty = "Wait for 20 minutes.", "30 Minuten warten."
    memory_id = add_pairs(tmp_path, [(wanted[0], "Veraltet {name}."), wanted, match, faulty])
    (terms := tmp_path / "terms.tsv").write_text("en\tde\nvalve\tSperrstück\nwait\tverharren\n", encoding="utf-8")
    memories = Memories(library, [(memory_id, 0)], "en", "de")
    pairs = {pair.source.plain: pair for pair in PairReader(memories, "", no_progress).read(set())}
    job = Job("en", "de", models=(T5_SMALL,))
    with references([], [str(terms)], job.languages) as found, Pipeline(job, *found) as pipeline:
        presenter = Presenter(pipeline.models.nmt[0], memories, {pair.source_key: pair for pair in pairs.values()})
        first, second = presenter.lessons(pairs[wanted[0]], with_match=True)
        assert not presenter.lessons(pairs[faulty[0]], with_match=True)
    request, (example,) = first.request, first.request.examples
    assert not set("{<") & set("".join([request.source, request.prefix, *example]))
    assert first.stand_ins.restore(request.prefix) == "Das Sperrstück von {name} öffnen."
    assert "täglich" in example.target
    assert request.terms == (("valve", "Sperrstück"),)
    assert (second.request.prefix, second.request.terms, second.request.examples) == ("Dann warten.", (), ())


def test_the_first_pairs_cover_the_job_and_differ():
    first = [pair.source.plain for pair in most_useful_first(ALL, ["The belt is worn.", "Oil the shaft."])[:4]]
    assert all("belt" in source or "shaft" in source for source in first)
    ordered = most_useful_first(ALL, [])
    assert sorted(ordered) == ALL
    assert len({pair.source.plain.split()[2] for pair in ordered[:20]}) >= 12


def test_a_plan_fits_its_time_and_goes_on_from_what_was_read():
    chance, size = random.Random(0), sum(pair.size for pair in ALL)
    short = planned(ALL, {}, size / 4, chance)
    assert size / 5 < sum(pair.size for pair in short) <= size / 4
    assert ALL[0] in short
    assert ALL[-1] not in short
    rest = planned(ALL, Counter(pair.entry_id for pair in short), 100 * size, chance)
    assert Counter(short + rest) == dict.fromkeys(ALL, MOST_READINGS)


def test_what_has_been_read_is_never_held_back():
    record = TrainingRecord()
    held, others = record.hold_back(ALL[:200])
    record.readings = {pair.key: 1 for pair in others}
    assert record.hold_back(ALL[:200]) == (held, others)
    later, _ = record.hold_back(ALL)
    assert later[2:] == held
    assert set(later[:2]) < set(ALL[200:])


@pytest.mark.parametrize("language", ["en", "sw"], ids=["with a list of word frequencies", "without"])
def test_news_is_unlike_a_manual(language):
    likeness = Likeness.of([f"{source} Then {source.lower()}" for source, _ in PAIRS], language)
    assert likeness.margin("Clean the valve first. Then check the pump now.") >= -0.5 > likeness.margin(NEWS)


def test_a_batch_keeps_its_sentences_apart():
    long, short = TokenPair([7] * 5, [0, *[8] * (ROW_TOKENS - 3), 1]), TokenPair([2, 3], [0, 4, 1])
    waiting = [long, long, short]
    batch = take_batch(waiting, 1, 8)
    assert waiting == [long]
    assert batch.source.positions.tolist() == [[0, 1, 2, 3, 4, 0, 1, 0]]
    assert batch.source.sentences.tolist() == [[1, 1, 1, 1, 1, 3, 3, 0]]
    assert (batch.target.tokens[0, -3:].tolist(), batch.labels[0, -3:].tolist()) == ([8, 0, 4], [1, 4, 1])
