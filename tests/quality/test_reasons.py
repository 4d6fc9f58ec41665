"""A high risk comes with a place, and words that were only copied add to it."""

import pytest

from dragoman.alignment.aligner import Aligner
from dragoman.quality.leftovers import leftovers_of
from dragoman.quality.scoring import Scorer, TranslationToScore
from dragoman.text.tagged import Tag, TagKind, Text

SOURCE = "The supplier must deliver the goods to the warehouse before the end of March."
TITLE = "Wrought Iron Garden Fences With Hidden Hinges"


@pytest.fixture
def score():
    with Aligner() as aligner, Scorer(("en", "de"), aligner) as scorer:
        yield lambda source, target, by_machine=True: next(
            scorer.scores([TranslationToScore(source, target, by_machine)])
        )


def test_a_wrong_word_is_named_on_both_sides(score):
    line_break = Tag(TagKind.BREAK, 1)
    source = Text.of(["The supplier", line_break, SOURCE[13:]])
    wrong = Text.of(["Der Lieferant", line_break, "muss die Pferde vor Ende März an das Krankenhaus verkaufen."])
    finding = score(source, wrong).findings[0]
    assert finding.code == "risk.high"
    said, written = source.plain[slice(*finding.source_span)], wrong.plain[slice(*finding.target_span)]
    assert {"Pferde": "goods", "Krankenhaus": "warehouse", "verkaufen": "deliver"}[written] in said
    assert finding.message == f"“{written}” may be the wrong translation of “{said}”"


def test_words_left_out_are_named(score):
    finding = score(Text(SOURCE), Text("Der Lieferant muss die Waren liefern.")).findings[0]
    assert finding.message.endswith("may have no translation")
    assert "March" in SOURCE[slice(*finding.source_span)]


def test_a_machine_that_copies_a_title_is_flagged_and_a_name_or_a_persons_copy_is_not(score):
    finding = score(Text(TITLE), Text(TITLE)).findings[0]
    assert finding.message.endswith("seems to be left untranslated")
    assert "Wrought Iron" in TITLE[slice(*finding.target_span)]
    assert not score(Text("Mozilla Firefox"), Text("Mozilla Firefox")).flagged
    assert score(Text(TITLE), Text(TITLE), by_machine=False).risk is None


def test_names_loan_words_variables_and_approved_terms_are_no_leftovers():
    def left(source, target, *approved):
        return leftovers_of(Text(source), Text(target), ("en", "de"), approved)

    assert not left("Anna books the hotel in Berlin online.", "Anna bucht das Hotel in Berlin online.").share
    assert not left("Open {hidden} at https://example.org/fences", "{hidden} unter https://example.org/fences").share
    assert left("Buy hidden hinges", "Hidden Hinges kaufen") == (0.5, (0, 13))
    assert not left("Buy hidden hinges", "Hidden Hinges kaufen", (0, 13)).share
