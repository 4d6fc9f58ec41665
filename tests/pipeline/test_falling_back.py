"""A memory or a glossary never makes drafts worse than they are with none, whatever the model's habits."""

import pytest
from sacrebleu import corpus_chrf

from dragoman.pipeline.job import Preset
from dragoman.pipeline.sentences.tidying import without_repeats
from dragoman_engines.contract import Candidate, Request

# Model-written: a source, a sound translation, and the memory's entry that is near it.
MATCHED = [
    ("Close the lid before you start the pump.", "Schließen Sie die Klappe, bevor Sie die Pumpe starten.",
     "Close the lid before you start the motor.", "Schließen Sie die Klappe, bevor Sie den Motor starten."),
    ("The report is sent to the customer every week.", "Das Protokoll geht jede Woche an den Auftraggeber.",
     "The report is sent to the customer every month.", "Das Protokoll geht jeden Monat an den Auftraggeber."),
    ("If the lamp is green, the device is ready and you can begin.",
     "Ist die Leuchte grün, ist das Gerät betriebsbereit und Sie können anfangen.",
     "If the lamp is blue, the device is ready and you can begin.",
     "Ist die Leuchte blau, ist das Gerät betriebsbereit und Sie können anfangen."),
    ("The water is cold. Do not drink it.", "Das Wasser ist kalt und darf nicht getrunken werden.",
     "The water is hot. Do not drink it.", "Das Wasser ist heiß und darf nicht getrunken werden."),
    ("Could not read file %s from the server", "Datei %s konnte nicht vom Server gelesen werden",
     "Could not read file %s from the disk", "Datei %s konnte nicht vom Datenträger gelesen werden"),
    ("Keep the keys in a dry room, away from children and animals.",
     "Verwahren Sie die Schlüssel in einem trockenen Raum, fern von Kindern und Tieren.",
     "Keep the keys in a safe place.", "Verwahren Sie die Schlüssel an einem sicheren Ort."),
]  # fmt: skip
GLOSSARY = [("computer", "Rechner"), ("car", "Wagen"), ("doctor", "Mediziner"), ("European Union", "EU")]
WITH_TERMS = [
    ("The computer is old, and we want to sell it next year.",
     "Der Rechner ist alt, und wir wollen ihn nächstes Jahr verkaufen."),
    ("The car stands in front of the house every night.", "Der Wagen steht jede Nacht vor dem Haus."),
    ("My doctor lives in a small town near the border.", "Mein Mediziner lebt in einer kleinen Stadt nahe der Grenze."),
    ("The European Union is large.", "Die EU ist groß."),
    ("Turn the computer off before you open the window.",
     "Schalten Sie den Rechner aus, bevor Sie das Fenster öffnen."),
    ("New car", "Neuer Wagen"),
]  # fmt: skip


@pytest.mark.parametrize(
    ("rows", "help_", "preset"),
    [
        (MATCHED, {"memory": [row[2:] for row in MATCHED]}, Preset.BALANCED),
        (WITH_TERMS, {"glossary": GLOSSARY}, Preset.FAST),
    ],
    ids=["memory", "glossary"],
)
def test_drafts_are_no_worse_for_it(drafts, rows, help_, preset):
    sources, references = [row[0] for row in rows], [row[1] for row in rows]
    alone, helped = drafts(*sources, preset=preset), drafts(*sources, preset=preset, **help_)
    for reference, plain, draft in zip(references, alone, helped, strict=True):
        assert len(draft.target.plain) > 0.75 * min(len(reference), len(plain.target.plain)), draft
        assert _errors(draft) <= _errors(plain), draft
    without, with_help = (corpus_chrf([one.target.plain for one in found], [references]) for found in (alone, helped))
    assert with_help.score >= without.score


def _errors(draft):
    """A term can be missed only where there is a glossary."""
    return {finding.check for finding in draft.findings if finding.is_error} - {"terms"}


@pytest.mark.parametrize(
    ("source", "written", "wanted"),
    [
        ("Save", "Speichern Speichern", "Speichern"),
        ("Open file.", "Datei öffnen. Datei öffnen. Datei öffnen.", "Datei öffnen."),
        ("Home", "Start - Start", "Start"),
        ("Save", "保存保存", "保存"),
        ("Thanks", "谢谢", "谢谢"),
        ("Children", "anak-anak", "anak-anak"),
        ("Yes, yes!", "Ja, ja!", "Ja, ja!"),
        ("Bye bye", "Tschüss Tschüss", "Tschüss Tschüss"),
        ("Quit / Exit", "Beenden / Beenden", "Beenden / Beenden"),
        ("We wash", "Nous nous lavons", "Nous nous lavons"),
    ],
)
def test_a_short_text_is_translated_once(source, written, wanted):
    assert without_repeats(Request(source, "en", "de"), Candidate(written)).text == wanted
