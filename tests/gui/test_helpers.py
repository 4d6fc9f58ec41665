"""An open project keeps no more processes than it is using."""

import psutil

from dragoman.gui.background import helpers
from dragoman.gui.background.tasks import Call
from dragoman.gui.dialogs.base import Dialog
from dragoman_models.installing import ensure_encoder


def processes():
    return set(psutil.Process().children(recursive=True))


def test_an_idle_helper_ends_with_its_encoder_and_comes_back_when_it_is_asked(me, monkeypatch):
    ensure_encoder()
    monkeypatch.setattr(helpers, "MILLISECONDS_KEPT_IDLE", 300)
    before = processes()
    me.open(["Wait 5 seconds.", "Wait 6 days."])
    for number in (5, 6):
        me.type("Warten Sie 7 Sekunden.")
        me.until(lambda: me.grid.current.risk is not None)
        assert any(str(number) in finding.message for finding in me.grid.current.findings)
        me.until(lambda: len(processes() - before) == 1)  # the lookups
        me.press("Ctrl+Down")


def test_only_a_dialogs_latest_question_is_answered_and_none_outlives_it(me):
    jobs, dialog, answers = me.window.desk.jobs, Dialog(me.window, "Asking", 300), []
    dialog.open()
    for number in (1, 2):
        jobs.ask(dialog, "Asking", Call("statistics:mean", data=[number]), answers.append)
    me.rest()
    assert answers == [2]
    jobs.ask(dialog, "Asking", Call("statistics:mean", data=[]), answers.append)
    dialog.accept()
    me.rest()
    assert (answers, me.message) == ([2], "")
