"""Places, added formatting and omissions through the life of a project."""

import io
import json

import docx
import pytest

from dragoman.formats.archive import Archive
from dragoman.formats.reading import read_bytes
from dragoman.library.database import Library
from dragoman.operations import delivery
from dragoman.operations.context import JobContext
from dragoman.operations.places import store_missing_places
from dragoman.pipeline.job import Job
from dragoman.projects.delivery.translations import translated
from dragoman.projects.edits import split_merge
from dragoman.projects.files import ExportKind
from dragoman.projects.intake.adding import add_file, update_file
from dragoman.projects.places import outline_of, unplaced_documents
from dragoman.projects.project import create_project, find_project
from dragoman.projects.resources import open_memories
from tests.formats.test_places import deck, report
from tests.projects.jobs import Work

BODY = "word/document.xml"


@pytest.fixture
def start(tmp_path):
    def start(name, data, **job):
        (tmp_path / name).write_bytes(data)
        work = Work(library, create_project(library, name, Job("en", "de", **job)), tmp_path)
        add_file(library, work.project, tmp_path / name)
        return work

    with Library() as library:
        yield start


def listed(dragoman, name):
    return [json.loads(line) for line in dragoman("project", "segments", name, "--json").stdout.splitlines()]


def test_the_outline_lists_documents_headings_and_slides(start, tmp_path):
    work = start("a.docx", report())
    (tmp_path / "b.pptx").write_bytes(deck())
    add_file(work.library, work.project, tmp_path / "b.pptx")
    sources = dict(zip(work.ids, work.sources, strict=True))
    entries = outline_of(work.library, work.project.id)
    assert [(it.depth, str(it.place), it.text, sources[it.segment_id]) for it in entries] == [
        (0, "", "a.docx", "Annual report"), (1, "Title", "Annual report", "Annual report"),
        (2, "Heading 2", "Results", "Results"), (1, "Heading 1", "Outlook", "Outlook"), (0, "", "b.pptx", "Welcome"),
        (1, "Slide 1", "Welcome", "Welcome"), (1, "Hidden slide 2", "Backup", "Backup"),
        (1, "Slide 3", "Prices", "A price tag"),
    ]  # fmt: skip


def test_an_earlier_project_gets_its_places_and_keeps_its_work(start):
    work = start("a.pptx", deck())
    work.confirm(0, "Willkommen")
    before = work.rows
    with work.library.transaction() as connection:
        connection.execute("UPDATE units SET place = NULL")
        connection.execute("UPDATE units SET address = 'elsewhere' WHERE number = 1")
    assert {str(row.place) for row in work.rows} == {""}
    store_missing_places(work.library, work.project)
    assert work.rows == before
    assert unplaced_documents(work.library, work.project.id) == []


def test_added_formatting_survives_merging_splitting_and_a_new_version(start, tmp_path):
    work = start("a.docx", report())
    work.confirm(2, "Umsatz <+b>stieg</+b>.")
    work.confirm(3, "<+b>Kosten</+b> sanken.")
    split_merge.merge_with_next(work.library, work.ids[2])
    assert work.targets[2] == "Umsatz <+b>stieg</+b>. <+b>Kosten</+b> sanken."
    split_merge.split_segment(work.library, work.ids[2], len("Sales rose. "))
    work.confirm(2, "Umsatz <+b>stieg</+b>.")
    work.confirm(3, "<+b>Kosten</+b> sanken.")
    changed = docx.Document(tmp_path / "a.docx")
    changed.paragraphs[2].text = "Sales "
    changed.paragraphs[2].add_run("rose").italic = True
    changed.paragraphs[2].add_run(". Costs fell.")
    changed.save(tmp_path / "a.docx")
    update_file(work.library, work.project, work.document, tmp_path / "a.docx")
    result = docx.Document(io.BytesIO(translated(work.library, work.project, work.document)))
    assert [run.text for run in result.paragraphs[2].runs if run.bold] == ["stieg", "Kosten"]


