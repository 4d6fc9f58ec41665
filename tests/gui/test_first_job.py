"""What the first job in docs/guide relies on."""

import shutil
from zipfile import ZipFile

import docx
import openpyxl
import pytest
from PySide6.QtWidgets import QLabel

from dragoman.gui.dialogs.choices import LanguageBox
from dragoman.gui.language import sentence
from dragoman.gui.messages import Offer
from dragoman.gui.window import Window
from dragoman.library import preferences
from dragoman.projects.project import list_projects
from dragoman.projects.purging import plan_project_purge, purge
from dragoman.projects.resources import attached_glossaries, attached_memories
from dragoman_messages.message import Message
from tests.gui.test_managers import cells
from tests.gui.translator import Translator
from tests.support import ROOT


def drop_examples(me, *names, folder="acme", client=""):
    (me.folder / folder).mkdir(exist_ok=True)
    me.window.close_project()
    me.drop(*(shutil.copy(ROOT / "examples" / name, me.folder / folder) for name in names))
    me.rest()
    me.dialog.client.setEditText(client)


def start(me):
    me.click("Start")
    me.until(lambda: me.bench)
    return me.bench.session.project


def test_the_examples_give_their_languages_their_sizes_and_a_quote(me):
    preferences.TARGET_LANGUAGE.set("fr")
    drop_examples(me, "manual.docx", "memory.tmx", "glossary.csv")
    assert (me.dialog.target.known, me.dialog.glossary.currentText()) == ("de", "Only glossary.csv")
    start(me)
    me.click("Resources")
    me.rest()
    assert [line[1] for line in cells(me.dialog.resources.memories)] == ["0", "25"]
    assert cells(me.dialog.resources.glossaries)[0][1] == "11"
    me.press("Esc")

    me.click("Analysis")
    me.rest()
    me.dialog.price.setFocus()
    me.type("2,00 €")
    quote = me.dialog.quote.text()
    me.click("Close")
    me.click("Analysis")
    me.will_choose(me.folder / "quote.xlsx")
    me.rest()
    me.click("Save as")
    me.rest()
    lines = list(openpyxl.load_workbook(me.folder / "quote.xlsx").active.values)
    assert lines[1][0] == quote
    assert quote.startswith(f"{2 * lines[-1][-1]:,.2f} € for ")


@pytest.mark.parametrize(("typed", "tag"), [("Germ", "de"), ("portu", "pt"), ("de-CH", "de-CH"), ("Slove", "sl")])
def test_the_first_letters_of_a_language_will_do(qapp, typed, tag):
    box = LanguageBox("Language")
    box.setEditText(typed)
    assert box.tag == tag
    box.setEditText("Slov")
    box.lineEdit().editingFinished.emit()
    assert box.known is None


def test_a_clients_next_job_reads_their_memories_and_nobody_elses_does(me):
    drop_examples(me, "manual.docx", "memory.tmx", "glossary.csv", client="Acme")
    start(me)
    drop_examples(me, "manual.docx", client="Bolt")
    assert not me.dialog.with_clients.isVisible()
    assert len(attached_memories(me.library, start(me).id)) == 1

    drop_examples(me, "manual.docx", "glossary.csv", client="ACME")
    assert me.dialog.with_clients.text().endswith("2 memories and 1 glossary")
    me.dialog.target.choose("fr")
    assert not me.dialog.with_clients.isVisible()
    me.dialog.target.choose("de")
    project = start(me)
    memories = [(each.name, each.written) for each in attached_memories(me.library, project.id)]
    assert memories == [("manual (3)", True), ("manual", False), ("manual: memory", False)]
    glossaries = [each.name for each in attached_glossaries(me.library, project.id)]
    assert glossaries == ["manual (3): glossary", "manual: glossary"]


def test_a_delivery_never_goes_to_another_clients_folder_and_a_purge_forgets_it(me, home):
    preferences.TARGET_LANGUAGE.set("de")
    drop_examples(me, "manual.docx", folder="acme")
    acme = start(me)
    drop_examples(me, "manual.docx", folder="bolt")
    start(me)
    me.window.open_project(acme.id)
    me.press("Ctrl+E")
    me.rest()
    me.click("Deliver")
    me.rest()
    assert [path.parent.name for path in me.folder.glob("*/manual.de.docx")] == ["acme"]

    me.open(["One."])
    me.press("Ctrl+E")
    me.rest()
    assert me.dialog.folder.text() == ""
    me.press("Esc")
    me.window.close_project()
    purge(me.library, plan_project_purge(me.library, acme.name))
    assert "acme" not in (home / "settings.json").read_text(encoding="utf-8")


def test_checking_sums_up_by_kind_and_filters_on_one(me, no_dictionaries):
    work = me.open(["Wait 15 minutes.", "Stop.", "Wait 20 minutes.", "Open the tap."])
    for at, target in enumerate(["Warten Sie 5 Minuten.", "Halt.", "Warten Sie 2 Minuten.", "Öffnen Sie  den Hahn."]):
        work.type(at, target)
    me.click("Check")
    me.until(lambda: "in 3 segments: numbers 2" in me.message)
    me.until(lambda: len(me.grid.segments.shown.ids) == 3)
    me.bench.filter_bar.kind.setCurrentText("Check: spacing (1)")
    me.until(lambda: me.grid.segments.shown.ids == work.ids[3:])
    me.press("Ctrl+Shift+X")
    assert me.grid.segments.shown.ids == work.ids


