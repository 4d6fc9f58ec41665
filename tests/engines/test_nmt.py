import ctranslate2
import psutil
import pytest

from dragoman_engines.contract import Request, SentencePair
from dragoman_engines.nmt.engine import NmtEngine, nmt_worker
from dragoman_engines.nmt.runner import NmtRunner
from tests.support import Worded


@pytest.fixture(scope="module")
def engine(t5_small):
    with nmt_worker([t5_small]) as worker:
        yield NmtEngine(worker, t5_small)


def best(engine, source, **options):
    ((_, candidates),) = engine.translate([Request(source, "en", "de", **options)])
    return candidates[0]


def test_each_request_is_answered_under_its_own_index(engine):
    requests = [
        Request("Thank you.", "en", "fr"),
        Request("The house is very small, and the garden is large.", "en", "de", candidates=3),
        Request("Thank you.", "en", "de", beam=2),
    ]
    answers = dict(engine.translate(requests))
    assert "merci" in answers[0][0].text.lower()
    assert len({candidate.text for candidate in answers[1] if "Garten" in candidate.text}) == 3
    assert "dank" in answers[2][0].text.lower()
    assert all(-3 < one.log_probability < 0 and one.finished for found in answers.values() for one in found)


def test_a_prefix_is_kept_though_the_model_cannot_spell_it(engine):
    assert best(engine, "The oil is hot.", prefix="Das Öl").text == Worded("Das Öl ist ….")


def test_a_letter_that_the_model_lacks_is_filled_in(engine):
    assert "Österreich" in best(engine, "Austria is beautiful.", beam=4).text
    assert "Änderung" in best(engine, "The amendment was adopted.", beam=4).text


def test_an_example_primes_the_wording_and_stays_out_of_the_output(engine):
    example = SentencePair("The folder is empty.", "Die Mappe ist leer.")
    assert best(engine, "The folder is full.", examples=(example,)).text == Worded("Die Mappe ist voll….")


def test_the_likelier_prefix_scores_higher(engine):
    right, wrong = engine.score(
        [Request("The house is small.", "en", "de", prefix=p) for p in ("Das Haus", "Die Haus")]
    )
    assert right > wrong


def test_a_batch_survives_the_death_of_its_process(engine):
    requests = [Request(f"He has {number} apples.", "en", "de") for number in range(2, 10)]
    answers = engine.translate(requests)
    first = next(answers)
    psutil.Process(engine.worker.pid).kill()
    assert sorted(index for index, _ in [first, *answers]) == list(range(8))
    assert "Haus" in best(engine, "The house is small.").text


def test_a_gpu_that_fails_costs_a_notice(t5_small, monkeypatch):
    if ctranslate2.get_cuda_device_count():
        pytest.skip("this machine has a GPU")
    monkeypatch.setattr(ctranslate2, "get_cuda_device_count", lambda: 1)
    notices = []
    assert NmtRunner([t5_small], notices.append).device(t5_small) == "cpu"
    assert notices[0].startswith("Translating on the CPU")
