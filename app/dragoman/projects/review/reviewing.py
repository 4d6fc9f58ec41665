"""Sending a project to someone else, as XLIFF or as a Word table, and reading what they send back."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from dragoman.formats.reading import file_data, naming, read_bytes
from dragoman.formats.table import format_of
from dragoman.formats.units import Remark, Status, Translation
from dragoman.formats.xliff import exchange
from dragoman.library.database import Library
from dragoman.library.preferences import author
from dragoman.projects.delivery.translations import translation_of
from dragoman.projects.documents import ProjectDocument, list_documents
from dragoman.projects.edits.comments import client_comments
from dragoman.projects.filtering import Filter, segment_ids
from dragoman.projects.numbering import Numbering
from dragoman.projects.project import Project
from dragoman.projects.review.changes import Change, ReviewComparison
from dragoman.projects.review.references import SegmentReference
from dragoman.projects.review.returned import SENT_FINISHED, ReturnedSegment, read_xliff_segments
from dragoman.projects.review.returned_table import read_word_segments
from dragoman.projects.review.tracing import SegmentTracer, first_ids_of, reference_to
from dragoman.projects.review.word_contents import read_contents
from dragoman.projects.review.word_table import TableLine, write_table
from dragoman.projects.segments import Row, rows
from dragoman_messages.errors import DragomanError
from dragoman_models.languages import language_name, same_language

_LEAST_RECOGNISED = 0.1  # of the rows; a check code is short, so in another project's long table a few fit by chance


@dataclass
class Returned:
    changes: list[Change] = field(default_factory=list)
    absent: list[str] = field(default_factory=list)  # the numbers of segments whose rows are not in the file


def review_table(library: Library, project: Project, documents: Sequence[ProjectDocument] | None = None) -> bytes:
    numbering = Numbering(library, project.id)

    def line(reference: SegmentReference, segment: Row, comments: Sequence[Remark]) -> TableLine:
        number, is_locked = numbering.number_of(segment.id), segment.status is Status.LOCKED
        return TableLine(
            number, str(reference), segment.source, segment.target, is_locked, [it.text for it in comments]
        )

    tables = [
        (document.name, [line(*each) for each in _sent(library, project, document)])
        for document in documents or list_documents(library, project.id)
    ]
    return write_table(tables, project.job.languages, author())


def project_xliff(library: Library, project: Project, documents: Sequence[ProjectDocument] | None = None) -> bytes:

    def unit(reference: SegmentReference, segment: Row, comments: Sequence[Remark]) -> exchange.ExchangeSegment:
        name = f"{reference}{SENT_FINISHED}" if segment.is_finished else str(reference)
        return exchange.ExchangeSegment(name, segment.source, _for_xliff(segment, comments), segment.max_length)

    files = {
        document.name: [unit(*each) for each in _sent(library, project, document)]
        for document in documents or list_documents(library, project.id)
    }
    return exchange.new_xliff(files, *project.job.languages, project.job.policy)


def read_returned(library: Library, project: Project, path: Path) -> Returned:
    """Return what differs in a table or an XLIFF file that this project sent out. It changes nothing."""
    with naming(path), library.snapshot():
        tracer = SegmentTracer(library, project)
        answers = _answers(path, tracer)
        recognised = [tracer.sent_source(it.reference, [it.source]) is not None for it in answers if it.reference]
        if sum(recognised) <= _LEAST_RECOGNISED * len(recognised):
            raise DragomanError("projects.review.not-ours", project=project.name)
        comparison = ReviewComparison(answers, tracer)
        return Returned(comparison.changes(), comparison.absent())


def _sent(
    library: Library, project: Project, document: ProjectDocument
) -> Iterator[tuple[SegmentReference, Row, Sequence[Remark]]]:
    first_ids, comments = first_ids_of(library, project.id), client_comments(library, document.id)
    for segment in rows(library, segment_ids(library, project.id, Filter(document.id))):
        yield reference_to(project, segment, first_ids[segment.id]), segment, comments.get(segment.id, ())


def _for_xliff(segment: Row, comments: Sequence[Remark]) -> Translation:
    """Return a segment as it goes out. A locked one stays locked, as changes to it would not be taken back."""
    return replace(translation_of(segment, (*map(Remark, segment.notes), *comments)), status=segment.status)


def _answers(path: Path, tracer: SegmentTracer) -> list[ReturnedSegment]:
    data, project = file_data(path), tracer.project
    if format_of(path.name, data).name == "DOCX":
        query = "SELECT name FROM documents WHERE project_id = ?"
        names = {name for (name,) in tracer.library.connection.execute(query, (project.id,))}
        return list(read_word_segments(read_contents(data), tracer, names))
    if format_of(path.name, data).extensions[0] == ".odt":
        raise DragomanError("projects.review.not-docx")
    original = read_bytes(path.name, data, project.job.target_language)
    if (found := original.target_language) and not same_language(found, wanted := project.job.target_language):
        raise DragomanError("projects.review.other-language", found=language_name(found), wanted=language_name(wanted))
    return list(read_xliff_segments(original.units, tracer)) if original.bilingual else []
