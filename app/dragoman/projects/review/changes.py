"""What a returned file's segments would change in the project, and which of that the translator has to decide."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property

from rapidfuzz import fuzz

from dragoman.formats.units import Remark, Status
from dragoman.projects.edits.comments import comments_on
from dragoman.projects.history import history_of
from dragoman.projects.numbering import Numbering
from dragoman.projects.review.references import cell_text, parse_cell, target_code, without_spaces
from dragoman.projects.review.returned import ReturnedSegment, StrayText
from dragoman.projects.review.tracing import SegmentTracer, Trace
from dragoman.projects.segments import Row
from dragoman.text.tagged import Text
from dragoman_messages.message import Message

_CONFLICT = "projects.review.conflict"
_PART_OF_TARGET = 80  # how alike text in another column is to a stretch of the target, if it is more than a remark


@dataclass(frozen=True, slots=True)
class Change:
    """Something that a reviewer has changed or said, which the translator can accept."""

    segment: Row | None  # as it is in the project; none where nothing there can take the change
    number: str  # the segment's, as people see it, or else the one in the file
    source: Text
    target: Text | None = None  # none where only its status or comments are new
    finished: bool = False  # accepting it confirms the segment
    comments: tuple[Remark, ...] = ()
    doubts: tuple[Message, ...] = ()  # with any, it is taken only if the translator chooses it
    key: str = ""  # to choose it by: the segment's id, and for a second change to that segment, id.2
    repeats: tuple[str, ...] = ()  # the numbers of segments with the same source, which would then differ from it

    @property
    def conflict(self) -> bool:
        return any(doubt.code == _CONFLICT for doubt in self.doubts)

    @property
    def is_clear(self) -> bool:
        """Whether it can be accepted along with all others."""
        return self.segment is not None and not self.doubts

    def as_comment(self) -> "Change":
        """Return a change that keeps the reviewer's wording as a comment, and leaves the target alone."""
        said = () if self.target is None or self.target.is_blank else (Remark(str(self.target)),)
        return replace(self, target=None, finished=False, comments=(*said, *self.comments), repeats=())

    def record(self) -> dict[str, object]:
        """Return the change as --json shows it."""
        segment = self.segment.record() if self.segment else {"id": None, "source": str(self.source)}
        return segment | {
            "number": self.number,
            "change": self.key,
            "proposed": None if self.target is None else str(self.target),
            "conflict": self.conflict,
            "doubts": self.doubts,
            "repeats": self.repeats,
            "comments": [{"text": comment.text, "author": comment.author} for comment in self.comments],
        }


