"""Word, PowerPoint and Excel files."""

from dragoman.formats.document import Format
from dragoman.formats.recognising import Test, with_part


def _made_by(programs: bytes) -> Test:
    return with_part("[Content_Types].xml", rb"(?:%b)\.[\w.]{1,40}\.main\+xml" % programs)


XLSX = Format(
    "XLSX",
    (".xlsx", ".xlsm", ".xltx", ".xltm"),
    f"{__name__}.excel.workbook:Workbook",
    _made_by(b"spreadsheetml|ms-excel"),
)
FORMATS: tuple[Format, ...] = (
    Format(
        "DOCX",
        (".docx", ".docm", ".dotx", ".dotm"),
        f"{__name__}.word.document:WordDocument",
        _made_by(b"wordprocessingml|ms-word"),
    ),
    Format(
        "PPTX",
        (".pptx", ".pptm", ".ppsx", ".ppsm", ".potx", ".potm"),
        f"{__name__}.presentation:Presentation",
        _made_by(b"presentationml|ms-powerpoint"),
    ),
    XLSX,
)
