import threading

import pytest

from dragoman.formats.units import Origin
from dragoman.operations.editor.highlights import Look

pytestmark = pytest.mark.usefixtures("t5_small", "no_dictionaries")

WRONG, RIGHT = (f"Der Vertrag endet nach {number} Monaten." for number in (21, 12))


def test_a_fix_and_a_rewrite_from_the_keyboard(me, llm):
    work = me.open(["The contract ends after 12 months.", "The house is small."])
    proposals, may_answer = me.panels.findings.proposals, threading.Event()
    llm.says = lambda prompt: may_answer.wait(60) and RIGHT
    me.type(WRONG)
    me.until(lambda: me.grid.current.findings)

    # The translator works on, and finds the proposal on coming back.
    me.press("F2", "Ctrl+Down")
    assert not proposals.isVisible()
    may_answer.set()
    me.until(lambda: "has answered" in me.message)
    me.press("Alt+Return")
    difference, explanation = proposals.cards.cards[0].lines
    marked = [(difference.text.plain[start:end], look) for start, end, look in difference.highlights]
    assert marked == [("21", Look.REMOVED), ("12", Look.ADDED)]
    assert explanation.text.plain.startswith("The number 12 is missing.")
    me.press("Alt+Y")
    assert (me.shown, work.rows[0].origin, proposals.isVisible()) == (RIGHT, Origin.LLM, False)
    me.press("Ctrl+Z")
    assert work.targets[0] == WRONG

    me.press("Shift+F2", "Up", "Return")
    me.type("Mind the number")
    me.press("Return")
    me.until(lambda: proposals.cards.cards)
    assert "Mind the number" in llm.prompts[-1]
    me.type("So: ")
    typed = me.shown
    me.press("Alt+Y")
    assert "has changed" in me.message
    me.press("Alt+N")
    assert (work.targets[0], proposals.isVisible()) == (typed, False)


def test_without_an_llm_it_says_where_to_get_one(me):
    me.open(["The house is small."])
    me.press("Shift+F2")
    assert "no translation yet" in me.message
    me.type("Das Haus ist klein.")
    me.press("Shift+F2", "Return")
    me.until(lambda: "Library > Models" in me.panels.findings.proposals.cards.when_empty)


def test_correcting_the_source_is_a_setting_of_the_project(me):
    me.open(["The house is small."])
    me.command("project settings")
    me.click("Have the LLM correct typos")
    me.click("Save")
    assert me.bench.session.project.job.correct_source
