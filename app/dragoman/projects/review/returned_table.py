"""Making sense of a review table, whatever shape the reviewer has given it.

No column is trusted for its place. The check codes tell which cells still hold what was sent, and so which columns hold
the sources and the targets. Text anywhere else is handed on as stray text, for the translator to decide on.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from dragoman.projects.review.references import (
    REFERENCE,
    SegmentReference,
    cell_text,
    references_in,
    target_code,
    without_spaces,
)
from dragoman.projects.review.returned import ReturnedSegment, StrayText
from dragoman.projects.review.tracing import SegmentTracer
from dragoman.projects.review.word_contents import TableRow, WordCell, WordContents
from dragoman.projects.review.word_table import ADVICE, titles
from dragoman_messages.message import Message

_Column = tuple[int, int]

_NUMBER = re.compile(r"^\d+[a-z]?(?!\w)", re.MULTILINE)
_LONGEST_TITLE = 4  # words
_NOTHING = target_code("")


class _Line(NamedTuple):
    row: TableRow
    answers: list[ReturnedSegment]  # one for each reference that it holds


@dataclass(frozen=True)
class _Columns:
    layout: tuple[_Column, ...]
    titles: dict[_Column, str]
    number: _Column | None
    source: _Column | None
    target: _Column | None


def read_word_segments(
    contents: WordContents, tracer: SegmentTracer, document_names: Collection[str]
) -> Iterator[ReturnedSegment]:
    expected = titles(tracer.project.job.languages)
    tracer.expect(each for table in contents.tables for row in table for each in _references(row))
    header = None
    for table in contents.tables:
        lines = [_Line(row, _blank_answers(row, tracer)) for row in table]
        own_header = _header(lines, expected)
        if own_header:
            lines = [line for line in lines if line.row is not own_header]
            long = [cell.text for cell in own_header.cells if len(cell.text.split()) > _LONGEST_TITLE]
            strays = [StrayText(text, Message("projects.review.in-heading")) for text in long if text not in expected]
            yield ReturnedSegment(None, comments=own_header.comments, strays=strays)
        # The second half of a table that was split has no heading of its own.
        header = own_header or header
        yield from _table_answers(lines, _columns(lines, header, expected), tracer)
    typed = (paragraph.replace(ADVICE, "").strip() for paragraph in contents.paragraphs)
    strays = [
        StrayText(text, Message("projects.review.outside-table"))
        for text in typed
        if text and text not in document_names
    ]
    yield ReturnedSegment(None, comments=contents.comments, strays=strays)


def _references(row: TableRow) -> list[SegmentReference]:
    """Return a row's references, even one deleted as a tracked change, but not client's text that looks like one."""
    found = (references_in(cell.text) or references_in(cell.before) for cell in row.cells if _is_label(cell))
    return next(filter(None, found), [])


def _is_label(cell: WordCell) -> bool:
    return any(REFERENCE.match(word) for word in f"{cell.text} {cell.before}".split())


def _blank_answers(row: TableRow, tracer: SegmentTracer) -> list[ReturnedSegment]:
    """Return the segments that a row stands for, with only their references and sources filled in."""
    texts = [text for cell in row.cells for text in dict.fromkeys((cell.text, cell.before)) if text]
    if references := _references(row):
        lines = [line for text in texts for line in dict.fromkeys((text, *text.splitlines()))]
        return [ReturnedSegment(each, source=tracer.sent_source(each, lines) or "") for each in references]
    found = None if row.is_header else next(filter(None, map(tracer.by_source, texts)), None)
    if not found:
        return []
    doubt = Message("projects.review.no-reference")
    return [ReturnedSegment(found, source=tracer.sent_source(found) or "", doubts=[doubt])]


def _header(lines: Sequence[_Line], expected: Collection[str]) -> TableRow | None:
    """Return the row of headings, which sorting may have put anywhere."""
    others = [line.row for line in lines if not line.answers]
    titled = (row for row in others if any(cell.text in expected for cell in row.cells))
    return next(titled, None) or next((row for row in others if row.is_header), None)


def _columns(lines: Sequence[_Line], header: TableRow | None, expected: tuple[str, str, str]) -> _Columns:
    """Work out which columns hold the number, the source and the target."""
    whole = [line for line in lines if len(line.answers) == 1]
    layouts = Counter([header.layout] if header else [])
    layouts.update(line.row.layout for line in whole)
    layout = layouts.most_common(1)[0][0] if layouts else ()
    named = {cell.columns: cell.text for cell in header.cells} if header and header.layout == layout else {}
    labels, sources, targets, both = (Counter[_Column]() for _ in range(4))
    for row, (answer,) in whole:
        assert answer.reference
        for cell in row.cells if row.layout == layout else ():
            texts = {cell.text, cell.before} - {""}
            is_source = without_spaces(answer.source) in map(without_spaces, texts)
            is_target = answer.reference.target_code in map(target_code, texts)
            if is_source and is_target:
                both[cell.columns] += 1
            elif is_source or is_target:
                (sources if is_source else targets)[cell.columns] += 1
            elif str(answer.reference) in cell.text + cell.before:
                labels[cell.columns] += 1

    def best(scores: Mapping[_Column, tuple[int, ...]]) -> _Column | None:
        return max((column for column in scores if any(scores[column])), key=scores.__getitem__, default=None)

    number = best({it: (labels[it], named.get(it) == expected[0]) for it in layout})
    free = [it for it in layout if it != number]
    as_source = {}
    for it in free:
        is_titled = named.get(it) == expected[1] and not targets[it]
        as_source[it] = sources[it], is_titled, 0 if named.get(it) == expected[2] else both[it]
    source = best(as_source)
    free = [it for it in free if it != source]
    titled = [it for it in free if named.get(it) == expected[2]]
    # Where every target was changed, the heading has to do, unless the targets that were sent stand under another.
    is_title_enough = len(titled) == 1 and not any(targets[it] for it in free)
    target = best({it: (targets[it] + both[it], is_title_enough) for it in titled})
    target = target or best({it: (targets[it],) for it in free})
    return _Columns(layout, named, number, source, target)


def _table_answers(lines: Sequence[_Line], columns: _Columns, tracer: SegmentTracer) -> Iterator[ReturnedSegment]:
    above = ReturnedSegment(None)
    for block in _merged_rows(lines, columns):
        answers = [answer for line in block for answer in line.answers]
        row = block[0].row
        if not answers:
            text = " | ".join(cell.text for line in block for cell in line.row.cells if cell.text)
            where = Message("projects.review.row-added-below" if above.reference else "projects.review.row-added")
            comments = [comment for line in block for comment in line.row.comments]
            strays = [StrayText(text, where)] if text and not row.is_deleted else []
            yield ReturnedSegment(above.reference, above.number, above.source, comments=comments, strays=strays)
            continue
        answers[0].comments = [comment for line in block for comment in line.row.comments]
        is_intact = len(block) == len(answers) == 1 and row.layout == columns.layout
        if is_intact and not _is_shifted(row, answers[0], columns):
            _read_row(row, answers[0], columns)
        else:
            _read_reshaped([cell for line in block for cell in line.row.cells], answers, tracer)
        if row.is_deleted:
            answers[0].doubts.append(Message("projects.review.row-deleted"))
            answers[0].strays.insert(
                0, StrayText("The reviewer deleted this row.", Message("projects.review.row-deleted"))
            )
            answers[0].target = answers[0].target or None
        above = answers[-1]
        yield from answers


def _merged_rows(lines: Sequence[_Line], columns: _Columns) -> Iterator[list[_Line]]:
    """Group the rows that share a cell, unless that is in a column of the reviewer's own."""
    added = set(columns.layout) - {columns.number, columns.source, columns.target}
    block: list[_Line] = []
    for line in lines:
        if block and not any(cell.continues and cell.columns not in added for cell in line.row.cells):
            yield block
            block = []
        block.append(line)
    if block:
        yield block


