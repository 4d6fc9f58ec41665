import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QLabel

from dragoman.formats.units import Origin, Status
from dragoman.gui.editor.model import GridColumn
from dragoman.gui.theme import theme
from dragoman.gui.typesetting import cursor_over, read, typeset
from dragoman.operations.editor.highlights import Highlight, Line, Look, tracked_changes
from dragoman.projects.edits.comments import comments_on
from dragoman.text.tagged import Tag, TagKind, Text
from tests.projects.jobs import xliff

BOLD = "<p>Press the <b>green</b> button.</p><p>Wait.</p>"
TAGS = st.builds(Tag, st.sampled_from(TagKind), st.integers(1, 3), st.sampled_from(["", "<b>bold</b>"]))


@given(st.lists(TAGS | st.text("a <&\n\r\t\u00a0\u2028\u2029\ufffc\u200f😀م語", max_size=4), max_size=8), st.data())
def test_any_text_comes_out_of_the_editor_as_it_went_in(qapp, parts, data):
    text = Text.of(parts)
    document = typeset(Line(text), theme.text_font, 200)
    assert read(document) == text
    start, end = sorted(data.draw(st.integers(0, len(text.plain))) for _ in range(2))
    cursor = cursor_over(document, text, Highlight(start, end, Look.FOUND))
    assert read(document, cursor.selectionStart(), cursor.selectionEnd()).plain == text.plain[start:end]


def test_changes_are_shown_as_tracked():
    line = tracked_changes(Text("Open the cover now."), Text("Open the housing now."), "en")
    shown = {mark.look: line.text.plain[mark.start : mark.end] for mark in line.highlights}
    assert shown == {Look.REMOVED: "cover", Look.ADDED: "housing"}


def test_confirming_remembers_fills_repeats_and_goes_to_the_next_unconfirmed(me):
    work = me.open(["Stop.", "Go on.", "Stop.", "End."])
    me.press("Ctrl+Down")
    me.type("Weiter.")
    me.press("Ctrl+Return", "Ctrl+Home")
    me.type("Halt.")
    me.press("Ctrl+Enter")
    assert (me.grid.at, me.shown) == (2, "Halt.")
    assert work.remembered == [("Go on.", "Weiter."), ("Stop.", "Halt.")]
    me.press("Ctrl+A")
    me.type("Stopp.")
    me.press("Ctrl+Return")
    assert "another translation in 1 place" in me.message
    me.press("Alt+Return")
    assert work.targets == ["Stopp.", "Weiter.", "Stopp.", ""]
    me.press("Ctrl+Return")
    assert me.message == "An empty translation cannot be confirmed."


def test_a_tag_is_one_chip_that_is_inserted_moved_and_deleted_whole(me):
    me.open(BOLD, file="a.html")
    me.type("Die grüne Taste")
    me.select(me.grid.target, "grüne")
    me.press("Ctrl+,")
    assert me.shown == "Die <1>grüne</1> Taste"
    me.press("Shift+Left", "Ctrl+X", "End", "Ctrl+V")
    me.type(".")
    assert me.shown == "Die <1>grüne Taste</1>."
    me.press("Backspace", "Backspace")
    assert me.shown == "Die <1>grüne Taste"
    me.press("Ctrl+,", "Ctrl+A", "Ctrl+C", "Ctrl+Down", "Ctrl+V")
    assert me.shown == "Die grüne Taste", "another segment's tags mean nothing here"
    assert [tag.label for tag in me.work.rows[0].target.tags] == [tag.label for tag in me.work.rows[0].source.tags]


def test_typed_or_pasted_markup_stays_text(me):
    me.open(xliff(("", "&lt;img src=x&gt; &lt;b&gt;A&lt;/b&gt;", "<note>&lt;h1&gt;B</note>")), file="<b>a.xlf")
    me.type("<1><b>x</b>")
    QApplication.clipboard().setText("<i>y\r\nz</i>")
    me.press("Ctrl+V", "Return", "Ctrl+Return")
    assert me.work.rows[0].target == Text("<1><b>x</b><i>y z</i>")
    assert me.grid.source.toPlainText() == "<img src=x> <b>A</b>"
    assert {label.textFormat() for label in me.window.findChildren(QLabel) if label.text()} == {Qt.TextFormat.PlainText}


def test_undo_goes_back_through_typing_and_then_through_steps(me):
    work = me.open(["One.", "Two."])
    me.type("Eins.")
    me.press("Ctrl+Return", "Ctrl+Up", "End")
    me.type(" Oder?")
    me.until(lambda: work.statuses[0] is Status.DRAFT)
    me.press("Ctrl+Z")
    assert (me.shown, work.statuses[0]) == ("Eins.", Status.CONFIRMED)
    me.press("Ctrl+Down", "Ctrl+Z")
    assert (me.grid.at, work.statuses[0], work.remembered) == (0, Status.DRAFT, [])
    me.press("Ctrl+Z")
    assert me.shown == ""
    me.press("Ctrl+Y", "Ctrl+Shift+Z")
    assert (me.shown, work.statuses[0]) == ("Eins.", Status.CONFIRMED)


