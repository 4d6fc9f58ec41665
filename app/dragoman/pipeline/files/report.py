"""What became of each segment: in a line, as JSON Lines, or as a page that can go to the client.

A report holds the document's own text and nothing else: no memory's name or text, no prompt and no path.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from pathlib import Path

from dragoman.formats.reports import as_json_lines, as_page
from dragoman.formats.units import Origin
from dragoman.pipeline.files.sheet import Row
from dragoman.text.tagged import Text
from dragoman_models.languages import language_name

SUFFIXES = (".html", ".htm", ".jsonl")

ORIGINS = {
    Origin.FILE: "already translated",
    Origin.MEMORY: "from the memory",
    Origin.REPAIR: "adapted from a fuzzy match",
    Origin.NMT: "by NMT",
    Origin.LLM: "by the LLM",
    Origin.COPY: "copied",
    Origin.PSEUDO: "pseudo-translated",
}


def has_errors(row: Row) -> bool:
    return bool(row.draft and not row.is_empty and any(finding.is_error for finding in row.draft.findings))


def summary(rows: Sequence[Row]) -> str:
    origins = Counter(row.draft.origin if row.draft and row.is_open else Origin.FILE for row in rows if row.target)
    counts = {
        **{words: origins[origin] for origin, words in ORIGINS.items()},
        "with typos corrected for the model": sum(bool(row.draft and row.draft.corrections) for row in rows),
        "left empty": sum(row.is_empty for row in rows),
        "flagged for review": sum(bool(row.draft and row.draft.flagged) for row in rows if not row.is_empty),
        "with errors": sum(map(has_errors, rows)),
    }
    details = ", ".join(f"{count:,} {words}" for words, count in counts.items() if count)
    return f"{len(rows):,} segment{'s' * (len(rows) != 1)}{': ' * bool(details)}{details}"


def report(path: Path, files: Sequence[tuple[str, tuple[str, str], Sequence[Row]]]) -> bytes:
    """For each file's name, languages and rows, in the form that the path's extension names."""
    if path.suffix.lower() == ".jsonl":
        return as_json_lines(row.record() | {"file": name} for name, _, rows in files for row in rows)
    names = {"summary": summary, "marked": _marked, "language_name": language_name, "origins": ORIGINS}
    return as_page(Path(__file__).with_suffix(".html"), "Translation report", files=files, **names)


def _marked(text: Text | None, row: Row, side: str) -> Iterator[tuple[str, str]]:
    """Stretches of the text, each with its style: a tag, a finding's severity, or none."""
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
