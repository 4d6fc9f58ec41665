"""Drafts that follow the memory, the glossary and the brief, on the real model and its doubles."""

import re

import pytest

from dragoman.formats.units import Origin, Status
from dragoman.pipeline.drafts.attempts import Attempt
from dragoman.pipeline.drafts.steering import _is_garbled
from dragoman.pipeline.job import EngineChoice, Formality, Policy, TranslationBrief

MEMORY = [
    ("Click the button to enable the network printer.", "Betätigen Sie den Knopf, um den Netzdrucker zu aktivieren."),
    ("The tank holds 20 litres of water.", "Der Behälter fasst 20 Liter Wasser."),
    ("The door of the cabinet is open at night.", "Die Tür des Schaltschranks ist nachts offen."),
    ("How to take Cialis with water", "Wie ist Cialis mit Wasser einzunehmen"),
]


def test_matches_are_reused_or_repaired_and_carry_the_change(drafts):
    exact, number, antonym, negation, name, new = drafts(
        "The tank holds 20 litres of water.",
        "The tank holds 1,250 litres of water.",
        "Click the button to disable the network printer.",
        "The door of the cabinet is not open at night.",
        "How to take Sebivo with water",
        "My dog sleeps.",
        memory=MEMORY,
    )
    assert (exact.origin, exact.match, exact.status) == (Origin.MEMORY, 100, Status.DRAFT)
    assert (number.origin, number.target.plain) == (Origin.MEMORY, "Der Behälter fasst 1.250 Liter Wasser.")
    assert antonym.target.plain.startswith("Betätigen Sie den Knopf, um den Netzdrucker ")
    assert " aktivieren" not in antonym.target.plain
    assert antonym.origin is Origin.REPAIR
    assert antonym.reason == f"follows the {antonym.match}% match"
    assert "nicht" in negation.target.plain
    assert "Schaltschranks" in negation.target.plain
    assert name.target.plain == "Wie ist Sebivo mit Wasser einzunehmen"
    assert (new.origin, new.match) == (Origin.NMT, None)


def test_a_number_that_changes_the_grammar_goes_through_the_model(drafts):
    memory = [("We waited for a period of 1 year(s).", "Wir warteten für einen Zeitraum von 1 Jahr.")]
    (draft,) = drafts("We waited for a period of 3 year(s).", memory=memory)
    assert draft.origin is Origin.REPAIR
    assert draft.reason.startswith("follows")
    assert draft.risk is not None


def test_without_a_model_a_fuzzy_match_is_never_delivered(t5_drafts):
    sources = MEMORY[0][0], "Click the button to disable the network printer."
    for options in ({"engine": EngineChoice.NONE}, {"policy": Policy.NO_MACHINE, "engine": EngineChoice.NMT}):
        exact, fuzzy = t5_drafts(*sources, memory=MEMORY, models=("no/such-model",), **options)
        assert exact.target.plain == MEMORY[0][1]
        assert (fuzzy.target, fuzzy.status) == (None, Status.NEW)
        assert fuzzy.match >= 70


def test_terms_are_used_and_forbidden_ones_are_not(drafts):
    glossary = [
        ("computer", "Rechenanlage", "preferred"),
        ("car", "Kraftwagen", "preferred"),
        ("car", "Auto", "forbidden"),
        ("Blue House", "Blue House", "preferred"),
    ]
    found = drafts(
        "The computer is old.", "He sold the car yesterday.", "We live in the Blue House.", glossary=glossary
    )
    assert re.match(r"(Die|Diese) Rechenanlage \w", found[0].target.plain)
    assert re.search(r"(den|seinen) Kraftwagen", found[1].target.plain)
    assert "Blue House" in found[2].target.plain
    assert not any(finding.check == "terms" for draft in found for finding in draft.findings)


def test_a_term_with_two_rows_is_drafted_with_one_of_them(drafts):
    (draft,) = drafts("The computer is old.", glossary=[("computer", "Rechenanlage"), ("computer", "Rechenmaschine")])
    assert any(term in draft.target.plain for term in ("Rechenanlage", "Rechenmaschine"))


def test_a_remembered_translation_that_breaks_the_glossary_is_flagged(t5_drafts):
    (draft,) = t5_drafts(MEMORY[1][0], memory=MEMORY, glossary=[("tank", "Zisterne")])
    assert (draft.origin, draft.flagged) == (Origin.MEMORY, True)
    assert "Zisterne" in draft.findings[0].message


def test_formality_follows_the_brief_or_is_flagged(drafts):
    sources = "Can you open your book?", "Do you have a dog?", "You must close the door."
    found = drafts(*sources, brief=TranslationBrief(Formality.INFORMAL))
    assert all(("Sie" in draft.target.plain) == draft.flagged for draft in found)


def test_a_model_that_goes_on_after_an_example_is_led_to_the_other_register(t5_drafts):
    found = t5_drafts("Can you open your book?", "Do you have a dog?", brief=TranslationBrief(Formality.INFORMAL))
    assert any(re.search(r"(?i)\bdu\b", draft.target.plain) for draft in found)


@pytest.mark.parametrize(
    ("language", "formal", "informal", "is_garbled"),
    [
        ("de", "Haben Sie einen Hund?", "Habst du einen Hund?", True),
        ("de", "Haben Sie einen Hund?", "Haben du einen Hund?", True),
        ("de", "Haben Sie den Xylofax, den Sie mögen?", "Hast du den Xylofax, den du magst?", False),
        ("fr-CA", "Vous avez un chien.", "Tu ai un chien.", True),
        ("fr-CA", "Vous avez un chien.", "Tu as un chien.", False),
    ],
)
def test_the_other_register_is_not_taken_with_a_verb_that_is_wrong(language, formal, informal, is_garbled):
    assert _is_garbled(Attempt(informal), Attempt(formal), language) == is_garbled


def test_a_draft_has_the_apostrophe_of_print_unless_the_memory_or_a_program_has_the_other(t5_drafts):
    source, memory = "The water of the animal.", [("Good evening to all my friends", "Bonsoir à l'ami")]
    prose, program = t5_drafts(source, "The water of the animal is %s.", target="fr")
    (remembered,) = t5_drafts(source, target="fr", memory=memory)
    marks = [set(re.findall("['’]", draft.target.plain)) for draft in (prose, program, remembered)]
    assert marks == [{"’"}, {"'"}, {"'"}]


def test_swiss_german_has_no_sharp_s(drafts):
    (draft,) = drafts("The white house has a large garden in our street.", target="de-CH")
    assert ("ss" in draft.target.plain, "ß" in draft.target.plain) == (True, False)
