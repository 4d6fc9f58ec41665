"""Sorting, changing entries, the concordance, correcting a source and looking words up, in the real window."""

from PySide6.QtGui import QDesktopServices

from dragoman.formats.units import Status
from dragoman.glossary.dictionaries.collection import add_dictionary_file
from dragoman.library.rows import update
from dragoman.operations.editor.highlights import Look
from dragoman.projects.criteria import Criteria, SortOrder
from dragoman.projects.edits import editing
from dragoman.projects.terms import add_project_term
from dragoman.projects.web_lookup import save_addresses
from dragoman_models.installing import ensure_encoder
from tests.glossary.stardict_files import write_dictionary
from tests.projects.jobs import Work
from tests.revising.test_bilingual import TRADOS


def shown_sources(me):
    return [me.grid.segments.row_at(at).source.plain for at in range(me.grid.segments.count())]


def matches(me):
    return [each.target.plain for each in me.panels.matches.suggestions]


def test_work_in_a_sorted_grid_follows_the_rows_and_moves_none(me):
    work = me.open(["Go. Open the big valve now.", "Wait here.", "Stop it."])
    me.command("filter and sort")
    me.press("Tab", "Tab", "Tab", "Tab", "Tab", "Tab", "Down", "Tab")
    me.type("Long")
    me.press("Return")
    me.rest()
    longest = ["Open the big valve now.", "Wait here.", "Stop it.", "Go."]
    assert (shown_sources(me), me.grid.at) == (longest, 0)
    me.type("Auf.")
    me.press("Ctrl+Return", "Ctrl+J")
    assert (me.grid.at, work.targets[1], len(work.ids)) == (1, "Auf.", 4)
    me.press("Ctrl+End", "Ctrl+J")
    assert "reading order" in me.message
    me.press("Ctrl+Home")
    me.select(me.grid.source, "valve")
    me.press("Ctrl+T")
    assert (shown_sources(me), me.grid.at) == (["Open the big", "valve now.", *longest[1:]], 0)
    me.press("Ctrl+J")
    assert shown_sources(me) == longest
    me.press("Ctrl+Down", "Ctrl+Shift+X")
    assert (shown_sources(me), me.grid.current.source.plain) == (work.sources, "Wait here.")
    me.command("saved filters")
    me.press("Return")
    me.rest()
    assert shown_sources(me) == longest


def test_the_next_unconfirmed_row_is_the_next_in_the_sorted_order_however_far(me):
    work = me.open([f"A{'a' * size}." for size in range(50)])
    work.do(editing.lock, *range(3, 49))
    me.bench.session.catch_up()
    me.bench.filter_bar.use_criteria(Criteria(order=SortOrder.LONGEST))
    me.rest()
    me.type("B.")
    me.press("Ctrl+Return")
    assert me.grid.current.id == work.ids[2]


def test_a_match_and_a_term_are_changed_where_they_show_and_undo_takes_turns(me):
    work = me.open(["Open the cover of the pump.", "Open the housing of the pump."])
    add_project_term(me.library, work.project, "pump", "Pumpe")
    me.bench.session.catch_up()
    me.type("Den Dekel öffnen.")
    me.press("Ctrl+Return")
    me.until(lambda: matches(me) and me.panels.terms.values)
    me.command("edit the chosen match")
    me.until(lambda: me.dialog)
    me.press("Ctrl+A")
    me.type("Den\u00a0Deckel öffnen.")
    me.press("Ctrl+Return")
    me.until(lambda: matches(me) == ["Den\u00a0Deckel öffnen."])
    me.press("F6", "Delete")
    me.until(lambda: not matches(me))
    assert (work.remembered, work.statuses[1]) == ([], Status.NEW)
    me.command("edit the chosen term")
    me.press("End")
    me.type("n")
    me.press("Return")
    me.until(lambda: me.panels.terms.values[0].wordings == ("Pumpen",))
    me.press("Alt+Return")
    me.until(lambda: me.panels.terms.values[0].wordings == ("Pumpe",))
    me.press("F6", "Delete")
    me.until(lambda: not me.panels.terms.values)
    assert "pump, Pumpe" in me.message
    me.press("Esc")
    me.type("x")
    me.press("Ctrl+Z")
    assert (me.shown, work.remembered) == ("", [])
    me.press("Ctrl+Z", "Ctrl+Z")
    me.until(lambda: me.panels.terms.values and matches(me) == ["Den\u00a0Deckel öffnen."])
    me.press("Ctrl+Z")
    assert (work.remembered, work.statuses[0]) == ([(work.sources[0], "Den Dekel öffnen.")], Status.CONFIRMED)
    me.press("Ctrl+Z")
    assert (work.remembered, work.statuses[0]) == ([], Status.DRAFT)


