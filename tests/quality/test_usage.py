"""The check of usage, with the real encoder: a word that its precedents always translate otherwise."""

import pytest

from dragoman.alignment.aligner import Aligner
from dragoman.operations import delivery
from dragoman.operations.context import JobContext
from dragoman.projects.checks import checking
from dragoman.projects.drafts.pretranslation import pretranslate
from dragoman.quality.consistency import ComparedSegment
from dragoman.quality.usage.checker import UsageChecker
from dragoman_models.installing import ensure_encoder
from tests.projects.jobs import Work, xliff
from tests.support import json_lines

SENTENCES = [
    ("The resolution of the screen is very high.", "Die Auflösung des Bildschirms ist sehr hoch."),
    ("Choose a lower resolution for the camera.", "Wählen Sie eine niedrigere Auflösung für die Kamera."),
    ("The printer has a resolution of 600 dpi.", "Der Drucker hat eine Auflösung von 600 dpi."),
    ("A photo with this resolution needs much space.", "Ein Foto mit dieser Auflösung braucht viel Platz."),
    ("The projector shows the image in full resolution.", "Der Projektor zeigt das Bild in voller Auflösung."),
]
SIZES = [("Low", "Niedrige"), ("High", "Hohe"), ("Full", "Volle")]
LABEL = "Resolution", "Entschließung"
SENTENCE = (
    "You can change the resolution of the monitor here.",
    "Sie können die Entschließung des Monitors hier ändern.",
)


@pytest.fixture
def usage():
    """Checks the last of some pairs. A pair with a third item is a draft."""
    with Aligner() as aligner:
        aligner.start()

        def findings(*pairs):
            segments = [ComparedSegment(at, *pair[:2], is_draft=len(pair) > 2) for at, pair in enumerate(pairs)]
            return UsageChecker(("en", "de"), aligner).findings(segments).get(len(pairs) - 1, [])

        yield findings


def drafted(*pairs):
    return [(*pair, "draft") for pair in pairs]


def codes(dragoman, folder, pairs, *options):
    units = [("", source, f"<target>{target}</target>") for source, target in pairs]
    (path := folder / "a.xlf").write_text(xliff(*units), encoding="utf-8")
    last = json_lines(dragoman("check", path, "--json", *options, expect=None).stdout)[-1]
    return [finding["code"] for finding in last["findings"] if finding["check"] == "usage"]


def memory_file(folder):
    side = '<tuv xml:lang="{}"><seg>{}</seg></tuv>'.format
    units = "".join(f"<tu>{side('en', source)}{side('de', target)}</tu>" for source, target in SENTENCES)
    path = folder / "client.tmx"
    path.write_text(f'<tmx version="1.4"><header srclang="en"/><body>{units}</body></tmx>', encoding="utf-8")
    return path


def test_a_heading_is_held_to_the_sentences_and_gets_their_word(usage):
    (finding,) = usage(*SENTENCES[:2], LABEL)
    assert finding.message == "“Resolution” is “Auflösung” in 2 other segments, and here “Entschließung”"
    assert (finding.source_span, finding.target_span, finding.suggestion) == ((0, 10), (0, 13), "Auflösung")
    assert usage(*SENTENCES, ("RESOLUTION:", "ENTSCHLIEßUNG:"))[0].target_span == (0, 13)


@pytest.mark.parametrize(
    "pair", [("Resolution", "Auflösung"), ("Resolutions", "Auflösungen"), ("Screen resolution", "Bildschirmauflösung")]
)
def test_another_form_of_the_usual_word_passes(usage, pair):
    assert not usage(*SENTENCES, pair)


def test_a_word_with_two_translations_sets_no_precedent(usage):
    other = "Parliament adopted the resolution in May.", "Das Parlament nahm die Entschließung im Mai an."
    assert not usage(*SENTENCES, other, LABEL)