def _is_shifted(row: TableRow, answer: ReturnedSegment, columns: _Columns) -> bool:
    holders = {
        cell.columns for cell in row.cells if cell.text and without_spaces(cell.text) == without_spaces(answer.source)
    }
    labels = {cell.columns for cell in row.cells if str(answer.reference) in cell.text}
    return bool(holders and columns.source and columns.source not in holders) or bool(labels - {columns.number})


def _read_row(row: TableRow, answer: ReturnedSegment, columns: _Columns) -> None:
    assert answer.reference
    sent = answer.reference.target_code
    has_copy = False
    for cell in sorted(row.cells, key=lambda cell: cell.columns != columns.source):
        if cell.columns == columns.number:
            answer.number, typed = _without_label(cell.text)
            if typed:
                answer.strays.append(StrayText(typed, Message("projects.review.in-number-cell")))
        elif cell.columns == columns.source:
            if not row.is_deleted:
                answer.compare_source(cell.unstruck)
        elif cell.columns == columns.target:
            answer.target = cell.unstruck
            if cell.unstruck != cell.text:
                answer.doubts.append(Message("projects.review.struck-through"))
            if cell.has_table:
                answer.doubts.append(Message("projects.review.nested-table"))
        elif cell.text and target_code(cell.text) == sent:
            has_copy = True
        elif cell.text and without_spaces(cell.text) != without_spaces(answer.source):
            title = columns.titles.get(cell.columns)
            code = "projects.review.in-titled-column" if title else "projects.review.in-column"
            where = Message(code, title=title, number=columns.layout.index(cell.columns) + 1)
            answer.strays.append(StrayText(cell.text, where, may_be_target=True))
    if has_copy and not answer.target:
        answer.target = None


