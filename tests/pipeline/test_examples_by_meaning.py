"""Drafts that are shown an example by meaning."""

import re
from dataclasses import replace

import pytest

from dragoman.formats.units import Origin
from dragoman.pipeline import rounds
from dragoman.pipeline.drafts.drafting import SentenceDrafter
from dragoman.pipeline.drafts.examples import SegmentExamples, SentenceExamples
from dragoman.pipeline.drafts.steering import SegmentDrafter
from dragoman.pipeline.job import Preset
from dragoman_engines.contract import Ability, Priority, SentencePair
from dragoman_engines.nmt.engine import NmtEngine
from tests.pipeline.test_retries import scripted
from tests.support import T5_SMALL

SOURCE = "The permissions you can set for a folder are different from those you can set for a file."
MEMORY = [
    ("File and folder permissions differ", "Rechte an Dateien und Ordnern sind ungleich"),
    ("It rains.", "Es regnet."),
]


def test_an_entry_that_is_no_match_is_shown_to_the_model_when_there_is_time(t5_drafts, monkeypatch):
    real, examples = NmtEngine.translate, set()

    def watched(engine, requests, priority=Priority.BATCH):
        examples.update(pair for request in requests if request.source == SOURCE for pair in request.examples)
        return real(engine, requests, priority)

    monkeypatch.setattr(NmtEngine, "translate", watched)
    t5_drafts(SOURCE, memory=MEMORY, preset=Preset.FAST)
    assert not examples
    (shown,) = t5_drafts(SOURCE, memory=MEMORY, preset=Preset.BALANCED)
    assert examples == {MEMORY[0]}
    assert (shown.origin, shown.match) == (Origin.NMT, None)


def test_a_draft_is_whole_after_an_example_by_meaning(drafts):
    (draft,) = drafts(SOURCE, memory=MEMORY, preset=Preset.BALANCED)
    assert re.search(r"(Ordner|Verzeichnis).*Datei.*\.$", draft.target.plain)


def test_a_sound_draft_after_an_example_is_kept():
    model = scripted(lambda request: "Schließen Sie die Pforte." if request.examples else "Schließen Sie das Tor.")
    examples = SegmentExamples(
        {"Close the gate.": SentenceExamples([SentencePair("The gate is red.", "Die Pforte ist rot.")])}
    )
    attempt = rounds.result_of(examples.draft(model, SentenceDrafter(model, None).sentence, "Close the gate."))
    assert (attempt.text, examples.were_followed) == ("Schließen Sie die Pforte.", True)


def test_an_earlier_edition_lends_its_wording_and_not_its_figures(dragoman, t5_small, tmp_path, home):
    (source := tmp_path / "new.txt").write_text("The computer restarts after 12 minutes.", encoding="utf-8")
    (earlier := tmp_path / "old.txt").write_text("Der Rechner startet nach 9 Minuten neu.", encoding="utf-8")
    dragoman("translate", source, "--from", "en", "--to", "de", "--model", T5_SMALL, "--reference", earlier)
    assert re.search(r"Rechner\D*12 Minuten\D*$", (tmp_path / "new.de.txt").read_text(encoding="utf-8"))
    assert not list(home.glob("indexes/*"))


def test_a_reference_in_the_wrong_language_is_refused(dragoman, tmp_path):
    (source := tmp_path / "new.txt").write_text(f"{SOURCE} Ask the owner of the folder for help.", encoding="utf-8")
    done = dragoman("translate", source, "--from", "en", "--to", "de", "--reference", source, expect=1)
    assert "new.txt: it is in English, not German" in done.stderr


@pytest.mark.parametrize(
    ("near", "primed", "is_reliable_unprimed"),
    [
        (SentenceExamples([SentencePair("Open the door.", "Öffnen Sie die Tür.")]), "Öffnen Sie die Tür.", True),
        (
            SentenceExamples([SentencePair("Open the door.", "Öffnen Sie langsam die Haustür.")]),
            "Schließen Sie langsam die Haustür.",
            True,
        ),
        (SentenceExamples([SentencePair("Shut door 7.", "Tür 7 schließen.")]), "Schließen Sie Tor 7.", True),
        (SentenceExamples(passages=[(0.99, "Schließen Sie bitte das Tor.")]), "Machen Sie das Tor zu.", False),
        (SentenceExamples(passages=[(0.9, "Die Pforte bleibt offen.")]), "Machen Sie die Pforte zu.", True),
        (SentenceExamples(passages=[(0.9, "Schließen Sie das Tor nicht.")]), "Schließen Sie das Tor nicht.", True),
        (SentenceExamples([SentencePair("The gate is red.", "Die Pforte ist rot.")]), "Schließen Sie die", True),
        (SentenceExamples(passages=[(0.9, "Schließen Sie die Pforte.")]), "Schließen Sie.", True),
    ],
    ids=[
        "copied",
        "partly copied",
        "with the example's number",
        "a document's sentence, for an LLM",
        "one that is unlike the draft",
        "negated",
        "broken off",
        "cut short after a document's sentence",
    ],
)
def test_the_plain_draft_is_taken_where_the_example_misleads(near, primed, is_reliable_unprimed):
    model = scripted(lambda request: primed if request.examples else "Schließen Sie das Tor.")
    model = replace(model, abilities=frozenset({Ability.EXAMPLES}), is_reliable_unprimed=is_reliable_unprimed)
    examples = SegmentExamples({"Close the gate.": near})
    work = SegmentDrafter([model], None, None, None, "").draft("Close the gate.", (), examples)
    ((_, attempt),) = rounds.run([work])
    assert attempt.text == "Schließen Sie das Tor."
    assert not examples.were_followed


def test_a_draft_that_repeats_a_document_is_doubted():
    passage = "Schließen Sie die Pforte."
    model = scripted(lambda request: passage if request.examples else "Schließen Sie das Tor.")
    examples = SegmentExamples({"Close the gate.": SentenceExamples(passages=[(0.9, passage)])})
    ((_, attempt),) = rounds.run([examples.draft(model, SentenceDrafter(model, None).sentence, "Close the gate.")])
    assert (attempt.text, [note.check for note in attempt.notes]) == (passage, ["match"])
