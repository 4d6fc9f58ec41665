"""Examples by meaning in the real window, with the real encoder."""

from dragoman.library import preferences
from dragoman.operations.editor.answers import UsageExample
from dragoman.projects.resources import written_memory
from dragoman.text.tagged import Text
from dragoman_models.installing import ensure_encoder
from tests.memory.helpers import remember
from tests.projects.test_examples import MANUAL, NEAR, SEGMENT


def test_a_reference_file_gives_an_example_that_no_key_applies(me):
    ensure_encoder()
    preferences.EXAMPLES_BY_MEANING.set(True)
    work = me.open([SEGMENT, "Disconnect the appliance prior to any cleaning."])
    stored = Text(work.sources[1]), Text("Gerät vor jeder Reinigung vom Netz trennen.")
    remember(me.library, written_memory(me.library, work.project), *stored, "en", "de")
    matches = me.panels.matches
    me.will_choose(work.file("alt.txt", MANUAL))
    me.command("add a reference")
    me.until(lambda: len(matches.values) == 2)
    assert {each.target.text.plain for each in matches.values} == {NEAR, stored[1].plain}
    assert all(card.caption.startswith("Not a match") and not card.key for card in matches.cards)

    me.press("Ctrl+1", "Ctrl+0")
    me.command("apply the best")
    assert me.shown == ""
    me.window.keymap.actions["show_matches"].trigger()
    matches.setCurrentRow([each.source for each in matches.values].index(None))
    me.press("Return")
    assert me.shown == NEAR

    me.grid.go(1)
    me.until(lambda: matches.suggestions and me.bench.services.checking.is_idle)
    assert not any(isinstance(each, UsageExample) for each in matches.values)
