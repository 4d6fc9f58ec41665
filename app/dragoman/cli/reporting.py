"""How translate and check end: a summary, the report and the exit status."""

from collections.abc import Sequence
from pathlib import Path

import typer

from dragoman.cli.terminal import notify
from dragoman.formats.saving import check_writable, save_bytes
from dragoman.pipeline.report import SUFFIXES, has_errors, is_empty, report, summary
from dragoman.pipeline.sheet import Row

_ERRORS_SHOWN = 5


def check_report_path(path: Path | None, others: Sequence[Path], force: bool) -> None:
    if path is None:
        return
    if path.suffix.lower() not in SUFFIXES:
        raise typer.BadParameter("a report's name ends in .html or .jsonl", param_hint="--report")
    if path.resolve() in (other.resolve() for other in others):
        raise typer.BadParameter("the report would replace a file of the job", param_hint="--report")
    check_writable(path, replace=force)


def tell_of(name: str, rows: Sequence[Row]) -> None:
    notify(f"{name}: {summary(rows)}")
    errors = [(row, found) for row in rows if row.draft for found in row.draft.findings if found.is_error]
    for row, finding in errors[:_ERRORS_SHOWN]:
        notify(f"  segment {row.number}: {finding.message}")
    if len(errors) > _ERRORS_SHOWN:
        notify(f"  and {len(errors) - _ERRORS_SHOWN:,} more; --report FILE.html shows them all")


def finish(files: Sequence[tuple[str, tuple[str, str], Sequence[Row]]], path: Path | None, force: bool) -> int:
    if path and files:
        save_bytes(path, report(path, files), replace=force)
    return 3 if any(is_empty(row) or has_errors(row) for _, _, rows in files for row in rows) else 0
