"""Places, the outline, formatting keys and changes as one types, in the real window."""

import pytest
from PySide6.QtGui import QFont, QInputMethodEvent
from PySide6.QtWidgets import QApplication, QListWidget
from shiboken6 import Shiboken

from dragoman.gui.editor.model import GridColumn
from dragoman.library import preferences
from dragoman.pipeline.job import Job
from tests.formats.test_places import deck


def bold_words(cell):
    block = cell.document().firstBlock()
    ranges = (each for each in block.layout().formats() if each.format.fontWeight() == QFont.Weight.Bold)
    return [block.text()[each.start : each.start + each.length] for each in ranges]


def test_formatting_is_typed_shown_undone_and_delivered(me):
    work = me.open("The **red** area is 5 m2.\n", file="a.md")
    assert bold_words(me.grid.source) == ["red"]
    me.type("Die rote Fläche hat 5 m")
    me.press("Ctrl+Shift+Up")
    me.type("2")
    me.press("Ctrl+Shift+Up")
    me.type(".")
    for word, key in (("rote", "Ctrl+B"), ("Fläche", "Ctrl+B"), ("hat", "Ctrl+U")):
        me.select(me.grid.target, word)
        me.press(key)
        assert me.grid.target.selection.plain == word
    me.press("Ctrl+Z")
    assert me.shown == "Die <1>rote</1> <+b>Fläche</+b> hat 5 m<+sup>2</+sup>."
    assert bold_words(me.grid.target) == ["rote", "Fläche"]
    me.press("Ctrl+Return")
    assert work.delivered == "Die **rote** **Fläche** hat 5 m<sup>2</sup>.\n"


def test_a_format_that_holds_no_formatting_says_so_and_software_keeps_straight_quotes(me):
    me.open('{"a": "Open the file"}', file="a.json")
    me.type('"Datei"')
    me.press("Ctrl+I")
    assert "Formatting cannot be added in JSON files" in me.message
    assert me.shown == '"Datei"'


@pytest.mark.parametrize("apostrophe", "'’")
def test_a_typed_apostrophe_is_the_one_that_the_job_has(me, apostrophe):
    work = me.open(["The water.", "The air."], job=Job("en", "fr"))
    work.type(1, f"L{apostrophe}air.")
    me.type("L'eau")
    assert me.shown == f"L{apostrophe}eau"


def test_the_highlighter_does_not_own_its_document(me):
    """PySide would hang on a loop of parents, whenever the document next gave out an object."""
    me.open(["A **bold** word."], file="a.md")
    for cell in (me.grid.source, me.grid.target):
        document = cell._emphasis._document
        parents = [line for line in Shiboken.dump(document).splitlines() if line.startswith("parent")]
        assert parents
        assert "Highlighter" not in parents[0]


def test_formatting_around_nothing_is_no_translation(me):
    work = me.open(["One.", "Two."], file="a.md")
    me.press("Ctrl+B", "Ctrl+Return")
    assert (work.statuses[0], work.remembered) == ("new", [])
    me.type("Eins")
    me.press("Ctrl+B", "Ctrl+I", "Ctrl+Return")
    assert work.targets[0] == "<+b>Eins</+b>"


@pytest.mark.parametrize(("keys", "typed"), [(["Ctrl+A"], "NEU"), (["Ctrl+Shift+Left"], "Prüfen Sie das Rad NEU")])
def test_a_selection_outlasts_a_new_draft(me, keys, typed):
    work = me.open(["Check the wheel daily"])
    work.stand(["Das Rad täglich"])
    me.until(lambda: me.shown)
    me.press("End", *keys)
    work.stand(["Prüfen Sie das Rad täglich"])
    me.until(lambda: me.shown.startswith("Prüfen"))
    me.type("NEU")
    assert me.shown == typed


def test_backspace_and_undo_take_an_automatic_change_back(me):
    me.open(["He said yes."])
    me.command("autocorrect")
    me.type("udn")
    me.press("Tab")
    me.type("und")
    me.press("Return", "Esc")
    me.type('Er udn sie: "ja"')
    assert me.shown == "Er und sie: „ja“"
    me.press("Backspace")
    assert me.shown == 'Er und sie: „ja"'
    me.press("Backspace")
    composed = QInputMethodEvent()
    composed.setCommitString('"')
    QApplication.sendEvent(me.grid.target, composed)
    me.type(" udn ")
    me.press("Ctrl+Z")
    me.type("so")
    assert me.shown == "Er und sie: „ja“ udn so"


def test_direction_marks_are_inserted_and_can_be_seen(me):
    me.open(["Use C++ here."])
    me.type("C++ x")
    me.select(me.grid.target, "C++")
    me.command("selection left to right")
    me.command("right-to-left mark")
    assert me.shown == "\u202aC++\u202c\u200f x"
    cell = me.grid.visualRect(me.grid.segments.index(0, GridColumn.SOURCE))
    before = me.grid.viewport().grab(cell).toImage()
    me.press("Alt+W")
    assert preferences.VISIBLE_SPACES.get()
    assert me.grid.viewport().grab(cell).toImage() != before


def test_a_deck_is_started_without_its_notes_and_walked_by_its_outline(me):
    (path := me.folder / "a.pptx").write_bytes(deck())
    preferences.TARGET_LANGUAGE.set("de")
    me.drop(path)
    me.until(lambda: me.dialog and me.dialog.begin.isEnabled())
    me.dialog.source.choose("en")
    me.click("Choose")
    listed = me.dialog.findChild(QListWidget)
    me.until(listed.count)
    titles = [listed.item(at).text().partition("  ")[0] for at in range(listed.count())]
    assert titles == ["Hidden slides", "Alt text", "Speaker notes"]
    me.press("Down", "Space", "Down", "Space", "Return")
    me.click("Start translating")
    me.until(lambda: me.bench)
    assert me.grid.segments.count() == 6
    for typed, source in (("pri", "Prices"), ("", "Backup")):
        me.press("Alt+O")
        me.until(QApplication.activePopupWidget)
        me.type(typed)
        me.press("Up", "Return")
        assert me.grid.current.source.plain == source
    assert me.grid.target.accessibleDescription() == "hidden slide 2, title"


def test_an_earlier_project_gets_its_places_while_the_translator_types(me):
    work = me.open("# Head\n", file="a.md")
    me.press("Ctrl+W")
    with work.library.transaction() as connection:
        connection.execute("UPDATE units SET place = NULL")
    me.window.open_project(work.project.id)
    me.type("Kopf")
    me.until(lambda: str(me.grid.current.place) == "Heading 1")
    me.type("zeile")
    assert me.shown == "Kopfzeile"
