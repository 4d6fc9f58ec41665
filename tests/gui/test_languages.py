import os
import shutil
from pathlib import Path

import openpyxl
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from dragoman.formats.reading import read_file
from dragoman.library import preferences
from dragoman.operations.context import JobContext
from dragoman.operations.languages import add_language
from dragoman.pipeline.job import Formality, Job, Policy, TranslationBrief
from dragoman.projects.documents import list_documents
from dragoman.projects.project import create_project, find_languages, list_projects
from dragoman.projects.review.revision_job import set_revision
from tests.gui.test_managers import cells
from tests.projects.jobs import Work
from tests.projects.test_packages import package
from tests.revising.reviser import spelt_paragraphs
from tests.revising.test_with_other_features import BODY, word_file
from tests.support import ROOT

DECK = ROOT / "tests/formats/samples/training.pptx"


@pytest.fixture(autouse=True)
def no_models(tmp_path, monkeypatch, no_dictionaries):
    """Rule checks are enough here, and start no process."""
    monkeypatch.setenv("DRAGOMAN_MODELS", str(tmp_path / "no models"))


def look(me, name):
    """Save a picture of the window in front, if a folder for them is given."""
    if folder := os.environ.get("PICTURES"):
        for theme in ("light", "dark"):
            QTest.qWait(60)
            (me.dialog or me.window).grab().save(str(Path(folder, f"{name}-{theme}.png")))
            me.window.switch_theme()


def tab_to(me, widget):
    for _ in range(25):
        if me.focused() is widget:
            return
        me.press("Tab")
    raise AssertionError(f"Tab never reaches {widget.accessibleName()}")


def language(me):
    return me.bench.session.project.job.target_language


def tabs(me):
    bar = me.window.languages.tabs
    return [bar.tabText(at) for at in range(bar.count()) if bar.isVisible()]


def ask_for_two_languages(me):
    me.press("Ctrl+O")
    me.rest()
    me.type("German")
    me.press("Tab", "Space")
    me.type("French")
    tab_to(me, me.dialog.client)
    me.type("Acme")


def test_a_deck_in_two_languages_from_end_to_end_by_keyboard(me):
    deck = Path(shutil.copy(DECK, me.folder))
    me.will_choose(deck)
    ask_for_two_languages(me)
    look(me, "new")
    me.press("Return")
    me.until(lambda: me.bench)
    assert (tabs(me), language(me)) == (["German", "French"], "de")
    german, french = (Work(me.library, each, me.folder) for each in find_languages(me.library, "training"))

    me.command("Analysis")
    me.rest()
    tab_to(me, me.dialog.price)
    me.type("0.10 EUR")
    look(me, "quote")
    quote = me.dialog.quote.text().splitlines()
    assert [line.partition(": ")[0] for line in quote[1:]] == ["German", "French"]
    me.will_choose(me.folder / "quote.xlsx")
    me.press("Return")
    me.rest()
    assert [line[0] for line in openpyxl.load_workbook(me.folder / "quote.xlsx").active.values][1:4] == quote
    me.press("Esc")

    # The pre-translation goes on, and says how it ended, although another language is open by then.
    me.press("F5")
    assert me.dialog.scope.currentText() == "All languages"
    tab_to(me, me.dialog.engine)
    me.press("End", "Up", "Return", "Ctrl+Shift+L")
    me.rest()
    count = len(german.ids)
    assert me.message == f"German: {count} segments drafted. French: {count} segments drafted."
    assert (language(me), german.targets, french.targets) == ("fr", german.sources, french.sources)

    me.until(lambda: me.shown)
    me.press("Ctrl+A")
    me.type("Formation")
    me.press("Ctrl+Return", "Ctrl+Down", "Ctrl+A")
    me.type("Pas encore")
    at = me.grid.at
    me.press("Ctrl+Shift+L")
    assert (language(me), me.grid.at, french.targets[at]) == ("de", at, "Pas encore")
    me.press("Ctrl+Home", "Ctrl+A")
    me.type("Schulung")
    me.press("Ctrl+Return")
    look(me, "editor")

    me.will_choose(shutil.copy(deck, me.folder / "training v2.pptx"))
    me.command("New version")
    me.rest()
    assert me.message.count(f"{count} kept") == 2
    me.press("Ctrl+Z")
    me.rest()
    assert "is not the same version in" in me.message
    me.press("Ctrl+Y")
    me.rest()

    me.press("Ctrl+E")
    me.rest()
    look(me, "deliver")
    assert [line[0] for line in cells(me.dialog.table)] == ["German", "French"]
    assert me.dialog.table.hasFocus()  # Enter lists what is left to do
    me.dialog.go.setFocus()
    me.press("Return")
    me.rest()
    look(me, "delivered")
    for tag, title in (("de", "Schulung"), ("fr", "Formation")):
        assert read_file(me.folder / tag / f"training v2.{tag}.pptx").units[0].source.plain == title

    # French alone is delivered into its folder again, from the list of its segments.
    me.press("Ctrl+E")
    me.rest()
    assert me.dialog.folder.text() == str(me.folder)
    tab_to(me, me.dialog.table)
    me.press("Down", "Return")
    me.rest()
    assert (language(me), me.dialog.folder.text()) == ("fr", str(me.folder / "fr"))
    me.press("Esc", "Ctrl+W")
    me.rest()
    look(me, "start")
    (entry,) = me.window.start.entries
    assert "de, fr" in entry.details
    me.press("Return")
    assert language(me) == "fr"


