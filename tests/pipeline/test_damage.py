"""Words that a term, a match or an example makes a model lose, double or copy are restored or flagged."""

from dataclasses import replace

import pytest

from dragoman.pipeline import rounds
from dragoman.pipeline.aligning import DraftAligner
from dragoman.pipeline.drafts.attempts import Attempt
from dragoman.pipeline.drafts.damage import DamageCheck
from dragoman.pipeline.drafts.drafting import SentenceDrafter
from dragoman.pipeline.drafts.examples import SegmentExamples, SentenceExamples
from dragoman.pipeline.drafts.steering import SegmentDrafter
from dragoman.pipeline.job import Job, Preset, Segment
from dragoman.pipeline.pipeline import Pipeline
from dragoman.pipeline.references import references
from dragoman.quality.checks import is_flagging
from dragoman.text.tagged import Text
from dragoman_engines.contract import Ability, Priority, SentencePair
from dragoman_engines.nmt.engine import NmtEngine
from tests.pipeline.test_retries import scripted

SOURCE = "The technician checks the computer in the cellar every morning and writes a short report for the customer."
WHOLE = "Der Techniker prüft jeden Morgen den Computer im Keller und schreibt einen kurzen Bericht für den Kunden."
WITH_TERM = WHOLE.replace("Computer", "Rechner")
DAMAGES = {
    "steering.lost": (" im Keller", ""),
    "steering.doubled": ("Bericht", "Bericht Bericht"),
    "steering.copied": ("schreibt", "writes"),
}


@pytest.fixture
def align(t5_small, lasting_aligner):
    return rounds.Service(lambda pairs: enumerate(lasting_aligner.align(pairs)))


@pytest.fixture
def omissions(t5_small, lasting_aligner):
    return rounds.Service(lambda pairs: enumerate(lasting_aligner.omissions(pairs)))


@pytest.fixture
def with_glossary(tmp_path, home, align, omissions):
    (path := tmp_path / "terms.tsv").write_text("en\tde\ncomputer\tRechner", encoding="utf-8")
    with references([], [str(path)], ("en", "de")) as (_, terms):

        def draft(answer, abilities=(Ability.TERMS,)):
            model = replace(scripted(answer), abilities=frozenset(abilities), terminology=terms)
            return rounds.result_of(SegmentDrafter([model], None, align, terms, "", omissions).draft(SOURCE))

        yield draft


def inspected(source, draft, plain, omissions, remembered=(), target="de"):
    model = scripted(lambda _: plain, target=target)
    inspector = DamageCheck(model, source, SentenceDrafter(model, None).sentence, omissions, remembered=remembered)
    return [note.code for note in rounds.result_of(inspector.inspected(Attempt(draft))).notes]


@pytest.mark.parametrize("code", DAMAGES)
def test_a_draft_that_a_shown_term_damaged_is_made_another_way(with_glossary, code):
    def answer(request):
        if request.terms:
            return WITH_TERM.replace(*DAMAGES[code])
        return WITH_TERM if "Rechner" in request.source else WHOLE

    attempt = with_glossary(answer)
    assert (attempt.text, attempt.notes) == (WITH_TERM, ())


@pytest.mark.parametrize("code", DAMAGES)
def test_damage_that_comes_with_the_term_in_every_way_is_flagged(with_glossary, code):
    damaged = WITH_TERM.replace(*DAMAGES[code])
    attempt = with_glossary(lambda request: damaged if request.terms or "Rechner" in request.source else WHOLE)
    assert attempt.text == damaged
    assert [(note.code, is_flagging(note)) for note in attempt.notes] == [(code, True)]


def test_a_forced_term_that_is_followed_by_the_word_it_replaces_is_flagged(with_glossary):
    both = WHOLE.replace("Computer", "Rechner Computer")
    attempt = with_glossary(lambda request: both if request.prefix else WHOLE, [Ability.PREFIX])
    assert [(note.code, note.about) for note in attempt.notes] == [("steering.doubled", "Rechner Computer")]


def test_a_sound_draft_with_its_term_is_decoded_once(with_glossary):
    asked = []
    attempt = with_glossary(lambda request: asked.append(request) or WITH_TERM)
    assert (attempt.text, attempt.notes, len(asked)) == (WITH_TERM, (), 1)


