"""What became of each segment: in a line, as JSON Lines, or as a page that can go to the client.

A report holds the document's own text and nothing else: no memory's name or text, no prompt and no path.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from pathlib import Path

from dragoman.formats.reports import as_json_lines, as_page
from dragoman.formats.units import Origin
from dragoman.pipeline.files.file_segments import FileSegment
from dragoman.text.tagged import Text
from dragoman_messages.message import Message
from dragoman_models.languages import language_name

SUFFIXES = (".html", ".htm", ".jsonl")

# For the summary, in its order.
_ORIGIN_CODES = {
    Origin.FILE: "pipeline.summary-file",
    Origin.MEMORY: "pipeline.summary-memory",
    Origin.REPAIR: "pipeline.summary-repair",
    Origin.NMT: "pipeline.summary-nmt",
    Origin.LLM: "pipeline.summary-llm",
    Origin.COPY: "pipeline.summary-copied",
    Origin.PSEUDO: "pipeline.summary-pseudo",
}
# For the page.
_ORIGIN_WORDS = {
    Origin.FILE: "already translated",
    Origin.MEMORY: "from the memory",
    Origin.REPAIR: "adapted from a fuzzy match",
    Origin.NMT: "by NMT",
    Origin.LLM: "by the LLM",
    Origin.COPY: "copied",
    Origin.PSEUDO: "pseudo-translated",
}


def has_errors(row: FileSegment) -> bool:
    return bool(row.draft and not row.is_empty and any(finding.is_error for finding in row.draft.findings))


def summary(rows: Sequence[FileSegment]) -> Message:
    """Return a line that counts the segments by what became of them."""
    origins = Counter(row.draft.origin if row.draft and row.is_open else Origin.FILE for row in rows if row.target)
    counts = {
        **{code: origins[origin] for origin, code in _ORIGIN_CODES.items()},
        "pipeline.summary-corrected": sum(bool(row.draft and row.draft.corrections) for row in rows),
        "pipeline.summary-empty": sum(row.is_empty for row in rows),
        "pipeline.summary-flagged": sum(bool(row.draft and row.draft.flagged) for row in rows if not row.is_empty),
        "pipeline.summary-errors": sum(map(has_errors, rows)),
    }
    details = [Message(code, count=count) for code, count in counts.items() if count]
    return Message("pipeline.summary-detailed" if details else "pipeline.summary", total=len(rows), details=details)


def report(path: Path, files: Sequence[tuple[str, tuple[str, str], Sequence[FileSegment]]]) -> bytes:
    """Return the report on each file's name, languages and rows, in the form that the path's extension names."""
    if path.suffix.lower() == ".jsonl":
        return as_json_lines(row.record() | {"file": name} for name, _, rows in files for row in rows)
    names = {"summary": summary, "marked": _marked, "language_name": language_name, "origins": _ORIGIN_WORDS}
    return as_page(Path(__file__).with_suffix(".html"), "Translation report", files=files, **names)


def _marked(text: Text | None, row: FileSegment, side: str) -> Iterator[tuple[str, str]]:
    """Yield the stretches of a text, each with its style: a tag, a finding's severity, or none."""
    if text is None:
        return
    findings = row.draft.findings if row.draft else ()
    spans: Mapping[tuple[int, int], str] = {
        span: finding.severity for finding in reversed(findings) if (span := getattr(finding, f"{side}_span"))
    }
    edges = sorted({0, len(text.plain), *(tag.offset for tag in text.tags), *(at for span in spans for at in span)})
    for start, end in pairwise([*edges, len(text.plain)]):
        yield from ((str(tag), "tag") for tag in text.tags if tag.offset == start)
        yield text.plain[start:end], next((style for (low, high), style in spans.items() if low <= start < high), "")