def test_a_drafted_sentence_is_held_to_people_and_no_person_to_drafts(usage):
    (finding,) = usage(*SENTENCES, *drafted(SENTENCE))
    assert (SENTENCE[1][slice(*finding.target_span)], finding.suggestion) == ("Entschließung", "")
    assert usage(*drafted(*SENTENCES, LABEL))
    assert not usage(*drafted(*SENTENCES), LABEL)
    assert not usage(*SENTENCES, SENTENCE)


def test_the_memory_counts_against_a_persons_sentence_and_the_glossary_outranks_it(dragoman, tmp_path):
    ensure_encoder()
    memory = memory_file(tmp_path)
    (glossary := tmp_path / "terms.csv").write_text("en,de\nresolution,Entschließung\n", encoding="utf-8")
    assert codes(dragoman, tmp_path, [SENTENCE], "--tm", memory) == ["usage.memory"]
    assert not codes(dragoman, tmp_path, [SENTENCE], "--tm", memory, "--glossary", glossary)
    assert not codes(dragoman, tmp_path, [SENTENCE], "--tm", memory, "--no-risk")


def test_a_project_flags_it_until_it_is_dismissed_or_the_precedents_change(tmp_path):
    ensure_encoder()
    with JobContext() as context:
        pairs = [*SENTENCES[:2], LABEL]
        work = Work.start(context.library, tmp_path, [source for source, _ in pairs])

        def found():
            delivery.check_project(context, work.project)
            return [finding for finding in work.rows[2].findings if finding.check == "usage"]

        for at, (_, target) in enumerate(pairs):
            work.type(at, target)
        (finding,) = found()
        assert work.rows[2].flagged
        checking.dismiss(context.library, work.ids[2], finding)
        assert not found()
        checking.dismiss(context.library, work.ids[2], finding, again=True)
        assert found()
        work.type(0, "Der Bildschirm ist sehr scharf.")
        assert not found()


def test_a_pretranslation_compares_its_drafts_with_the_translators_words(tmp_path, t5_small):
    ensure_encoder()
    pairs = [
        ("The computer is on the table.", "Der Rechenknecht steht auf dem Tisch."),
        ("Restart the computer after the update.", "Starten Sie den Rechenknecht nach der Aktualisierung neu."),
        ("My computer is very slow.", "Mein Rechenknecht ist sehr langsam."),
    ]
    with JobContext() as context:
        work = Work.start(context.library, tmp_path, [*(source for source, _ in pairs), "Computers"])
        for at, (_, target) in enumerate(pairs):
            work.type(at, target)
        done = pretranslate(context.library, work.project)
        assert "usage.job" in [finding.code for finding in work.rows[3].findings]
        assert done.flagged == 1


def test_a_mistake_made_throughout_the_job_does_not_outvote_the_memory(dragoman, tmp_path):
    ensure_encoder()
    wrong = [(f"{one} resolution", f"{other} Entschließung") for one, other in SIZES]
    memory = "--tm", memory_file(tmp_path)
    assert codes(dragoman, tmp_path, [*wrong, LABEL], *memory) == ["usage.memory"]
    assert not codes(dragoman, tmp_path, [*wrong, ("Resolution", "Auflösung")], *memory)
    assert codes(dragoman, tmp_path, [("Resolutions", "Entschließungen")], *memory) == ["usage.memory"]


def test_the_usual_word_is_a_whole_one_of_the_precedents_and_a_mnemonic_stays(usage):
    tables = [
        ("The table is empty.", "Die Tabelle ist leer."),
        ("Add a row to the table.", "Fügen Sie der Tabelle eine Zeile hinzu."),
        ("The first column of the table is locked.", "Die erste Spalte der Tabelle ist gesperrt."),
    ]
    assert usage(*tables, ("Table", "Tisch"))[0].suggestion == "Tabelle"
    (finding,) = usage(*SENTENCES, ("_Resolution", "_Entschließung"))
    assert (finding.target_span, finding.suggestion) == ((1, 14), "Auflösung")
