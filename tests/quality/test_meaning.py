"""The check of meaning, with a real NMT model and the real encoder. The faults are far from any threshold."""

import json
import shutil

import pytest

from dragoman.alignment.aligner import Aligner
from dragoman.operations import delivery
from dragoman.operations.context import JobContext
from dragoman.pipeline.job import Job, Policy
from dragoman.projects.checks.listing import WantedFindings
from dragoman.projects.reports.findings import findings_report
from dragoman.quality.checks import is_flagging
from dragoman.quality.meaning.checker import MeaningChecker, PairToRead
from dragoman.quality.meaning.lexicon import Relation, confusable_with, negations_in
from dragoman.quality.meaning.segments import MOST_WORDS, check_meaning
from dragoman.quality.risk import Risk
from dragoman.text.stretches import spliced
from dragoman.text.tagged import Tag, TagKind, Text
from dragoman_engines.contract import Request
from dragoman_engines.nmt.engine import NmtEngine, nmt_worker
from dragoman_engines.nmt.items import piece_spans
from dragoman_models.installing import ensure_encoder
from tests.projects.jobs import Work, xliff
from tests.support import MODELS

# A source, its right translation, the words of that which are replaced and by what, and the finding with its spans.
FAULTS = [
    ("The door is open.", "Die Tür ist offen.", "offen", "nicht offen", "meaning.negation", None, "nicht"),
    ("The price does not include tax.", "Der Preis enthält keine Steuern.", "keine ", "",
     "meaning.negation", "not", None),
    ("Wash your hands before the meal.", "Waschen Sie Ihre Hände vor dem Essen.", "vor", "nach",
     "meaning.changed", "before", "nach"),
    ("The buyer must pay the costs.", "Der Käufer muss die Kosten zahlen.", "muss", "kann",
     "meaning.changed", "must", "kann"),
    ("The contract ends after three months.", "Der Vertrag endet nach drei Monaten.", "Monaten", "Wochen",
     "meaning.changed", "months", "Wochen"),
    ("The office is closed on Monday.", "Das Büro ist am Montag geschlossen.", "Montag", "Freitag",
     "meaning.changed", "Monday", "Freitag"),
    ("The water flows from the river into the lake.", "Das Wasser fließt vom Fluss in den See.", "Fluss in den See",
     "See in den Fluss", "meaning.exchanged", "river", "See"),
    ("The price includes transport and insurance.", "Der Preis umfasst Transport und Versicherung.",
     " und Versicherung", "", "meaning.omitted", "insurance", None),
    ("You can return the goods.", "Sie können die Waren zurückgeben.", "Waren", "Waren jeden Sonntag kostenlos",
     "meaning.added", None, "Sonntag"),
]  # fmt: skip
SOURCE, RIGHT, WRONG = (
    "The buyer must pay the costs.",
    "Der Käufer muss die Kosten zahlen.",
    "Der Käufer kann die Kosten zahlen.",
)


@pytest.fixture(scope="module")
def checker(t5_small):
    with pytest.MonkeyPatch.context() as patch, Aligner() as aligner, nmt_worker([t5_small]) as worker:
        patch.setenv("DRAGOMAN_MODELS", str(MODELS))
        aligner.start()
        yield MeaningChecker(("en", "de"), aligner, NmtEngine(worker, t5_small))


@pytest.fixture
def only_the_encoder(tmp_path, monkeypatch):
    """A folder of models with no NMT model."""
    installed = ensure_encoder()
    shutil.copytree(installed, tmp_path / "models" / installed.name)
    monkeypatch.setenv("DRAGOMAN_MODELS", str(tmp_path / "models"))
    return tmp_path / "models"


def at(text, span):
    return text[slice(*span)]


@pytest.mark.parametrize(("source", "right", "old", "new", "code", "said", "written"), FAULTS)
def test_a_fault_is_named_and_placed_and_its_twin_passes(checker, source, right, old, new, code, said, written):
    wrong = right.replace(old, new)
    passed, failed = checker.check([PairToRead(source, right), PairToRead(source, wrong)])
    assert not passed.findings
    finding = failed.findings[0]
    assert finding.code == code
    assert not said or said in at(source, finding.source_span)
    assert not written or written in at(wrong, finding.target_span)


