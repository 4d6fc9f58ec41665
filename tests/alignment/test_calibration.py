import json
import random
from statistics import mean

import pytest

from dragoman.quality.calibration import SHIPPED, ReviewedDraft, edit_rate, sample_to_review, threshold_for
from tests.support import SHARED, needs_shared
from training.calibration import held_out_risks


@pytest.mark.parametrize(
    ("draft", "final", "rate"),
    [
        ("Der Hund bellt.", "der Hund bellt!", 0),
        ("a b c d", "a x c d", 0.25),
        ("狗在叫吗", "猫在叫吗", 0.25),
        ("a b", "", 1),
        ("", "", 0),
    ],
)
def test_edit_rate(draft, final, rate):
    assert edit_rate(draft, final) == rate


@pytest.mark.parametrize("missed", [0.05, 0.2, 0.5])
def test_the_translators_own_edits_give_the_chosen_share_of_misses(missed):
    # With uniform risks, a threshold is itself the share that it misses.
    draw = random.Random(1).random
    thresholds = [
        threshold_for(missed, "en", "de", [ReviewedDraft(draw(), 0.5) for _ in range(59)]) for _ in range(400)
    ]
    assert mean(thresholds) == pytest.approx(missed, abs=0.01)


def test_the_shipped_calibration_gives_way_as_edits_come_in():
    thresholds = [threshold_for(0.5, "en-GB", "sv", [ReviewedDraft(0.99, 0.4)] * count) for count in (0, 10, 40)]
    assert 0.1 < thresholds[0] < thresholds[1] < thresholds[2] == 0.99
    assert threshold_for(0.5, "en-GB", "sv", [ReviewedDraft(0.99, 0.29)] * 100) == thresholds[0]


def test_missing_less_costs_more_reading():
    risks = [step / 100 for step in range(100)]
    costs = [sum(risk >= threshold_for(missed, "ro", "en") for risk in risks) for missed in (0, 0.1, 0.5)]
    assert len(risks) == costs[0] > costs[1] > costs[2] > 0


@needs_shared
def test_the_shipped_risks_are_those_that_a_verdict_would_give(aligner):
    shipped = json.loads(SHIPPED.read_bytes())["en-zh"]
    assert mean(held_out_risks(SHARED / "data", "en-zh", aligner)) == pytest.approx(mean(shipped), abs=0.015)


def test_the_sample_is_repeatable_and_in_order():
    picked = sample_to_review(range(1000), 50, seed=7)
    assert picked == sorted(set(picked)) == sample_to_review(range(1000), 50, seed=7)
    assert (len(picked), sample_to_review("ab", 50, seed=7)) == (50, ["a", "b"])
