"""What a file that has come back says of each segment, before it is compared with the project."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from dragoman.formats.units import Remark, Status, Unit
from dragoman.projects.review.references import SegmentReference, cell_text, references_in, without_spaces
from dragoman.projects.review.tracing import SegmentTracer
from dragoman.text.tagged import Text
from dragoman_messages.message import Message
from dragoman_models.languages import is_unspaced

SENT_FINISHED = ".done"  # after the reference in XLIFF, so that a state that was left alone is not taken for news


class StrayText(NamedTuple):
    """Something that was typed, or done, where no change was expected."""

    text: str
    doubt: Message
    may_be_target: bool = False


@dataclass
class ReturnedSegment:
    """What a returned file says of one segment."""

    reference: SegmentReference | None  # none for text that belongs to no segment
    number: str = ""  # as the file has it
    source: str = ""  # as it was sent, where that is known, and otherwise as the file has it
    target: str | None = None  # as references.shown gives it; none where the file does not say
    finished: bool | None = None  # a Word table does not say
    was_finished: bool = False
    comments: Sequence[Remark] = ()
    doubts: list[Message] = field(default_factory=list)  # why its target may not be the reviewer's correction
    strays: list[StrayText] = field(default_factory=list)

    def compare_source(self, returned: str) -> None:
        """Note a doubt if the file's source is not the one that was sent."""
        if not self.source:
            self.source = returned
        elif without_spaces(returned) != without_spaces(self.source):
            self.doubts.append(Message("projects.review.source-edited"))
            self.strays.append(StrayText(returned or "(no source)", Message("projects.review.new-source")))


def read_xliff_segments(units: Sequence[Unit], tracer: SegmentTracer) -> Iterator[ReturnedSegment]:
    tracer.expect(reference for unit in units for reference in references_in(unit.key))
    for key, group in groupby(units, lambda unit: unit.key):
        parts = list(group)
        if references := references_in(key):
            # Another tool may have split a unit into sentences. Copies of a unit each have its whole source.
            sent = tracer.sent_source(references[0], [cell_text(parts[0].source)])
            are_copies = any(without_spaces(cell_text(part.source)) == without_spaces(sent or "") for part in parts)
            for each in [[part] for part in parts] if are_copies else [parts]:
                answer = _of_parts(ReturnedSegment(references[0], source=sent or ""), each, tracer)
                answer.was_finished = key.endswith(SENT_FINISHED)
                yield answer
            continue
        for unit in parts:
            if reference := tracer.by_source(cell_text(unit.source)):
                yield _of_parts(
                    ReturnedSegment(reference, doubts=[Message("projects.review.no-reference")]), [unit], tracer
                )
            else:
                text = " | ".join(filter(None, [cell_text(unit.source), cell_text(unit.target or Text()), *unit.notes]))
                yield ReturnedSegment(None, strays=[StrayText(text, Message("projects.review.unit-added"))])


def _of_parts(answer: ReturnedSegment, parts: Sequence[Unit], tracer: SegmentTracer) -> ReturnedSegment:
    space = "" if is_unspaced(tracer.project.job.target_language) else " "
    answer.target = space.join(filter(None, map(cell_text, _numbered_on(parts))))
    answer.finished = all(unit.status in (Status.CONFIRMED, Status.REVIEWED, Status.LOCKED) for unit in parts)
    answer.comments = list(dict.fromkeys(Remark(note) for unit in parts for note in unit.notes))
    source = " ".join(cell_text(unit.source) for unit in parts)
    # The sentences of a split unit have other tags than the whole.
    if without_spaces("".join(unit.source.plain for unit in parts)) != without_spaces(Text.parse(answer.source).plain):
        answer.compare_source(source)
    return answer


def _numbered_on(parts: Sequence[Unit]) -> Iterator[Text]:
    """Yield the targets of a split unit with their tags numbered on, as each sentence numbers them from 1."""
    earlier = 0
    for unit in parts:
        target = unit.target or Text()
        yield Text(target.plain, tuple(tag._replace(number=tag.number + earlier) for tag in target.tags))
        earlier += len({tag.number for tag in unit.source.tags})
