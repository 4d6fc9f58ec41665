"""Seeing a document as its own program shows it. Nothing here changes the project."""

import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, NamedTuple

from dragoman.formats.paired_files import delivered_format, source_file
from dragoman.formats.reading import naming
from dragoman.formats.table import all_formats
from dragoman.library.database import Library
from dragoman.operations.context import JobContext
from dragoman.projects.delivery.translations import heading_links, original_of, written_into
from dragoman.projects.documents import ProjectDocument
from dragoman.projects.files import file_bytes, safe_name
from dragoman.projects.filtering import Filter, segment_ids
from dragoman.projects.intake.rereading import reads_as_stored
from dragoman.projects.project import Project
from dragoman.projects.segments import rows
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message

if TYPE_CHECKING:
    from pypdfium2 import PdfDocument

_LAID_OUT = ("DOCX", "PPTX", "XLSX", "ODT", "ODP", "ODS", "PDF")
_OPENING = 40  # letters of a segment, by which its page is found
_NEAR = 20  # segments
_MOST_PIXELS = 3000


class LaidOutDocument(NamedTuple):
    pdf: bytes
    pages: int
    page: int | None  # that of the segment, from 0


class PagePicture(NamedTuple):
    width: int
    height: int
    stride: int
    pixels: bytes  # three bytes for each: red, green and blue


def true_pages(
    context: JobContext, project: Project, document: ProjectDocument, folder: Path, segment_id: int | None = None
) -> tuple[LaidOutDocument, LaidOutDocument]:
    """Have LibreOffice lay out the original and the translation as it stands. It works within `folder`."""
    from dragoman.formats.libreoffice import as_pdfs, find_libreoffice

    if delivered_format(document.format) not in _LAID_OUT:
        raise DragomanError("pages.other-format")
    if not find_libreoffice():
        raise DragomanError("pages.no-libreoffice")
    name, original = source_file(document.name, file_bytes(context.library, document.id))
    files = [(_suffix(document, document.name, translated=True), _trial(context, project, document))]
    if document.format != "PDF":
        files.insert(0, (_suffix(document, name), original))
    with naming(document.name), _scratch(folder) as scratch:
        pdfs = as_pdfs(files, scratch, lambda: context.progress(Message("pages.laying-out"), 0, 0))
    source, target = pdfs if len(pdfs) > 1 else (original, *pdfs)
    ids = segment_ids(context.library, project.id, Filter(document.id))
    at = ids.index(segment_id) if segment_id in ids else 0
    # A speaker's note or a picture's description is on no page, and the text before it is on the right one.
    near = list(rows(context.library, ids[max(at - _NEAR, 0) : at + 1]))[::-1]
    share = at / max(len(ids), 1)
    return (
        _laid_out(source, [each.source.plain for each in near], share),
        _laid_out(target, [each.target.plain or each.source.plain for each in near], share),
    )


def page_picture(library: Library, pdf: bytes, number: int, width: int) -> PagePicture:
    """Draw a page of a PDF, counted from 0, at a width in pixels."""
    with _opened(pdf) as pages:
        page = pages[number]
        scale = min(width / page.get_width(), _MOST_PIXELS / page.get_height())
        drawn = page.render(scale=scale, rev_byteorder=True)
        return PagePicture(drawn.width, drawn.height, drawn.stride, bytes(drawn.buffer))


def copy_to_open(
    context: JobContext, project: Project, document: ProjectDocument, folder: Path, *, translated: bool
) -> Path:
    """Write the original, or a trial delivery, within `folder`. It is read-only, as changes to it would be lost."""
    if translated:
        name, data, kind = document.name, _trial(context, project, document), f"{project.job.target_language}.trial"
    else:
        (name, data), kind = source_file(document.name, file_bytes(context.library, document.id)), "original"
    stem = PurePosixPath(name).stem.removesuffix(f".{project.job.target_language}" * translated)
    name = safe_name(f"{stem}.{kind}") + _suffix(document, name, translated=translated)
    # Each has a folder of its own, as a program may still have the last one open.
    with naming(document.name):
        (path := _new_folder(folder) / name).write_bytes(data)
        path.chmod(0o400)
    return path


def _trial(context: JobContext, project: Project, document: ProjectDocument) -> bytes:
    library = context.library
    context.progress(Message("projects.writing"), 0, 0)
    with naming(document.name):
        original = original_of(library, project, document)
        # A delivery would bring the project up to date with the reader, and a trial must leave it as it is.
        if not reads_as_stored(library, project, document, original):
            raise DragomanError("pages.reads-otherwise")
        anchors = heading_links(library, project).into(document.name, document.format)
        return written_into(library, project, document, original, anchors).data


def _suffix(document: ProjectDocument, name: str, *, translated: bool = False) -> str:
    """Return an extension of the document's format. That of the name may be wrong, and would start another program."""
    row = next((each for each in all_formats() if each.name == delivered_format(document.format)), None)
    if row is None:
        raise DragomanError("pages.unknown-format", name=document.format)
    own = PurePosixPath(name).suffix.lower()
    return (translated and row.delivered_as) or (own if own in row.extensions else row.extensions[0])


def _new_folder(within: Path) -> Path:
    within.mkdir(mode=0o700, parents=True, exist_ok=True)
    return Path(tempfile.mkdtemp(dir=within.absolute()))


@contextmanager
def _scratch(within: Path) -> Iterator[Path]:
    folder = _new_folder(within)
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _opened(pdf: bytes) -> "closing[PdfDocument]":
    import pypdfium2

    return closing(pypdfium2.PdfDocument(pdf))


def _laid_out(pdf: bytes, texts: Sequence[str], share: float) -> LaidOutDocument:
    """Find the page of the first text that is on one. Of several, it is that nearest to this share of the document."""
    with _opened(pdf) as pages:
        letters_on = cache(lambda number: _letters(pages[number].get_textpage().get_text_range()))
        likeliest = sorted(range(len(pages)), key=lambda number: abs(number + 0.5 - share * len(pages)))
        openings = filter(None, (_letters(text)[:_OPENING] for text in texts))
        found = (number for opening in openings for number in likeliest if opening in letters_on(number))
        return LaidOutDocument(pdf, len(pages), next(found, None))


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text)).casefold()
