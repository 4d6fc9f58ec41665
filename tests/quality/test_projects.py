from functools import partial

import pytest

from dragoman.formats.units import Origin
from dragoman.library.database import Library
from dragoman.pipeline.job import Draft, Job
from dragoman.projects.checks import checking, comparing, sampling
from dragoman.projects.delivery.problems import problems
from dragoman.projects.drafts import pretranslation
from dragoman.projects.edits import editing
from dragoman.quality import flagging
from dragoman.quality.patterns import Pattern, save_pattern
from dragoman.quality.verdict import Verdict
from dragoman.text.tagged import Text
from dragoman_messages.errors import DragomanError
from tests.projects.jobs import Work
from tests.support import json_lines


@pytest.fixture
def library():
    with Library() as opened:
        yield opened


@pytest.fixture
def start(library, tmp_path):
    return partial(Work.start, library, tmp_path)


def checks(work):
    return [sorted({finding.check for finding in row.findings}) for row in work.rows]


def test_an_edit_is_checked_and_scored_and_a_dismissed_risk_stays_away(start, library, french):
    from dragoman_models.installing import ensure_encoder

    ensure_encoder()
    work = start(["The kettle is on the table.", "Our lawyers rejected the contract."], job=Job("en", "fr"))
    work.type(0, "La bouiloire est sur la table.")
    work.type(1, "La bouilloire est sur la table.")
    with checking.checker_of(library, work.project) as checker:
        checking.check_segments(library, work.project, work.ids, checker=checker)
        assert (checks(work), [row.flagged for row in work.rows]) == ([["spelling"], ["risk"]], [False, True])
        checking.dismiss(library, work.ids[1], work.rows[1].findings[0])
        checker.speller.learn("bouiloire")
        checker.rescores = True
        checking.check_segments(library, work.project, work.ids, checker=checker)
    assert (checks(work)[0], work.rows[1].flagged) == ([], False)
    checking.dismiss(library, work.ids[1], work.rows[1].dismissed[0], again=True)
    assert work.rows[1].flagged


def test_inconsistency_comes_and_goes_on_both_segments(start, library):
    work = start(["Close the lid.", "Shut the cover."])
    for second, expected in ("Deckel schließen.", ["consistency"]), ("Abdeckung schließen.", []):
        work.type(0, "Deckel schließen.")
        work.type(1, second)
        checking.check_segments(library, work.project, work.ids)
        comparing.check_consistency(library, work.project)
        assert checks(work) == [expected, expected]


def test_a_new_pattern_is_held_against_finished_work(start, library, dragoman):
    work = start(["Send an email."])
    work.confirm(0, "Eine email senden.")
    assert problems(library, work.project).faulty == []
    save_pattern(Pattern("Write E-Mail", "email", severity="error"))
    assert problems(library, work.project).faulty == work.ids
    (row,) = json_lines(dragoman("quality", "check", "job", "--json", expect=3).stdout)
    assert row["findings"][0]["message"] == "Write E-Mail"


class Drafter:
    """In place of the pipeline: risks rise evenly through the document."""

    job, unifies_terms = Job("en", "de"), False

    def draft(self, segments, translated):
        for at in range(len(segments)):
            yield at, Draft(Text("eins zwei drei"), Origin.NMT, verdict=Verdict(risk=at / len(segments)))


@pytest.fixture
def drafted(start, library):
    work = start([f"Sentence {chr(97 + at // 20)}{chr(97 + at % 20)} is here." for at in range(200)])
    pretranslation.redraft(library, work.project, Drafter(), work.ids)
    return work


def test_missing_fewer_costs_more_reading(drafted, library, dragoman):
    strict, loose = sampling.reading_costs(library, drafted.project, [0.1, 0.5])
    assert strict.flagged > loose.flagged > 0
    assert (strict.share, strict.words) == (strict.flagged / 200, 4 * strict.flagged)
    for percent, cost in ("10", strict), ("50%", loose):
        dragoman("quality", "missed", percent)
        assert f" {cost.flagged} " in dragoman("quality", "flags", "job").stdout
        assert sum(row.flagged for row in drafted.rows) == cost.flagged
    with pytest.raises(DragomanError):
        flagging.set_missed_share(1.5)


def test_the_threshold_follows_the_edits_of_the_sample_alone(drafted, library):
    flagging.set_missed_share(0.1)
    project, rows = drafted.project, drafted.rows
    sample = sampling.draw_sample(library, project, 120)
    assert len(sample) == 120
    assert sampling.draw_sample(library, project, 120) == sample
    # This translator rewrites just the upper half of the sample, and one safe-looking draft outside it.
    outside = next(at for at, row in enumerate(rows) if row.id not in sample)
    for at, row in enumerate(rows):
        if row.id in sample or at == outside:
            editing.confirm(library, row.id, Text("ganz anders") if row.risk >= 0.5 or at == outside else row.target)
    sampling.adapt_flags(library, project)
    state = sampling.calibration_of(library, project)
    assert (state.unread, state.read) == ([], 120)
    assert state.serious == sum(row.risk >= 0.5 for row in rows if row.id in sample)
    threshold = flagging.draft_threshold(("en", "de-AT"), 0.1, flagging.BUILT_IN)
    assert 0.5 <= threshold < 0.62
    assert all(row.flagged == (row.risk >= threshold) for row in drafted.rows if not row.touched)
    editing.unconfirm(library, project.id, sample[:1])
    assert sampling.calibration_of(library, project).read == 119
