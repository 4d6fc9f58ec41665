"""Extracted and inconsistent terms, in the real window and with the real encoder."""

from dragoman.glossary import store
from dragoman.memory.importing import import_memory
from dragoman.memory.store import create_memory
from dragoman.projects.resources import attached_glossaries
from tests.glossary.extraction.texts import PAIRS, SOURCES, tmx


def entries(me, glossary):
    return [[term.text for term in concept.terms] for concept in store.all_concepts(me.library, glossary.id)]


def shown(table, column):
    return [table.model().index(at, column).data() for at in range(len(table.ids))]


def test_a_projects_terms_are_reviewed_by_keys_and_none_is_lost_on_closing(me):
    work = me.open(SOURCES)
    me.command("extract terms")
    me.rest()
    review = me.dialog
    assert shown(review.table, 1) == ["brake fluid", "spark plug", "gearbox"]
    assert "Translations come from confirmed segments" in me.message
    assert "brake fluid" in str(review.examples.cards[0])
    me.press("F2", "Esc")
    assert me.focused() is review.table
    me.press("F2")
    me.type("Bremsflüssigkeit")
    me.press("Return", "Del", "Return")
    assert shown(review.table, 0) == ["✓ Accepted", "✗ Rejected", "✓ Accepted"]
    me.press("Escape")
    assert me.dialog.windowTitle() == "Add the accepted terms?"
    me.press("Return")
    me.rest()
    assert me.dialog is None
    [glossary] = attached_glossaries(me.library, work.project.id)
    assert entries(me, glossary) == [["brake fluid", "Bremsflüssigkeit"], ["gearbox"]]
    me.command("extract terms")
    me.rest()
    assert shown(me.dialog.table, 1) == ["spark plug"]


def test_a_memory_of_the_library_gives_terms_with_a_choice_of_translations(me):
    (path := me.folder / "car.tmx").write_text(tmx(), encoding="utf-8")
    import_memory(me.library, create_memory(me.library, "Car").id, path)
    me.command("extract terms")
    me.dialog.texts.setFocus()
    me.press("Down")
    me.rest()
    table = me.dialog.table
    table.selectRow(shown(table, 1).index("brake fluid"))
    me.press("T", "F2", "Ctrl+Return")
    me.type("Car terms")
    me.press("Return")
    me.rest()
    assert entries(me, store.get_glossary(me.library, "Car terms")) == [["brake fluid", "Bremsöl"]]


def test_an_inconsistent_term_leads_to_its_segment_and_back(me):
    work = me.open(SOURCES)
    for at, (_, target) in enumerate(PAIRS):
        work.type(at, target)
    me.command("more than one way")
    me.rest()
    assert shown(me.dialog.table, 1) == ["Bremsflüssigkeit", "Bremsöl"]
    me.press("Down", "Return", "Return")
    assert me.dialog is None
    assert str(me.grid.current.source) == SOURCES[3]
    me.press("Alt+Return", "Up")
    me.click("Make this")
    assert entries(me, *attached_glossaries(me.library, work.project.id)) == [["brake fluid", "Bremsflüssigkeit"]]


def test_the_encoder_is_offered_and_not_downloaded_unasked(me, monkeypatch):
    monkeypatch.setenv("DRAGOMAN_MODELS", str(models := me.folder / "models"))
    me.window.background.close()
    me.open(SOURCES).type(0, PAIRS[0][1])
    me.command("more than one way")
    me.rest()
    assert "downloaded once" in me.message
    assert not list(models.rglob("*.onnx"))
