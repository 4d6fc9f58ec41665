"""More candidates for a risky draft, with the real t5-small and risk model."""

from dragoman.formats.units import Origin
from dragoman.pipeline.drafts.attempts import Attempt
from dragoman.pipeline.drafts.choosing import RatedDraft, _best_of
from dragoman.pipeline.job import Preset
from dragoman.quality.verdict import Score
from dragoman_engines.contract import Candidate
from dragoman_engines.nmt.engine import NmtEngine

SOURCE = "The children are playing in the garden behind the old house."
DETACHED = "Die Regierung hat gestern einen neuen Haushalt für das Jahr beschlossen."


def test_a_detached_draft_is_flagged_and_with_time_to_spare_replaced(drafts, monkeypatch):
    drafts(SOURCE)  # the model is probed before it is led astray
    real = NmtEngine.translate

    def first_try_goes_astray(engine, requests, priority):
        for index, candidates in real(engine, requests, priority):
            yield index, [Candidate(DETACHED, -0.5)] if requests[index].candidates == 1 else candidates

    monkeypatch.setattr(NmtEngine, "translate", first_try_goes_astray)
    (hurried,) = drafts(SOURCE, preset=Preset.FAST)
    assert (hurried.target.plain, hurried.flagged) == (DETACHED, True)
    assert "risk" in {finding.check for finding in hurried.findings}
    (repaired,) = drafts(SOURCE, preset=Preset.BALANCED)
    assert all(word in repaired.target.plain for word in ("Kinder", "Garten"))
    assert (repaired.reason, repaired.flagged) == ("the best of several", False)
    assert repaired.risk < hurried.risk


def test_errors_count_first_and_then_agreement():
    def best(*candidates):
        choices = [
            RatedDraft(Attempt(text), Origin.NMT, "", (False, errors), Score(0.5)) for text, errors in candidates
        ]
        return _best_of(choices).attempt.text

    common = [("Das Haus ist klein.", 0), ("Das Haus ist sehr klein.", 0), ("Dieses Haus ist klein.", 0)]
    assert best(("Ein Hund bellt laut.", 0), *common) == "Das Haus ist klein."
    assert best(*((text, 1) for text, _ in common), ("Ein Hund bellt laut.", 0)) == "Ein Hund bellt laut."