def test_a_corrected_source_finds_its_match_and_term_and_the_concordance_marks_a_translation(me):
    ensure_encoder()
    work = me.open(["Open the windows in the morning.", "Opn teh widnow in the mroning."])
    add_project_term(me.library, work.project, "window", "Fenster")
    me.bench.session.catch_up()
    me.type("Öffnen Sie morgens die Fenster.")
    me.press("Ctrl+Return")
    me.command("correct the source")
    me.press("Ctrl+A")
    me.type("Open the window in the morning.")
    me.press("Ctrl+Return")
    assert me.grid.source.text.plain == "Open the window in the morning."
    me.until(lambda: matches(me) and me.panels.terms.values)
    me.select(me.grid.source, "window")
    me.press("F3")
    cards = me.panels.concordance.cards
    me.until(lambda: cards.cards and cards.cards[0].lines[1].highlights)
    marked = [
        (line.text.plain[start:end], look) for line in cards.cards[0].lines for start, end, look in line.highlights
    ]
    assert marked == [("windows", Look.FOUND), ("Fenster", Look.LINKED)]
    me.press("Ctrl+Z")
    assert me.grid.source.text.plain == "Opn teh widnow in the mroning."


def test_words_are_looked_up_here_and_leave_only_when_the_user_agrees(me, monkeypatch, home):
    monkeypatch.setenv("DRAGOMAN_MODELS", str(home / "models"))
    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: not opened.append(url.toEncoded().toStdString()))
    add_dictionary_file(write_dictionary(me.folder))
    save_addresses(["https://example.org/?q={text}"])
    me.open(["Shut the valves & wait."])
    me.select(me.grid.source, "valves")
    me.press("Ctrl+K")
    me.until(lambda: "Ventil" in me.panels.look_ups.articles.toPlainText())
    me.select(me.grid.source, "valves & wait")
    me.press("Ctrl+Shift+K", "Return", "Esc")
    assert opened == []
    me.press("Ctrl+Shift+K", "Return")
    me.click("Always")
    me.press("Ctrl+Shift+K", "Return")
    assert opened == ["https://example.org/?q=valves%20%26%20wait"] * 2


def test_instructions_do_not_cover_the_terms(me):
    work = Work.start(me.library, me.folder, ["Go."])
    with me.library.transaction():
        update(me.library, "projects", work.project.id, {"instructions": "Be brief."})
    me.window.open_project(work.project.id)
    me.until(lambda: not me.panels.documents.visibleRegion().isEmpty())
    assert not me.panels.terms.visibleRegion().isEmpty()
    assert me.panels.findings.visibleRegion().isEmpty(), "it has become a tab beside the findings"


def test_a_split_in_an_sdlxliff_moves_no_sorted_row(me):
    me.open(TRADOS, file="a.sdlxliff")
    me.bench.filter_bar.use_criteria(Criteria(order=SortOrder.SHORTEST))
    me.rest()
    me.press("Ctrl+Down")
    me.select(me.grid.source, "wait")
    me.press("Left", "Ctrl+T")
    me.until(lambda: me.grid.segments.count() == 4)
    assert shown_sources(me) == ["Enjoy.", "Press Start and", "wait.", "Clean it well every month."]


def test_the_filter_offers_the_places_that_the_project_has(me):
    me.open("# Pump\n\nFill it.\n\n## Care\n", file="a.md")
    me.command("filter and sort")
    me.press("Tab", "Tab", "Tab", "Tab", "Down", "Down")
    assert (me.dialog.place.currentText(), me.dialog.place.count()) == ("Heading", 3)
    me.press("Return")
    me.rest()
    assert shown_sources(me) == ["Pump", "Care"]
