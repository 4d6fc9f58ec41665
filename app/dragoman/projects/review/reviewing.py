"""Sending a project to someone else, as XLIFF or as a Word table, and taking their changes back.

Each segment goes out under a reference: its id, and check codes of the source and the target that were sent. So a file
needs no particular name or order to be read back, and what its reader left alone never undoes the translator's edits.
"""

import re
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from dragoman.formats.reading import file_data, naming, read_file
from dragoman.formats.table import format_of
from dragoman.formats.units import Remark, Status, Translation, Unit
from dragoman.library.database import Library
from dragoman.library.settings import author
from dragoman.projects.changes import Changed
from dragoman.projects.delivery.translations import client_comments, translation_of
from dragoman.projects.documents import Document, list_documents
from dragoman.projects.edits.comments import comments_on
from dragoman.projects.edits.editing import confirm_rows
from dragoman.projects.filtering import Filter, segment_ids
from dragoman.projects.project import Project
from dragoman.projects.review.word_table import Line, read_shown, read_table, shown, write_table
from dragoman.projects.segments import Row, digest, row, rows
from dragoman.projects.steps import step
from dragoman.text.tagged import Text
from dragoman_models.errors import DragomanError
from dragoman_models.languages import is_unspaced

_REFERENCE = re.compile(r"(\d+)-([0-9a-f]{4})([0-9a-f]{8})")


@dataclass(frozen=True, slots=True)
class Change:
    segment: Row  # as it is in the project
    target: Text | None  # None where only its status or comments are new
    finished: bool  # accepting it confirms the segment
    comments: tuple[tuple[str, str], ...]  # each with its author
    conflict: bool  # the translator too has changed it since it was sent

    def record(self) -> dict[str, object]:
        """As --json shows it."""
        proposed = None if self.target is None else str(self.target)
        comments = [{"text": text, "author": name} for text, name in self.comments]
        return self.segment.record() | {"proposed": proposed, "conflict": self.conflict, "comments": comments}


@dataclass
class Returned:
    changes: list[Change] = field(default_factory=list)
    unusable: list[str] = field(default_factory=list)  # a line for each change that cannot be taken


class _Answer(NamedTuple):
    reference: re.Match[str]
    target: str  # as review_table.shown gives it
    finished: bool | None  # a Word table does not say
    comments: tuple[tuple[str, str], ...]


def review_table(library: Library, project: Project, documents: Sequence[Document] | None = None) -> bytes:
    tables = [
        (
            document.name,
            [
                Line(
                    number,
                    reference,
                    segment.source,
                    segment.target,
                    segment.status is Status.LOCKED,
                    tuple(each.text for each in comments),
                )
                for number, (reference, segment, comments) in enumerate(_sent(library, project, document), 1)
            ],
        )
        for document in documents or list_documents(library, project.id)
    ]
    return write_table(tables, (project.job.source_language, project.job.target_language), author())


def project_xliff(library: Library, project: Project, documents: Sequence[Document] | None = None) -> bytes:
    from dragoman.formats.xliff import exchange

    files = {
        document.name: [
            exchange.Row(reference, segment.source, _for_xliff(segment, comments), segment.max_length)
            for reference, segment, comments in _sent(library, project, document)
        ]
        for document in documents or list_documents(library, project.id)
    }
    return exchange.new_xliff(files, project.job.source_language, project.job.target_language)


def read_returned(library: Library, project: Project, path: Path) -> Returned:
    """What differs in a table or an XLIFF file that this project sent out. It changes nothing."""
    answers = {answer.reference[1]: answer for answer in _answers(path, project)}.values()
    with library.snapshot():
        known_as = _known_as(library, project.id)
        present = {known_as[segment.id]: segment for segment in rows(library, list(known_as))}
    returned = Returned()
    recognised = False
    for answer in answers:
        number, source_code, target_code = answer.reference.groups()
        segment = present.get(int(number))
        if segment and _source_code(project, segment) != source_code:
            segment = None
        recognised = recognised or segment is not None
        is_edited = _code(answer.target) != target_code
        if segment and segment.status is not Status.LOCKED:
            if change := _change(library, segment, answer, is_edited, target_code):
                returned.changes.append(change)
        elif is_edited or (answer.finished is None and answer.comments):
            cause = "is locked" if segment else "has been split, merged, changed or removed since"
            said = " ".join([answer.target, *(f"[{text}]" for text, _ in answer.comments)])
            returned.unusable.append(f"segment {segment.id if segment else number} {cause}: {said}")
    if not recognised:
        raise DragomanError(f"{path}: it holds no segment that the project '{project.name}' sent out")
    return returned