def _read_reshaped(cells: Sequence[WordCell], answers: Sequence[ReturnedSegment], tracer: SegmentTracer) -> None:
    """Read cells that were merged, split or moved. What was sent is taken out, and the rest is the reviewer's."""
    pieces = []
    for cell in cells:
        number, text = _without_label(cell.unstruck) if _is_label(cell) else ("", cell.unstruck)
        answers[0].number = answers[0].number or number
        pieces.append(text)
    rest = "\n".join(filter(None, pieces))
    for answer in answers:
        rest = _without(rest, answer.source) or ("" if without_spaces(rest) == without_spaces(answer.source) else rest)
    changed = []
    for answer in answers:
        assert answer.reference
        segment = tracer.present.get(answer.reference.known_as)
        present = cell_text(segment.target) if segment else ""
        texts = [rest, rest.replace("\n", " "), rest.replace("\n", ""), *rest.splitlines(), present]
        sent = next((text for text in texts if target_code(text) == answer.reference.target_code), None)
        if sent is not None and (without_spaces(sent) == without_spaces(rest) or _without(rest, sent)):
            rest = _without(rest, sent)
        elif answer.reference.target_code != _NOTHING:
            changed.append(answer)
    doubt = Message("projects.review.cells-reshaped")
    for answer in changed:
        answer.target = rest if "\n" in answer.source else rest.replace("\n", " ")
        answer.doubts.append(doubt)
    if rest and not changed:
        answers[0].strays.append(StrayText(rest, doubt, may_be_target=True))


def _without(text: str, part: str) -> str:
    """Return the text with the part taken out, however it is spaced, or an empty string if it is not in there."""
    pattern = r"\s*".join(map(re.escape, part.split()))
    rest, found = re.subn(rf"(?m)^{pattern}$\n?", "", text, count=1) if pattern else (text, 0)
    return rest.strip() if found else ""


def _without_label(text: str) -> tuple[str, str]:
    """Return the segment's number in a cell, and what else was typed there."""
    number = _NUMBER.search(rest := REFERENCE.sub("\n", text))
    return number[0] if number else "", _NUMBER.sub("", rest, count=len(references_in(text)) or 1).strip()