@pytest.mark.parametrize("by_meaning", [False, True])
def test_a_small_loss_after_a_match_or_an_example_is_made_good(align, omissions, by_meaning):
    model = scripted(lambda request: WHOLE.replace(" im Keller", "") if request.examples else WHOLE)
    steering = SegmentDrafter(
        [replace(model, abilities=frozenset({Ability.EXAMPLES}))], None, align, None, "", omissions
    )
    if by_meaning:
        work = steering.draft(
            SOURCE,
            (),
            SegmentExamples({SOURCE: SentenceExamples([SentencePair("The pump is new.", "Die Pumpe ist neu.")])}),
        )
    else:
        work = steering.draft(
            SOURCE, [SentencePair(SOURCE.replace(" in the cellar", ""), WHOLE.replace(" im Keller", ""))]
        )
    assert "Keller" in rounds.result_of(work).text


@pytest.mark.parametrize(
    "other",
    [
        "Täglich früh prüft der Techniker den Rechner im Keller und verfasst einen Kurzbericht für den Kunden.",
        "Jeden Morgen wird der Computer im Keller vom Techniker geprüft, der dem Kunden einen kurzen Bericht schreibt.",
    ],
)
def test_another_wording_is_no_damage(omissions, other):
    assert inspected(SOURCE, other, WHOLE, omissions) == []


@pytest.mark.parametrize("code", DAMAGES)
def test_a_fault_of_the_plain_draft_or_the_clients_own_wording_is_not_blamed_on_steering(omissions, code):
    draft = WHOLE.replace(*DAMAGES[code])
    assert inspected(SOURCE, draft, WHOLE, omissions) == [code]
    assert inspected(SOURCE, draft, draft, omissions) == []
    assert inspected(SOURCE, draft, WHOLE, omissions, [SentencePair(SOURCE.replace("morning", "evening"), draft)]) == []


@pytest.mark.parametrize(
    ("target", "draft", "plain", "codes"),
    [
        ("fr", "Vous vous lavez les mains.", "Lavez les mains.", []),
        ("zh", "请清洗双手清洗双手。", "请清洗双手。", ["steering.doubled"]),
        ("de", "Waschen Sie sich die Hände, waschen Sie sich die Hände", "Hände waschen.", ["steering.doubled"]),
    ],
)
def test_doubling_is_found_without_the_encoder(target, draft, plain, codes):
    assert inspected("Wash your hands.", draft, plain, None, target=target) == codes


def test_the_encoder_is_not_downloaded_to_look_for_left_out_words(tmp_path, monkeypatch):
    monkeypatch.setenv("DRAGOMAN_MODELS", str(tmp_path))
    monkeypatch.setattr("dragoman.alignment.aligner.ensure_encoder", lambda *_: pytest.fail("It was fetched"))
    notices = []
    with DraftAligner(notify=notices.append) as aligner:
        assert list(aligner.omissions([("Wash your hands.", "Waschen Sie.")])) == [{}]
    assert (notices, aligner.is_missing) == ([], False)


def test_the_fast_preset_does_not_start_the_encoder_only_to_look_for_left_out_words(t5_small, tmp_path, monkeypatch):
    monkeypatch.setattr(DraftAligner, "omissions", lambda *_: pytest.fail("It was asked"))
    (path := tmp_path / "terms.tsv").write_text("en\tde\ncomputer\tComputer", encoding="utf-8")
    job = Job("en", "de", preset=Preset.FAST, models=(t5_small.id,))
    with references([], [str(path)], job.languages) as found, Pipeline(job, *found, scoring=False) as pipeline:
        ((_, draft),) = pipeline.draft([Segment(Text(SOURCE))])
    assert "Computer" in draft.target.plain


def test_a_real_model_that_is_kept_from_some_words_when_steered_is_not_called_fine(t5_drafts, monkeypatch):
    """Whatever its wording, the steered draft then lacks them, and the plain one has them."""
    real = NmtEngine.translate

    def forgetful(engine, requests, priority=Priority.BATCH):
        cut = [
            replace(one, source=one.source.replace(" in London", "")) if one.terms or "Rechner" in one.source else one
            for one in requests
        ]
        return real(engine, cut, priority)

    source = "The company bought a new computer for its office in London and sold the old machine to a school."
    help_ = {"glossary": [("computer", "Rechner")], "preset": Preset.FAST}
    (sound,) = t5_drafts(source, **help_)
    assert not any(finding.check == "steering" for finding in sound.findings)
    monkeypatch.setattr(NmtEngine, "translate", forgetful)
    (draft,) = t5_drafts(source, **help_)
    assert "London" in draft.target.plain or any(
        one.code == "steering.lost" and is_flagging(one) for one in draft.findings
    )
