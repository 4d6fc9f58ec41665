"""The way of a segment: the memory, then a model, then tags and checks."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Self

from dragoman.formats.units import Origin
from dragoman.pipeline import rounds
from dragoman.pipeline.attempts import Attempt
from dragoman.pipeline.job import Draft, Engine, Job, Policy, Segment
from dragoman.pipeline.machines import Machines
from dragoman.pipeline.pieces import needs_translating
from dragoman.pipeline.pseudo import pseudo
from dragoman.pipeline.rounds import Work
from dragoman.pipeline.tidying import clause_numbers_of, localised
from dragoman.pipeline.wording import Wording
from dragoman.quality.checks import check
from dragoman.quality.comparison import Comparison, Side
from dragoman.quality.findings import Finding, Severity
from dragoman.text.tagged import Text
from dragoman_engines.contract import Priority
from dragoman_models.progress import Notify, Progress, no_notice, no_progress

if TYPE_CHECKING:
    from dragoman.glossary.matching import Terminology
    from dragoman.memory.matches import Match
    from dragoman.memory.search import Memories
    from dragoman.pipeline.references import SeveralMemories

# Segments are sorted by length among this many, which bounds memory and keeps roughly to the document's order.
_WINDOW = 3000
_USEFUL_MATCH = 50


class Pipeline:
    """For one thread. Its models stay loaded until it is closed."""

    def __init__(
        self,
        job: Job,
        memories: "Memories | SeveralMemories | None" = None,
        terminology: "Terminology | None" = None,
        progress: Progress = no_progress,
        notify: Notify = no_notice,
        priority: Priority = Priority.BATCH,
    ) -> None:
        self.job = job
        self._memories, self._terminology, self._progress = memories, terminology, progress
        self._clause_numbers: set[str] = set()
        self._machines = Machines(job, self._clause_numbers, priority, progress, notify)

    def draft(self, segments: Sequence[Segment]) -> Iterator[tuple[int, Draft]]:
        """Each segment's index and draft, as each is ready. Repeats are translated once."""
        self._clause_numbers |= clause_numbers_of(segment.source.plain for segment in segments)
        alike: dict[object, list[int]] = defaultdict(list)
        tasks: list[tuple[Segment, Sequence[Match]]] = []
        for index, segment in enumerate(segments):
            matches = self._matches(segment)
            repeats = alike[segment.source, segment.max_length, matches and (matches[0].score, matches[0].target) or ()]
            if not repeats:
                tasks.append((segment, matches))
            repeats.append(index)
        indexes = list(alike.values())
        done, total = 0, sum(len(segment.source.plain) for segment, _ in tasks)
        for start in range(0, len(tasks), _WINDOW):
            for number, draft in rounds.run([self._work(*task) for task in tasks[start : start + _WINDOW]]):
                yield from ((index, draft) for index in indexes[start + number])
                done += len(tasks[start + number][0].source.plain)
                self._progress("Translating", done, total)

    def close(self) -> None:
        self._machines.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _matches(self, segment: Segment) -> "Sequence[Match]":
        if not self._memories or self.job.engine in (Engine.COPY, Engine.PSEUDO):
            return ()
        before, after = (side.plain if side else "" for side in (segment.before, segment.after))
        return self._memories.search(segment.source, before=before, after=after, key=segment.key, minimum=_USEFUL_MATCH)

    def _work(self, segment: Segment, matches: "Sequence[Match]") -> Work[Draft]:
        job, source = self.job, segment.source
        if job.engine is Engine.COPY:
            return Draft(source, Origin.COPY)
        if job.engine is Engine.PSEUDO:
            return Draft(pseudo(source), Origin.PSEUDO)
        score = matches[0].score if matches else None
        if matches and matches[0].reusable:
            target, notes = yield from self._with_tags(source, matches[0].target)
            return self._checked(segment, Draft(target, Origin.MEMORY, f"{score}% match", score, notes))
        if not needs_translating(source.plain):
            target = localised(Side(source, job.source_language), job.target_language, self._clause_numbers)
            return Draft(target, Origin.COPY, "nothing to translate", score)
        if job.engine is Engine.NONE or job.policy is Policy.NO_MACHINE:
            return Draft(None, match=score)
        wording = Wording(source)
        attempt = yield from self._by_nmt(wording.plain)
        target, notes = yield from self._with_tags(wording.to_place(attempt.text), Text(attempt.text))
        draft = Draft(_with_margins(source, wording.restored(target)), Origin.NMT, "no useful match", score)
        return self._checked(segment, replace(draft, findings=(*attempt.notes, *notes)))

    def _by_nmt(self, plain: str) -> Work[Attempt]:
        first, *onward = self._machines.nmt
        attempt = yield from first.draft(plain)
        for drafter in onward:
            notes = attempt.notes
            attempt = yield from drafter.draft(attempt.text)
            attempt = replace(attempt, notes=(*notes, *attempt.notes))
        return attempt

    def _with_tags(self, source: Text, target: Text) -> Work[tuple[Text, tuple[Finding, ...]]]:
        if {str(tag) for tag in source.tags} <= {str(tag) for tag in target.tags}:
            return target, ()
        placed, doubtful = yield from self._machines.place.ask((source, target))
        first = {tag.number: tag for tag in reversed(placed.tags)}
        return placed, tuple(
            Finding(
                "tags", Severity.WARNING, f"Check where the {tag.label or 'formatting'} tag stands", (tag.offset,) * 2
            )
            for tag in map(first.__getitem__, doubtful)
        )

    def _checked(self, segment: Segment, draft: Draft) -> Draft:
        assert draft.target is not None
        sides = Side(segment.source, self.job.source_language), Side(draft.target, self.job.target_language)
        findings = check(Comparison(*sides, segment.max_length, self._clause_numbers))
        erring = {finding.check for finding in findings if finding.is_error}
        findings += [note for note in draft.findings if not (note.is_error and note.check in erring)]
        return replace(draft, findings=tuple(findings), flagged=any(finding.is_error for finding in findings))


def _with_margins(source: Text, target: Text) -> Text:
    """With the spaces that the source has at its ends, which in a software string may matter."""
    plain = source.plain
    opening, ending = plain[: len(plain) - len(plain.lstrip())], plain[len(plain.rstrip()) :]
    if opening and not target.plain[:1].isspace() and not (source.tags and source.tags[0].offset < len(opening)):
        target = Text.of([opening, *target.parts()])
    if (
        ending
        and not target.plain[-1:].isspace()
        and not (source.tags and source.tags[-1].offset > len(plain.rstrip()))
    ):
        target = Text.of([*target.parts(), ending])
    return target
