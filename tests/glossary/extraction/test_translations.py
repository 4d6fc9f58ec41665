"""With the real encoder and library."""

import pytest

from dragoman.glossary import store
from dragoman.glossary.concepts import TermStatus
from dragoman.glossary.editing import accept_terms
from dragoman.glossary.extraction.candidates import find_candidates
from dragoman.glossary.extraction.corpus import Corpus, CorpusSegment
from dragoman.glossary.extraction.inconsistencies import find_inconsistencies
from dragoman.glossary.store import is_in_glossaries
from dragoman.library.policies import Provenance
from dragoman.memory.importing import import_memory
from dragoman.memory.store import create_memory
from dragoman.pipeline.files.corpora import read_corpus
from dragoman_messages.errors import DragomanError
from tests.glossary.extraction.texts import PAIRS, SOURCES, po, tmx, workbook
from tests.support import json_lines

EXPECTED = {"brake fluid": "Bremsflüssigkeit", "spark plug": "Zündkerze", "gearbox": "Getriebe"}


def entries(library, name):
    concepts = store.all_concepts(library, store.get_glossary(library, name).id)
    return [[(term.text, term.status) for term in concept.terms] for concept in concepts]


def test_a_memory_gives_translations_which_a_glossary_takes_from_the_table(dragoman, library, write, tmp_path):
    table = tmp_path / "terms.xlsx"
    done = dragoman("glossary", "extract", write(tmx(), "car.tmx"), "--json", "-o", table, "--into", "Drafts")
    found = {each["source"]: each for each in json_lines(done.stdout)}
    assert {term: each["target"] for term, each in found.items()} == EXPECTED
    assert found["brake fluid"]["translations"] == [
        {"target": "Bremsflüssigkeit", "count": 3}, {"target": "Bremsöl", "count": 1},
    ]  # fmt: skip
    assert all(tuple(example.values()) in PAIRS for example in found["gearbox"]["examples"])
    assert [("gearbox", TermStatus.PREFERRED), ("Getriebe", TermStatus.UNAPPROVED)] in entries(library, "Drafts")
    dragoman("glossary", "import", "Car", table)
    assert {source: target for (source, _), (target, _) in entries(library, "Car")} == EXPECTED
    assert "--force" in dragoman("glossary", "extract", tmp_path / "car.tmx", "-o", table, expect=1).stderr
    assert "would replace" in dragoman("glossary", "extract", table, "-o", table, "--force", expect=2).stderr


def test_a_document_gives_a_table_without_a_glossarys_terms(dragoman, write):
    document, known = write("\n".join(SOURCES), "car.txt"), write("en,de\nSpark plugs,Zündkerzen\nbrake fluid,Öl\n")
    done = dragoman("glossary", "extract", document, "--glossary", write("en,de\nbrake fluid,Öl\n", "one.csv"))
    assert [line.split("  ")[0] for line in done.stdout.splitlines()] == ["Term", "spark plug", "gearbox"]
    assert "left out: 1" in done.stderr
    done = dragoman("glossary", "extract", document, "--glossary", known, "--json")
    assert [each["source"] for each in json_lines(done.stdout)] == ["gearbox"]


def test_a_bilingual_file_shows_where_a_term_has_another_translation(dragoman, write):
    [found] = json_lines(dragoman("glossary", "inconsistencies", write(po(), "car.po"), "--json").stdout)
    assert found["source"] == "brake fluid"
    assert [(each["target"], each["segments"]) for each in found["translations"]] == [
        ("Bremsflüssigkeit", [1, 2, 3]), ("Bremsöl", [4]),
    ]  # fmt: skip


def test_a_noun_that_became_a_verb_is_no_other_translation():
    pairs = [
        ("The backup is running.", "Die Datensicherung läuft."),
        ("The backup has failed.", "Die Datensicherung ist fehlgeschlagen."),
        *((f"Make a backup of {count} files.", f"Bitte {count} Dateien sichern.") for count in (2, 3)),
        *((f"The backup takes {count} hours.", f"Die Datensicherung dauert {count} Stunden.") for count in (2, 3)),
        ("Do a backup now.", "Jetzt sichern."),
    ]
    assert find_inconsistencies(Corpus("en", "de", [CorpusSegment(*pair) for pair in pairs])) == []