def test_checking_shows_a_misspelling_although_it_is_only_a_note(me):
    me.monkeypatch.setenv("DICPATH", str(me.folder))
    (me.folder / "de_DE.aff").write_text("SET UTF-8\n")
    (me.folder / "de_DE.dic").write_text("4\nÖffnen\nSie\nden\nHahn\n", encoding="utf-8")
    work = me.open(["Open the tap.", "Close the tap."])
    work.type(0, "Öffnen Sie den Hahn.")
    work.type(1, "Schlißen Sie den Hahn.")
    me.click("Check")
    me.until(lambda: "in 1 segment: spelling 1" in me.message)
    me.until(lambda: me.grid.segments.shown.ids == work.ids[1:])


def test_a_reviewers_comment_and_a_tag_that_they_lost_are_pointed_out(me):
    work = me.open("<p>Press <b>Start</b>.</p><p>Wait.</p>", file="a.html")
    work.confirm(0, "Drücke <1>Start</1>.")
    work.confirm(1, "Warte.")
    me.will_choose(me.folder)
    me.command("send for review")
    me.click("Word table")
    me.rest()
    table = docx.Document(path := next(me.folder.glob("*.review.docx")))
    first, second = (line.cells[2].paragraphs[0] for line in table.tables[0].rows[1:])
    first.text = "Drücken Sie <1>Start."
    table.add_comment(second.runs, text="Siezen!", author="Reviewer")
    table.save(path)
    me.will_choose(path)
    me.command("take back")
    me.rest()
    assert "1 tag lost" in me.dialog._cards[0].caption
    me.click("Accept")
    me.rest()
    me.click("Show the comments")
    me.until(lambda: me.grid.segments.shown.ids == work.ids[1:])


def test_a_message_with_a_button_takes_the_place_of_the_last_one_but_not_of_a_failure(me):
    banner = me.window.banner
    banner.say("It failed", Offer("Try again", id), failure=True)
    banner.say("Saved", Offer("Show", id))
    banner.say("Accepted", Offer("Undo", id))
    assert banner.lines == ["It failed.", "Accepted."]


def test_advice_on_a_model_names_the_menu():
    advice = Message("models.better-model", used=["a"], pair="en-de", better=["b"], ids=["x/b"])
    assert sentence(advice) == "Using a. Better for en-de: b. Library > Models installs it."


def test_help_gives_the_steps_with_the_users_own_keys(me):
    preferences.SHORTCUT_PRESET.set("Trados")
    me.window.keymap.bind()
    me.command("about")
    assert "File > Deliver  ·  Shift+F12" in [each.text() for each in me.dialog.findChildren(QLabel)]


def test_a_narrow_window_keeps_the_jobs_steps_the_keys_and_room_for_the_text(me):
    me.open(["Stop the pump."])
    me.window.resize(820, 640)
    me.until(lambda: me.bench.width() == 820)
    me.press("Ctrl+Shift+S")
    assert me.shown == "Stop the pump."
    assert me.grid.target.width() > 140
    me.click("Deliver")
    me.press("Esc")
    me.command("models")
    me.dialog.resize(760, 500)
    me.until(lambda: me.dialog.table.viewport().width() < 760)
    assert me.dialog.table.columnWidth(0) > 180
    me.window.resize(1366, 768)
    me.until(lambda: me.panels.matches.width() > 350)


def test_a_panel_that_opens_does_not_cover_the_current_row(me):
    me.open([f"Line {number}" for number in range(40)])
    me.click_row(len(me.grid.in_view) - 2)
    height = me.grid.height()
    me.press("Ctrl+R")
    me.until(lambda: me.grid.height() < height)
    assert me.grid.viewport().rect().contains(me.grid.target.geometry())


def test_two_windows_on_one_project_see_each_others_work_and_lose_none(me):
    other = Window()
    other.show()
    you = Translator(other, me.qtbot, me.folder, me.monkeypatch)
    work = me.open(["One.", "Two."])
    me.type("Eins.")
    me.press("Ctrl+Return")
    you.focused()
    you.until(lambda: other.start.entries)
    other.open_project(list_projects(me.library)[0].id)
    assert you.shown == "Eins."
    you.press("Down")
    you.type("Zwei.")
    me.until(lambda: me.shown == "Zwei.")
    me.press("Ctrl+A")
    me.type("Zwo.")
    you.until(lambda: you.shown == "Zwo.")
    you.leave()
    me.press("Ctrl+Down", "Ctrl+Z")
    assert work.targets == ["Eins.", "Zwei."]


def test_half_a_sentence_is_not_found_fault_with_until_it_is_left(me):
    work = me.open(["Always disconnect the power before you open the housing.", "Wait."])
    me.type("Trennen Sie ")
    me.until(lambda: work.targets[0] and me.bench.proofing.has_dictionary is not None)
    me.qtbot.wait(1500)
    assert not work.rows[0].findings
    me.press("Ctrl+Down")
    me.until(lambda: work.rows[0].findings)


def test_a_packages_short_instruction_hides_no_other_notice(me):
    sample = ZipFile(ROOT / "tests/formats/samples/kettle.sdlppx")
    with sample, ZipFile(package := me.folder / "job.sdlppx", "w") as archive:
        for name in sample.namelist():
            archive.writestr(name, sample.read(name).replace(b"Use the formal address.", b"s"))
    (terms := me.folder / "terms.csv").write_text("fi,sv\nkotelo,hölje\n", encoding="utf-8")
    me.drop(package, terms)
    me.rest()
    me.click("Start")
    me.until(lambda: me.bench)
    assert "s" in me.bench.session.project.instructions.splitlines()
    assert "terms.csv" in me.message
    assert "job.sdlppx: s." not in me.window.banner.lines