def test_split_merge_lock_and_copy(me):
    work = me.open(["Open the tap, and press the button.", "End."])
    me.press("Tab", "Ctrl+Right", "Ctrl+Right", "Ctrl+Right", "Ctrl+Right", "Ctrl+T")
    assert work.sources == ["Open the tap,", "and press the button.", "End."]
    me.type("Hahn auf,")
    me.press("Down", "Ctrl+Shift+S", "Up", "Ctrl+J")
    assert me.shown == "Hahn auf, and press the button."
    me.press("Ctrl+L")
    me.type("x")
    me.press("Ctrl+,")
    assert "locked" in me.message
    me.press("Ctrl+L")
    assert (work.targets[0], work.statuses[0]) == ("Hahn auf, and press the button.", Status.DRAFT)


def test_several_rows_are_chosen_by_click_and_by_key(me):
    work = me.open([f"Line {word}." for word in "abcde"])
    me.click_row(1, GridColumn.NUMBER)
    me.click_row(2, GridColumn.NUMBER, Qt.KeyboardModifier.ShiftModifier)
    me.press("Alt+Shift+Down", "Ctrl+Shift+S", "Ctrl+Return")
    assert work.statuses == [Status.NEW, *[Status.CONFIRMED] * 3, Status.NEW]
    assert work.rows[1].origin is Origin.COPY


def test_find_replace_and_go_to(me):
    work = me.open(["A pump.", "A hose.", "Pump and pump."])
    me.press("Ctrl+Shift+A", "Ctrl+Shift+S", "Ctrl+H")
    me.type("pump")
    me.press("Return")
    me.until(lambda: me.grid.target.selection.plain == "pump")
    me.bench.filter_bar.replacement.setFocus()
    me.type("Pumpe")
    me.press("Return")
    assert (work.targets[0], me.grid.target.selection.plain) == ("A Pumpe.", "Pump")
    me.press("Esc", "Ctrl+G")
    me.type("2")
    me.press("Return")
    assert (me.shown, len(me.grid.segments.shown.ids)) == ("A hose.", 3)


def test_a_large_replacement_and_its_undo_run_as_jobs(me):
    work = me.open([f"Pump {number}." for number in range(150)])
    me.press("Ctrl+Shift+A", "Ctrl+Shift+S")
    assert me.grid.target.isReadOnly()
    me.rest()
    me.press("Ctrl+H")
    me.type("Pump")
    me.bench.filter_bar.replacement.setText("Pumpe")
    me.click("Replace all")
    me.rest()
    assert (work.targets[149], me.message) == ("Pumpe 149.", "Replaced in 150 segments.")
    me.click("Undo")
    me.rest()
    assert work.targets[149] == "Pump 149."


def test_a_bad_pattern_is_a_message(me):
    me.open(["One."])
    me.bench.filter_bar._options[2].click()
    me.press("Ctrl+F")
    me.type("(")
    me.until(lambda: "not a valid pattern" in me.message)


def test_comments_are_private_unless_marked_and_history_comes_back(me):
    work = me.open(["One.", "Two."])
    me.type("Eins.")
    me.press("Ctrl+M")
    me.type("Ask the client")
    me.press("Return", "Ctrl+A")
    me.type("1.")
    me.press("Ctrl+M")
    me.type("Never entered")
    me.click("For the client")
    me.click_row(1)
    assert [(each.text, each.for_client) for each in comments_on(me.library, work.ids[0])] == [
        ("Ask the client", False),
        ("Never entered", True),
    ]
    me.press("Ctrl+Up", "Ctrl+Shift+H")
    me.until(lambda: me.panels.history.values)
    me.press("Home", "Return")
    assert me.shown == "Eins."


@pytest.mark.parametrize("key", ["Ctrl+End", "PgDown"])
def test_rows_wrap_and_the_current_one_stays_in_view(me, key):
    me.open([f"Line {number} " + "and so on " * (number % 7 * 9) for number in range(400)])
    me.press(key, "Ctrl+Up")
    grid = me.grid
    assert grid.viewport().rect().contains(grid.target.geometry())
    assert grid.source.height() >= grid.source.document().size().height()
    top = grid.rowAt(0)
    assert len({grid.rowHeight(at) for at in range(top, grid.at + 2)}) > 1
    grid.verticalScrollBar().setValue(0 if top > 50 else 9000)
    me.type("x")
    assert grid.viewport().rect().intersects(grid.target.geometry())