def test_a_suggested_word_mends_the_translation(checker):
    source, wrong = "The office is closed on Monday.", "Das Büro ist am Freitag geschlossen."
    finding, *_ = checker.check([PairToRead(source, wrong)])[0].findings
    assert finding.message == "The source says “Monday”, but “Freitag” reads as “Friday”"
    assert finding.suggestion == "Montag"


def test_a_participle_does_not_change_places_with_an_adjective(checker):
    source = "If the cable is damaged, have it replaced by a qualified electrician."
    target = "Wenn das Kabel beschädigt ist, lassen Sie es von einem Elektriker ersetzen."
    (result,) = checker.check([PairToRead(source, target)])
    assert "meaning.exchanged" not in [finding.code for finding in result.findings]


def test_an_approved_term_is_not_doubted(checker):
    source, target = "The office is closed on Monday.", "Das Büro ist am Freitag geschlossen."
    assert not checker.check([PairToRead(source, target, [((24, 30), (16, 23))])])[0].findings
    risk = Risk(0.5, doubtful=((16, 23),), omitted=((4, 10),))
    assert risk.sparing([((24, 30), (16, 23))]) == Risk(0.5, omitted=((4, 10),))
    assert Risk(0.5, doubtful=((16, 23),)).sparing([((24, 30), (16, 23))]).value < 0.36


def test_spans_hold_in_a_long_segment_with_breaks_and_in_capitals(checker):
    count = MOST_WORDS // 4 + 1
    source = "The door is open. " * count + "Note:" + SOURCE
    target = "Die Tür ist offen. " * count + "Hinweis:" + WRONG
    broken = [Text(it, (Tag(TagKind.BREAK, 1, offset=it.index(":") + 1),)) for it in (source, target)]
    shouted = Text("THE OFFICE IS CLOSED ON MONDAY."), Text("DAS BÜRO IST AM FREITAG GESCHLOSSEN.")
    long, capitals = check_meaning(checker, [tuple(broken), shouted], None)
    assert [(at(source, it.source_span), at(target, it.target_span)) for it in long.findings] == [("must", "kann")]
    assert [at(shouted[1].plain, it.target_span) for it in capitals.findings] == ["FREITAG"]


@pytest.mark.parametrize(
    "text", ["", "…", "12", "a", "%s", "😀 ok", "\u200b", "x " * 200, "漢字", "İ" * 600, "no", "a\nb"]
)
def test_odd_texts_are_read_or_passed_over(checker, text):
    pairs = [(Text(text), Text(RIGHT)), (Text(SOURCE), Text(text)), (Text(text), Text(text + "!"))]
    for (source, target), meaning in zip(pairs, check_meaning(checker, pairs, None), strict=True):
        for finding in meaning.findings if meaning else ():
            assert not finding.source_span or at(source.plain, finding.source_span).strip()
            assert not finding.target_span or at(target.plain, finding.target_span).strip()


def test_a_reading_follows_the_text_and_ignores_what_the_model_cannot_write(checker):
    (reading,) = checker.engine.read([Request("Press the key.", "en", "de", expected="Drücken Sie  die Taste ✓.")])
    assert len(reading.spans) == len(reading.log_probabilities)
    assert reading.log_probabilities[reading.spans.index((23, 24), -3)] == 0
    assert reading.total < 0
    assert piece_spans(["▁Die", "▁", "<unk>", "l", "s", "."], "Die Öls.") == [
        (0, 3), (4, 5), (4, 5), (5, 6), (6, 7), (7, 8), (8, 8),
    ]  # fmt: skip


def test_the_lexicon_has_english_opposites_and_quantities_in_any_language():
    assert confusable_with("Increases", "en-GB")["decreases"] is Relation.OPPOSITE
    assert confusable_with("must not", "en")["need not"] is Relation.OBLIGATION
    assert {"Dienstag", "Jahre", "vier"} <= {
        other for word in ("Montag", "Monate", "drei") for other in confusable_with(word, "de")
    }
    assert "mardi" in confusable_with("lundi", "fr")
    assert not confusable_with("Montag", "tlh")
    assert confusable_with("doit", "fr-CA")["peut"] is Relation.OBLIGATION


