"""A reviewer at the window."""

from dragoman.formats.units import Origin
from dragoman.gui.editor.filter_bar import MARKED
from dragoman.gui.editor.model import GridColumn
from dragoman.operations.editor.highlights import Look
from dragoman.projects.edits.editing import save_target
from dragoman.projects.reports.scorecard import scorecard
from dragoman.text.tagged import Text


def marks(work, at=0):
    return [(mark.wording, mark.category.key, mark.severity, mark.note) for mark in work.rows[at].marks]


def shaded(me, column):
    line = me.grid.itemDelegate().line_of(me.grid.current, column)
    return [line.text.plain[mark.start : mark.end] for mark in line.highlights if mark.look is Look.MARKED]


def test_errors_are_marked_changed_and_scored_by_keys(me):
    work = me.open("<p>Open <b>the valve</b> at once.</p><p>Wait.</p>", file="a.html")
    me.type("🙂 Öffne die Ventil.")
    me.select(me.grid.target, "die ")
    me.press("Ctrl+Shift+M")
    me.type("gr2")
    me.press("Tab")
    me.type("das")
    me.press("Return")
    me.select(me.grid.source, "at once")
    me.press("Ctrl+Shift+M", "Return")
    assert marks(work) == [("die", "grammar", "major", "das"), ("at once", "omission", "minor", "")]
    assert (shaded(me, GridColumn.SOURCE), shaded(me, GridColumn.TARGET)) == (["at once"], ["die"])

    me.select(me.grid.target, "die")
    me.type("das")
    me.press("Ctrl+Down", "Ctrl+Up")
    assert shaded(me, GridColumn.TARGET) == []
    assert me.panels.marks.cards.cards[0].caption.startswith("Edited since")

    me.press("Alt+M", "Return", "Down")
    me.type("3")
    me.press("Return")
    assert marks(work)[0] == ("die", "spelling", "critical", "das")
    me.press("Delete")
    assert len(marks(work)) == 1
    me.press("Esc", "Ctrl+Z")
    assert len(marks(work)) == 2
    me.bench.filter_bar.kind.choose(MARKED)
    me.rest()
    assert me.grid.segments.shown.ids == work.ids[:1]

    me.press("Ctrl+Shift+X", "Ctrl+End")
    me.command("scorecard")
    me.rest()
    assert me.dialog.summary.text().startswith("Fail for a critical error")
    me.dialog.pass_mark.setValue(97.5)
    me.rest()
    assert me.dialog.summary.text().endswith("97.5")
    assert scorecard(me.library, work.project).pass_mark == 97.5
    me.will_choose(me.folder / "card.html")
    me.click("Save")
    me.rest()
    assert "<mark>die</mark>" in (me.folder / "card.html").read_text(encoding="utf-8")
    me.press("Return")
    assert (me.dialog, me.grid.current.id) == (None, work.ids[0])


def test_the_effort_report_knows_what_was_applied_and_propagated(me):
    work = me.open(["Open the red valve now.", "Open the green valve now.", "Wait.", "Wait."])
    save_target(me.library, work.ids[2], Text("Warte"), Origin.NMT)
    me.type("Öffne das rote Ventil.")
    me.press("Ctrl+Return")
    me.until(lambda: me.panels.matches.values)
    me.press("Ctrl+1")
    me.select(me.grid.target, "rote")
    me.type("grüne")
    me.press("Ctrl+Return")
    me.until(lambda: me.shown == "Warte")
    me.press("End")
    me.type(".")
    me.press("Ctrl+Return", "Ctrl+Return")
    me.command("effort")
    me.rest()
    model = me.dialog.table.model()
    shown = [[model.index(at, column).data() for column in (0, 4, 5)] for at in range(model.rowCount())]
    assert shown == [
        ["NMT", "0", "1"], ["Fuzzy 75-84%", "0", "3"], ["Repeat", "1", "0"], ["From scratch", "0", "22"],
        ["Total", "1", "26"],
    ]  # fmt: skip
