"""Drafts that follow corrections and usual renderings. The drafts are given, and the real models align and judge."""

import math

import pytest

from dragoman import open_project
from dragoman.formats.units import Origin
from dragoman.glossary.concepts import Concept, Term
from dragoman.glossary.store import create_glossary, save_concept
from dragoman.pipeline.job import Job, Policy
from dragoman.pipeline.renderings import choosing
from dragoman.projects import steps
from dragoman.projects.drafts import renderings
from dragoman.projects.drafts.pretranslation import follow_translator, open_pipeline, pretranslate
from dragoman.projects.edits import editing
from dragoman.projects.history import first_draft
from dragoman.projects.resources import attach_glossary, attach_memory, attached_memories
from dragoman_models.installing import ensure_encoder
from tests.support import T5_SMALL

JOB = Job("en", "de", models=(T5_SMALL,))
CORRECTED = "Jeder Datensatz in der Tabelle hat einen eindeutigen Schlüssel."
DRAFTS = {
    "Each record in the table has a unique key.": "Jede Aufzeichnung in der Tabelle hat einen eindeutigen Schlüssel.",
    "Delete the **record** before the import.": "Löschen Sie die <1>Aufzeichnung</1> vor dem Import.",
    "The query returns all records.": "Die Abfrage liefert alle Einträge.",
    "The sprinter broke the world record in the final.": "Der Sprinter brach im Finale den Weltrekord.",
    "Open the record for editing.": "Öffnen Sie die Aufzeichnung zum Bearbeiten.",
    "Copy the record into the form.": "Kopieren Sie die Aufzeichnung in das Formular.",
    "Print the record for your files.": "Drucken Sie die Aufzeichnung für Ihre Akten.",
}


@pytest.fixture(autouse=True)
def models(t5_small):
    ensure_encoder()


def drafted(start, drafts, **options):
    work = start(list(drafts), file="a.md", job=JOB, **options)
    work.stand(drafts.values())
    return work


def catch_up(work, pipeline):
    library, project = work.library, work.project
    new = renderings.new_steps(library, project)
    follow_translator(library, project, pipeline, renderings.drafts_behind(library, project, pipeline, new))
    renderings.mark_followed(project, new.latest)
    return work.targets


def test_untouched_drafts_follow_a_correction_for_as_long_as_it_is_confirmed(start, library):
    work = drafted(start, DRAFTS)
    glossary = create_glossary(library, "terms")
    attach_glossary(library, work.project, glossary.id)
    work.type(4, "Öffnen Sie die Aufzeichnung.")
    work.do(editing.lock, 5)
    before = work.targets
    with open_pipeline(library, work.project) as pipeline:
        work.confirm(0, CORRECTED)
        followed = catch_up(work, pipeline)
        assert followed[1:3] == [
            "Löschen Sie den <1>Datensatz</1> vor dem Import.",
            "Die Abfrage liefert alle Datensätze.",
        ]
        assert followed[3:6] == before[3:6]
        row = work.rows[1]
        assert row.reason == "no match; “Datensatz” for “record”, as you confirmed"
        assert (row.origin, row.touched, row.checked) == (Origin.NMT, False, True)
        assert str(first_draft(library, row.id).target) == before[1]

        steps.undo(library, work.project.id)
        assert catch_up(work, pipeline) == before
        assert work.rows[1].reason == "no match"
        steps.redo(library, work.project.id)
        assert catch_up(work, pipeline) == followed

        # The latest word counts.
        work.confirm(1, "Löschen Sie den <1>Eintrag</1> vor dem Import.")
        assert catch_up(work, pipeline)[6] == "Drucken Sie den Eintrag für Ihre Akten."
        steps.undo(library, work.project.id)
        assert catch_up(work, pipeline) == followed

        # Another sense does not.
        work.confirm(3)
        assert catch_up(work, pipeline) == followed
        steps.undo(library, work.project.id)

        # The next edit deletes the step that was undone, before the drafts have caught up.
        steps.undo(library, work.project.id)
        work.type(4, "Öffnen.")
        assert catch_up(work, pipeline)[:4] == before[:4]

        record = Concept((Term("record", "en"), Term("Aufzeichnung", "de")))
        save_concept(library, glossary.id, record)
        work.confirm(0, CORRECTED)
        assert catch_up(work, pipeline)[1] == before[1]


def test_an_exchange_where_the_word_may_have_another_sense_is_flagged(start, library, monkeypatch):
    monkeypatch.setattr(choosing, "_PERHAPS_ANOTHER_SENSE", -math.inf)
    work = drafted(start, dict(list(DRAFTS.items())[:2]))
    work.confirm(0, CORRECTED)
    with open_pipeline(library, work.project) as pipeline:
        assert "Datensatz" in catch_up(work, pipeline)[1]
    assert "steering.sense" in [finding.code for finding in work.rows[1].findings]
    assert work.rows[1].flagged


def test_a_word_that_took_in_a_negation_or_a_conversion_is_no_rendering(start, library):
    drafts = {
        "The licence is not valid.": "Die Lizenz ist nicht gültig.",
        "The password is invalid.": "Das Passwort ist ungültig.",
        "The cable is 10 inches long.": "Das Kabel ist 10 Zoll lang.",
        "Your ticket is valid.": "Ihr Ticket ist gültig.",
        "The address is invalid.": "Die Adresse ist ungültig.",
        "The screen is 20 inches wide.": "Der Bildschirm ist 20 Zoll breit.",
    }
    work = drafted(start, drafts)
    work.confirm(0, "Die Lizenz ist ungültig.")
    work.confirm(1, "Das Passwort ist nicht gültig.")
    work.confirm(2, "Das Kabel ist 25 Zentimeter lang.")
    with open_pipeline(library, work.project) as pipeline:
        assert catch_up(work, pipeline)[3:] == list(drafts.values())[3:]


