"""Whole jobs, from the drop to the delivery."""

import shutil

import docx
import openpyxl
import pytest

from dragoman.formats.reading import read_file
from dragoman.formats.units import Origin, Status
from dragoman.gui.dialogs.review import ReviewDialog
from dragoman.library import preferences
from dragoman.pipeline.job import EngineChoice, Job, Policy, Preset
from dragoman.projects.drafts.preparing import missing_models
from dragoman.projects.project import list_projects
from dragoman.projects.resources import attached_glossaries
from dragoman.quality.flagging import missed_share
from dragoman_models.installing import ensure_encoder
from tests.projects.jobs import Work
from tests.support import ROOT, T5_SMALL, shared_files


def test_from_a_dropped_docx_to_the_exported_file_with_a_real_model(me, t5_small):
    ensure_encoder()
    manual = shutil.copy(ROOT / "examples" / "manual.docx", me.folder)
    (terms := me.folder / "terms.csv").write_text("en,de\nhousing,Gehäuse\n", encoding="utf-8")
    me.drop(manual, terms)
    me.rest()
    assert me.dialog.source.known.startswith("en")
    me.type("German")
    me.click("Start")
    me.until(lambda: me.bench)
    work = Work(me.library, list_projects(me.library)[0], me.folder)
    me.command("brief")
    me.dialog.model.choose((T5_SMALL,))
    me.dialog.preset.setCurrentIndex(0)
    me.click("Save")

    me.press("F5", "Return")
    me.type("Gartenpumpe WP-200")
    me.press("Ctrl+Return")
    me.rest()
    assert "drafted" in me.message
    assert work.targets[0] == "Gartenpumpe WP-200"
    assert "Pumpe" in me.shown
    assert work.rows[1].origin is Origin.NMT
    me.until(lambda: me.panels.matches.values)
    me.press("Ctrl+Shift+Backspace", "Ctrl+0")
    assert "Pumpe" in me.shown

    me.command("risk flags")
    me.rest()
    me.dialog.table.selectRow(1)
    me.click("Read a sample")
    me.until(lambda: len(me.grid.segments.shown.ids) == 50)
    me.rest()
    assert missed_share() == 0.05
    me.until(lambda: len(me.bench.risk_strip.risky) > 5)

    me.press("Ctrl+E")
    me.rest()
    assert "unconfirmed" in me.dialog.summary.text()
    me.click("A TMX")
    me.click("Deliver")
    me.rest()
    units = read_file(me.folder / "manual.de.docx", None).units
    assert units[0].source.plain == "Gartenpumpe WP-200"
    assert any("Gehäuse" in unit.source.plain and unit.source.tags for unit in units)
    assert "Gartenpumpe WP-200" in (me.folder / "manual.de.tmx").read_text(encoding="utf-8")


def test_the_current_segment_is_drafted_and_a_confirmation_refreshes_later_drafts(me, t5_small):
    ensure_encoder()
    preferences.LIVE_DRAFTS.set(True)
    sources = ["Press the green button on the left side.", "Wait.", "Press the red button on the left side."]
    work = me.open(sources, job=Job("en", "de", models=(T5_SMALL,)))
    me.until(lambda: me.panels.matches.values)
    assert (me.panels.matches.values[0].origin, me.shown) == (Origin.NMT, "")
    me.press("Ctrl+End", "Shift+F5", "Ctrl+Home")
    me.rest()
    assert "Betätigen" not in work.targets[2]
    me.type("Betätigen Sie den grünen Knopf auf der linken Seite.")
    me.press("Ctrl+Return")
    me.until(lambda: work.targets[2].startswith("Betätigen Sie "))

    me.command("brief")
    me.dialog.policy.choose(Policy.NO_MACHINE)
    me.click("Save")
    me.press("Ctrl+End")
    me.until(lambda: me.bench.services.lookups.is_idle)
    assert {suggestion.origin for suggestion in me.panels.matches.values} == {Origin.MEMORY}


