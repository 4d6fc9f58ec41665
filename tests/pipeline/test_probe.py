"""What the probe finds out about a model, and where that is kept."""

import shutil
from dataclasses import replace
from types import SimpleNamespace

import pytest

from dragoman.assistance.continuing import Continuer
from dragoman.installation import doctor
from dragoman.pipeline.job import Job
from dragoman.pipeline.pipeline import Pipeline
from dragoman_engines.contract import Ability, Candidate, SentencePair
from dragoman_engines.nmt import probing
from dragoman_engines.nmt.engine import NmtEngine
from dragoman_engines.nmt.probing import ProbeResult, ensure_probed, stored_probes
from dragoman_engines.trial import trial_translation
from dragoman_models import installing
from dragoman_models.installed import PROBES
from dragoman_models.trial import trial_fault
from tests.pipeline.doubles import Double, DropsLaterSentences, GarblesStandIns, WorkerInProcess, put_in_place
from tests.pipeline.test_retries import scripted

PRIMING = {Ability.EXAMPLES, Ability.TERMS}


@pytest.fixture
def engine_of(double_of, monkeypatch):
    return lambda kind: NmtEngine(WorkerInProcess(double_of(kind), monkeypatch), double_of(kind).model)


def test_it_finds_each_habit(engine_of):
    sound, dropping, garbling = (
        ensure_probed(engine_of(kind), "en", "de") for kind in (Double, DropsLaterSentences, GarblesStandIns)
    )
    assert sound.abilities >= PRIMING
    assert sound.styles[:2] == ("code", "number")
    assert dropping.abilities == {Ability.PREFIX}
    assert garbling.styles
    assert not {"code", "number", "brackets"} & set(garbling.styles)


def copying(sources, answer=lambda request: request.source, gain=5):
    def scores(requests):
        return [gain * any(request.prefix.endswith(term.target) for term in request.terms) for request in requests]

    return SimpleNamespace(
        model=SimpleNamespace(sources=sources),
        abilities=NmtEngine.abilities,
        translate=lambda requests: enumerate([Candidate(answer(request))] for request in requests),
        score=scores,
    )


@pytest.mark.parametrize("language", ["zh-Hant", "th", "ar", "no", "pt-BR", "is"])
def test_it_works_from_any_language_and_into_any_script(language):
    def answer(request):
        return request.source.replace("Anna", "安娜").replace("Maria", "玛丽亚")

    found = probing.probe(copying((language,), answer), language, "ja")
    assert (found.abilities >= {*PRIMING, Ability.SENTENCES}, len(found.styles)) == (True, 5)


@pytest.mark.parametrize(
    ("model", "left"),
    [
        (copying(("en",), gain=0), {Ability.EXAMPLES}),
        (copying(("en",), lambda asked: asked.examples[0][1] if asked.examples else asked.source), {Ability.TERMS}),
        (copying(("en",), lambda request: ""), set()),
    ],
    ids=["ignores terms", "repeats the example", "writes nothing"],
)
def test_only_what_works_is_granted(model, left):
    assert probing.probe(model, "en", "de").abilities & PRIMING == left


def test_each_direction_is_probed_once_also_in_a_read_only_folder(t5_small, tmp_path, home):
    engine, asked = copying(("en",)), []
    engine.translate = lambda requests, translate=engine.translate: asked.append(requests) or translate(requests)
    engine.model = replace(t5_small, folder=tmp_path)
    (tmp_path / PROBES).touch()  # it stops root from writing too
    first = ensure_probed(engine, "en-GB", "de-CH")
    asked.clear()
    assert (ensure_probed(engine, "en", "de"), asked) == (first, [])
    ensure_probed(engine, "en", "fr")
    assert list(stored_probes(engine.model)) == [("en", "de"), ("en", "fr")]
    assert not stored_probes(replace(engine.model, revision="another"))
    next(home.rglob("en.de.json")).write_text("{")
    assert ensure_probed(engine, "en", "de") == first


def test_an_install_probes_and_the_doctor_reports_it(t5_small, tmp_path, monkeypatch):
    monkeypatch.setenv("DRAGOMAN_MODELS", str(tmp_path))
    model = installing.add(t5_small.folder, trial_translation)
    assert stored_probes(model)["en", "de"].abilities >= PRIMING
    (line,) = (found.summary for found in doctor._models("Model") if found.subject == "Probe")
    assert "en to de: goes on after an example, follows terms" in line
    shutil.rmtree(model.folder / PROBES)
    assert line in [found.summary for found in doctor._models("Model")]
    assert not stored_probes(model)


def test_the_doctor_does_not_pass_a_model_that_failed_the_whole_probe(t5_small, monkeypatch):
    monkeypatch.setattr(
        doctor, "stored_probes", lambda model: {("en", "de"): ProbeResult(frozenset({Ability.PREFIX}), ())}
    )
    (found,) = doctor._probes(t5_small)
    assert found.state is doctor.Health.NOTE
    assert "failed every part" in found.remedy


def test_a_model_is_never_shown_what_it_stops_after(t5_drafts, double_of, monkeypatch):
    double, forced = double_of(DropsLaterSentences), []
    put_in_place(double, monkeypatch)
    t5_drafts("The house is small.")
    monkeypatch.setattr(double, "forces", lambda prefix: forced.append("".join(prefix)) or prefix)
    match = SentencePair("The computer is very old.", "Der Rechner ist sehr alt.")
    t5_drafts("The computer is very new.", "The car is red.", memory=[match], glossary=[("car", "Kraftwagen")])
    with Pipeline(Job("en", "de", models=(double.t5.id,))) as pipeline:
        assert Continuer(pipeline.models.nmt, None, [match]).rest("The computer is very new.", "Der")
    assert forced
    assert not any("(1)" in prefix for prefix in forced)


def test_completion_goes_on_without_the_match_where_the_model_stops_after_it():
    whole = "Der Rechner ist sehr neu."

    def answer(request):
        return request.prefix.rstrip() if request.examples else whole

    completing = SimpleNamespace(
        complete=lambda request, *_: (Candidate(text) for text in [answer(request)]),
        alternatives=lambda request: [Candidate(answer(request))],
    )
    model = replace(scripted(answer), abilities=frozenset(PRIMING), completing=completing)
    continuer = Continuer([model], None, [SentencePair("The computer is very old.", "Der Rechner ist sehr alt.")])
    asked = "The computer is very new.", "Der Rechner"
    found = [*continuer.continued(*asked, (), ())][-1], continuer.rest(*asked), *continuer.alternatives(*asked)
    assert found == (" ist sehr neu.",) * 3


@pytest.mark.parametrize(
    ("language", "written", "is_sound"),
    [
        ("ko", "내 동생은 25 세이고 작은 집에 산다", True),
        ("ja", "兄は25歳で、小さな家に住んでいる", True),
        ("zh", "我弟弟今年二十五岁，住在一所小房子里。", True),
        ("ko", "오늘은 날씨가 좋아서 공원에 갔습니다.", False),
        ("ja", "今日は天気がいいので、公園に行きます。", False),
    ],
)
def test_the_trial_of_an_install_takes_another_sound_wording(t5_small, language, written, is_sound):
    assert (not trial_fault(replace(t5_small, targets=(language,)), lambda *_: written)) == is_sound
