from dataclasses import replace

import pytest

from dragoman.glossary import store
from dragoman.glossary.concepts import Concept, Field, Term, TermStatus
from dragoman.glossary.editing import add_term
from dragoman.glossary.matching import Terminology
from dragoman.library.database import Library


def entry(source, *targets, subject=""):
    terms = [each if isinstance(each, Term) else Term(each, "de") for each in targets]
    return Concept((Term(source, "en"), *terms), (Field("subject", subject),) if subject else ())


def german(text, status):
    return Term(text, "de", status)


def texts(terms):
    return [term.text for term in terms]


@pytest.fixture
def job(library, glossary):
    def make(*glossaries, target="de", subject=""):
        return Terminology(library, [glossary(*concepts) for concepts in glossaries], "en-US", target, subject)

    return make


def test_the_longest_term_is_taken(terminology):
    terms = terminology(("disk", "Platte"), ("hard disk", "Festplatte"), ("hard disk drive", "Laufwerk"))
    hits = terms.find("A disk, a hard disk and two hard disk drives.")
    assert [hit.preferred.text for hit in hits] == ["Platte", "Festplatte", "Laufwerk"]


def test_a_hit_sorts_the_target_terms_by_status(job):
    targets = [german("Monitor", TermStatus.ADMITTED), "Bildschirm", german("Schirm", TermStatus.FORBIDDEN)]
    [hit] = job([entry("screen", *targets, german("Screen", TermStatus.UNKNOWN))]).find("Clean the screens.")
    assert (hit.span, hit.enforced, hit.preferred.text) == ((10, 17), True, "Bildschirm")
    assert (texts(hit.admitted), texts(hit.forbidden), texts(hit.offered)) == (["Monitor"], ["Schirm"], ["Screen"])


@pytest.mark.parametrize(
    ("target", "language", "source", "enforced"),
    [
        ("Ablauf", "de", "Drain the tank, then clean the drain.", [False, True]),
        ("Ablauf", "de", "It drains slowly, and you must not drain it.", [False, False]),
        ("orifice de vidange", "fr", "Water can drain away.", [False]),
        ("Ablauf", "de", "Where can drains be fitted? Drain cover. Go to drain A.", [True, True, True]),
        ("Ablauf", "de", "This is the drain the plumber fitted.", [True]),
        ("entleeren", "de", "Drain the tank, then clean the drain.", [True, False]),
        ("vidanger", "fr", "Drain the tank with the Drain button.", [True, True]),
        ("排水口", "ja", "Drain the tank.", [True]),
    ],
)
def test_a_term_is_only_offered_for_another_part_of_speech(job, target, language, source, enforced):
    terms = job([entry("drain", Term(target, language))], target=language)
    assert [hit.enforced for hit in terms.find(source)] == enforced


def test_the_part_of_speech_chooses_between_entries(job):
    noun, verb = (
        entry("drain", Term(text, "ja")).with_field("pos", pos) for text, pos in (("口", "n."), ("抜く", "verb"))
    )
    hits = job([noun, verb], target="ja").find("Drain the tank, then clean the drain.")
    assert [(texts(hit.accepted), hit.enforced) for hit in hits] == [(["抜く"], True), (["口"], True)]


def test_unapproved_terms_are_only_offered(job):
    [hit] = job([entry("screen", german("Anzeige", TermStatus.UNAPPROVED))]).find("screen")
    assert (hit.enforced, hit.preferred, texts(hit.offered)) == (False, None, ["Anzeige"])


def test_one_term_on_three_rows_is_one_hit_that_needs_any_of_them(job):
    terms = job([entry("run", "Lauf"), entry("run", "Ausführung"), entry("run", "Durchlauf")])
    [hit] = terms.find("the run")
    assert (hit.enforced, len(hit.senses), texts(hit.rivals)) == (True, 3, ["Ausführung", "Durchlauf"])
    assert terms.find_used(hit, "die Ausführungen") == (4, 16)
    assert terms.find_missing([hit], "etwas anderes") == [hit]


def test_rows_that_rate_the_terms_of_one_source_are_one_sense(job):
    rows = [german("Schirm", TermStatus.FORBIDDEN), german("Monitor", TermStatus.ADMITTED), "Bildschirm"]
    [hit] = job([entry("screen", row) for row in rows]).find("screen")
    assert (hit.enforced, texts(hit.accepted), texts(hit.forbidden)) == (True, ["Bildschirm", "Monitor"], ["Schirm"])


def test_priority_then_subject_settle_the_sense(job):
    senses = [entry("bank", "Ufer", subject="Geography"), entry("bank", "Bank", subject="Law; Finance")]
    [by_subject] = job(senses, subject="finance").find("bank")
    [by_priority] = job([entry("bank", "Geldinstitut")], senses, subject="finance").find("bank")
    assert (by_subject.enforced, texts(by_subject.accepted), texts(by_subject.offered)) == (True, ["Bank"], ["Ufer"])
    assert (by_priority.enforced, texts(by_priority.accepted)) == (True, ["Geldinstitut"])


def test_a_higher_glossary_forbids_what_a_lower_one_prefers(job):
    [hit] = job([entry("screen", german("Schirm", TermStatus.FORBIDDEN))], [entry("screen", "Schirm")]).find("screen")
    assert (hit.enforced, hit.accepted, texts(hit.forbidden)) == (False, (), ["Schirm"])


def test_do_not_translate(job):
    terms = job([Concept((Term("Word", "en", TermStatus.DO_NOT_TRANSLATE),))])
    [hit] = terms.find("Type a word in Word.")
    assert (hit.span, hit.do_not_translate, hit.enforced) == ((15, 19), True, True)
    assert terms.find_missing([hit], "Geben Sie ein Wort ein.") == [hit]
    assert terms.find_missing([hit], "im Word-Dokument") == []


