import copy
import random
import shutil

import pytest
from lxml import etree

from dragoman.projects.edits import comments, editing
from dragoman.projects.edits.split_merge import merge_with_next
from dragoman.projects.intake.adding import update_file
from dragoman.projects.review.accepting import accept, change_repeats
from dragoman.projects.review.reviewing import project_xliff, read_returned, review_table
from dragoman.projects.steps import undo
from dragoman_messages.errors import DragomanError
from tests.projects.mangling import NUMBER, SOURCE, TARGET, Table, mangle

SOURCES = ["Open the lid. Add water.", "Tighten to 12 Nm.", "Wait.", "Pour it out."]
TARGETS = ["Deckel öffnen.", "Wasser zugeben.", "Mit 12 Nm anziehen.", "Warten.", "Ausgießen."]


@pytest.fixture
def work(start):
    work = start(SOURCES)
    for at, target in enumerate(TARGETS):
        work.confirm(at, target)
    return work


def sent(work):
    path = work.folder / "table.docx"
    path.write_bytes(review_table(work.library, work.project))
    return Table(path)


def read(work, path):
    return read_returned(work.library, work.project, path).changes


def texts(change):
    return [str(each) for each in (change.target, *(comment.text for comment in change.comments)) if each is not None]


def listed(work, table):
    """The number, the texts and whether it needs no decision, for each change."""
    return [(change.number, *texts(change), change.is_clear) for change in read(work, table.save())]


def accept_all(work, path, **options):
    return accept(work.library, work.project.id, [each for each in read(work, path) if each.is_clear], **options)


@pytest.mark.parametrize(
    "reshape",
    [
        lambda table: table.add_column(0),
        lambda table: table.add_column(1, "OK?"),
        lambda table: table.add_column(2, "Before", dict(enumerate(TARGETS))),
        lambda table: table.delete_column(SOURCE),
        lambda table: table.move_column_to_the_end(SOURCE),
        lambda table: table.move_column_to_the_end(NUMBER),
        lambda table: (table.rename_column(SOURCE, "German"), table.rename_column(TARGET, "English")),
        lambda table: (table.rename_column(TARGET, "Final"), table.add_column(2, "Notes")),
        lambda table: table.reverse_rows(),
        lambda table: table.merge_across(0),
        lambda table: table.merge_down(0),
        lambda table: table.merge_down(0, NUMBER),
        lambda table: table.merge_down(0, SOURCE),
        lambda table: table.split_target(0, ""),
        lambda table: table.duplicate_row(0, TARGETS[0]),
        lambda table: table.add_row(0, ""),
    ],
)
def test_another_shape_neither_hides_a_correction_nor_makes_one_up(work, reshape):
    table = sent(work)
    table.type(3, "Bitte warten.")
    reshape(table)
    assert listed(work, table) == [("4", "Bitte warten.", True)]


@pytest.mark.parametrize(
    ("act", "expected"),
    [
        (lambda table: table.add_column(3, "Better", {1: "Neu"}), [("2", "Neu")]),
        (lambda table: table.type_after(1, "Neu", NUMBER), [("2", "Neu")]),
        (lambda table: table.type(1, "Neu", SOURCE), [("2", "Neu")]),
        (lambda table: table.add_row(1, "Neu"), [("2", "Neu")]),
        (lambda table: table.duplicate_row(1, "Neu"), [("2", "Neu")]),
        (lambda table: table.strike(1, "Neu"), [("2", "Neu")]),
        (lambda table: table.split_target(1, "Neu"), [("2", "Neu")]),
        (lambda table: (table.type(1, "Neu"), table.merge_across(1)), [("2", "Neu")]),
        (lambda table: (table.type(1, "Neu"), table.merge_down(0)), [("2", "Neu")]),
        (lambda table: (table.type(1, "Neu"), table.delete_column(NUMBER)), [("2", "Neu")]),
        (lambda table: (table.add_column(3, "Notes", {1: "Neu"}), table.delete_column(TARGET)), [("2", "Neu")]),
        (lambda table: table.type(1, ""), [("2", "")]),
        (lambda table: table.type(1, "Add water."), [("2", "Add water.")]),
        (lambda table: table.type(1, "Wasser zugeben.\nWhy?"), [("2", "Wasser zugeben.\nWhy?")]),
        (lambda table: (table.type(0, TARGETS[1]), table.type(1, TARGETS[0])), [("1", TARGETS[1]), ("2", TARGETS[0])]),
        (lambda table: table.delete_row(1, tracked=True), [("2", "The reviewer deleted this row.")]),
        (lambda table: table.type_below("Neu"), [("", "Neu")]),
        (lambda table: table.comment(None, "Neu"), [("", "Neu")]),
    ],
)
def test_what_is_unclear_is_listed_with_its_text_for_a_decision(work, act, expected):
    table = sent(work)
    act(table)
    assert listed(work, table) == [(*each, False) for each in expected]


@pytest.mark.parametrize("seed", range(20))
def test_whatever_is_typed_is_listed_and_only_corrections_are_clear(work, seed):
    path = sent(work).path
    done = mangle(path, random.Random(seed))
    changes = read(work, path)
    said = " ".join(text for change in changes for text in texts(change))
    assert [text for text in done.typed if text not in said] == []
    clear = {change.segment.id: str(change.target) for change in changes if change.is_clear and change.target}
    assert clear.items() <= done.corrections.items()