@pytest.mark.parametrize(
    ("language", "negated", "plain"),
    [
        ("en", "It doesn’t note what won't last.", "It does note what will last."),
        ("de", "Es gibt keine Garantie.", "Es gibt eine Garantie."),
        ("fr", "Il ne l’a pas signé.", "Il l’a signé."),
        ("fr", "Aucun bruit n’est admis.", "un bruit est admis."),
        ("es", "No abra la nota.", "abra la nota."),
        ("cs", "Přístroj nefunguje nebo není nový.", "Přístroj funguje nebo je nový."),
        ("ru", "Крышку нельзя снимать.", "Крышку можно снимать."),
        ("tr", "Kapağı açmayın, beklemeyin.", "Kapağı açın, bekleyin."),
        ("zh-Hans", "不得打开", "可以打开"),
        ("ja", "開けません", "開けます"),
        ("tlh", "not", "not"),
    ],
)
def test_negations_are_taken_out_in_the_main_languages(language, negated, plain):
    assert spliced(negated, sorted(negations_in(negated, language))).strip() == plain


def test_a_negation_is_found_with_no_english_to_put_one_into(checker, monkeypatch):
    monkeypatch.setattr("dragoman.quality.meaning.guessing._with_negations", lambda *_: ())
    (finding, *_) = checker.check([PairToRead("The door is open.", "Die Tür ist nicht offen.")])[0].findings
    assert (finding.message, finding.target_span) == (
        "The translation is negated here, and the source is not",
        (12, 17),
    )


def checked(dragoman, folder):
    (path := folder / "a.xlf").write_text(xliff(("", SOURCE, f"<target>{WRONG}</target>")), encoding="utf-8")
    done = dragoman("check", path, "--json")
    return json.loads(done.stdout), done.stderr


def test_the_command_flags_a_persons_translation(dragoman, tmp_path, t5_small):
    ensure_encoder()
    segment, told = checked(dragoman, tmp_path)
    assert segment["flagged"]
    assert segment["findings"][0]["code"] == "meaning.changed"
    assert "Meaning is not checked" not in told


def test_without_an_nmt_model_the_command_says_so_and_downloads_none(dragoman, tmp_path, only_the_encoder):
    segment, told = checked(dragoman, tmp_path)
    assert segment["risk"] is not None
    assert "no NMT model for English to German is installed" in told
    assert not list(only_the_encoder.glob("*t5*"))


def test_a_project_is_checked_again_once_a_model_is_there(tmp_path, t5_small, only_the_encoder):
    notices = []
    with JobContext(notify=notices.append) as context:
        work = Work.start(context.library, tmp_path, [SOURCE])
        work.type(0, WRONG)
        delivery.check_project(context, work.project)
        assert work.rows[0].risk is not None
        assert not work.rows[0].flagged
        assert "quality.meaning-needs-model" in [notice.code for notice in notices]
        shutil.copytree(t5_small.folder, only_the_encoder / t5_small.folder.name)
        for _ in range(2):
            delivery.check_project(context, work.project)
            assert work.rows[0].findings[0].code == "meaning.changed"
            assert work.rows[0].flagged
            assert work.rows[0].is_meaning_checked


def test_no_nmt_model_reads_a_project_that_forbids_machine_translation(tmp_path, t5_small):
    ensure_encoder()
    notices = []
    with JobContext(notify=notices.append) as context:
        work = Work.start(context.library, tmp_path, [SOURCE], job=Job("en", "de", policy=Policy.NO_MACHINE))
        work.type(0, WRONG)
        delivery.check_project(context, work.project)
        assert not work.rows[0].is_meaning_checked
        assert "quality.meaning-not-allowed" in [notice.code for notice in notices]
        report = findings_report(context.library, work.project, WantedFindings())
        assert "The meaning of 1 segment has not been checked word by word." in report.lines


def test_each_sentence_has_findings_of_its_own_and_capitals_stay_capitals(checker):
    source = Text("The office is closed on Monday. The door is open.")
    target = Text("Das Büro ist am Freitag geschlossen. Die Tür ist nicht offen.")
    shouted = Text("THE OFFICE IS CLOSED ON MONDAY."), Text("DAS BÜRO IST AM FREITAG GESCHLOSSEN.")
    two, capitals = check_meaning(checker, [(source, target), shouted], None)
    assert [it.code for it in two.findings if is_flagging(it)] == ["meaning.changed", "meaning.negation"]
    assert capitals.findings[0].suggestion == "MONTAG"
