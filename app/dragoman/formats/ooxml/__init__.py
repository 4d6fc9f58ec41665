"""Word, PowerPoint and Excel files."""

from dragoman.formats.document import Document, Format
from dragoman.formats.ooxml.excel import open_workbook
from dragoman.formats.recognising import Test, with_part


def _made_by(programs: bytes) -> Test:
    return with_part("[Content_Types].xml", rb"(?:%b)\.[\w.]{1,40}\.main\+xml" % programs)


def _word(data: bytes) -> Document:
    from dragoman.formats.ooxml.word.document import WordDocument

    return WordDocument(data)


def _presentation(data: bytes) -> Document:
    from dragoman.formats.ooxml.presentation import Presentation

    return Presentation(data)


FORMATS: tuple[Format, ...] = (
    Format("DOCX", (".docx", ".docm", ".dotx", ".dotm"), _word, _made_by(b"wordprocessingml|ms-word")),
    Format(
        "PPTX",
        (".pptx", ".pptm", ".ppsx", ".ppsm", ".potx", ".potm"),
        _presentation,
        _made_by(b"presentationml|ms-powerpoint"),
    ),
    Format("XLSX", (".xlsx", ".xlsm", ".xltx", ".xltm"), open_workbook, _made_by(b"spreadsheetml|ms-excel")),
)
