"""Revising a Word file, alone or beside its source."""

import io

import docx
import pytest
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import OxmlElement
from docx.oxml.ns import qn

from dragoman.formats.export import translated_bytes
from dragoman.formats.reading import read_bytes
from dragoman.formats.tracking import finished_file
from dragoman.formats.units import Translation
from dragoman.operations import revising
from dragoman.pipeline.job import Job
from dragoman.projects import steps
from dragoman.projects.delivery.translations import translated
from dragoman.projects.edits.comments import add_comment
from dragoman.projects.intake.adding import add_file
from dragoman.projects.project import create_project
from dragoman.projects.review.received import received
from dragoman.text.tagged import Text
from dragoman.text.tracking import changes_in
from dragoman_messages.errors import DragomanError
from tests.formats.ooxml.building import find, paragraph, run, word_file
from tests.formats.ooxml.word_markup import field
from tests.projects.jobs import Work
from tests.revising.reviser import ME, spelt_paragraphs
from tests.revising.test_bilingual import settle, tracked

BODY = "word/document.xml"
BOLD = "<w:b/>"
BY_TOM = 'w:author="Tom" w:date="2025-01-02T03:04:00Z"'
DELETED = f'<w:del w:id="1" {BY_TOM}><w:r><w:delText>oft</w:delText></w:r></w:del>'
INSERTED = f'<w:ins w:id="2" {BY_TOM}>{run("jeden ")}</w:ins><w:ins w:id="3" {BY_TOM}>{run("Monat")}</w:ins>'
SOURCE = [
    paragraph("Press ", run("Start", BOLD), " on the panel. Then wait for the green light."),
    paragraph("Clean the filter every month. Do not use soap."),
    paragraph("Keep the receipt."),
]
TRANSLATION = [
    paragraph("Drücke ", run("Start", BOLD), " auf dem Bedienfeld. Warte dann auf das grüne Licht."),
    paragraph("Reinige das Sieb ", DELETED, INSERTED, ". Nimm keine Seife."),
    paragraph("Bewahre den Beleg auf."),
]


def link(text):
    return f'<w:hyperlink w:anchor="{text}">{run(text)}</w:hyperlink>'


def note(number):
    return run(f'<w:footnoteReference w:id="{number}"/>')


def revision_of(body, *targets):
    original = word_file(body)
    pairs = zip(original.units, targets, strict=False)
    translations = {unit.address: Translation(Text.parse(text, unit.source)) for unit, text in pairs}
    return finished_file(original, translated_bytes(original, translations, "de", "de"), "de", {}, ME)


@pytest.fixture
def pair(library, context, tmp_path):
    def make(source=SOURCE, translation=TRANSLATION):
        work = Work(library, create_project(library, "job", Job("en", "de")), tmp_path)
        for name, body in (("manual.docx", source), ("Handbuch.docx", translation)):
            (tmp_path / name).write_bytes(word_file("".join(body)).data)
            add_file(library, work.project, tmp_path / name)
        revising.add_translation(context, work.project, work.document, tmp_path / "Handbuch.docx")
        return work

    return make


@pytest.mark.parametrize(
    ("content", "target", "spelt"),
    [
        (
            ["Ein ", run("gutes", BOLD), " Wort."],
            "Ein <1>schönes</1> Wort!",
            "Ein [-*gutes-][+*schönes+] Wort[-.-][+!+]",
        ),
        (["Ein ", run("gutes", BOLD), " Wort."], "Ein gutes <1>Wort</1>.", "Ein ~gutes *~Wort."),
        ([link("a"), " und ", link("b")], "<2>b</2> und <1>a</1>", "[+b und +]<a>[- und b-]"),
        (["Seite ", field("PAGE", result="3"), " hier"], "Hier Seite <1/>", "[+Hier +]Seite 3[- hier-]"),
    ],
)
def test_words_formatting_links_and_fields_are_tracked(content, target, spelt):
    data = revision_of(paragraph(*content), target).data
    assert spelt_paragraphs(data) == [spelt]
    marks = find(read_bytes("a.docx", data), "//w:ins | //w:del | //w:rPrChange")
    assert {tuple(mark.values()[1:]) for mark in marks} == {(ME.name, "2026-03-04T05:06:07Z")}
    assert len({mark.values()[0] for mark in marks}) == len(marks)


def test_a_moved_simple_field_or_link_is_tracked_whole():
    page = f'<w:fldSimple w:instr="PAGE">{run("3")}</w:fldSimple>'
    body = paragraph(link("a"), " und ", link("b"), " auf ", page, " bei ", link("c"))
    file = read_bytes("a.docx", revision_of(body, "<3/>: <4>c</4>, <1>a</1> und <2>b</2>").data)
    assert spelt_paragraphs(file.data) == ["[+3: c, +]<a> und <b>[- auf 3 bei c-]"]
    for codes in ("//w:ins//w:instrText", "//w:del//w:delInstrText"):
        assert [each.text for each in find(file, codes)] == ["PAGE", r' HYPERLINK \l "c" ']
    assert find(file, "//w:fldSimple | //w:p/w:r/w:fldChar") == []


