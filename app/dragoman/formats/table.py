"""The table of formats, built in and added by other packages, and finding a file's row in it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from pathlib import PurePath
from typing import NamedTuple

from dragoman.formats import recognising
from dragoman.formats.document import Document, Format
from dragoman.formats.recognising import media_type, office_type
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message


def _opener(module: str, class_name: str) -> Callable[[bytes], Document]:
    """Return a function that imports a format's class and opens a file with it, so that start-up loads no format."""
    return lambda data: getattr(import_module(f"dragoman.formats.{module}"), class_name)(data)


open_workbook = _opener("ooxml.excel.workbook", "Workbook")
_word = _opener("ooxml.word.document", "WordDocument")
_slides = _opener("ooxml.presentation", "Presentation")
_xliff = _opener("xliff.document", "Xliff")
_trados_package = _opener("xliff.trados_package", "TradosPackage")
_open_document = _opener("publishing.odf.document", "OpenDocument")
_subtitles = _opener("textual.subtitles", "Subtitles")
_po = _opener("textual.po", "PoFile")
_xcstrings = _opener("textual.xcstrings", "StringCatalogue")

FORMATS: tuple[Format, ...] = (
    Format("DOCX", (".docx", ".docm", ".dotx", ".dotm"), _word, office_type(b"wordprocessingml|ms-word")),
    Format(
        "PPTX",
        (".pptx", ".pptm", ".ppsx", ".ppsm", ".potx", ".potm"),
        _slides,
        office_type(b"presentationml|ms-powerpoint"),
    ),
    Format("XLSX", (".xlsx", ".xlsm", ".xltx", ".xltm"), open_workbook, office_type(b"spreadsheetml|ms-excel")),
    Format("XLIFF", (".xlf", ".xliff"), _xliff, recognising.is_xliff),
    Format("SDLXLIFF", (".sdlxliff",), _xliff, recognising.is_xliff),
    Format("SDLPPX", (".sdlppx", ".sdlrpx"), _trados_package, recognising.is_trados_package, delivered_as=".sdlrpx"),
    Format("MQXLIFF", (".mqxliff",), _xliff, recognising.is_xliff),
    Format("MQXLZ", (".mqxlz",), _opener("xliff.packages", "MemoqArchive"), recognising.is_memoq_archive),
    Format("MXLIFF", (".mxliff",), _xliff, recognising.is_xliff),
    Format("TXLF", (".txlf",), _xliff, recognising.is_xliff),
    Format("ODT", (".odt", ".ott"), _open_document, media_type("vnd.oasis.opendocument.text")),
    Format("ODS", (".ods", ".ots"), _open_document, media_type("vnd.oasis.opendocument.spreadsheet")),
    Format("ODP", (".odp", ".otp"), _open_document, media_type("vnd.oasis.opendocument.presentation")),
    Format("IDML", (".idml",), _opener("publishing.idml", "InDesign"), media_type("vnd.adobe.indesign-idml")),
    Format("EPUB", (".epub",), _opener("publishing.epub", "Epub"), media_type("epub+zip")),
    Format("PDF", (".pdf",), _opener("publishing.pdf.document", "Pdf"), recognising.is_pdf, delivered_as=".docx"),
    Format("HTML", (".html", ".htm", ".xhtml"), _opener("publishing.web_page", "WebPage"), recognising.is_html),
    Format("TXT", (".txt", ".text"), _opener("textual.plain", "PlainText")),
    Format("Markdown", (".md", ".markdown"), _opener("textual.markdown", "Markdown")),
    Format("SRT", (".srt",), _subtitles, recognising.is_srt),
    Format("WebVTT", (".vtt",), _subtitles, recognising.is_vtt),
    Format("PO", (".po",), _po, recognising.is_po),
    Format("POT", (".pot",), _po, recognising.is_po, delivered_as=".po"),
    Format("Xcode string catalogue", (".xcstrings",), _xcstrings, recognising.is_xcstrings),
    Format("JSON", (".json", ".arb"), _opener("textual.json_strings", "JsonStrings"), recognising.is_json),
)
# A Word file with its translation, as a project stores them. No user has such a file, so it is not in the table.
WORD_PAIR = Format("DOCX with its translation", (), _opener("ooxml.word.pair", "WordPair"))
PAIR_INDEX = "dragoman-pair.json"  # the first member of that ZIP file
ENTRY_POINT_GROUP = "dragoman.formats"

