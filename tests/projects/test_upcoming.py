"""The next draft is made again, by real models, with what is confirmed by then. The old drafts are given."""

from types import SimpleNamespace

import pytest

from dragoman import open_project
from dragoman.pipeline.job import Draft, Job
from dragoman.pipeline.renderings.reasons import AFTER_CONFIRMED, codes_in
from dragoman.projects.drafts.pretranslation import open_pipeline
from dragoman.projects.drafts.upcoming import _is_riskier, draft_upcoming, leans_on
from dragoman.quality.verdict import Verdict
from dragoman.text.tagged import Text
from dragoman_models.installing import ensure_encoder
from tests.support import T5_SMALL

JOB = Job("en", "de", models=(T5_SMALL,))
CONFIRMED = "Betätigen Sie den Knopf, um den Netzdrucker zu aktivieren."
DRAFTS = {
    "Click the button to enable the network printer.": "Klicken Sie, um den Drucker einzuschalten.",
    "Click the button to remove an old network printer.": "Ein alter Entwurf.",
    "The weather was fine all day.": "Das Wetter war den ganzen Tag schön.",
}


@pytest.fixture
def work(start, t5_small):
    ensure_encoder()
    work = start(list(DRAFTS), file="a.md", job=JOB)
    work.stand(DRAFTS.values())
    return work


def test_only_an_untouched_draft_on_which_a_confirmation_bears_is_made_again(work, library):
    before = work.targets
    with open_pipeline(library, work.project) as pipeline:

        def again(at, *until):
            return draft_upcoming(library, work.project, pipeline, work.ids[at], *until)

        assert again(1) is None
        work.confirm(0, CONFIRMED)
        assert [leans_on(work.project, row, work.rows[0]) for row in work.rows[1:]] == [True, False]
        assert again(2) is None
        # One that comes too late is only offered.
        assert "Knopf" in again(1, 0).target.plain
        assert work.targets[1:] == before[1:]
        assert again(1).target == work.rows[1].target
        assert (work.rows[1].touched, work.rows[1].checked) == (False, True)
        work.type(1, "Meine Worte.")
        assert again(1) is None
        assert work.targets[1] == "Meine Worte."


@pytest.mark.parametrize(("match", "risk", "is_riskier"), [(None, 0.5, True), (None, 0.25, False), (80, 0.5, False)])
def test_only_a_good_match_may_make_a_draft_riskier(match, risk, is_riskier):
    new = Draft(Text("Neu."), match=match, verdict=Verdict(risk=risk))
    assert _is_riskier(new, SimpleNamespace(risk=0.2, flagged=False)) == is_riskier


def test_a_draft_forgets_a_confirmation_that_is_undone(work, dragoman):
    open_project("job").edit(work.ids[0], CONFIRMED, confirm=True)
    assert "Betätigen" in work.targets[1]
    assert AFTER_CONFIRMED in codes_in(work.rows[1].reason)
    dragoman("project", "undo", "job")
    assert "Betätigen" not in work.targets[1]
    assert AFTER_CONFIRMED not in codes_in(work.rows[1].reason)


def test_a_pronoun_follows_the_sentence_that_was_confirmed_before_it(start, library, t5_small):
    work = start(["The chair is old.", "It is made of wood."], file="a.md", job=JOB)
    work.stand(["Die Sitzgelegenheit ist alt.", "Sie ist aus Holz."])
    work.confirm(0, "Der Stuhl ist alt.")
    with open_pipeline(library, work.project) as pipeline:
        draft_upcoming(library, work.project, pipeline, work.ids[1])
    assert work.targets[1].startswith("Er ")
