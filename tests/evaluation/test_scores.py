import random

import numpy as np
import pytest
import sacrebleu
from hypothesis import given
from hypothesis import strategies as st
from sacrebleu.metrics.lib_ter import translation_edit_rate

from dragoman.evaluation import string_metrics
from dragoman.evaluation.files import score_files
from dragoman.evaluation.results import Metric, ReferenceSegment, System
from dragoman.evaluation.scoring import evaluate, interval, paired_p, resampled_scores
from dragoman.evaluation.ter import count_edits
from tests.support import needs_shared, shared_rows

OF_STRINGS = [Metric.CHRF, Metric.BLEU, Metric.TER]
WORDS = "der die das Pumpe Ventil öffnen schließen Druck prüfen Motor vor nach dem Start, und nicht.".split()


def sentences(count, seed=0):
    chance = random.Random(seed)
    return [" ".join(chance.choices(WORDS, k=chance.randint(5, 14))) for _ in range(count)]


def spoilt(texts, share, seed):
    chance = random.Random(seed)
    return [" ".join("Fehler" if chance.random() < share else word for word in text.split()) for text in texts]


def scored(references, *systems, metrics=(Metric.CHRF,)):
    cases = [ReferenceSegment(at, "", (text,)) for at, text in enumerate(references, 1)]
    return evaluate(cases, systems, ("en", "de"), metrics=metrics)


@needs_shared
@pytest.mark.parametrize("pair", ["de-en", "en-zh", "en-ja", "en-he"])
def test_the_published_scores_of_wmt23_are_reproduced(pair, tmp_path):
    rows = shared_rows(f"wmt23/{pair}")
    output, reference = tmp_path / "output", tmp_path / "reference"
    output.write_text("\n".join(row["systems"]["NLLB_Greedy"] for row in rows), encoding="utf-8")
    # The organisers scored Hebrew against refA alone.
    reference.write_text("\n".join(row.get("ref2", row["ref"]) for row in rows), encoding="utf-8")
    (scores,) = score_files([output], [reference], metrics=OF_STRINGS[:2]).ranking
    published = shared_rows("wmt23/published-scores")
    expected = {row["metric"]: row["score"] for row in published if (row["lp"], row["system"]) == (pair, "NLLB_Greedy")}
    for metric, estimate in scores.estimates.items():
        assert estimate.value == pytest.approx(expected[f"{metric}-refA"], abs=1e-9)
        assert estimate.low < estimate.value < estimate.high


@pytest.mark.parametrize("in_workers", [False, True])
def test_several_references_score_as_in_sacrebleu(in_workers, monkeypatch):
    if in_workers:
        monkeypatch.setattr(string_metrics, "_CHARACTERS_A_PROCESS", 1)
        monkeypatch.setattr(string_metrics, "cores", lambda: 2)
    first = sentences(60)
    second, outputs = spoilt(first, 0.3, 1), ["", *spoilt(first, 0.3, 2)[1:]]
    cases = [ReferenceSegment(at, "", both) for at, both in enumerate(zip(first, second, strict=True))]
    evaluation = evaluate(cases, [System("a", outputs)], ("en", "de"), metrics=OF_STRINGS)
    theirs = sacrebleu.corpus_chrf, sacrebleu.corpus_bleu, sacrebleu.corpus_ter
    ours = [estimate.value for estimate in evaluation.ranking[0].estimates.values()]
    assert ours == pytest.approx([score(outputs, [first, second]).score for score in theirs])
    assert evaluation.signatures[Metric.BLEU].startswith("nrefs:2|case:mixed|eff:no|tok:13a")


@given(st.lists(st.sampled_from("abcdef"), max_size=14), st.lists(st.sampled_from("abcdef"), max_size=14))
def test_edits_are_sacrebleus(output, reference):
    assert count_edits(output, reference) == translation_edit_rate(output, reference)[0]


@pytest.mark.parametrize("kept", [slice(40, None), slice(30), slice(1), slice(None, None, -1)])
def test_edits_are_sacrebleus_where_its_beam_misses_the_shortest_path(kept):
    reference = [f"w{at}" for at in range(70)]
    output = reference[kept] + [f"x{at}" for at in range(40 if kept.start else 0)]
    assert count_edits(output, reference) == translation_edit_rate(output, reference)[0]