def test_the_api_and_the_command_line_bring_drafts_in_line(start, dragoman):
    work = drafted(start, dict(list(DRAFTS.items())[:2]))
    before = work.targets
    open_project("job").edit(work.ids[0], CORRECTED, confirm=True)
    assert "Datensatz" in work.targets[1]
    assert "1 draft brought in line" in dragoman("project", "undo", "job").stderr
    assert work.targets == before


def test_a_pretranslation_follows_the_translator_and_the_memory_but_not_a_stricter_one(start, library):
    def remembered(name, policy, english, german):
        pairs = {
            f"Clean the {english}.": f"Reinigen Sie den {german}.",
            f"The {english} is broken.": f"Der {german} ist defekt.",
            f"We sell a new {english}.": f"Wir verkaufen einen neuen {german}.",
        }
        other = start(list(pairs), name=name, job=Job("en", "de", policy=policy), client="A")
        for at, target in enumerate(pairs.values()):
            other.confirm(at, target)
        return attached_memories(library, other.project.id)[0].id

    sources = [
        "Each record in the table has a unique key.",
        "Before you start the import, you must delete the record.",
        "If the room gets too warm during the day, switch on the fan and open all doors.",
        "When you have finished your work in the evening, switch off the computer and close all doors.",
    ]
    work = start(sources, job=JOB, client="A")
    attach_memory(library, work.project, remembered("open", Policy.LOCAL, "fan", "Luftquirl"))
    attach_memory(library, work.project, remembered("secret", Policy.NO_MACHINE, "computer", "Rechenknecht"))
    work.confirm(0, CORRECTED)
    pretranslate(library, work.project)
    assert ["Datensatz" in work.targets[1], "Luftquirl" in work.targets[2]] == [True, True]
    assert "Rechenknecht" not in work.targets[3]


def test_a_term_takes_the_rendering_of_most_drafts_unless_it_has_another_sense(start, library):
    drafts = {
        "The command lists all files.": "Der Befehl listet alle Dateien auf.",
        "Type the command in a terminal.": "Geben Sie den Befehl in einem Terminal ein.",
        "This command needs no password.": "Dieses Kommando benötigt kein Passwort.",
        "The bank approved the loan.": "Die Bank genehmigte das Darlehen.",
        "Ask your bank for a new card.": "Bitten Sie Ihre Bank um eine neue Karte.",
        "They walked along the bank of the river.": "Sie gingen am Ufer des Flusses entlang.",
    }
    work = drafted(start, drafts)
    with open_pipeline(library, work.project) as pipeline:
        ((row, draft),) = renderings.unified_drafts(library, work.project, pipeline, work.ids, with_each_other=True)
    assert (row.id, draft.target.plain) == (work.ids[2], "Dieser Befehl benötigt kein Passwort.")
    assert draft.reason == "no match; “Befehl” for “command”, as elsewhere in the job"


@pytest.mark.parametrize(
    ("confirmed", "is_recast"),
    [
        ("Der Auftraggeber informiert den Auftragnehmer.", False),
        ("Der Auftragnehmer ist vom Auftraggeber zu informieren.", True),
        ("Der Verkäufer wird vom Auftraggeber informiert.", True),
    ],
)
def test_a_recast_sentence_never_exchanges_the_parties(start, library, confirmed, is_recast):
    drafts = {
        "The buyer shall inform the seller.": "Der Käufer informiert den Verkäufer.",
        "The buyer bears the costs.": "Der Käufer trägt die Kosten.",
        "The seller delivers the goods.": "Der Verkäufer liefert die Ware.",
    }
    work = drafted(start, drafts)
    work.confirm(0, confirmed)
    with open_pipeline(library, work.project) as pipeline:
        _, buyer, seller = catch_up(work, pipeline)
    assert buyer.split()[1] in ("Käufer", "Auftraggeber")
    assert seller.split()[1] in (("Verkäufer", "Auftragnehmer") if is_recast else ("Auftragnehmer",))


def test_a_noun_beside_a_negation_is_followed_and_a_pronoun_after_it_is_flagged(start, library):
    drafts = {
        "Do not turn off your computer during the update.": "Schalten Sie Ihren Rechner während des Updates nicht aus.",
        "Do not save the file in this folder.": "Speichern Sie die Datei nicht in diesem Ordner.",
        "Restart your computer now.": "Starten Sie Ihren Rechner jetzt neu.",
        "The file is damaged.": "Die Datei ist beschädigt.",
        "It cannot be opened.": "Sie kann nicht geöffnet werden.",
    }
    work = drafted(start, drafts)
    work.confirm(0, "Schalten Sie Ihren Computer nicht während des Updates aus.")
    work.confirm(1, "Speichern Sie das Dokument nicht in diesem Ordner.")
    with open_pipeline(library, work.project) as pipeline:
        assert catch_up(work, pipeline)[2:4] == [
            "Starten Sie Ihren Computer jetzt neu.",
            "Das Dokument ist beschädigt.",
        ]
        assert "agreement.next" in [finding.code for finding in work.rows[3].findings]
        assert work.rows[3].flagged
        steps.undo(library, work.project.id)
        catch_up(work, pipeline)
        assert not work.rows[3].findings