def accept(library: Library, project_id: int, changes: Iterable[Change]) -> Changed:
    """As one step. Accepted targets are confirmed, so the memory gets them; the comments become private ones."""
    with step(library, project_id, "Accept changes") as edit:
        to_confirm = []
        for change in changes:
            segment = row(library, change.segment.id)
            if (segment.target, segment.source, segment.status is Status.LOCKED) != (
                change.segment.target, change.segment.source, False,
            ):  # fmt: skip
                raise DragomanError(f"segment {segment.id} has changed since the file was read; read it again")
            if change.target is not None:
                edit.write(segment, change.target, reason="changed in review")
            if change.finished:
                to_confirm.append(segment.id)
            for text, name in change.comments:
                values = {"text": text, "for_client": False, "author": name, "created": time.time()}
                edit.insert("comments", {"segment_id": segment.id, **values})
                edit.segments[segment.id] = None
        confirm_rows(edit, list(rows(library, to_confirm)), Status.CONFIRMED)
    return edit.changed


def _sent(library: Library, project: Project, document: Document) -> Iterator[tuple[str, Row, tuple[Remark, ...]]]:
    known_as, comments = _known_as(library, project.id), client_comments(library, document.id)
    for segment in rows(library, segment_ids(library, project.id, Filter(document.id))):
        reference = f"{known_as[segment.id]}-{_source_code(project, segment)}{_code(shown(segment.target))}"
        yield reference, segment, comments.get(segment.id, ())


def _for_xliff(segment: Row, comments: Sequence[Remark]) -> Translation:
    """Locked segments go out locked, as changes to them would not be taken back."""
    return replace(translation_of(segment, (*map(Remark, segment.notes), *comments)), status=segment.status)


def _known_as(library: Library, project_id: int) -> dict[int, int]:
    """For each segment's id, the one that it keeps through new versions of its document."""
    query = """SELECT s.id, coalesce(first_id, s.id) FROM documents AS d JOIN segments AS s ON document_id = d.id
        WHERE project_id = ? AND shown"""
    return dict(library.connection.execute(query, (project_id,)))


def _source_code(project: Project, segment: Row) -> str:
    return f"{digest(segment.source, project.uid) & 0xFFFF:04x}"


def _code(cell: str) -> str:
    return f"{digest(Text(cell)) & 0xFFFFFFFF:08x}"


def _answers(path: Path, project: Project) -> Iterator[_Answer]:
    with naming(path):
        data = file_data(path)
        is_table = format_of(path.name, data).name == "DOCX"
        lines = read_table(data) if is_table else []
    for line in lines:
        if reference := _REFERENCE.search(line.label):
            yield _Answer(reference, line.target, None, line.comments)
    units = [] if is_table else read_file(path, project.job.target_language).units
    for key, group in groupby(units, lambda unit: unit.key):
        if reference := _REFERENCE.search(key):
            # Another tool may have split a segment into sentences, each of which numbers its tags from 1.
            parts = list(group)
            space = "" if is_unspaced(project.job.target_language) else " "
            target = space.join(filter(None, map(shown, _numbered_on(parts))))
            finished = all(unit.status in (Status.CONFIRMED, Status.REVIEWED) for unit in parts)
            notes = dict.fromkeys((note, "") for unit in parts for note in unit.notes)
            yield _Answer(reference, target, finished, tuple(notes))


def _numbered_on(parts: Sequence[Unit]) -> Iterator[Text]:
    earlier = 0
    for unit in parts:
        target = unit.target or Text()
        yield Text(target.plain, tuple(tag._replace(number=tag.number + earlier) for tag in target.tags))
        earlier += len({tag.number for tag in unit.source.tags})


def _change(library: Library, segment: Row, answer: _Answer, is_edited: bool, sent_code: str) -> Change | None:
    known = {*segment.notes, *(each.text for each in comments_on(library, segment.id))} if answer.comments else set()
    known = {" ".join(text.split()) for text in known}
    comments = tuple(comment for comment in answer.comments if " ".join(comment[0].split()) not in known)
    now = shown(segment.target)
    returned = read_shown(answer.target, segment)
    is_same = shown(returned) == now
    target = None
    if is_edited and not is_same:
        target = _with_margins(returned, segment.source if segment.target.is_blank else segment.target)
        finished = answer.finished is not False and not target.is_blank
    else:
        finished = bool(answer.finished and is_same and now and not segment.is_finished)
    if target is None and not finished and not comments:
        return None
    return Change(segment, target, finished, comments, conflict=target is not None and _code(now) != sent_code)


def _with_margins(target: Text, like: Text) -> Text:
    """A cell shows no spaces at its ends, but a software string may need them."""
    written = str(like)
    opening, ending = written[: len(written) - len(written.lstrip())], written[len(written.rstrip()) :]
    return target if target.is_blank else Text.of([opening, *target.parts(), ending])
