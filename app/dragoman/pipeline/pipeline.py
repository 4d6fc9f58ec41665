"""The way of a segment: the memory, then a model, then tags and checks."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from dragoman.formats.units import Origin
from dragoman.pipeline import rounds
from dragoman.pipeline.drafts.choosing import FLAGGING, Choice, Chooser
from dragoman.pipeline.job import Draft, Engine, Job, Preset, Segment
from dragoman.pipeline.machines import Machines
from dragoman.pipeline.pseudo import pseudo
from dragoman.pipeline.rounds import Work
from dragoman.pipeline.sentences.pieces import needs_translating
from dragoman.pipeline.sentences.tidying import clause_numbers_of, localised, with_margins
from dragoman.pipeline.sentences.wording import Wording, found_again
from dragoman.quality.checker import Checker
from dragoman.quality.comparison import Side
from dragoman.quality.findings import Finding, Severity
from dragoman.text.tagged import Text
from dragoman.text.typography import typeset
from dragoman_engines.contract import Pair, Priority
from dragoman_models.closing import Closing
from dragoman_models.progress import Notify, Progress, no_notice, no_progress

if TYPE_CHECKING:
    from dragoman.glossary.matching import Terminology
    from dragoman.memory.matches import Match
    from dragoman.memory.search import Memories
    from dragoman.pipeline.drafts.correcting import Corrector
    from dragoman.pipeline.references import SeveralMemories

# Segments are sorted by length among this many, which bounds memory and keeps roughly to the document's order.
_WINDOW = 3000
# Weaker matches still help a model a little, but showing one doubles the work.
_LEAST_SHOWN = {Preset.FAST: 50, Preset.BALANCED: 40, Preset.BEST: 30}
_LEAST_MATCH = 50
_DOUBTS = {
    "conflict": "The memory has more than one translation for this",
    "variant": "The match is from another regional variant",
    "reverse": "The match was translated in the opposite direction",
}


class Pipeline(Closing):
    """For one thread. Its models stay loaded until it is closed."""

    def __init__(
        self,
        job: Job,
        memories: "Memories | SeveralMemories | None" = None,
        terminology: "Terminology | None" = None,
        progress: Progress = no_progress,
        notify: Notify = no_notice,
        priority: Priority = Priority.BATCH,
        *,
        scoring: bool = True,
        alone: bool = False,
    ) -> None:
        self.job = job
        self._memories, self._progress = memories, progress
        self._clause_numbers: set[str] = set()
        languages = job.source_language, job.target_language
        self.checker = Checker(*languages, terminology, job.brief.formality, self._clause_numbers)
        self.machines = Machines(job, self.checker, priority, progress, notify, scoring, alone, memories)
        self._corrector: Corrector | None = None

    def draft(self, segments: Sequence[Segment]) -> Iterator[tuple[int, Draft]]:
        """Each segment's index and draft, as each is ready. Repeats are translated once."""
        self._clause_numbers |= clause_numbers_of(segment.source.plain for segment in segments)
        if self.job.correct_source and self.job.uses_models:
            from dragoman.pipeline.drafts import correcting

            self._corrector = self._corrector or correcting.Corrector(self.machines)
            self._corrector.prepare(segment.source.spaced() for segment in segments)
        done, total = 0, sum(len(segment.source.plain) for segment in segments)
        drafted: dict[object, Draft] = {}
        for start in range(0, len(segments), _WINDOW):
            repeats: dict[object, list[int]] = defaultdict(list)
            works: list[Work[Draft]] = []
            for index, segment in enumerate(segments[start : start + _WINDOW], start):
                matches = self._matches(segment)
                key = segment.source, segment.max_length, *((match.score, match.stored_target) for match in matches[:1])
                if key not in repeats:
                    works.append(_known(drafted[key]) if key in drafted else self._work(segment, matches))
                repeats[key].append(index)
            keys = list(repeats)
            self._progress("Translating", done, total)
            for number, draft in rounds.run(works):
                drafted[keys[number]] = draft
                for index in repeats[keys[number]]:
                    yield index, draft
                    done += len(segments[index].source.plain)
                self._progress("Translating", done, total)

    def close(self) -> None:
        self.machines.close()
        self.checker.close()
        if self._corrector:
            self._corrector.close()

    @cached_property
    def _chooser(self) -> Chooser:
        return Chooser(self.machines, self._memories.by_meaning if self._memories else None)

    def _matches(self, segment: Segment) -> "Sequence[Match]":
        if not self._memories or self.job.engine in (Engine.COPY, Engine.PSEUDO):
            return ()
        before, after = (side.plain if side else "" for side in (segment.before, segment.after))
        least = _LEAST_SHOWN[self.job.preset] if self.job.uses_models else _LEAST_MATCH
        found = self._memories.search(segment.source, before=before, after=after, key=segment.key, minimum=least)
        return [match for match in found if not match.entry.is_doubtful]

    def _work(self, segment: Segment, matches: "Sequence[Match]") -> Work[Draft]:
        job, source = self.job, segment.source
        if job.engine is Engine.COPY:
            return Draft(source, Origin.COPY)
        if job.engine is Engine.PSEUDO:
            return Draft(pseudo(source), Origin.PSEUDO)
        score = matches[0].score if matches and matches[0].score >= _LEAST_MATCH else None
        if reusable := next((match for match in matches if match.reusable), None):
            return (yield from self._reused(segment, reusable))
        if not needs_translating(source.plain):
            target = localised(Side(source, job.source_language), job.target_language, self._clause_numbers)
            return Draft(target, Origin.COPY, "nothing to translate")
        if not self.job.uses_models:
            return Draft(None, match=score)

        wording = Wording(source)
        matches = [match for match in matches if self.machines.may_see(match.entry)]
        examples = [_example(match, wording) for match in matches]
        read, corrections = wording.plain, tuple[Pair, ...]()
        if self._corrector:
            approved = " ".join(match.source.plain for match in matches)
            read, corrections = yield from self._corrector.corrected(read, approved)
        if segment.before and segment.before_target and self.machines.withholds(segment.before, segment.before_target):
            segment = replace(segment, before_target=None)
        choice = yield from self._chooser.draft(read, examples, _context(segment))
        if not choice.attempt.text:
            nothing = Finding("empty", Severity.ERROR, "No model could translate it")
            return Draft(None, match=score, findings=(nothing,), flagged=True)
        draft = yield from self._finished(source, wording, read, choice)
        if choice.attempt.adapted:
            origin = Origin.REPAIR if choice.origin is Origin.NMT and score else choice.origin
            reason = "; ".join(filter(None, [f"follows the {matches[0].score}% match", choice.reason]))
            draft = replace(draft, origin=origin, reason=reason)
        if corrections:
            typos = ", ".join(f"“{typo}” as “{right}”" for typo, right in corrections)
            draft = replace(draft, reason=f"{draft.reason}; read {typos}", corrections=corrections)
        return self._checked(segment, replace(draft, match=score))

    def _finished(self, source: Text, wording: Wording, read: str, choice: Choice) -> Work[Draft]:
        """`read` is the source as the model read it."""
        attempt, (risk, risky, doubts) = choice.attempt, choice.score
        # A repaired match keeps the client's own typography.
        text = attempt.text if attempt.adapted else typeset(source.plain, attempt.text, self.job.target_language)
        target, notes = yield from self._with_tags(wording.to_place(text), Text(text))
        target = with_margins(source, wording.restored(target))
        doubts = tuple(
            replace(
                doubt,
                source_span=found_again(doubt.source_span, read, source.plain),
                target_span=found_again(doubt.target_span, attempt.text, target.plain),
            )
            for doubt in doubts
        )
        findings = (*attempt.notes, *notes, *doubts)
        return Draft(
            target, choice.origin, choice.reason or "no useful match", None, findings, risk, risky, attempt.prompt
        )

    def _reused(self, segment: Segment, match: "Match") -> Work[Draft]:
        target = match.target
        notes = tuple(Finding("memory", Severity.WARNING, _DOUBTS[label]) for label in match.labels if label in _DOUBTS)
        if match.needs_tags:
            target, doubts = yield from self._with_tags(segment.source, target)
            notes += doubts
        kind = {101: "context match", 100: "exact match"}.get(match.score, f"{match.score}% match")
        return self._checked(segment, Draft(target, Origin.MEMORY, kind, match.score, notes))

    def _with_tags(self, source: Text, target: Text) -> Work[tuple[Text, tuple[Finding, ...]]]:
        if not source.tags:
            return target, ()
        placed, doubtful = yield from self.machines.place.ask((source, target))
        # With no encoder, every place is a guess.
        severity = Severity.ERROR if self.machines.aligner.is_missing else Severity.WARNING
        first = {tag.number: tag for tag in reversed(placed.tags)}
        return placed, tuple(
            Finding("tags", severity, f"Check the place of the tag for {tag.label or 'formatting'}", (tag.offset,) * 2)
            for tag in map(first.__getitem__, doubtful)
        )

    def _checked(self, segment: Segment, draft: Draft) -> Draft:
        assert draft.target is not None
        findings = self.checker.check(segment.source, draft.target, segment.max_length)
        erring = {finding.check for finding in findings if finding.is_error}
        findings += [note for note in dict.fromkeys(draft.findings) if not (note.is_error and note.check in erring)]
        flagged = draft.flagged or any(finding.is_error or finding.check in FLAGGING for finding in findings)
        return replace(draft, findings=tuple(findings), flagged=flagged)


def _example(match: "Match", wording: Wording) -> Pair:
    fitted = Pair(wording.plain_of(match.fitted.source), wording.plain_of(match.target))
    if fitted.source.split() != wording.plain.split():
        return fitted
    # The new values were put in, but the memory would not vouch for the grammar, so a model must see them change.
    return Pair(wording.plain_of(match.source), wording.plain_of(match.stored_target))


def _context(segment: Segment) -> tuple[Pair, ...]:
    """With no translation yet, an LLM waits for its own of the sentence before, which pays only within a paragraph."""
    if segment.before is None or not (segment.before_target or segment.continues):
        return ()
    before = Wording(segment.before)
    return (Pair(before.plain, before.plain_of(segment.before_target or Text())),)


def _known(draft: Draft) -> Work[Draft]:
    yield from ()
    return draft