def test_a_switch_of_language_keeps_the_filter(me):
    work = me.open(["One cat.", "Two dogs.", "Three cats."])
    with JobContext() as context:
        add_language(context, work.project, "fr")
    me.until(lambda: tabs(me))
    me.bench.filter_bar.search.setText("cat")
    me.press("Ctrl+Shift+L")
    me.until(lambda: language(me) == "fr" and len(me.grid.segments.shown.ids) == 2)
    assert me.bench.filter_bar.search.text() == "cat"


def test_a_language_is_added_and_removed_later(me):
    german = me.open(["One.", "Two."])
    me.press("Ctrl+Down", "Ctrl+Shift+L")
    assert (tabs(me), me.message) == ([], "This project has one target language.")
    me.press("Alt+Return")
    me.type("French")
    me.rest()
    look(me, "languages")
    me.press("Tab", "Return")
    me.rest()
    assert (tabs(me), language(me), me.grid.at) == (["German", "French"], "fr", 1)
    bar = me.window.languages.tabs
    QTest.mouseClick(bar, Qt.MouseButton.LeftButton, pos=bar.tabRect(0).center())
    me.until(lambda: language(me) == "de")

    me.command("Remove this document")
    assert [list_documents(me.library, each.id) for each in list_projects(me.library)] == [[], []]
    me.press("Alt+Return")
    assert [len(list_documents(me.library, each.id)) for each in list_projects(me.library)] == [1, 1]

    me.command("Target languages")
    me.rest()
    me.click("Remove the selected")
    me.press("Return")
    assert len(list_projects(me.library)) == 2
    me.click("Remove")
    me.rest()
    me.until(lambda: not tabs(me))
    assert (language(me), me.message) == ("fr", "German is removed.")
    assert [(each.name, each.target_languages) for each in list_projects(me.library)] == [
        (german.project.name, ("fr",))
    ]


def test_a_package_offers_its_other_language_and_an_unnamed_glossary_waits_to_be_placed(me):
    (me.folder / "list.csv").write_text("valve,Ventil\ntap,Hahn\n")
    me.drop(package(me.folder / "job.sdlppx"), me.folder / "list.csv")
    me.rest()
    me.press("Tab", "Space")
    assert me.dialog.targets.known == ["de-DE", "fr-FR"]
    me.click("Start")
    me.until(lambda: me.bench)
    assert "list.csv: it does not say which language" in me.message
    me.press("Alt+Return")
    me.rest()
    assert me.message == "Added 1 file."


def test_a_clients_settings_are_shown_before_they_are_taken(me):
    brief = TranslationBrief(Formality.FORMAL, "Plumbers")
    create_project(me.library, "First", Job("en", "de", brief=brief, policy=Policy.NO_MACHINE), client="Acme")
    preferences.TARGET_LANGUAGE.set("de")
    me.drop(shutil.copy(DECK, me.folder))
    me.rest()
    dialog = me.dialog
    me.press("Tab", "Space")
    me.type("fr")
    tab_to(me, dialog.client)
    me.type("Acme")
    look(me, "template")
    assert dialog.template.named_settings.text() == "German: formal address\nAudience: Plumbers"
    assert (dialog.template.named_resources.text(), dialog.policy.value) == (
        "German: memory First",
        Policy.NO_MACHINE,
    )
    me.type(" Ltd")
    assert (dialog.template.isVisible(), dialog.policy.value) == (False, Policy.LOCAL)
    me.press(*["Backspace"] * 4)
    me.click("Start")
    me.until(lambda: me.bench)
    jobs = [each.job for each in find_languages(me.library, "training")]
    assert [job.brief for job in jobs] == [brief, TranslationBrief(audience="Plumbers")]
    assert {job.policy for job in jobs} == {Policy.NO_MACHINE}


def test_a_clients_omissions_are_shown_and_all_languages_are_delivered_tracked(me):
    create_project(me.library, "Earlier", Job("en", "de", leave_out=("style:macro",)), client="Acme")
    me.will_choose(word_file(me.folder / "manual.docx", "The pump", "print it", "Press the green button and wait."))
    ask_for_two_languages(me)
    assert "macro" in me.dialog.template.named_settings.text()
    for expected in ((), ("style:macro",)):
        me.dialog.template.settings.toggle()
        assert me.dialog.leave_out.value == expected
    look(me, "template")
    me.press("Return")
    me.until(lambda: me.bench)
    for each in find_languages(me.library, "manual"):
        Work(me.library, each, me.folder).confirm(0, "The Pumpe")
        set_revision(me.library, each, True)
    me.command("Deliver")
    me.rest()
    assert (me.dialog.tracked.isVisible(), me.dialog.tracked.isChecked()) == (True, True)
    me.dialog.folder.setText(str(me.folder / "out"))
    look(me, "tracked")
    me.dialog.go.click()
    me.rest()
    headings = [spelt_paragraphs(path.read_bytes(), BODY)[0] for path in (me.folder / "out").glob("*/*.docx")]
    assert headings == ["The [-pump-][+Pumpe+]"] * 2