def test_the_nearest_regional_variant_is_taken(job):
    both = [entry("screen", Term("ecrã", "pt-PT"), Term("tela", "pt-BR"))]
    assert texts(job(both, target="pt-PT").find("screen")[0].accepted) == ["ecrã"]
    assert texts(job(both, target="pt").find("screen")[0].accepted) == ["tela"]
    [other] = job([entry("screen", Term("ecrã", "pt-PT"))], target="pt-BR").find("screen")
    assert other.doubt == "another regional variant"
    assert job([entry("screen", Term("屏幕", "zh-CN"))], target="zh-TW").find("screen") == []


def test_a_job_between_two_variants_of_a_language(job):
    [hit] = job([Concept((Term("elevator", "en-US"), Term("lift", "en-GB")))], target="en-GB").find("elevator or lift")
    assert texts(hit.accepted) == ["lift"]


def test_compounds_and_derived_words_are_not_enforced(terminology):
    [part] = terminology(("Hand", "hand"), source="de", target="en").find("der Handschuh")
    assert part.doubt == "part of a compound"
    assert not any(hit.enforced for hit in terminology(("building", "Gebäude")).find("We build it."))


def test_placeholders_and_addresses_hold_no_terms(terminology):
    assert terminology(("server", "Server")).find("See {server} at https://example.com/server or server_name.") == []


@pytest.mark.parametrize(
    ("allowed", "forbidden", "translation", "is_used", "banned"),
    [
        ("Bildschirm", "Schirm", "die Bildschirme", True, []),
        ("Bildschirm", "Schirm", "die Bildschirmgröße", True, []),
        ("Bildschirm", "Schirm", "des Schirms", False, ["Schirms"]),
        ("Schirm", "Bildschirm", "die Bildschirme", False, ["Bildschirme"]),
        ("E-Mail", "Email", "eine E-Mail", True, []),
        ("E-Mail", "Email", "zwei E-Mails", True, []),
        ("E-Mail", "Email", "eine Email", False, ["Email"]),
        ("E-Mail", "Email", "zwei Emails", False, ["Emails"]),
        ("WLAN", "Wlan", "das Wlan", False, ["Wlan"]),
        ("Internet", "internet", "das Internet", True, []),
        ("Internet", "internet", "das internet", False, ["internet"]),
    ],
)
def test_forbidden_terms_are_told_from_allowed_ones(job, allowed, forbidden, translation, is_used, banned):
    terms = job([entry("thing", allowed, german(forbidden, TermStatus.FORBIDDEN))])
    hits = terms.find("the thing")
    assert (terms.find_used(hits[0], translation) is not None) == is_used
    assert [translation[slice(*use.span)] for use in terms.find_forbidden(hits, translation)] == banned


def test_a_forbidden_term_counts_only_for_its_concept_unless_it_has_no_source_term(job):
    terms = job(
        [entry("screen", german("Schirm", TermStatus.FORBIDDEN)), Concept((german("billig", TermStatus.FORBIDDEN),))]
    )
    uses = terms.find_forbidden(terms.find("a cheap umbrella"), "ein billiger Schirm")
    assert [(use.term.text, use.hit) for use in uses] == [("billig", None)]


def test_every_change_is_seen_by_the_next_lookup_elsewhere(library, glossary, home):
    glossary_id = glossary()
    terms = Terminology(library, [glossary_id], "en", "de")
    assert terms.find("hard disks") == []
    with Library(home) as other:
        concept = add_term(other, glossary_id, Term("hard disk", "en"), Term("Platte", "de"))
        assert texts(terms.find("hard disks")[0].accepted) == ["Platte"]
        concept = add_term(other, glossary_id, Term("Hard disk", "en"), Term("Festplatte", "de"))
        assert texts(terms.find("hard disks")[0].accepted) == ["Festplatte", "Platte"]
        store.save_concept(other, glossary_id, replace(concept, terms=(Term("drive", "en"), *concept.terms[1:])))
        assert (len(terms.find("hard disks")), len(terms.find("drives"))) == (0, 1)
        store.delete_concepts(other, [concept.id])
        assert terms.find("drives") == []
    assert library.connection.execute("SELECT * FROM term_keys").fetchall() == []


def test_keys_from_other_stemmers_are_made_again(library, glossary):
    glossary_id = glossary(entry("screen", "Bildschirm"))
    library.connection.executescript("UPDATE glossaries SET keyed_with = '0'; UPDATE term_keys SET key = 'old'")
    assert len(Terminology(library, [glossary_id], "en", "de").find("screens")) == 1


def test_browsing_searches_terms_and_fields(library, glossary):
    glossary_id = glossary(
        entry("screen", "Bildschirm"), entry("Door", "TÜR", subject="100% wood"), entry("arm", "Arm")
    )

    def first_terms(text):
        return [each.terms[0].text for each in store.load_concepts(library, store.browse(library, glossary_id, text))]

    assert first_terms("") == ["arm", "Door", "screen"]
    assert first_terms("tür") == first_terms("%") == ["Door"]


@pytest.mark.parametrize(
    ("source", "target", "accepted"),
    [
        ("screen", "Bildschirm; Monitor", ["Bildschirm", "Monitor"]),
        ("screen", "Bildschirm / Monitor", ["Bildschirm", "Monitor"]),
        ("input/output", "Eingabe / Ausgabe", ["Eingabe / Ausgabe"]),
    ],
)
def test_choices_typed_into_one_cell_are_not_written_together(terminology, source, target, accepted):
    (hit,) = terminology((source, target)).find(f"Check the {source}.")
    assert [term.text for term in hit.accepted] == accepted
