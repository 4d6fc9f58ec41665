"""Jobs, queries and the processes behind them."""

import os

import psutil
import pytest

from dragoman.gui.background import services
from dragoman.gui.dialogs.base import Dialog
from dragoman.operations.projects import attach_memory, languages_for
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message
from dragoman_models.installing import ensure_encoder
from tests.support import ROOT


def processes():
    return set(psutil.Process().children(recursive=True))


def test_an_idle_service_ends_with_its_encoder_and_comes_back_when_it_is_asked(me, monkeypatch):
    ensure_encoder()
    monkeypatch.setattr(services, "MILLISECONDS_KEPT_IDLE", 300)
    before = processes()
    me.open(["Wait 5 seconds.", "Wait 6 days."])
    for number in (5, 6):
        me.type("Warten Sie 7 Sekunden.")
        me.until(lambda: me.grid.current.risk is not None)
        assert any(str(number) in finding.message for finding in me.grid.current.findings)
        me.until(lambda: len(processes() - before) == 1)  # the lookups
        me.press("Ctrl+Down")


def test_only_a_dialogs_latest_job_is_shown_and_none_outlives_it(me):
    background, dialog, answers = me.window.background, Dialog(me.window, "Asking", 300), []
    dialog.open()
    for target in ("de", "fr"):
        background.job(dialog, "Asking", languages_for, [], "en", target).tied_to(dialog).then(answers.append)
    me.rest()
    assert answers == [("en", "fr")]
    background.job(dialog, "Asking", languages_for, [], None, None).tied_to(dialog).then(answers.append)
    dialog.accept()
    me.rest()
    assert (answers, me.message) == ([("en", "fr")], "")


@pytest.mark.parametrize("is_caught", [False, True])
def test_a_jobs_failure_is_shown_unless_its_asker_catches_it(me, is_caught):
    project, caught, ends = me.open(["One."]).project, [], []
    job = me.window.background.job(me.window, "Attaching", attach_memory, project, "Absent")
    job.always(lambda: ends.append("always")).then(ends.append)
    if is_caught:
        job.catching(DragomanError, caught.append)
    me.rest()
    assert ends == ["always"]
    assert ("Absent" in me.message, [bool(error.code) for error in caught]) == (not is_caught, [True] * is_caught)


def test_the_newest_query_on_a_topic_wins(me):
    def doubled(library, number):
        return 2 * number

    background, answers = me.window.background, []
    for number, topic in ((1, None), (2, None), (3, "another")):
        background.query(me.window, doubled, number).then(answers.append, topic=topic)
    me.rest()
    assert answers == [4, 6]


def advise(context, better):
    context.notify(Message("models.better-model", used=["small"], pair="en-de", better=[better], ids=[better]))


def test_each_better_model_is_advised_only_once(me, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT), prepend=os.pathsep)  # for the job's process to find `advise`
    shown = []
    for better in ("large", "large", "larger"):
        me.window.banner.clear()
        me.window.background.job(me.window, "Translating", advise, better)
        me.rest()
        shown.append(better in me.message)
    assert shown == [True, False, True]