def test_a_translation_of_several_words_comes_whole():
    pairs = [
        ("Insert the memory card.", "Insérez la carte mémoire."),
        ("The memory cards are new.", "Les cartes mémoire sont neuves."),
        ("I have lost my memory card.", "J’ai perdu ma carte mémoire."),
        ("Open the databases.", "Ouvrez les bases de données."),
        ("The databases are empty.", "Les bases de données sont vides."),
        ("We use a database.", "Nous utilisons une base de données."),
    ]
    found = find_candidates(Corpus("en", "fr", [CorpusSegment(*pair) for pair in pairs]))
    expected = {"memory card": "carte mémoire", "database": "base de données"}
    assert {each.term: each.translation for each in found} == expected


@pytest.mark.parametrize(
    ("language", "term", "translation", "seen"),
    [
        ("de", "unlisted group", "nicht aufgelistete Gruppe", "nicht aufgelistete Gruppe"),
        ("fr", "wireless mouse", "souris sans fil", "souris sans fil"),
        ("fr", "expenditure", "dépenses", "dépenses"),
        ("de", "insurer tariff", "Tarif des Versicherers", "Tarife des Versicherers"),
        ("de", "Analytics", "Analytics", "Analytics"),
    ],
)
def test_a_translation_has_the_form_that_a_glossary_would_list(language, term, translation, seen):
    frames = {
        "de": [("The {} is new.", "Die {} ist neu."), ("I check the {}.", "Ich prüfe die {}.")],
        "fr": [("We check the {}.", "Nous vérifions les {}."), ("He likes the {}.", "Il aime les {}.")],
    }[language]
    segments = [CorpusSegment(one.format(term), other.format(seen)) for one, other in frames * 2]
    assert {each.term: each.translation for each in find_candidates(Corpus("en", language, segments))}[
        term
    ] == translation


def test_a_memory_reads_the_same_by_file_and_by_name_and_in_either_direction(library, write):
    path, memory = write(tmx(), "car.tmx"), create_memory(library, "Car")
    import_memory(library, memory.id, path)
    tables = write(workbook([("English", "German"), *PAIRS]), "car.xlsx"), write(workbook(PAIRS), "bare.xlsx")
    for text in (path, memory.id, write(po(), "car.po"), *tables):
        assert [each[:2] for each in read_corpus(library, [text]).segments] == PAIRS
    for text in (path, memory.id):
        assert [each[1::-1] for each in read_corpus(library, [text], "de").segments] == PAIRS
        with pytest.raises(DragomanError, match="no text into fr"):
            read_corpus(library, [text], None, "fr")


def test_a_sheet_that_is_yet_to_be_translated_is_a_document(library, write):
    sheet = write(workbook([("English", "German"), *zip(SOURCES, strict=True)]), "car.xlsx")
    assert [each.source for each in read_corpus(library, [sheet]).segments][2:] == SOURCES


def test_a_document_in_another_language_is_left_out_with_a_notice(library, write):
    notices, german = [], write("\n".join(target for _, target in PAIRS), "de.txt")
    corpus = read_corpus(library, [write("\n".join(SOURCES), "en.txt"), german], notify=notices.append)
    assert [each.source for each in corpus.segments] == SOURCES
    assert "German" in notices[0]


def test_accepting_never_overrules_the_glossary(library):
    glossary = store.create_glossary(library, "Car").id

    def accept(pairs):
        return accept_terms(library, glossary, [(*pair, Provenance()) for pair in pairs], "en", "de")

    assert accept([("gearbox", "Getriebe"), ("clutch", "")]) == 2
    again = [("Gearbox", "Getriebe"), ("gearbox", "Schaltgetriebe"), ("clutch", "Kupplung")]
    assert accept(again) == 2
    assert [terms[1:] for terms in entries(library, "Car")] == [
        [("Getriebe", TermStatus.PREFERRED), ("Schaltgetriebe", TermStatus.ADMITTED)],
        [("Kupplung", TermStatus.PREFERRED)],
    ]
    assert is_in_glossaries(library, [glossary], "en", "gearboxes")
    assert not is_in_glossaries(library, [glossary], "en", "gearbox oil")
