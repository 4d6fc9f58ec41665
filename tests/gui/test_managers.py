import openpyxl
import pytest
from PySide6.QtWidgets import QApplication, QToolButton

from dragoman.glossary import store as glossaries
from dragoman.glossary.columns import ColumnRole, GlossaryColumn
from dragoman.memory import store as memories
from dragoman.pipeline.job import Job, Policy
from dragoman.pipeline.server import stored_server, with_key
from dragoman.projects.project import create_project, list_projects
from dragoman.projects.purging import remove_project
from dragoman.projects.resources import attached_memories
from dragoman.quality.patterns import Pattern, save_pattern, saved_patterns
from dragoman.quality.spelling import personal_words
from dragoman_engines.llm.server import Server
from tests.projects.jobs import Work


def cells(table):
    model = table.model()
    return [[model.index(at, column).data() for column in range(model.columnCount())] for at in range(len(table.ids))]


def test_a_memory_is_previewed_imported_searched_edited_and_exported(me):
    (table := me.folder / "old.csv").write_text("en;de\nOpen it.;Öffnen.\nClose it.;Schließen.\n", encoding="utf-8")
    me.click("Memories")
    me.will_choose(table)
    me.click("Import")
    me.rest()
    assert cells(me.dialog.sample)[0] == ["Open it.", "Öffnen.", "en → de"]
    me.click("Import")
    me.rest()
    assert "2 added" in me.message
    me.dialog.search.setText("öff")
    me.until(lambda: len(me.dialog.entries.ids) == 1)
    me.click("Edit")
    me.type("Bitte ")
    me.click("Save")
    me.will_choose(me.folder / "out.tmx")
    me.click("Export")
    me.rest()
    assert "<seg>Bitte Öffnen.</seg>" in (me.folder / "out.tmx").read_text(encoding="utf-8")


def test_a_glossarys_columns_are_shown_and_can_be_changed_before_the_import(me):
    (table := me.folder / "terms.csv").write_text("en,de,Comment\nhousing,Gehäuse,outer shell\n", encoding="utf-8")
    me.click("Glossaries")
    me.will_choose(table)
    me.click("Import")
    me.rest()
    assert [role.currentText() for role in me.dialog.roles] == ["English terms", "German terms", "Comment"]
    role = me.dialog.roles[2]
    role.choose(GlossaryColumn(ColumnRole.FIELD, name="definition"))
    role.activated.emit(role.currentIndex())
    me.rest()
    me.click("Import")
    me.rest()
    assert cells(me.dialog.entries) == [["housing", "Gehäuse", "", "outer shell"]]
    me.click("Edit")
    me.click("Another term")
    me.type("Körper")
    me.click("Save")
    (concept,) = glossaries.all_concepts(me.library, glossaries.get_glossary(me.library, "terms").id)
    assert [(term.language, term.text) for term in concept.terms][1:] == [("de", "Gehäuse"), ("de", "Körper")]


def test_another_clients_memory_is_attached_only_after_a_question(me):
    create_project(me.library, "theirs", Job("en", "de"), client="Acme")
    work = me.open(["One."], client="Bolt")
    me.command("project memories")
    me.click("Attach")
    me.press("Down", "Return")
    assert len(attached_memories(me.library, work.project.id)) == 1
    me.click("Share it")
    assert [line[0] for line in cells(me.dialog.resources.memories)] == ["job", "theirs"]


def test_the_analysis_takes_the_translators_rates_into_a_spreadsheet(me):
    me.open(["Stop the pump.", "Stop the pump."])
    me.command("analysis")
    me.rest()
    me.dialog.table.setFocus()
    me.press("Down", "Return")
    me.type("5000")
    me.press("Return")
    assert "from 0 to 1000" in me.message
    me.press("Backspace", "Backspace", "Return")
    assert cells(me.dialog.table)[1] == ["Repetitions", "1", "3", "12", "50", "1.5"]
    me.will_choose(me.folder / "quote.xlsx")
    me.click("Save as")
    me.rest()
    assert list(openpyxl.load_workbook(me.folder / "quote.xlsx").active.values)[-1][-1] == 4.5


