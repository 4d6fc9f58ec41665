"""Word, PowerPoint and Excel files."""

import re
from functools import partial

from dragoman.formats.archive import Archive
from dragoman.formats.document import Format
from dragoman_models.errors import DragomanError


def _has_main_part(programs: bytes, data: bytes) -> bool:
    try:
        types = Archive(data).read("[Content_Types].xml") if data.startswith(b"PK") else b""
    except DragomanError:
        return False
    return re.search(rb"(?:%b)\.[\w.]{1,40}\.main\+xml" % programs, types) is not None


FORMATS: tuple[Format, ...] = (
    Format(
        "DOCX",
        (".docx", ".docm", ".dotx", ".dotm"),
        "dragoman.formats.ooxml.word.document:WordDocument",
        partial(_has_main_part, b"wordprocessingml|ms-word"),
    ),
    Format(
        "PPTX",
        (".pptx", ".pptm", ".ppsx", ".ppsm", ".potx", ".potm"),
        "dragoman.formats.ooxml.presentation:Presentation",
        partial(_has_main_part, b"presentationml|ms-powerpoint"),
    ),
    Format(
        "XLSX",
        (".xlsx", ".xlsm", ".xltx", ".xltm"),
        "dragoman.formats.ooxml.excel.workbook:Workbook",
        partial(_has_main_part, b"spreadsheetml|ms-excel"),
    ),
)
