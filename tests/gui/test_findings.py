"""Working through findings in the window: corrections, the list of all, its report, and a client's profile."""

import openpyxl
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from dragoman.projects.checks.checking import check_segments
from dragoman.quality.profiles import CheckLevel

PAIRS = {
    "Add <b>1,500</b> g of salt.": "Gib <1>1,500</1> g Salz dazu.",
    "The pump is running.": "Die Pumpe  läuft.",
    'Press "Start" now.': 'Jetzt "Start" drücken.',
    "Open the valve.": "Das Ventil öffnen.",
}


@pytest.fixture(autouse=True)
def no_risk_model(monkeypatch, tmp_path):
    monkeypatch.setenv("DRAGOMAN_MODELS", str(tmp_path / "models"))


def start(me, **options):
    work = me.open("".join(f"<p>{source}</p>" for source in PAIRS), file="a.html", **options)
    for at, target in enumerate(PAIRS.values()):
        work.type(at, target)
    check_segments(work.library, work.project, work.ids)
    me.until(lambda: me.panels.findings.cards.values)
    return work


def listed(me, *columns):
    model = me.panels.all_findings.table.model()
    return [" ".join(model.index(at, column).data() for column in columns) for at in range(model.rowCount())]


def marked(cell):
    return [each.cursor.selectedText() for each in cell._highlights.get("finding", ())]


def test_a_key_applies_the_correction_and_undo_takes_it_back(me):
    work = start(me)
    assert "Gib 1.500 g" in str(me.panels.findings.cards.cards[0])
    me.press("Alt+C")
    assert me.shown == work.targets[0] == "Gib <1>1.500</1> g Salz dazu."
    me.press("Ctrl+Z")
    assert me.shown == work.targets[0] == "Gib <1>1,500</1> g Salz dazu."
    me.press("Ctrl+Down")
    me.click("Correct")
    assert work.targets[1] == "Die Pumpe läuft."


def test_a_correction_is_not_applied_to_what_was_typed_since(me):
    work = start(me)
    me.type("Nun: ")
    me.press("Alt+C")
    assert me.shown == work.targets[0] == "Nun: Gib <1>1,500</1> g Salz dazu."


def test_a_chosen_finding_marks_both_sides(me):
    start(me)
    me.panels.findings.cards.setCurrentRow(0)
    assert (marked(me.grid.source), marked(me.grid.target)) == (["1,500"], ["1,500"])
    me.press("Alt+C")
    assert (marked(me.grid.source), marked(me.grid.target)) == ([], [])


def test_the_list_is_narrowed_and_sorted_and_leads_to_the_words(me):
    start(me)
    me.press("Shift+F7")
    panel = me.panels.all_findings
    me.until(lambda: listed(me, 0, 1, 2) == ["1 Error numbers", "2 Warning spacing", "3 Note quotes"])
    assert panel.table.selected == [0]
    assert listed(me, 3)[1] == "There are two spaces in a row"
    assert listed(me, 4, 5)[0] == "Add <1>1,500</1> g of salt. Gib <1>1,500</1> g Salz dazu."
    header = panel.table.horizontalHeader()
    kind = QPoint(header.sectionViewportPosition(2) + 20, 5)
    QTest.mouseClick(header.viewport(), Qt.MouseButton.LeftButton, pos=kind)
    me.until(lambda: listed(me, 2) == ["numbers", "quotes", "spacing"])
    panel.severity.setCurrentText("Errors and warnings")
    me.until(lambda: listed(me, 2) == ["numbers", "spacing"])
    panel.kind.setCurrentText("spacing (1)")
    me.until(lambda: listed(me, 2) == ["spacing"])
    me.press("Return")
    assert (me.grid.at, me.grid.target.selection.plain) == (1, "  ")
    me.press("Alt+C")
    me.until(lambda: listed(me, 2) == [])


def test_the_list_follows_edits_and_dismisses_what_is_selected(me):
    work = start(me)
    me.press("Shift+F7")
    panel = me.panels.all_findings
    me.until(lambda: len(panel.listed) == 3)
    me.press("Down", "Shift+Down")
    work.type(0, "Gib <1>1.500</1> g Salz dazu.")
    work.type(3, "")
    me.until(lambda: listed(me, 2) == ["spacing", "quotes", "empty"])
    me.press("Del")
    me.until(lambda: listed(me, 2) == ["empty"])
    me.press("Del")
    assert "cannot be dismissed" in me.message
    panel.severity.setCurrentText("Dismissed")
    me.until(lambda: listed(me, 2) == ["spacing", "quotes"])
    me.press("Del")
    me.until(lambda: listed(me, 2) == ["quotes"])
    me.press("Ctrl+Z", "Ctrl+Z")
    assert [len(row.findings) for row in work.rows[1:3]] == [1, 1]


def test_the_list_is_saved_as_it_is_narrowed(me, tmp_path):
    start(me)
    me.press("Shift+F7")
    me.panels.all_findings.severity.setCurrentText("Errors")
    me.will_choose(tmp_path / "findings.xlsx")
    me.click("Save report")
    me.until(lambda: "Saved" in me.message)
    sheet = openpyxl.load_workbook(tmp_path / "findings.xlsx")["Findings by segment"]
    assert [cells[:4] for cells in sheet.values][2:] == [("1", "a.html", "error", "numbers")]


def test_a_clients_profile_changes_the_flags_and_the_list_at_once(me):
    work = start(me, client="Acme")
    me.press("Shift+F7")
    me.until(lambda: len(me.panels.all_findings.listed) == 3)
    me.command("Checks for this client")
    assert (me.dialog.windowTitle(), me.dialog.levels["empty"].isEnabled()) == ("Checks for Acme", False)
    me.dialog.levels["quotes"].choose(CheckLevel.OFF)
    me.dialog.levels["spacing"].choose(CheckLevel.ERROR)
    me.click("Save")
    me.until(lambda: listed(me, 1, 2) == ["Error numbers", "Error spacing"])
    me.rest()
    me.grid.jump(work.ids[3])
    me.press("End")
    me.type(" ")
    me.press("Ctrl+Home")
    me.until(lambda: [row.flagged for row in work.rows] == [True, True, False, True])