_BUILT_IN_EXTENSIONS = frozenset(extension for row in FORMATS for extension in row.extensions)
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"


class FormatPlugIns(NamedTuple):
    formats: list[Format]
    failures: list[Message]  # one for each plug-in that could not be loaded


@cache
def format_plug_ins() -> FormatPlugIns:
    """Load the formats that other packages add. It looks through every installed package, so call it late."""
    from importlib.metadata import entry_points

    found = FormatPlugIns([], [])
    for point in sorted(entry_points(group=ENTRY_POINT_GROUP), key=lambda point: point.name):
        try:
            found.formats.append(_checked(point.load(), taken=[*FORMATS, *found.formats]))
        except Exception as error:
            found.failures.append(Message("formats.plug-in-broken", name=point.name, place=point.value, error=error))
    return found


def all_formats() -> Iterator[Format]:
    """Yield the built-in formats, and only then load and yield those of other packages."""
    yield from FORMATS
    yield from format_plug_ins().formats


def is_document_name(name: str) -> bool:
    """Tell whether some format has this file name's extension."""
    extension = PurePath(name).suffix.lower()
    return any(extension in row.extensions for row in all_formats())


def is_word_pair(data: bytes) -> bool:
    return data.startswith(b"PK") and data.startswith(PAIR_INDEX.encode(), 30)


def format_of(name: str, data: bytes) -> Format:
    """Return a file's format: by its content first, as files arrive with wrong extensions, and then by its name.

    A file with the extension of a built-in format never goes to a plug-in.
    """
    if is_word_pair(data):
        return WORD_PAIR
    extension = PurePath(name).suffix.lower()
    is_built_in = extension in _BUILT_IN_EXTENSIONS
    rows = FORMATS if is_built_in else tuple(all_formats())
    named = [row for row in rows if extension in row.extensions]
    if data.startswith(_COMPOUND_FILE) and (is_built_in or not named):
        is_encrypted = "EncryptedPackage".encode("utf-16-le") in data
        raise DragomanError("formats.encrypted" if is_encrypted else "formats.old-office")
    for row in (*named, *rows):
        with naming_plug_in(row):
            if row.recognises and row.recognises(data):
                return row
    if named:
        return named[0]
    refusal = Message(
        "formats.unsupported-extension" if extension else "formats.unsupported",
        extension=extension,
        formats=[row.name for row in rows],
    )
    if failures := format_plug_ins().failures:
        raise DragomanError("formats.unsupported-with-broken-plug-ins", refusal=refusal, failures=failures)
    raise DragomanError(refusal)


@contextmanager
def naming_plug_in(row: Format) -> Iterator[None]:
    """Turn a bug in another package's format into a failure that names the format."""
    try:
        yield
    except (DragomanError, MemoryError):
        raise
    except Exception as error:
        if row in (*FORMATS, WORD_PAIR):
            raise
        raise DragomanError("formats.plug-in-failed", name=row.name, error=repr(error)) from error


def _checked(row: object, taken: list[Format]) -> Format:
    if not isinstance(row, Format):
        raise DragomanError("formats.plug-in-not-a-format")
    if any(row.name == other.name for other in taken):
        raise DragomanError("formats.plug-in-name-taken", name=row.name)
    if not row.extensions or not all(each.startswith(".") and each == each.lower() for each in row.extensions):
        raise DragomanError("formats.plug-in-bad-extensions")
    return row
