"""The check `fit`: text that outgrows its shape, cell or slide, where the source did not."""

from typing import TYPE_CHECKING

from dragoman.quality.findings import Finding, Severity
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message
from dragoman_messages.progress import Notify

if TYPE_CHECKING:
    from dragoman.formats.fit.measuring import UnitOverflow

MEASURED_FORMATS = ("PPTX", "ODP", "XLSX", "ODS", "DOCX")

_CODES = {
    "slide": "fit.slide", "shape": "fit.shape", "cell": "fit.cell", "shrunk": "fit.shrunk", "overlap": "fit.overlap",
    "word": "fit.word",
}  # fmt: skip


def fit_findings(
    original: bytes, translated: bytes, format_name: str, name: str, notify: Notify
) -> dict[str, list[Finding]]:
    """Return the findings of a file by its units' addresses."""
    if format_name not in MEASURED_FORMATS:
        return {}
    from dragoman.formats.fit.measuring import overflows_in

    try:
        return {each.address: [_finding(each)] for each in overflows_in(format_name, original, translated)}
    except (DragomanError, ArithmeticError, LookupError, ValueError) as error:
        # Only this check reads a file's theme and its measures, so damage there must not hold up the delivery.
        notify(Message("fit.unchecked", cause=error).about(name))
        return {}


def _finding(found: "UnitOverflow") -> Finding:
    overflow, code = found.overflow, _CODES[found.overflow.kind]
    message = Message(code, percent=overflow.cut, word=overflow.word)
    if found.substitute:
        message = Message("fit.font.substituted", finding=message, font=found.missing_font, other=found.substitute)
    elif found.missing_font:
        message = Message("fit.font.missing", finding=message, font=found.missing_font)
    is_lost = code == "fit.slide" and not found.missing_font
    return Finding(code, Severity.ERROR if is_lost else Severity.WARNING, message)
