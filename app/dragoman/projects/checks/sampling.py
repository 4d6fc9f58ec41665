"""Flags with a meaning: a random sample of drafts to read closely, and the threshold that its edits set."""

import json
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from dragoman.formats.units import Origin, Status
from dragoman.library.database import Library
from dragoman.library.user_data import SAMPLE
from dragoman.projects.changes import Changed
from dragoman.projects.checks.checking import record_verdicts
from dragoman.projects.history import first_draft
from dragoman.projects.project import Project
from dragoman.projects.segments import rows, select_in_project
from dragoman.quality import flagging
from dragoman.quality.calibration import ENOUGH_SERIOUS, SERIOUS_FROM, ReviewedDraft, edit_rate, sample_to_review
from dragoman.quality.findings import Finding, Severity
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message


class ReadingCost(NamedTuple):
    """What a share that may be missed means for a project's unconfirmed drafts."""

    missed: float | None  # None for the default threshold
    flagged: int  # for risk or for an error
    share: float
    words: int


@dataclass(frozen=True)
class Calibration:
    unread: list[int]  # segments of the sample that are still to be confirmed
    read: int  # in this pair of languages, in all projects
    serious: int  # of those, how many were edited by 30% or more
    is_usable: bool  # whether a chosen share has any effect yet

    @property
    def summary(self) -> Message:
        if not self.is_usable:
            basis = Message("projects.threshold-default", enough=ENOUGH_SERIOUS)
        elif self.serious < ENOUGH_SERIOUS:
            basis = Message("projects.threshold-shipped", enough=ENOUGH_SERIOUS)
        else:
            basis = Message("projects.threshold-own")
        return Message("projects.calibration", read=self.read, serious=self.serious, basis=basis)


class _Draft(NamedTuple):
    id: int
    risk: float
    words: int
    errors: int
    is_risky: bool
    has_fault_of_meaning: bool  # which flags it at any threshold


def draw_sample(library: Library, project: Project, size: int = 50) -> list[int]:
    """Make the project's sample up to this size from untouched drafts, and return its unread segments."""
    sample = _sample(project)
    others = [draft for draft in _drafts(library, project) if draft.id not in sample]
    if not others and not sample:
        raise DragomanError("projects.nothing-to-sample", project=project.name)
    seed = zlib.crc32(f"{project.uid} {len(sample)}".encode())
    sample |= {draft.id: draft.risk for draft in sample_to_review(others, max(size - len(sample), 0), seed)}
    SAMPLE.of(flagging.scorer_name()).set({str(each): risk for each, risk in sample.items()}, project.uid)
    return calibration_of(library, project).unread


def sampled_ids(project: Project) -> set[int]:
    """Return the sample's segments, read or not. It is quick enough to be asked after each confirmation."""
    return set(_sample(project))


def calibration_of(library: Library, project: Project) -> Calibration:
    """Record which of the sample's segments are confirmed by now, and return how far the calibration has come."""
    sample, languages, scorer = _sample(project), project.job.languages, flagging.scorer_name()
    changes: dict[str, ReviewedDraft | None] = {}
    unread = []
    for row in rows(library, sorted(sample)):
        # A segment that was split or merged has no draft any more.
        if row.status is Status.LOCKED or not (draft := first_draft(library, row.id)):
            continue
        edited = round(edit_rate(draft.target.spaced(), row.target.spaced()), 3)
        changes[f"{project.uid[:8]} {row.id}"] = ReviewedDraft(sample[row.id], edited) if row.is_finished else None
        if not row.is_finished:
            unread.append(row.id)
    flagging.record_reviews(languages, scorer, changes)
    known = flagging.reviews(languages, scorer).values()
    serious = sum(review.edited >= SERIOUS_FROM for review in known)
    return Calibration(unread, len(known), serious, flagging.is_calibrated(languages, scorer))


def reading_costs(library: Library, project: Project, shares: Iterable[float | None]) -> list[ReadingCost]:
    """Return how much would be flagged for each share of serious errors that may be missed."""
    drafts, costs = _drafts(library, project), []
    for share in shares:
        threshold = flagging.draft_threshold(project.job.languages, share, flagging.scorer_name())
        flagged = [draft for draft in drafts if draft.errors or draft.has_fault_of_meaning or draft.risk >= threshold]
        costs.append(
            ReadingCost(share, len(flagged), len(flagged) / max(len(drafts), 1), sum(it.words for it in flagged))
        )
    return costs


def adapt_flags(library: Library, project: Project) -> Changed:
    """Flag the untouched drafts by the threshold as it is now, after a new choice of share or more of the sample."""
    calibration_of(library, project)
    threshold = flagging.draft_threshold(project.job.languages, flagging.missed_share(), flagging.scorer_name())
    drafts = (draft for draft in _drafts(library, project) if not draft.has_fault_of_meaning)
    due = {it.id: it.risk >= threshold for it in drafts if it.is_risky != (it.risk >= threshold)}
    risky = Finding.of(Message("risk.high.threshold"), Severity.WARNING)
    verdicts = ((row, row.verdict.renewed("risk", [risky] if due[row.id] else [])) for row in rows(library, list(due)))
    return record_verdicts(library, project.id, verdicts)


def _drafts(library: Library, project: Project) -> list[_Draft]:
    machines = json.dumps([origin for origin in Origin if origin.is_machine])
    columns = """s.id, risk, words, errors, instr(findings, '["risk.high"') > 0, instr(findings, '["meaning.') > 0"""
    condition = """status = 'draft' AND is_checked AND risk IS NOT NULL AND NOT touched
        AND origin IN (SELECT value FROM json_each(?)) ORDER BY s.id"""
    return [_Draft(*found) for found in select_in_project(library, project.id, columns, condition, machines)]


def _sample(project: Project) -> dict[int, float]:
    """Return each sampled segment's risk as it was when it was drawn."""
    drawn = SAMPLE.of(flagging.scorer_name()).get(project.uid)
    return {int(segment_id): risk for segment_id, risk in drawn.items()}
