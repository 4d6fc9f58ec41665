"""Stretches of a text that are shown in a special way. The services make them, and the window draws them."""

from collections.abc import Iterable
from enum import Enum, auto
from typing import NamedTuple

from dragoman.memory.score import differences
from dragoman.quality.findings import Finding, Severity
from dragoman.quality.mqm import ErrorMark
from dragoman.text.tagged import Text


class Look(Enum):
    TERM = auto()
    FOUND = auto()
    ERROR = auto()
    WARNING = auto()
    NOTE = auto()
    MISSPELT = auto()
    ADDED = auto()
    REMOVED = auto()
    STRONG = auto()
    MUTED = auto()
    CURRENT = auto()
    MARKED = auto()  # by a reviewer
    LINKED = auto()


class Highlight(NamedTuple):
    start: int  # offsets into the plain text
    end: int
    look: Look


class Line(NamedTuple):
    text: Text
    language: str = "en"
    highlights: tuple[Highlight, ...] = ()


_LOOKS = {Severity.ERROR: Look.ERROR, Severity.WARNING: Look.WARNING, Severity.NOTE: Look.NOTE}


def styled_line(text: Text | str, look: Look | None = None, language: str = "en") -> Line:
    """Return a line that has one look throughout."""
    text = Text(text) if isinstance(text, str) else text
    return Line(text, language, (Highlight(0, len(text.plain), look),) if look else ())


def highlight_findings(findings: Iterable[Finding], *, in_target: bool) -> list[Highlight]:
    """Return the highlights for the findings on one side, the gravest last so that it is drawn on top."""
    ordered = sorted(findings, key=lambda finding: finding.is_error)
    spans = ((finding.target_span if in_target else finding.source_span, finding) for finding in ordered)
    return [Highlight(*span, _look_of(finding)) for span, finding in spans if span]


def highlight_marks(marks: Iterable[ErrorMark], text: Text, *, in_target: bool) -> list[Highlight]:
    """Return the highlights for a reviewer's marks on one side, where their words still stand."""
    spans = (mark.span_in(text.plain) for mark in marks if mark.in_source != in_target)
    return [Highlight(*span, Look.MARKED) for span in spans if span]


def _look_of(finding: Finding) -> Look:
    return Look.MISSPELT if finding.check == "spelling" else _LOOKS[finding.severity]


def tracked_changes(old: Text, new: Text, language: str) -> Line:
    """Return the new text with the words that it lost struck out in it, as tracked changes are shown."""
    shown, highlights, shift = new, [], 0
    for change in differences(old.plain, new.plain):
        removed, start = old.plain[change.stored_start : change.stored_end], change.query_start + shift
        is_replacement = removed and change.query_end > change.query_start
        # Without a thin space, 40 and 35 would read as 4035.
        apart = f"{removed}\u2009" if is_replacement else removed
        shown, shift = shown.replaced(start, start, apart), shift + len(apart)
        highlights.append(Highlight(start, start + len(removed), Look.REMOVED))
        highlights.append(Highlight(start + len(apart), change.query_end + shift, Look.ADDED))
    return Line(shown, language, tuple(highlights))