def test_added_formatting_survives_a_memory_file_and_gives_no_finding(dragoman, tmp_path):
    (tmp_path / "a.md").write_text("The area is 5 m2 in all.\n\nSee [the plan](p.md) first.\n")
    targets = ["Die Fläche beträgt insgesamt 5 m<+sup>2</+sup>.", "Siehe <+i>zuerst</+i> <1>den Plan</1>."]
    dragoman("project", "new", "one", tmp_path / "a.md", "--from", "en", "--to", "de")
    with Library() as library:
        work = Work(library, find_project(library, "one"), tmp_path)
        for at, target in enumerate(targets):
            work.confirm(at, target)
    dragoman("tm", "export", "one", tmp_path / "one.tmx")
    options = "--from", "en", "--to", "de", "--engine", "none", "--tm", tmp_path / "one.tmx"
    dragoman("translate", tmp_path / "a.md", "-o", tmp_path / "b.md", *options)
    dragoman("project", "check", "one")
    assert [(it["target"], it["findings"]) for it in listed(dragoman, "one")] == [(target, []) for target in targets]
    assert (tmp_path / "b.md").read_text() == (
        "Die Fläche beträgt insgesamt 5 m<sup>2</sup>.\n\nSiehe *zuerst* [den Plan](p.md).\n"
    )


def test_what_is_left_out_is_not_drafted_is_delivered_unchanged_and_stays_out(dragoman, tmp_path):
    path = tmp_path / "a.pptx"
    path.write_bytes(deck())
    omissions = "--leave-out", "notes", "--leave-out", "hidden-slides", "--leave-out", "alt-text"
    dragoman("project", "new", "job", path, "--from", "en", "--to", "de", *omissions)
    path.write_bytes(deck("Thanks"))
    dragoman("project", "update", "job", path)
    assert [segment["place"] for segment in listed(dragoman, "job")] == [
        f"Slide {number}, {kind}" for number in (1, 3, 4) for kind in ("title", "list item")
    ]
    with Library() as library:
        work = Work(library, find_project(library, "job"), tmp_path)
        for at, source in enumerate(work.sources):
            work.confirm(at, source.upper())
        result = read_bytes("a.pptx", translated(library, work.project, work.document))
        assert len(work.ids) == 6
    assert [unit.source.plain for unit in result.units] == [
        "WELCOME", "ABOUT WELCOME", "Backup", "About Backup", "A price tag", "PRICES", "ABOUT PRICES", "Speak slowly",
        "THANKS", "ABOUT THANKS",
    ]  # fmt: skip


@pytest.mark.parametrize("kind", [ExportKind.REVIEW, ExportKind.XLIFF])
def test_added_formatting_comes_back_from_a_reviewer(start, tmp_path, kind):
    work = start("a.md", b"See [the plan](p.md) first.\n\nIt is red.\n")
    work.confirm(0, "Siehe <+i>zuerst</+i> <1>den</1> <+i>Plan</+i>.")
    work.confirm(1, "Es ist <+b>rot</+b>.")
    (folder := tmp_path / "out").mkdir()
    with JobContext() as context:
        delivery.export(context, work.project, folder, [kind])
        (sent,) = folder.iterdir()
        if kind is ExportKind.XLIFF:
            sent.write_text(sent.read_text().replace("zuerst", "erst"))
        else:
            archive = Archive(sent.read_bytes())
            sent.write_bytes(archive.repacked({BODY: archive.read(BODY).replace(b"zuerst", b"erst")}))
        changes = delivery.read_review(context, work.project, sent).changes
        assert [change.is_clear for change in changes] == [True]
        delivery.accept_changes(context, work.project, changes)
    assert work.delivered == "Siehe *erst* [den](p.md) *Plan*.\n\nEs ist **rot**.\n"


def test_a_match_whose_source_has_other_tags_keeps_added_formatting(start):
    work = start("a.html", b"<p>Never use soap here.</p><p>Never use <a href='x'>soap</a> here.</p>")
    work.confirm(0, "Nimm hier <+b>nie</+b> Seife.")
    match = open_memories(work.library, work.project).search(work.rows[1].source)[0]
    assert (str(match.target), match.needs_tags) == ("Nimm hier <+b>nie</+b> Seife.", True)