def test_drafts_follow_a_correction_and_go_back_when_it_is_undone(me, t5_small):
    ensure_encoder()
    preferences.LIVE_DRAFTS.set(True)
    sources = ["Each record has a key.", "Open the record for editing.", "Print the record for your files."]
    work = me.open(sources, job=Job("en", "de", models=(T5_SMALL,)))
    drafts = ["", "Öffnen Sie die Aufzeichnung zum Bearbeiten.", "Drucken Sie die Aufzeichnung für Ihre Akten."]
    work.stand(drafts)
    me.type("Jeder Datensatz hat einen Schlüssel.")
    me.press("Ctrl+Return")
    me.until(lambda: work.targets[2] == "Drucken Sie den Datensatz für Ihre Akten.")
    # The draft in hand changes only if that is done at once. Otherwise it is offered, and follows once it is left.
    me.until(
        lambda: "Datensatz" in me.shown or any("Öffnen Sie den" in it.target.plain for it in me.panels.matches.values)
    )
    me.press("Ctrl+Down")
    me.until(lambda: "Datensatz" in work.targets[1])
    me.press("Ctrl+Z")
    me.until(lambda: work.targets[1:] == drafts[1:])


def test_the_draft_after_the_next_is_made_again_after_a_weak_match(me, t5_small):
    ensure_encoder()
    preferences.LIVE_DRAFTS.set(True)
    sources = ["Click the button to enable the printer.", "Wait.", "Click the button to remove all your old files."]
    work = me.open(sources, job=Job("en", "de", models=(T5_SMALL,)))
    work.stand(["", "Warten.", "Ein alter Entwurf."])
    me.type("Betätigen Sie den Knopf, um den Drucker zu aktivieren.")
    me.press("Ctrl+Return")
    me.until(lambda: "drafted again after what you confirmed" in work.rows[2].reason)
    assert work.targets[1] == "Warten."
    me.press("Ctrl+Z")
    me.until(lambda: "drafted again" not in work.rows[2].reason)


def test_a_projects_own_model_that_has_been_removed_is_offered_and_not_fetched(me):
    me.monkeypatch.setenv("DRAGOMAN_MODELS", str(me.folder / "none"))
    me.open(["One."], job=Job("en", "de", models=(T5_SMALL,)))
    me.press("F5")
    me.until(me.dialog.offer.text)
    assert "t5-small, to translate: " in me.dialog.offer.text()
    me.press("Esc")
    me.bench.project.start_drafting([])
    me.rest()
    assert f"can go on with {T5_SMALL}" in me.message
    me.work.confirm(0, "Eins.")
    me.window.banner.clear()
    me.bench.project.start_drafting(missing_models(me.work.project.job))
    me.rest()
    assert me.message == "0 segments drafted.", "with nothing to draft, not even what was offered is downloaded"
    assert not (me.folder / "none").exists()


def test_a_better_model_is_named_at_the_first_pre_translation_only(me, t5_small):
    me.open(["Good morning."], job=Job("en", "de", EngineChoice.NMT, Preset.FAST))
    told = []
    for _ in range(2):
        me.window.banner.clear()
        me.bench.project.start_drafting([], redo=True)
        me.rest()
        told.append("Better for" in me.message)
    assert told == [True, False]


def test_tab_leads_from_what_is_found_to_what_replaces_it(me):
    work = me.open(["Open the cover."])
    me.type("Den Deckel öffnen.")
    me.press("Ctrl+H")
    me.type("Deckel")
    me.press("Tab")
    me.type("Schrank")
    me.click("Replace all")
    me.until(lambda: work.targets == ["Den Schrank öffnen."])


def test_the_key_undoes_a_replacement_and_the_next_search_is_on_both_sides(me):
    work = me.open(["Open the cover.", "Close it."])
    me.type("Den Deckel öffnen.")
    me.press("Ctrl+H")
    me.type("Deckel")
    me.press("Tab")
    me.type("Schrank")
    me.click("Replace all")
    me.until(lambda: work.targets[0] == "Den Schrank öffnen.")
    me.press("Ctrl+Z")
    me.until(lambda: work.targets[0] == "Den Deckel öffnen.")
    me.window.keymap.actions["clear_filter"].trigger()
    me.press("Ctrl+F")
    me.type("cover")
    me.until(lambda: me.grid.segments.filter.search and me.grid.segments.filter.search.text == "cover")
    assert len(me.grid.segments.shown.ids) == 1


