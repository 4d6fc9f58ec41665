"""How translate and check end: a summary, the report and the exit status."""

from collections.abc import Sequence
from pathlib import Path

from dragoman.cli.options import check_output
from dragoman.cli.terminal import notify
from dragoman.formats.saving import save_bytes
from dragoman.pipeline.files.file_segments import FileSegment
from dragoman.pipeline.files.report import SUFFIXES, has_errors, report, summary

_ERRORS_SHOWN = 5


def check_report_path(path: Path | None, others: Sequence[Path], force: bool) -> None:
    check_output(path, SUFFIXES, force, others, "--report")


def print_summary(name: str, rows: Sequence[FileSegment]) -> None:
    """Print a file's counts and its first errors, and text that does not fit, which nobody would see in the text."""
    notify(f"{name}: {summary(rows)}")
    drafts = [(row, row.draft) for row in rows if row.draft and not row.is_empty]
    errors = [(row, it) for row, draft in drafts for it in draft.findings if it.is_error or it.check == "fit"]
    errors.sort(key=lambda each: not each[1].is_error)
    for row, finding in errors[:_ERRORS_SHOWN]:
        notify(f"  segment {row.number}: {finding.message}")
    if len(errors) > _ERRORS_SHOWN:
        notify(f"  and {len(errors) - _ERRORS_SHOWN:,} more; --report FILE.html shows them all")


def finish(files: Sequence[tuple[str, tuple[str, str], Sequence[FileSegment]]], path: Path | None, force: bool) -> int:
    """Save the report, if one was asked for, and return the exit status."""
    if path and files:
        save_bytes(path, report(path, files), replace=force)
    return 3 if any(row.is_empty or has_errors(row) for _, _, rows in files for row in rows) else 0
