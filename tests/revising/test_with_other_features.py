"""Revising together with corrected sources, added formatting, parts left out and several languages."""

import docx
import pytest
from docx.shared import RGBColor

import dragoman as api
from dragoman.formats.libreoffice import find_libreoffice
from dragoman.formats.preview.blocks import UnitTemplate, within
from dragoman.operations import languages, revising, viewing
from dragoman.operations.preview import lay_out_document
from dragoman.projects import steps
from dragoman.projects.delivery.problems import problems
from dragoman.projects.edits import recutting
from dragoman.projects.edits.comments import add_comment
from dragoman.projects.edits.editing import save_target
from dragoman.projects.edits.source_correction import correct_source
from dragoman.projects.languages import differences
from dragoman.projects.project import all_languages, find_languages
from dragoman.projects.unit_texts import unit_texts
from tests.projects.commanding import project_command  # noqa: F401
from tests.projects.jobs import Work
from tests.revising.reviser import spelt_paragraphs
from tests.revising.test_bilingual import TRADOS, tracked
from tests.scripted_llm import no_dictionaries  # noqa: F401

BODY = "word/document.xml"


@pytest.fixture(autouse=True)
def no_models(tmp_path, monkeypatch, no_dictionaries):  # noqa: F811
    """Rule checks are enough here, and start no process."""
    monkeypatch.setenv("DRAGOMAN_MODELS", str(tmp_path / "no models"))


def correct(work, at, text):
    correct_source(work.library, work.ids[at], work.rows[at].parse(text))


def test_splitting_and_merging_an_sdlxliff_keeps_corrections(start):
    work = start(TRADOS, file="a.sdlxliff")
    correct(work, 0, "Please press <1>Start</1> and then wait.")
    correct(work, 1, "Wash it<1/> well every month.")
    correct(work, 2, "Enjoy it.")
    recutting.split(work.library, work.ids[0], len("Please press Start "))
    assert work.sources == ["Please press <1>Start</1>", "and then wait.", "Wash it<1/> well every month.", "Enjoy it."]
    assert ">and wait.</mrk>" in work.delivered
    recutting.merge(work.library, work.ids[1])
    assert work.sources[1:] == ["and then wait. Wash it<1/> well every month.", "Enjoy it."]
    assert not any(words in tracked(work).decode() for words in ("Please", "then", "Wash", "Enjoy it"))
    steps.undo(work.library, work.project.id)
    assert work.sources[1:3] == ["and then wait.", "Wash it<1/> well every month."]


def word_file(path, heading, code, *runs, style="macro"):
    """Every second run is bold."""
    document = docx.Document()
    document.add_heading(heading)
    document.add_paragraph(code, style)
    paragraph = document.add_paragraph()
    for at, text in enumerate(runs):
        paragraph.add_run(text).bold = at % 2 == 1 or None
    document.save(path)
    return path


@pytest.fixture
def manual(tmp_path):
    return word_file(tmp_path / "manual.docx", "The pump", "print it", "Press Start now. Then wait a little.")


@pytest.fixture
def pair(library, context, manual, tmp_path):
    api.create_project("job", manual, source="en", to="de", leave_out="style:macro")
    work = Work(library, find_languages(library, "job")[0], tmp_path)
    runs = "Drücke jetzt ", "Start", ". Warte dann ein wenig."
    path = word_file(tmp_path / "Handbuch.docx", "Die Pumpe", "print it", *runs, style="Normal")
    revising.add_translation(context, work.project, work.document, path)
    return work


def test_a_word_pair_has_places_leaves_parts_out_and_takes_formatting(pair):
    assert pair.targets == ["Die Pumpe", "Drücke jetzt <+b>Start</+b>.", "Warte dann ein wenig."]
    assert str(pair.rows[0].place) == "Heading 1"
    ids = pair.ids
    correct(pair, 2, "Then wait a while.")
    pair.confirm(2, "Warte <+b>dann</+b> eine Weile.")
    plain = api.open_project("job").export(pair.folder / "out")[0].read_bytes()
    assert spelt_paragraphs(plain, BODY)[1:] == ["print it", "Drücke jetzt *Start. Warte *dann eine Weile."]
    last = spelt_paragraphs(tracked(pair), BODY)[2]
    assert last == "Drücke jetzt *Start. Warte *~dann [-ein wenig-][+eine Weile+]."
    assert pair.ids == ids
    bold = pair.rows[1].target
    save_target(pair.library, ids[1], bold.replaced(0, len("Drücke"), "Wähle"))
    assert spelt_paragraphs(tracked(pair), BODY)[2].startswith("[-Drücke-][+Wähle+] jetzt *Start. ")
    pair.type(1, "Drücke <+b>jetzt</+b> Start.")
    assert spelt_paragraphs(tracked(pair), BODY)[2].startswith("Drücke *~jetzt ~Start. ")