def test_a_model_server_is_named_while_text_may_go_to_it(me):
    me.open(["One."], job=Job("en", "de", policy=Policy.SERVER))
    me.command("settings")
    me.dialog.address.setText("ftp://nowhere")
    me.click("Save")
    assert "not a server's address" in me.message
    me.dialog.address.setText("gpu-box.invalid:8080")
    me.click("Save")
    me.until(lambda: "gpu-box.invalid:8080" in me.bench.status.privacy.text())
    me.command("brief")
    me.dialog.policy.choose(Policy.LOCAL)
    me.click("Save")
    me.until(lambda: me.bench.status.privacy.text() == "On this machine only")


def test_a_servers_key_is_kept_unread_until_it_is_changed(me, ring):
    def save(**fields):
        me.command("settings")
        for name, text in fields.items():
            getattr(me.dialog, name).setText(text)
        me.click("Save")

    save(address="gpu-box.invalid", key="sk-one")
    ring.lock()
    save(model="big")
    ring.lock(False)
    assert with_key(stored_server()) == Server("gpu-box.invalid", "big", "sk-one")
    save(key="")
    assert ring.secrets == {}
    ring.lock()
    save(key="sk-two")
    assert "kept unencrypted" in me.message


def test_models_are_found_by_language_and_added_and_removed(me, t5_small):
    me.monkeypatch.setenv("DRAGOMAN_MODELS", str(me.folder / "models"))
    me.click("Models")
    me.rest()
    me.type("english chinese opus")
    assert "Helsinki-NLP/opus-mt-en-zh" in [line[0] for line in cells(me.dialog.table)]
    assert me.dialog.device.text().startswith("Models run on")
    me.will_choose(t5_small.folder)
    me.click("Add a folder")
    me.click("Add")
    me.rest()
    assert "is installed and whole, and runs on the " in me.message
    me.dialog.search.setText("installed")
    assert [line[0] for line in cells(me.dialog.table)] == [t5_small.id]
    me.click("Remove")
    me.click("Remove")
    me.rest()
    assert not cells(me.dialog.table)


def test_a_backup_brings_back_a_removed_project_and_a_purge_erases_it(me):
    Work.start(me.library, me.folder, ["One."]).confirm(0, "Eins.")
    me.library.close()

    def end_project(steps):
        me.window.start.refresh()
        me.rest()
        me.window.start.projects.customContextMenuRequested.emit(me.window.start.projects.rect().center())
        me.press(*["Down"] * steps, "Return")
        me.rest()
        me.press("Return")
        me.rest()
        assert not me.window.start.entries

    me.command("backups")
    me.click("Back up now")
    me.rest()
    me.press("Esc")
    end_project(1)
    me.command("backups")
    me.click("Restore…")
    me.click("Restore")
    me.rest()
    assert [project.name for project in list_projects(me.window.background.library)] == ["job"]
    me.press("Esc")
    end_project(2)
    assert not memories.list_memories(me.window.background.library)


def test_a_removed_project_is_purged_from_the_list_of_former_ones_and_its_namesake_stays(me):
    for client in ("Acme", "Bolt"):
        work = Work.start(me.library, me.folder, ["One."], name="Manual", client=client)
        work.confirm(0, f"Eins von {client}.")
        remove_project(me.library, work.project)
    me.command("backups")
    me.click("Former projects…")
    me.rest()
    assert cells(me.dialog.table) == [["Manual", "Acme", "removed"], ["Manual", "Bolt", "removed"]]
    me.dialog.table.selectRow(1)
    me.click("Purge the project…")
    me.rest()
    me.click("Purge")
    me.rest()
    assert cells(me.dialog.table) == [["Manual", "Acme", "removed"]]
    assert [memory.name for memory in memories.list_memories(me.library)] == ["Manual"]


def test_spelling_is_not_checked_until_a_dictionary_is_added_and_then_as_one_types(me):
    me.monkeypatch.setenv("DRAGOMAN_MODELS", str(me.folder / "models"))
    me.monkeypatch.setenv("DICPATH", "")
    (me.folder / "de_DE.aff").write_text("SET UTF-8\nTRY eumpP\n")
    (me.folder / "de_DE.dic").write_text("2\ndie\nPumpe\n")
    me.open(["The motor."])
    me.until(me.bench.status.spelling.isVisible)
    me.click("Spelling not checked")
    me.will_choose(me.folder / "de_DE.dic")
    me.click("Add a file")
    me.rest()
    me.click("Save")

    def underlined():
        return {selection.cursor.selectedText() for selection in me.grid.target.extraSelections()}

    me.type("Die Pumpee Wasserwerk.")
    me.until(lambda: {"Pumpee", "Wasserwerk"} <= underlined())
    assert not me.bench.status.spelling.isVisible()
    me.press("F7")
    me.until(lambda: (menu := QApplication.activePopupWidget()) and menu.activeAction())
    me.press("Return")
    assert me.shown == "Die Pumpe Wasserwerk."
    me.press("F7")
    me.until(QApplication.activePopupWidget)
    me.press("Up", "Return")
    me.until(lambda: "Wasserwerk" not in underlined())
    assert personal_words("de") == ["Wasserwerk"]


