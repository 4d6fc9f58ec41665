"""The most characters that Excel accepts. Beyond them it calls a file corrupt, or cuts the text off."""

from collections.abc import Iterator
from functools import partial

from dragoman.formats.document import Slot, UnfitError
from dragoman.formats.ooxml.excel.strings import PageHeader, unescaped
from dragoman.formats.runs.paragraphs import Paragraph, with_check

LONGEST_TEXT = 32_767  # of a cell or a comment
LONGEST_HEADER = 255
LONGEST_LABEL = 255  # typed into a chart, where it is a string in the series' formula
LONGEST_FORMULA = 8192
# Attributes of validation rules and links.
MESSAGES = {"promptTitle": 32, "prompt": 255, "errorTitle": 32, "error": 255, "tooltip": 255}
# Other attributes that people read, by their element.
CAPTIONS = {
    "table": {"altText": 25_000, "altTextSummary": 50_000},
    "pivotTableDefinition": {"altText": 2000, "altTextSummary": 2000, "errorCaption": 255, "missingCaption": 255},
    "slicer": {"caption": 255},
    "timeline": {"caption": 255},
    "scenario": {"comment": 255},
}


def limited(slots: Iterator[Slot], string: Paragraph, limit: int) -> Iterator[Slot]:
    """Make the slots refuse a translation that takes the string past the limit."""
    # Far below a large limit, showing it would only distract.
    spare = limit - _length(string) if limit < 1000 or len(string.source) > limit // 4 else None
    if spare is not None and spare < 0:
        return slots  # a text that is too long already was not written for Excel
    return with_check(slots, string, partial(_check, string, limit), spare)


def _check(string: Paragraph, limit: int) -> None:
    if (length := _length(string)) > limit:
        code = "office.header-too-long" if isinstance(string, PageHeader) else "office.too-long-for-excel"
        raise UnfitError(code, length=length, limit=limit)


def _length(string: Paragraph) -> int:
    """Count characters as Excel does: an emoji is two, and a page header's codes count."""
    text = unescaped(string.stored()) if isinstance(string, PageHeader) else string.target
    return len(text.encode("utf-16-le", "replace")) // 2
