import pytest
from PySide6.QtGui import QInputMethodEvent, QKeySequence, QTextCursor
from PySide6.QtWidgets import QApplication

from dragoman.library import preferences
from dragoman.pipeline.job import EngineChoice, Job
from dragoman.projects.edits import editing
from dragoman.projects.segments import row
from dragoman.text.tagged import Text
from tests.support import Worded


def grey(me):
    return str(me.grid.target.grey)


def lit(cell):
    return [each.cursor.selectedText() for each in cell._highlights.get("linked", [])]


def saved(me, at=0):
    me.bench.session.save()
    return str(row(me.library, me.work.ids[at]).target)


def test_a_sentence_is_completed_taken_and_reworded(me, t5_small):
    preferences.COMPLETION.set(True)
    preferences.ALIGNED_WORDS.set(True)
    me.open(["The **house** is very small.", "Thank you."], file="a.md", job=Job("en", "de", models=(t5_small.id,)))
    helper = me.bench.services.completion
    me.until(lambda: grey(me) == "Das <1>Haus</1> ist sehr klein." and helper.is_idle)
    assert me.shown == saved(me) == ""
    key = QKeySequence("Ctrl+Right").toString(QKeySequence.SequenceFormat.NativeText)
    assert f"{key} takes a word" in me.bench.status.segment.text()

    me.type("Da")
    assert grey(me) == "s <1>Haus</1> ist sehr klein."
    QApplication.processEvents()
    assert helper.is_idle
    me.press("Ctrl+Right")
    assert me.shown == "Das "

    me.type("Geb")
    assert grey(me) == ""
    me.until(lambda: grey(me) == "äude ist sehr klein.")
    assert saved(me) == "Das Geb"
    me.press("Ctrl+Shift+Right")
    assert me.shown == "Das Gebäude ist sehr klein."

    me.select(me.grid.target, "klein")
    me.until(lambda: lit(me.grid.source) == ["small"])
    me.select(me.grid.source, "house")
    assert (lit(me.grid.source), lit(me.grid.target)) == ([], ["Gebäude"])

    me.select(me.grid.target, "Das")
    me.press("Alt+Down")
    me.until(QApplication.activePopupWidget)
    menu = QApplication.activePopupWidget()
    menu.setActiveAction(next(each for each in menu.actions() if each.text().startswith("Ein")))
    me.press("Return")
    me.until(lambda: me.shown == Worded("Ein…<1>…</1>…"))
    assert saved(me) == me.shown
    me.press("Ctrl+Z")
    assert me.shown == "Das Gebäude ist sehr klein."


@pytest.mark.parametrize(
    ("language", "target", "forwards"),
    [("de", "Öffnen Sie die rote Tür.", "Ctrl+Right"), ("ar", "افتح الباب الأحمر.", "Ctrl+Left")],
)
def test_the_memory_alone_completes_and_grey_text_is_never_text(me, language, target, forwards):
    preferences.COMPLETION.set(True)
    work = me.open(["Open the red door now.", "Open the blue door now."], job=Job("en", language, EngineChoice.NONE))
    editing.confirm(me.library, work.ids[0], Text(target))
    me.press("Ctrl+Down")
    me.type(target[:2])
    me.until(lambda: grey(me) == target[2:])

    composing = QInputMethodEvent("´", [])
    QApplication.sendEvent(me.grid.target, composing)
    assert grey(me) == ""
    QApplication.sendEvent(me.grid.target, QInputMethodEvent())
    assert grey(me) == target[2:]

    me.press(forwards)
    word = target.split()[0] + " "
    assert me.shown == saved(me, 1) == word
    me.press("Ctrl+Z")
    assert (me.shown, grey(me)) == (target[:2], target[2:])
    me.press("Ctrl+A", "Ctrl+C")
    assert (QApplication.clipboard().text(), grey(me)) == (target[:2], "")

    # Going through the text with the same key takes nothing.
    me.grid.target.moveCursor(QTextCursor.MoveOperation.Start)
    me.press(forwards, forwards, forwards)
    assert me.grid.target.textCursor().atEnd()
    assert me.shown == target[:2]

    me.command("Completion while typing")
    me.type(target[2])
    QApplication.processEvents()
    assert grey(me) == ""
