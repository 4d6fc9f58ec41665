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

# In the summary's order: the code of its count, and the words on the page.
_ORIGINS = {
    Origin.FILE: ("pipeline.summary-file", "already translated"),
    Origin.MEMORY: ("pipeline.summary-memory", "from the memory"),
    Origin.REPAIR: ("pipeline.summary-repair", "adapted from a fuzzy match"),
    Origin.NMT: ("pipeline.summary-nmt", "by NMT"),
    Origin.LLM: ("pipeline.summary-llm", "by the LLM"),
    Origin.COPY: ("pipeline.summary-copied", "copied"),
    Origin.PSEUDO: ("pipeline.summary-pseudo", "pseudo-translated"),
}


def has_errors(segment: FileSegment) -> bool:
    return bool(segment.draft and not segment.is_empty and any(finding.is_error for finding in segment.draft.findings))


def summary(segments: Sequence[FileSegment]) -> Message:
    """Return a line that counts the segments by what became of them."""
    origins = Counter(one.draft.origin if one.draft and one.is_open else Origin.FILE for one in segments if one.target)
    drafts = [segment.draft for segment in segments if segment.draft and not segment.is_empty]
    counts = {
        **{code: origins[origin] for origin, (code, _) in _ORIGINS.items()},
        "pipeline.summary-corrected": sum(bool(draft.corrections) for draft in drafts),
        "pipeline.summary-empty": sum(segment.is_empty for segment in segments),
        "pipeline.summary-flagged": sum(draft.flagged for draft in drafts),
        "pipeline.summary-errors": sum(map(has_errors, segments)),
    }
    details = [Message(code, count=count) for code, count in counts.items() if count]
    return Message("pipeline.summary-detailed" if details else "pipeline.summary", total=len(segments), details=details)


def report(path: Path, files: Sequence[tuple[str, tuple[str, str], Sequence[FileSegment]]]) -> bytes:
    """Return the report on each file's name, languages and segments, in the form that the path's extension names."""
    if path.suffix.lower() == ".jsonl":
        return as_json_lines(segment.record() | {"file": name} for name, _, segments in files for segment in segments)
    origins = {origin: words for origin, (_, words) in _ORIGINS.items()}
    names = {"summary": summary, "marked": _marked, "language_name": language_name, "origins": origins}
    return as_page(Path(__file__).with_suffix(".html"), "Translation report", files=files, **names)


def _marked(text: Text | None, segment: FileSegment, side: str) -> Iterator[tuple[str, str]]:
    """Yield the stretches of a text, each with its style: a tag, a finding's severity, or none."""
    if text is None:
        return
    findings = segment.draft.findings if segment.draft else ()
    spans: Mapping[tuple[int, int], str] = {
        span: finding.severity for finding in reversed(findings) if (span := getattr(finding, f"{side}_span"))
    }
    edges = sorted({0, len(text.plain), *(tag.offset for tag in text.tags), *(at for span in spans for at in span)})
    for start, end in pairwise([*edges, len(text.plain)]):
        yield from ((str(tag), "tag") for tag in text.tags if tag.offset == start)
        yield text.plain[start:end], next((style for (low, high), style in spans.items() if low <= start < high), "")