def test_deliver_says_that_nothing_is_left_only_when_that_is_so(me):
    work = me.open(["Close the lid now.", "Close the lid now."])
    work.confirm(0, "Deckel jetzt schließen.")
    work.confirm(1, "Klappe jetzt schließen.")
    for summary, button in (("2 with warnings", "Deliver anyway"), ("Every segment is confirmed", "Deliver")):
        me.press("Ctrl+E")
        me.rest()
        assert (me.dialog.summary.text().startswith(summary), me.dialog.go.text()) == (True, button)
        me.press("Esc")
        work.confirm(1, "Deckel jetzt schließen.")


def workbook(path, *lines):
    book = openpyxl.Workbook()
    for line in lines:
        book.active.append(line)
    book.save(path)
    return path


def test_a_workbook_of_terms_is_a_glossary_and_one_with_gaps_a_document(me):
    terms = workbook(me.folder / "terms.xlsx", ("English", "German"), ("pump", "Pumpe"), ("hose", "Schlauch"))
    labels = workbook(me.folder / "labels.xlsx", ("English", "German"), ("Open", "Öffnen"), ("Close the pump", None))
    me.drop(terms, labels)
    me.rest()
    assert "terms.xlsx" in me.dialog.as_glossaries.text()
    me.dialog.source.choose("en")
    me.type("German")
    me.click("Start")
    me.until(lambda: me.bench)
    me.drop(workbook(me.folder / "more.xlsx", ("English", "German"), ("tank", "Behälter")))
    me.click("Attach as a glossary")
    me.rest()
    glossaries = attached_glossaries(me.library, me.bench.session.project.id)
    assert {glossary.name for glossary in glossaries} == {"labels: terms", "labels: more"}
    assert [document.name for document in me.bench.session.documents.values()] == ["labels.xlsx"]


def test_a_missing_model_is_offered_with_its_size_and_licence(me):
    me.monkeypatch.setenv("DRAGOMAN_MODELS", str(me.folder / "none"))
    (path := me.folder / "a.txt").write_text("The pump is designed for clean water from a well or a tank.")
    me.drop(path)
    me.rest()
    me.type("French")
    me.click("Pre-translate now")
    me.until(me.dialog.offer.text)
    assert "en-fr, to translate: " in me.dialog.offer.text()
    assert " MB, licence " in me.dialog.offer.text()
    assert me.dialog.offer.text().count("for tags and risk") == 1
    me.press("Esc", "Esc")
    me.open(["One."])
    me.bench.project.start_drafting([])
    me.rest()
    assert "can go on with Helsinki-NLP/" in me.message, "what was not offered is not downloaded"
    assert not (me.folder / "none").exists()


def test_matches_terms_and_concordance_are_taken_by_key(me):
    work = me.open(["Open the cover of the pump.", "Open the housing of the pump."])
    me.type("Den Deckel der Pumpe öffnen.")
    me.select(me.grid.source, "pump")
    me.select(me.grid.target, "Pumpe")
    me.press("Ctrl+Shift+T", "Ctrl+Return")
    me.until(lambda: me.panels.terms.values)
    assert [selection.cursor.selectedText() for selection in me.grid.source.extraSelections()] == ["pump"]
    me.press("Alt+1")
    assert me.shown == "Pumpe"
    me.press("Ctrl+1")
    assert (me.shown, work.rows[1].origin, work.rows[1].match) == ("Den Deckel der Pumpe öffnen.", Origin.MEMORY, 83)
    me.select(me.grid.target, "Deckel")
    me.press("F3")
    me.until(lambda: me.panels.concordance.cards.values)
    assert me.panels.concordance.cards.values[0].source.text.plain == "Open the cover of the pump."


def test_a_fault_is_marked_after_the_edit_found_by_key_and_dismissed(me):
    work = me.open(["Wait.", "Wait 15 minutes."])
    me.press("Down")
    me.type("Warten Sie 50 Minuten.")
    me.until(lambda: me.bench.risk_strip.risky == [1])
    assert "50" in [selection.cursor.selectedText() for selection in me.grid.target.extraSelections()]
    me.press("Up", "F8")
    assert me.grid.at == 1
    me.press("Ctrl+Up", "Ctrl+E")
    me.rest()
    assert "1 segment with errors" in me.dialog.summary.text()
    me.dialog.problems.setFocus()
    me.press("Return")
    assert (me.dialog, me.grid.at) == (None, 1)
    for _ in work.rows[1].findings:
        me.press("Ctrl+D")
    assert not work.rows[1].findings
    assert work.rows[1].dismissed


