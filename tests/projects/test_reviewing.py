import copy

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from lxml import etree

from dragoman.projects.delivery.exporting import export_project
from dragoman.projects.edits import comments, editing
from dragoman.projects.edits.split_merge import split_segment
from dragoman.projects.files import ExportKind
from dragoman.projects.intake.adding import update_file
from dragoman.projects.review.accepting import accept
from dragoman.projects.review.reviewing import read_returned
from dragoman.projects.steps import undo
from dragoman_messages.errors import DragomanError

PAGE = (
    "<p>Press <b>Start</b> now.</p><p>Type &lt;1&gt; or <i>go</i>.</p><p>Wait here.</p><p>Go home.</p><p>The end.</p>"
)


@pytest.fixture
def work(start, library):
    work = start(PAGE, file="a.html")
    work.confirm(0, "Jetzt <1>Start</1> drücken.")
    editing.save_target(library, work.ids[1], work.rows[1].source)
    work.confirm(2, "Hier warten.")
    work.confirm(3, "Geh\theim.")
    comments.add_comment(library, work.ids[2], "They pay late")
    comments.add_comment(library, work.ids[3], "Whose home?", for_client=True)
    return work


def sent(work, kind):
    (path,) = export_project(work.library, work.project, work.folder, kind=kind).outcomes
    return path


def changes(work, path):
    returned = read_returned(work.library, work.project, path)
    return {work.ids.index(change.segment.id): change for change in returned.changes}, returned.absent


@pytest.mark.parametrize("kind", [ExportKind.REVIEW, ExportKind.XLIFF])
def test_a_file_that_comes_back_as_it_went_changes_nothing_not_even_later_edits(work, kind):
    path = sent(work, kind)
    work.confirm(2, "Bitte hier warten.")
    work.confirm(4, "Ende.")
    assert changes(work, path.rename(path.with_name("Re- FINAL (2).bin"))) == ({}, [])


def test_a_reviewers_changes_are_read_tracked_or_not(work, library):
    path = sent(work, ExportKind.REVIEW)
    word = docx.Document(path)
    assert [comment.text for comment in word.comments] == ["Whose home?"]
    table = word.tables[0]
    targets = [row.cells[2] for row in table.rows[1:]]
    targets[0].text = "<1>Start</1> <7> drücken. "
    old = targets[2].paragraphs[0].runs[0]._r
    tracked = f'{nsdecls("w")} w:id="9" w:author="R"'
    old.addnext(parse_xml(f"<w:ins {tracked}><w:r><w:t>Warten Sie hier.</w:t></w:r></w:ins>"))
    old.getparent().replace(old, parse_xml(f"<w:del {tracked}><w:r><w:delText>Hier warten.</w:delText></w:r></w:del>"))
    targets[4].text = "Schluss."
    word.add_comment(targets[1].paragraphs[0].runs[0], "Not translated", author="R")
    table._tbl.append(table.rows[1]._tr)
    word.save(path)
    update_file(library, work.project, work.document, work.file("v2.html", f"{PAGE}<p>More</p>"))
    work.type(4, "Ende.")
    found, _ = changes(work, path)
    assert {at: (change.target and str(change.target), change.conflict) for at, change in found.items()} == {
        0: ("<1>Start</1> <7> drücken.", False),
        1: (None, False),
        2: ("Warten Sie hier.", False),
        4: ("Schluss.", True),
    }
    before = work.targets
    accept(library, work.project.id, [found[0], found[1], found[2]])
    assert "<b>Start</b> &lt;7&gt; drücken." in work.delivered
    assert ("Wait here.", "Warten Sie hier.") in work.remembered
    assert [(each.text, each.author, each.for_client) for each in comments.comments_on(library, work.ids[1])] == [
        ("Not translated", "R", False)
    ]
    assert list(changes(work, path)[0]) == [4]
    undo(library, work.project.id)
    assert work.targets == before


def test_changes_that_have_no_place_any_more_are_named(work, library):
    path = sent(work, ExportKind.REVIEW)
    word = docx.Document(path)
    for row in word.tables[0].rows[3:5]:
        row.cells[2].text = "Anders"
    word.save(path)
    work.do(editing.lock, 2)
    split_segment(library, work.ids[3], 3)
    found, _ = changes(work, path)
    assert (found[2].target, found[2].comments[0].text, "locked" in found[2].doubts[0]) == (None, "Anders", True)
    assert (str(found[3].target), found[3].number, "split" in found[3].doubts[0]) == ("Anders", "4", True)


def test_xliff_comes_back_with_translations_and_states(work, library):
    path = sent(work, ExportKind.XLIFF)
    assert b"pay late" not in path.read_bytes()
    tree = etree.parse(path)
    units = tree.findall(".//{*}trans-unit")
    units[0].find("{*}target/{*}g").text = "Los"
    units[1].find("{*}target").set("state", "translated")
    target = copy.deepcopy(units[2].find("{*}target"))
    target.text = "Ende."
    target.set("state", "needs-review-translation")
    units[4].append(target)
    tree.write(path)
    accept(library, work.project.id, changes(work, path)[0].values())
    assert "<b>Los</b>" in work.delivered
    assert (work.targets[4], work.statuses) == ("Ende.", ["confirmed"] * 4 + ["draft"])


def test_another_projects_file_is_refused(work, start):
    with pytest.raises(DragomanError, match="no segment that the project 'other' sent"):
        changes(start(PAGE, file="a.html", name="other"), sent(work, ExportKind.REVIEW))


def test_the_jobs_tmx_holds_its_confirmed_segments_alone(work, start, library):
    memory = library.connection.execute("SELECT id FROM memories").fetchone()[0]
    start(["Another job"], name="other", memory_id=memory).confirm(0, "Ein anderer")
    targets = etree.parse(sent(work, ExportKind.TMX)).findall(".//tuv[2]/seg")
    assert [target.text for target in targets] == ["Jetzt ", "Hier warten.", "Geh\theim."]


def test_an_xliff_that_was_translated_into_another_language_is_refused(work, library):
    (path,) = export_project(library, work.project, work.folder / "sent.xlf", kind=ExportKind.XLIFF).outcomes
    sent = path.read_text(encoding="utf-8").replace("Hier warten.", "Attendez ici.")
    path.write_text(sent.replace('target-language="de"', 'target-language="de-DE"'), encoding="utf-8")
    assert len(read_returned(library, work.project, path).changes) == 1
    path.write_text(sent.replace('target-language="de"', 'target-language="fr"'), encoding="utf-8")
    with pytest.raises(DragomanError, match="into French, not German"):
        read_returned(library, work.project, path)
