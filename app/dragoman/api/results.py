"""What the Python API returns. Texts are strings, with tags written as <1>, </1> and <2/>."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from dragoman.quality.findings import Finding

if TYPE_CHECKING:
    from dragoman.pipeline.files.file_segments import FileSegment
    from dragoman.projects.segments import Row


@dataclass(frozen=True)
class SegmentResult:
    id: int  # in a file, its number from 1
    source: str
    target: str  # empty when there is none
    status: str
    origin: str  # where the target came from: memory, nmt, llm, person and so on
    match: int | None  # the best memory match's score
    risk: float | None  # from 0 to 1; None if it was not estimated
    flagged: bool
    findings: tuple[Finding, ...]


@dataclass(frozen=True)
class _Checked:
    segments: tuple[SegmentResult, ...]

    @property
    def has_errors(self) -> bool:
        """Whether a segment is empty or has an error."""
        return any(finding.is_error for segment in self.segments for finding in segment.findings)


@dataclass(frozen=True)
class TextResult(_Checked):
    text: str

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class FileResult(_Checked):
    path: Path


@dataclass(frozen=True)
class MemoryMatch:
    score: int  # up to 100
    source: str
    target: str


@dataclass(frozen=True)
class TermMatch:
    term: str  # as the glossary has it
    span: tuple[int, int]  # where the text has it
    translations: tuple[str, ...]  # the preferred one first
    forbidden: tuple[str, ...]


def segment_result(row: "Row | FileSegment", findings: tuple[Finding, ...]) -> SegmentResult:
    """Convert a segment of a project or a file, by way of the record that --json shows."""
    record: dict[str, Any] = row.record()
    source, target, status, origin = (str(record.get(name, "")) for name in ("source", "target", "status", "origin"))
    flagged = record.get("flagged", False)
    return SegmentResult(
        record["id"], source, target, status, origin, record.get("match"), record.get("risk"), flagged, findings
    )


def file_segments(rows: "list[FileSegment]") -> tuple[SegmentResult, ...]:
    return tuple(segment_result(row, row.draft.findings if row.draft else ()) for row in rows)