def test_what_is_typed_in_a_row_that_is_marked_as_deleted_is_listed(work):
    table = sent(work)
    table.delete_row(0, tracked=True)
    table.add_column(1, "Notes", {0: "Not needed here"})
    assert "Not needed here" in " ".join(text for change in read(work, table.save()) for text in texts(change))


def test_a_deleted_row_is_named(work):
    table = sent(work)
    table.delete_row(2)
    assert read_returned(work.library, work.project, table.save()).absent == ["3"]


def test_a_copy_that_comes_twice_or_late_undoes_nothing(work):
    table = sent(work)
    table.type(3, "Bitte warten.")
    table.comment(3, "More polite")
    first = shutil.copy(table.save(), work.folder / "first.docx")
    accept_all(work, first)
    assert read(work, first) == []
    work.confirm(3, "Warten.")
    assert (accept_all(work, first).changes, work.targets) == (0, TARGETS)
    assert "old copy" in read(work, first)[0].doubts[0]


def test_a_correction_is_listed_with_what_became_of_its_segment(work, library):
    table = sent(work)
    for at in (1, 2, 3):
        table.type(at, f"Neu {at}")
    merge_with_next(library, work.ids[0])
    newer = ["Read this first.", "Title", SOURCES[0], "Tighten to 18 Nm.", SOURCES[3]]
    update_file(library, work.project, work.document, work.file("a.txt", newer))
    merged, changed, removed = read(work, table.save())
    assert [(each.number, str(each.target)) for each in (merged, changed, removed)] == [
        ("3", "Neu 1"),
        ("5", "Neu 2"),
        ("4", "Neu 3"),
    ]
    assert ("merged" in merged.doubts[0], "removed" in removed.doubts[0], removed.segment) == (True, True, None)
    assert changed.doubts == ("its source has changed since it was sent; it was 'Tighten to 12 Nm.'",)
    accept(library, work.project.id, [changed, merged.as_comment()])
    assert (work.targets[3], work.statuses[3]) == ("Neu 2", "draft")
    assert comments.comments_on(library, work.ids[2])[0].text == "Neu 1"


def test_two_translations_for_one_segment_are_refused(work, library):
    table = sent(work)
    table.type(0, "Eins")
    table.duplicate_row(0, "Zwei")
    changes = read(work, table.save())
    assert [each.key for each in changes] == [f"{work.ids[0]}", f"{work.ids[0]}.2"]
    with pytest.raises(DragomanError, match="two translations"):
        accept(library, work.project.id, changes)


@pytest.fixture
def repeating(start):
    work = start(["Wait.", "Go.", "Wait.", "Stop.", "Wait."])
    work.confirm(0, "Warten.")
    work.confirm(4, "Warten.")
    return work


@pytest.mark.parametrize("changed", [0, 2, 4])
def test_a_change_leaves_the_repeats_alone_and_offers_them(repeating, library, changed):
    table = sent(repeating)
    table.type(changed, "Halt.")
    others = tuple(str(at + 1) for at in (0, 2, 4) if at != changed)
    assert read(repeating, table.save())[0].repeats == others
    done = accept_all(repeating, table.path)
    assert (done.changes, done.repeats_changed, done.differing) == (1, 0, others)
    assert repeating.targets[::2] == ["Halt." if at == changed else "Warten." for at in (0, 2, 4)]
    assert change_repeats(library, repeating.project.id, done.leaders)[1:3] == (2, ())
    assert repeating.targets[::2] == ["Halt."] * 3


def test_the_repeats_take_a_change_on_request_in_the_same_step(repeating, library):
    repeating.do(editing.lock, 4)
    table = sent(repeating)
    table.type(0, "Halt.")
    assert accept_all(repeating, table.save(), repeats=True)[:3] == (1, 1, ("5",))
    assert repeating.targets[::2] == ["Halt.", "Halt.", "Warten."]
    undo(library, repeating.project.id)
    assert repeating.targets[::2] == ["Warten."] * 3


def test_a_mangled_xliff_file_is_read_with_the_same_care(work):
    tree = etree.fromstring(project_xliff(work.library, work.project))
    units = tree.findall(".//{*}trans-unit")
    units[0].addnext(twin := copy.deepcopy(units[0]))
    twin.find("{*}target").text = "Zwilling"
    units[1].find("{*}source").text = "Add oil."
    units[2].find("{*}target").set("state", "needs-review-translation")
    units[3].getparent().append(added := copy.deepcopy(units[3]))
    added.attrib.update({"id": "99", "resname": "new"})
    added.find("{*}source").text = "Smile."
    work.do(editing.unconfirm, 4)
    changes = read(work, work.file("back.xlf", etree.tostring(tree, encoding="unicode")))
    assert [(each.number, *texts(each), each.is_clear) for each in changes] == [
        ("1", "Zwilling", False),
        ("2", "Add oil.", False),
        ("3", "The reviewer marked this as unfinished.", False),
        ("", "Smile. | Warten.", False),
    ]