def test_a_review_goes_out_as_a_word_table_and_comes_back(me):
    work = me.open(["One.", "Two."])
    me.press("Ctrl+Shift+A", "Ctrl+Shift+S")
    me.will_choose(me.folder)
    me.command("send review")
    me.click("Word table")
    me.rest()
    table = docx.Document(me.folder / "job.de.review.docx")
    for line, target in zip(table.tables[0].rows[1:], ("Eins.", "Drei."), strict=True):
        line.cells[2].text = target
    table.save(back := me.folder / "back.docx")
    me.will_choose(back)
    me.command("take back")
    me.until(lambda: isinstance(me.dialog, ReviewDialog) and me.dialog.cards.count())
    me.press("End", "Space")
    me.click("Accept 1 change")
    me.rest()
    assert (work.targets, work.statuses) == (["Eins.", "Two."], [Status.CONFIRMED, Status.DRAFT])


def test_a_review_goes_out_as_xliff_and_comes_back(me):
    work = me.open(["One.", "Two."])
    me.type("Uno.")
    me.will_choose(me.folder)
    me.command("send review")
    me.click("XLIFF")
    me.rest()
    sent = (me.folder / "job.de.xlf").read_text(encoding="utf-8")
    me.will_choose(work.file("back.xliff", sent.replace("Uno.", "Eins.")))
    me.command("take back")
    me.until(lambda: isinstance(me.dialog, ReviewDialog) and me.dialog.cards.count())
    me.click("Accept 1 change")
    me.rest()
    assert (work.targets, me.shown) == (["Eins.", ""], "Eins.")


def test_a_dropped_namesake_becomes_the_new_version_and_an_export_replaces_nothing_unasked(me):
    work = me.open(["One.", "Two."])
    me.type("Eins.")
    me.drop(work.file("a.txt", ["Zero.", "One.", "Two."]))
    me.click("Take as its new version")
    me.rest()
    assert work.targets == ["", "Eins.", ""]
    assert "2 kept" in me.message
    earlier = work.file("a.de.txt", "earlier")
    me.press("Ctrl+E")
    me.rest()
    me.dialog.folder.setText(str(me.folder))
    me.click("Deliver")
    me.rest()
    assert earlier.read_text() == "earlier"
    me.click("Replace it")
    me.rest()
    assert "Eins." in earlier.read_text()


def test_a_clients_rules_split_the_document_again(me):
    work = me.open(["See Anl. Four for more."])
    assert len(work.ids) == 2
    me.will_choose(work.file("abbreviations.txt", "Anl.\n"))
    me.command("brief")
    me.dialog.tabs.setCurrentIndex(2)
    me.click("The client's rules")
    me.rest()
    assert (me.dialog.rules.text(), len(me.grid.segments.all.ids)) == ("abbreviations.txt", 1)


@pytest.mark.parametrize("package", shared_files("sdlppx/*.sdlppx"))
def test_a_trados_package_gives_its_languages_and_instructions_and_goes_back(me, package):
    me.drop(shutil.copy(package, me.folder))
    me.rest()
    assert not me.dialog.target.isEditable()
    me.click("Start")
    me.until(lambda: me.bench)
    assert "Comment for this package" in str(me.panels.documents.cards[0])
    assert "Comment for this package" not in me.message
    me.type("Un essai.")
    me.press("Ctrl+Return", "Ctrl+E")
    me.rest()
    me.click("Deliver anyway")
    me.rest()
    (returned,) = me.folder.glob("*.sdlrpx")
    assert "Un essai." in [unit.target.plain for unit in read_file(returned, None).units if unit.target]


def test_a_match_without_tags_gets_them_when_it_is_applied(me):
    ensure_encoder()
    me.open("<p>Press the green button.</p><p>Press the <b>green</b> button.</p>", file="a.html")
    me.type("Drücken Sie den grünen Knopf.")
    me.press("Ctrl+Return")
    me.until(lambda: me.panels.matches.values)
    me.press("Ctrl+1")
    me.until(lambda: me.shown == "Drücken Sie den <1>grünen</1> Knopf.")