class ReviewComparison:
    """Compares a returned file's segments with the project."""

    def __init__(self, answers: Sequence[ReturnedSegment], tracer: SegmentTracer) -> None:
        self._answers, self._tracer = answers, tracer
        self._numbering = Numbering(tracer.library, tracer.project.id)
        self._traces = [tracer.trace(it.reference, it.source) if it.reference else Trace(None) for it in answers]
        self._sent_with: defaultdict[str, set[str]] = defaultdict(set)  # the codes of the sources of each target
        for answer in answers:
            if answer.reference:
                self._sent_with[answer.reference.target_code].add(answer.reference.source_code)
        self._is_out_of_step = sum(map(self._is_displaced, answers)) > 1

    def absent(self) -> list[str]:
        """Return the numbers of the segments that have no row, in the documents that the file speaks of."""
        found = [trace.segment for trace in self._traces if trace.segment]
        ids, documents = {segment.id for segment in found}, {segment.document_id for segment in found}
        missing = (it for it in self._tracer.present.values() if it.document_id in documents and it.id not in ids)
        return [self._numbering.number_of(segment.id) for segment in missing]

    def changes(self) -> list[Change]:
        """Return the changes in the project's order, and then those that belong to no segment."""
        by_segment: defaultdict[int | None, list[Change]] = defaultdict(list)
        rows = Counter(answer.reference for answer in self._answers if answer.target is not None)
        for answer, trace in zip(self._answers, self._traces, strict=True):
            for change in self._changes_of(answer, trace, has_twin=rows[answer.reference] > 1):
                others = by_segment[change.segment.id if change.segment else None]
                if change.segment is None or change not in others:
                    others.append(change)
        return [*self._with_keys_and_repeats(by_segment), *by_segment[None]]

    def _with_keys_and_repeats(self, by_segment: Mapping[int | None, Sequence[Change]]) -> Iterator[Change]:
        afterwards = defaultdict(list)  # the number and the target of each repeat, once all clear changes are accepted
        for segment in self._tracer.present.values():
            if segment.repeated:
                proposed = (it.target for it in by_segment.get(segment.id, ()) if it.is_clear and it.target)
                number = self._numbering.number_of(segment.id)
                afterwards[segment.repeat].append((number, next(proposed, segment.target)))

        @cache
        def differing(repeat: int, target: Text) -> tuple[str, ...]:
            return tuple(number for number, other in afterwards[repeat] if other != target)

        for segment in self._tracer.present.values():
            for count, change in enumerate(by_segment.get(segment.id, ()), 1):
                numbers = differing(segment.repeat, change.target) if change.target else ()
                if not change.is_clear:
                    numbers = tuple(number for number in numbers if number != change.number)
                yield replace(change, key=f"{segment.id}.{count}" if count > 1 else str(segment.id), repeats=numbers)

    def _changes_of(self, answer: ReturnedSegment, trace: Trace, *, has_twin: bool) -> Iterator[Change]:
        segment = trace.segment
        sent = answer.reference
        is_edited = sent is not None and answer.target is not None and target_code(answer.target) != sent.target_code
        is_confirmed = bool(answer.finished and not answer.was_finished and answer.target)
        strays = list(answer.strays)
        if answer.was_finished and not answer.finished and not is_edited and segment and segment.is_finished:
            strays.append(
                StrayText("The reviewer marked this as unfinished.", Message("projects.review.state-set-back"))
            )
        if not (is_edited or is_confirmed or answer.comments or strays):
            return
        number = self._numbering.number_of(segment.id) if segment else answer.number
        about = Change(segment, number, segment.source if segment else Text(answer.source))
        known = self._known_comments(answer, segment)
        comments = tuple(comment for comment in answer.comments if without_spaces(comment.text) not in known)
        change = replace(about, comments=comments, doubts=(trace.doubt,) if trace.doubt else ())
        if segment and _is_there(answer.target, segment):
            change = replace(change, finished=is_confirmed and not segment.is_finished)
        elif is_edited and without_spaces(answer.target or "") not in known:
            doubts = list(self._doubts(answer, trace))
            if has_twin:
                doubts.append(Message("projects.review.row-twice"))
            finished = answer.finished is not False and not trace.doubt
            change = _proposing(change, answer.target or "", doubts, finished=finished)
        if change.target is not None or change.finished or change.comments:
            if not (change.segment or change.doubts):
                change = replace(change, doubts=(Message("projects.review.no-row"),))
            yield change
        for stray in strays:
            doubted = replace(about, doubts=(stray.doubt, trace.doubt) if trace.doubt else (stray.doubt,))
            if without_spaces(stray.text) in known or (stray.may_be_target and _is_there(stray.text, segment)):
                continue
            if stray.may_be_target:
                yield _proposing(doubted, stray.text, [], finished=not trace.doubt)
            else:
                yield replace(doubted, comments=(Remark(stray.text),))

    def _doubts(self, answer: ReturnedSegment, trace: Trace) -> Iterator[Message]:
        """Yield the reasons why an edited target is not to be accepted unseen."""
        yield from answer.doubts
        segment, target = trace.segment, answer.target
        if not segment or trace.doubt or not answer.reference:
            return
        now = cell_text(segment.target)
        past = history_of(self._tracer.library, segment.id)
        if any(cell_text(it.target) == target and it.status in (Status.CONFIRMED, Status.REVIEWED) for it in past):
            yield Message("projects.review.old-copy")
        if target_code(now) != answer.reference.target_code:
            yield Message(_CONFLICT)
        if not target:
            yield Message("projects.review.deleted")
        elif without_spaces(target) == without_spaces(answer.source):
            yield Message("projects.review.is-source")
        elif self._is_displaced(answer):
            yield Message("projects.review.other-row")
        elif self._is_out_of_step:
            yield Message("projects.review.rows-slipped")
        elif target.count("\n") > max(now.count("\n"), answer.source.count("\n")):
            yield Message("projects.review.line-added")
        if now and any(
            it.may_be_target and fuzz.partial_ratio(it.text, now) >= _PART_OF_TARGET for it in answer.strays
        ):
            yield Message("projects.review.other-column")

    def _is_displaced(self, answer: ReturnedSegment) -> bool:
        """Tell whether a row's target is one that was sent with another source."""
        sources = self._sent_with.get(target_code(answer.target)) if answer.target else None
        return bool(sources and answer.reference and answer.reference.source_code not in sources)

    def _known_comments(self, answer: ReturnedSegment, segment: Row | None) -> set[str]:
        """Return the comments that went out with the file, and those that were kept from it before."""
        if not answer.reference:
            return self._sent_comments
        said = self._tracer.sent_remarks(answer.reference.known_as)
        if segment:
            said += [*segment.notes, *(comment.text for comment in comments_on(self._tracer.library, segment.id))]
        return set(map(without_spaces, said))

    @cached_property
    def _sent_comments(self) -> set[str]:
        """All comments for the client, as one comes loose from its row when the words under it are typed over."""
        commented = (segment.id for segment in self._tracer.present.values() if segment.comments)
        return {
            without_spaces(it.text)
            for its in commented
            for it in comments_on(self._tracer.library, its)
            if it.for_client
        }


def _is_there(cell: str | None, segment: Row | None) -> bool:
    """Tell whether the segment has this target already."""
    return (
        cell is not None and segment is not None and cell_text(parse_cell(cell, segment)) == cell_text(segment.target)
    )


def _proposing(change: Change, cell: str, doubts: Sequence[Message], *, finished: bool) -> Change:
    segment = change.segment
    change = replace(change, doubts=(*change.doubts, *doubts))
    if not segment:
        return replace(change, target=Text(cell))
    target = _with_margins(parse_cell(cell, segment), segment.source if segment.target.is_blank else segment.target)
    change = replace(change, target=target, finished=finished and not target.is_blank)
    if segment.status is Status.LOCKED:
        return replace(change, doubts=(*change.doubts, Message("projects.review.locked"))).as_comment()
    return change


def _with_margins(target: Text, like: Text) -> Text:
    """Give a target the outer spaces of another text. A cell shows none, but a software string may need them."""
    written = str(like)
    opening, ending = written[: len(written) - len(written.lstrip())], written[len(written.rstrip()) :]
    return target if target.is_blank else Text.of([opening, *target.parts(), ending])