def test_ter_counts_characters_where_words_are_not_spaced():
    cases = [ReferenceSegment(1, "", ("これは新しいポンプです",))]
    evaluation = evaluate(cases, [System("a", ["これは古いポンプです"])], ("en", "ja"), metrics=[Metric.TER])
    assert evaluation.ranking[0].estimates[Metric.TER].value == pytest.approx(100 * 2 / 11)


def test_the_interval_of_a_mean_is_the_textbooks_and_the_test_is_paired():
    values = np.random.default_rng(0).normal(50, 10, 400)
    counts = np.stack([np.c_[values + shift, np.ones(400)] for shift in (0, 0.01, 0)], axis=1)
    scores = resampled_scores(counts, lambda sums: sums[0] / sums[1])
    margin = 1.96 * values.std() / 20
    assert interval(scores[0]) == pytest.approx((values.mean() - margin, values.mean() + margin), abs=0.12)
    assert paired_p(scores[0], scores[1]) < 0.01  # though their intervals all but coincide
    assert paired_p(scores[0], scores[2]) == 1


def test_a_clear_lead_is_called():
    right = sentences(60)
    evaluation = scored(right, System("worse", spoilt(right, 0.5, 1)), System("better", spoilt(right, 0.1, 2)))
    assert evaluation.verdict.startswith("better is the best")
    assert (evaluation.winner, evaluation.ranking[0].system.name) == (0, "better")


def test_by_ter_alone_the_lowest_wins():
    right = sentences(60)
    evaluation = scored(right, System("worse", spoilt(right, 0.5, 1)), System("better", right), metrics=[Metric.TER])
    assert evaluation.verdict.startswith("better is the best")


def test_a_small_lead_is_not_called_and_then_speed_decides():
    right = sentences(60)
    one, other = [*right[:-1], ""], ["", *right[1:]]
    evaluation = scored(right, System("a", one), System("b", other))
    assert "too small to call" in evaluation.verdict
    assert evaluation.winner is None
    for speeds, quicker in (((100, 300), "b"), ((300, 100), "a")):
        timed = System("a", one, ("a",), False, speeds[0], 1), System("b", other, ("b",), False, speeds[1], 1)
        evaluation = scored(right, *timed)
        assert f"{quicker} is 3.0 times as fast" in evaluation.verdict
        assert evaluation.ranking[evaluation.winner].system.name == quicker


def test_a_model_is_no_rival_to_itself():
    right = sentences(60)
    good, bad = spoilt(right, 0.1, 1), spoilt(right, 0.6, 2)
    runs = System("a", good), System("a", good, adapted=True), System("b", bad), System("b", bad, adapted=True)
    verdict = scored(right, *runs).verdict
    assert verdict.startswith("a is the best")
    assert "What adaptation does for a is too small to call" in verdict


def test_nothing_is_called_on_a_handful():
    right = sentences(5)
    evaluation = scored(right, System("a", right), System("b", [""] * 5))
    assert "too few segments" in evaluation.verdict
    assert evaluation.winner is None


def test_the_encoder_tells_a_paraphrase_from_another_meaning(t5_small):
    cases = [ReferenceSegment(1, "The doctor bought a new car.", ("Der Arzt kaufte ein neues Auto.",))]
    outputs = {
        "same": "Der Arzt kaufte ein neues Auto.",
        "paraphrase": "Der Doktor erwarb einen neuen Wagen.",
        "other": "Der Winter bringt ein kaltes Ende.",
        "empty": "",
    }
    evaluation = evaluate(cases, [System(name, [text]) for name, text in outputs.items()], ("en", "de"))
    found = {one.system.name: one.estimates for one in evaluation.ranking}
    likeness, risk = ([found[name][metric].value for name in outputs] for metric in (Metric.BERTSCORE, Metric.RISK))
    assert likeness[0] == pytest.approx(100, abs=0.01)
    assert likeness[0] > likeness[1] > likeness[2] > likeness[3] == 0
    assert max(risk[:2]) < risk[2] <= risk[3] == 100


def test_without_the_encoder_the_rest_is_scored_and_nothing_is_downloaded(tmp_path, monkeypatch):
    monkeypatch.setenv("DRAGOMAN_MODELS", str(tmp_path))
    notices = []
    evaluation = evaluate(
        [ReferenceSegment(1, "Hello", ("Hallo",))], [System("a", ["Hallo"])], ("en", "de"), notify=notices.append
    )
    assert evaluation.metrics == OF_STRINGS
    assert "encoder is not installed" in notices[0]
    assert not list(tmp_path.iterdir())
