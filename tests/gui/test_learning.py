from PySide6.QtWidgets import QLabel, QPlainTextEdit

from dragoman.gui.dialogs.learning import LearningOffer
from dragoman.memory.learnt import learnt_from
from dragoman.operations import learning
from dragoman.pipeline.job import Job
from dragoman.projects.resources import attach_memory
from tests.learning.client import PAIRS, add_pairs
from tests.support import T5_SMALL


def is_offered(me):
    me.press("F5")
    me.rest()
    return me.dialog.findChild(LearningOffer).isVisible()


def test_learning_is_offered_runs_beside_the_editor_and_shows_its_result(me, t5_small, tmp_path, monkeypatch):
    monkeypatch.setattr(learning, "_WORTH_LEARNING", len(PAIRS))
    memory_id = add_pairs(tmp_path, PAIRS[1:])
    me.open(["Clean the filter of the pump."], job=Job("en", "de", models=(T5_SMALL,)), client="Acme")
    attach_memory(me.library, me.work.project, memory_id, write=True)
    assert not is_offered(me)
    me.click("Cancel")
    add_pairs(tmp_path)
    assert is_offered(me)
    me.click("Learn first")
    me.rest()
    assert "has not yet learnt from its 225 entries" in me.dialog.state.text()
    me.click("Learn")
    me.type("Siebkorb")
    assert me.shown == "Siebkorb"
    me.qtbot.waitUntil(lambda: "has ended" in me.message or me.window.background.is_idle, timeout=800_000)
    assert "It is kept. Jobs for Acme" in me.message
    me.click("Before and after")
    assert "chrF" in " ".join(each.text() for each in me.dialog.findChildren(QLabel))
    assert me.dialog.findChild(QPlainTextEdit).toPlainText().count("After\t") == 5
    me.click("Close")
    assert not is_offered(me)
    me.click("Cancel")

    me.command("learn from a memory")
    me.rest()
    assert "has gained 0 entries since" in me.dialog.state.text()
    me.click("Forget")
    me.click("Forget")
    me.rest()
    assert not learnt_from(me.library, [memory_id])


def test_the_dialog_says_what_learning_needs(me):
    me.command("learn from a memory")
    me.rest()
    assert "at least 200 entries" in me.dialog.state.text()