def test_a_pattern_of_ones_own_is_checked(me):
    me.open(["Send an email."])
    me.command("settings")
    me.dialog.tabs.setCurrentWidget(me.dialog.patterns)
    me.click("New check")
    me.type("The client writes E-Mail")
    me.press("Tab", "Tab")
    me.type("Email")
    me.press("Return", "Esc")
    me.type("Senden Sie eine Email.")
    me.until(lambda: "The client writes E-Mail" in [finding.message for finding in me.panels.findings.cards.values])


def test_a_renamed_pattern_takes_the_place_of_the_old_one(me):
    save_pattern(Pattern("Old", "Email"))
    me.command("settings")
    me.dialog.tabs.setCurrentWidget(me.dialog.patterns)
    me.dialog.patterns.table.setFocus()
    me.press("Return", "Ctrl+A")
    me.type("New")
    me.press("Return")
    assert saved_patterns() == [Pattern("New", "Email")]


@pytest.mark.parametrize(
    ("manager", "listed"), [("Memories", memories.list_memories), ("Glossaries", glossaries.list_glossaries)]
)
def test_a_memory_or_glossary_is_made_renamed_and_deleted(me, manager, listed):
    def use_tool(name):
        next(each for each in me.dialog.findChildren(QToolButton) if each.toolTip().startswith(name)).click()

    me.click(manager)
    me.click("New…")
    me.type("Acme")
    me.press("Return")
    use_tool("Rename")
    me.type("Bolt")
    me.press("Return")
    assert [each.name for each in listed(me.library)] == ["Bolt"]
    use_tool("Delete")
    me.press("Return")
    me.rest()
    assert not listed(me.library)


def test_a_reference_file_is_added_and_removed(me):
    me.will_choose(me.open(["One."]).file("guide.txt", "Schreiben Sie kurze Sätze."))
    me.command("project memories")
    references = me.dialog.resources.references
    me.click("Add…")
    me.until(lambda: cells(references) == [["guide.txt"]])
    me.click("Remove")
    me.press("Return")
    assert not cells(references)


def test_a_file_goes_into_an_empty_memory_by_default_only_if_it_was_just_made(me):
    create_project(me.library, "theirs", Job("en", "de"), client="Acme")
    (table := me.folder / "old.csv").write_text("en;de\nOpen it.;Öffnen.\n", encoding="utf-8")
    me.click("Memories")
    me.rest()
    me.will_choose(table)
    me.click("Import")
    assert me.dialog.into.currentText() == "A new memory, old"
    me.click("Cancel")
    me.click("New")
    me.type("mine")
    me.click("Create")
    me.rest()
    me.will_choose(table)
    me.click("Import")
    assert me.dialog.into.currentText() == "mine"


def test_check_shows_as_many_segments_as_it_counts_even_with_only_a_misspelling(me):
    me.monkeypatch.setenv("DRAGOMAN_MODELS", str(me.folder / "models"))
    me.monkeypatch.setenv("DICPATH", str(me.folder))
    (me.folder / "de_DE.aff").write_text("SET UTF-8\n")
    (me.folder / "de_DE.dic").write_text("3\ndie\nPumpe\nPumpen\n")
    work = me.open(["The pump.", "The 2 pumps.", "The pumps."])
    for at, target in enumerate(["Die Pmupe.", "Die 3 Pumpen.", "Die Pumpen."]):
        work.type(at, target)
    me.press("Ctrl+F7")
    me.until(lambda: "Findings in" in me.message)
    me.rest()
    assert "Findings in 2 segments" in me.message
    assert "spelling 1" in me.message
    assert me.grid.segments.shown.ids == work.ids[:2]