def test_a_moved_link_keeps_its_address():
    document = docx.Document()
    content = document.add_paragraph()._p
    for name in "ab":
        relation = document.part.relate_to(f"https://example.org/{name}", RELATIONSHIP_TYPE.HYPERLINK, is_external=True)
        content.append(OxmlElement("w:hyperlink", {qn("r:id"): relation}))
        content[-1].add_r().text = name
        content.add_r().text = " da "
    document.save(data := io.BytesIO())
    original = read_bytes("a.docx", data.getvalue())
    (unit,) = original.units
    moved = {unit.address: Translation(Text.parse("<2>b</2> da <1>a</1> da ", unit.source))}
    file = read_bytes(
        "a.docx", finished_file(original, translated_bytes(original, moved, "de", "de"), "de", {}, ME).data
    )
    codes = {each.text for each in find(file, "//w:instrText | //w:delInstrText", BODY)}
    assert codes == {' HYPERLINK "https://example.org/b" '}


def test_the_read_back_notices_a_field_that_is_left_behind(monkeypatch):
    monkeypatch.setattr("dragoman.formats.ooxml.word.tracked.as_complex_field", lambda *arguments: None)
    body = paragraph(link("a"), " auf Seite ", f'<w:fldSimple w:instr="PAGE">{run("3")}</w:fldSimple>')
    with pytest.raises(DragomanError, match="did not read back"):
        revision_of(body, "Seite <2/>: <1>a</1>")


def test_notes_that_change_places_are_refused_and_not_written_twice():
    with pytest.raises(DragomanError, match="cannot track"):
        revision_of(paragraph("Eins", note(1), " und zwei", note(2), " hier"), "Zwei<2/> und eins<1/> hier")


def test_a_change_where_word_tracks_none_is_named():
    picture = run('<w:drawing><wp:inline><wp:docPr id="1" descr="Ein Hund"/></wp:inline></w:drawing>')
    assert revision_of(paragraph("Bild ", picture), "Foto <1/>", "Eine Katze").untracked == ("Eine Katze",)


def test_two_word_files_are_revised_by_sentence_and_delivered_as_the_translation(pair):
    work = pair()
    assert list(zip(work.sources, work.targets, strict=True)) == [
        ("Press <1>Start</1> on the panel.", "Drücke <1>Start</1> auf dem Bedienfeld."),
        ("Then wait for the green light.", "Warte dann auf das grüne Licht."),
        ("Clean the filter every month. Do not use soap.", "Reinige das Sieb jeden Monat. Nimm keine Seife."),
        ("Keep the receipt.", "Bewahre den Beleg auf."),
    ]
    work.confirm(1, "Warte auf das grüne Licht.", reviewed=True)
    work.confirm(2, "Reinige das Sieb jeden Monat. Nimm nie Seife.", reviewed=True)
    add_comment(work.library, work.ids[1], "Shorter.", for_client=True)
    assert spelt_paragraphs(tracked(work)) == [
        "Drücke *Start auf dem Bedienfeld. Warte [-dann -]auf das grüne Licht.",
        "Reinige das Sieb [-oft-][+jeden +][+Monat+]. Nimm [-keine-][+nie+] Seife.",
        "Bewahre den Beleg auf.",
    ]
    assert len(find(read_bytes("a.docx", tracked(work)), "//w:commentReference")) == 1
    untracked = spelt_paragraphs(translated(work.library, work.project, work.document))
    assert untracked[1] == "Reinige das Sieb [-oft-][+jeden +][+Monat+]. Nimm nie Seife."
    assert ("Then wait for the green light.", "Warte auf das grüne Licht.") in work.remembered


def test_the_translations_own_changes_are_decided_on(pair):
    work = pair()
    target = received(work.library, work.project)[work.ids[2]]
    assert [(it.author, str(text)) for it, text in changes_in(target).items()] == [
        ("Tom", "oft"),
        ("Tom", "jeden Monat"),
    ]
    settle(work, 2, 0, accept=False)
    assert spelt_paragraphs(tracked(work))[1] == work.targets[2] == "Reinige das Sieb oft. Nimm keine Seife."


def test_adding_a_translation_can_be_undone_and_a_wrong_file_is_refused(pair, context, tmp_path):
    work = pair()
    steps.undo(work.library, work.project.id)
    assert (work.document.name, set(work.targets)) == ("manual.docx", {""})
    with pytest.raises(DragomanError, match="seems to be in English"):
        revising.add_translation(context, work.project, work.document, tmp_path / "manual.docx")
    work.type(0, "Meins")
    with pytest.raises(DragomanError, match="put aside"):
        revising.add_translation(context, work.project, work.document, tmp_path / "Handbuch.docx")


def test_paragraphs_that_one_file_lacks_are_found_by_meaning(pair):
    omitted = paragraph("The guarantee ends after two years, and does not cover damage by frost.")
    added = paragraph("Übersetzt von einem Büro in Leipzig im Auftrag des Verlags.")
    work = pair([SOURCE[0], omitted, *SOURCE[1:]], [*TRANSLATION, paragraph(), added])
    assert [(bool(row.source.plain), row.status) for row in work.rows][2::3] == [(True, "locked"), (False, "draft")]
    assert work.targets[4] == "Bewahre den Beleg auf."
    work.confirm(5, "Übersetzt in Leipzig.")
    assert "[-" in spelt_paragraphs(tracked(work))[-1]
    assert work.remembered == []