def test_the_translators_comments_are_notes_and_their_formatting_is_no_error(library, context, manual, tmp_path):
    runs = "Drücke jetzt Start. ", "Warte", " dann ein wenig."
    path = word_file(tmp_path / "manual.de.docx", "Die Pumpe", "print it", *runs)
    source, translation = docx.Document(manual), docx.Document(path)
    translation.paragraphs[2].runs[1].font.color.rgb = RGBColor(200, 0, 0)
    translation.add_comment(translation.paragraphs[2].runs[2], "Wie lange?", "Tom")
    for document, text, file in ((source, "Which pump?", manual), (translation, "Welche Pumpe?", path)):
        document.add_comment(document.paragraphs[0].runs[0], text, "Client")._comment_elm.date = None
        document.save(file)
    api.create_project("job", manual, source="en", to="de", leave_out="style:macro")
    work = Work(library, find_languages(library, "job")[0], tmp_path)
    revising.add_translation(context, work.project, work.document, path)
    assert [row.notes for row in work.rows] == [(), (), ("Tom: Wie lange?",), ()]
    assert (work.sources[3], work.targets[3]) == ("Which pump?", "Welche Pumpe?")
    work.type(2, work.targets[2].replace("dann", "nun"))
    work.type(1, "")
    found = problems(library, work.project)
    assert (found.faulty, found.cleared) == ([], [work.ids[1]])
    assert lay_out_document(context, work.document).packed
    delivered = api.open_project("job").export(tmp_path, tracked=True, allow_errors=True)[0]
    comments = [(each.author, each.text) for each in docx.Document(delivered).comments]
    assert (delivered.name, comments) == (
        "manual.de.revised.docx",
        [("Tom", "Wie lange?"), ("Client", "Welche Pumpe?")],
    )


def test_a_word_pair_is_previewed_as_its_translation(pair, context):
    preview = lay_out_document(context, pair.document)
    blocks = [preview.strip(at).block for at in range(len(preview.packed))]
    heading, first, _ = (each for each in within(blocks) if isinstance(each, UnitTemplate))
    assert (heading.style.bold, first.style.bold, first.pairs) == (True, False, {1: {"bold": True}})
    parts = unit_texts(pair.library, pair.document.id, [first.number], {})[first.number]
    assert "".join(str(each.part) for each in parts) == "Drücke jetzt <+b>Start</+b>."


def test_a_word_pair_opens_as_its_two_files(pair, context, manual):
    pair.type(0, "Unsere Pumpe")
    arguments = context, pair.project, pair.document, pair.folder / "copies"
    original, trial = (viewing.copy_to_open(*arguments, translated=each) for each in (False, True))
    assert (original.name, original.read_bytes()) == ("manual.original.docx", manual.read_bytes())
    assert (trial.name, docx.Document(trial).paragraphs[0].text) == ("Handbuch.de.trial.docx", "Unsere Pumpe")


@pytest.mark.skipif(not find_libreoffice(), reason="LibreOffice is not installed")
def test_the_true_pages_of_a_word_pair_are_of_its_two_files(pair, context):
    pages = viewing.true_pages(context, pair.project, pair.document, pair.folder / "copies", pair.ids[1])
    assert [each.page for each in pages] == [0, 0]


def test_another_language_gets_only_the_source_of_a_word_pair(pair, context):
    french, added = languages.add_language(context, pair.project, "fr")
    work = Work(pair.library, french, pair.folder)
    assert (added.failures, work.document.name, work.sources, set(work.targets)) == (
        [],
        "manual.docx",
        pair.sources,
        {""},
    )
    assert differences(pair.library, all_languages(pair.library, french.id)) == []


def test_all_languages_are_delivered_with_tracked_changes(library, manual, tmp_path, project_command):  # noqa: F811
    handle = api.create_project("job", manual, source="en", to=["de", "fr"], leave_out=["style:macro"])
    works = [Work(library, each, tmp_path) for each in find_languages(library, "job")]
    correct(works[0], 2, "Then wait a while.")
    for work, heading in zip(works, ("Die <+b>Pumpe</+b>", "La pompe"), strict=True):
        work.confirm(0, heading)
        work.confirm(1, "Los <+b>Start</+b>.")
        add_comment(library, work.ids[2], "Unclear.", for_client=True)
    project_command("export", "job", "--tracked", "-o", "typed", expect=3)
    paths = handle.export(tmp_path / "called", tracked=True, allow_errors=True)
    for path in (*paths, *(tmp_path / "typed").glob("*/*.docx")):
        heading, code, last = spelt_paragraphs(path.read_bytes(), BODY)
        assert (heading[:5], code) == ("[-The", "print it")
        assert last == "[-Press-][+Los+] *~Start[- now-]. Then wait a little."


def test_leave_out_is_checked(manual):
    with pytest.raises(api.DragomanError, match="nonsense"):
        api.create_project("job", manual, source="en", to="de", leave_out="nonsense")
