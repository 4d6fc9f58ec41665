"""A revision job in the real window, by keyboard."""

from dragoman.gui.editor.model import GridColumn
from dragoman.gui.panels.docks import hide_panel
from dragoman.library import preferences
from dragoman.operations.editor.highlights import Look
from tests.formats.ooxml.building import word_file
from tests.revising.reviser import spelt_paragraphs, spelt_targets
from tests.revising.test_bilingual import TRADOS, tracked
from tests.revising.test_word import SOURCE, TRANSLATION


def drawn(me, at, look):
    line = me.grid.itemDelegate().line_of(me.grid.segments.row_at(at), GridColumn.TARGET)
    return [line.text.plain[mark.start : mark.end] for mark in line.highlights if mark.look is look]


def deliver(me):
    me.will_choose(me.folder / "out")
    me.press("Ctrl+E")
    me.rest()
    assert me.dialog.tracked.isChecked()
    me.press("Return")
    me.rest()
    return next((me.folder / "out").iterdir()).read_bytes()


def test_a_trados_file_is_revised_and_delivered_with_tracked_changes(me):
    preferences.AUTHOR.set("Rita")
    work = me.open(TRADOS, file="a.sdlxliff")
    assert "came with a translation" in me.message
    me.press("Alt+Return")
    me.rest()
    me.press("Ctrl+Shift+Right")
    me.type("Drücken Sie ")
    assert drawn(me, 0, Look.ADDED) == ["Drücken Sie"]
    me.press("Ctrl+Return")
    assert (me.grid.at, drawn(me, 0, Look.REMOVED), drawn(me, 0, Look.ADDED)) == (1, ["Drücke"], ["Drücken Sie"])

    captions = [card.caption for card in me.bench.changes.cards.cards[1:]]
    assert me.bench.changes.isVisible()
    assert ("Tom" in captions[0], "Una" in captions[1]) == (True, True)
    me.press("Alt+R")
    assert me.shown == "Reinige es<1/> oftjeden Monat gut."
    me.press("Ctrl+Z", "Alt+A")
    assert (me.shown, len(me.bench.changes.cards.cards)) == ("Reinige es<1/> jeden Monat gut.", 2)
    me.press("Ctrl+Return", "Ctrl+Return")
    assert work.statuses == ["reviewed"] * 3
    me.press("Alt+J")
    assert me.grid.at == 1

    me.press("Ctrl+Home", "Ctrl+J")
    me.rest()
    assert (len(work.rows), drawn(me, 0, Look.ADDED)) == (2, ["Drücken Sie", "jeden Monat gut"])
    me.press("Ctrl+Return")
    data = deliver(me)
    first = "[-Drücke-][+Drücken Sie+] <8>Start</> und warte. Reinige es<9> [+jeden Monat gut+]."
    assert (spelt_targets(data), b'author="Rita"' in data) == ([first, "Viel Spaß."], True)

    me.command("compare states")
    me.rest()
    assert me.dialog.summary.text() == "1 of 2 segments changed"
    me.will_choose(me.folder / "changes.xlsx")
    me.press("Return")
    me.rest()
    assert (me.folder / "changes.xlsx").exists()


def test_a_decision_is_shown_and_keys_that_follow_a_merge_are_not_lost(me):
    work = me.open(TRADOS.replace("Una", "Tom"), file="a.sdlxliff")
    me.press("Alt+Return")
    me.rest()
    hints = []
    me.bench.session.hinted.connect(hints.append)
    me.press("Ctrl+Return")
    hide_panel(me.bench.changes)
    me.press("Alt+R")
    assert (me.shown, me.bench.changes.isVisible()) == ("Reinige es<1/> oft.", True)
    assert hints[-1].startswith("Rejected: replacing 'oft' with 'jeden Monat gut'")
    assert me.grid.current.notes == ()

    me.press("Ctrl+A")
    me.type("Putzen.")
    me.press("Ctrl+Home")
    assert not any("<" in words for words in drawn(me, 1, Look.REMOVED))
    me.press("Ctrl+J", "End", "End")
    me.type(" Fertig.")
    me.press("Ctrl+Return", "End")
    me.type("!")
    me.rest()
    assert (work.targets[0], me.shown) == ("Drücke <1>Start</1> und warte. Putzen. Fertig.", "Viel Spaß.!")


def test_two_word_files_are_revised_and_a_first_job_shows_none_of_it(me):
    for name, body in (("manual.docx", SOURCE), ("Handbuch.docx", TRANSLATION)):
        (me.folder / name).write_bytes(word_file("".join(body)).data)
    me.monkeypatch.setattr("tests.projects.jobs.Work.file", lambda work, name, content: me.folder / name)
    me.open("", file="manual.docx")
    assert (me.bench.changes.isVisible(), me.message) == (False, "")
    me.will_choose(me.folder / "Handbuch.docx")
    me.command("revise a word")
    me.rest()
    me.press("Ctrl+Return", "End", "End")
    me.type(" Danke.")
    me.press("Ctrl+Return", "Alt+A", "Ctrl+Return", "Ctrl+Return")
    assert spelt_paragraphs(tracked(me.work))[:2] == [
        "Drücke *Start auf dem Bedienfeld. Warte dann auf das grüne Licht.[+ Danke.+]",
        "Reinige das Sieb jeden Monat. Nimm keine Seife.",
    ]
