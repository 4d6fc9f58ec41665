"""Checking that a translated file fits its shapes, cells and slides, with no project."""

from dataclasses import replace
from pathlib import Path

from dragoman.formats.reading import read_file
from dragoman.formats.units import Status
from dragoman.operations.context import JobContext
from dragoman.pipeline.files.checking import add_overflows
from dragoman.pipeline.files.file_segments import FileSegment, segments_of
from dragoman.pipeline.job import Draft
from dragoman.quality.fit import MEASURED_FORMATS
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message


def check_file_fit(
    context: JobContext, path: Path, original_path: Path, source: str | None = None, target: str | None = None
) -> tuple[tuple[str, str], list[FileSegment]]:
    """Measure a translated file against its original. Return the two languages, and a segment for each paragraph."""
    translated, original = read_file(path), read_file(original_path)
    if translated.format.name not in MEASURED_FORMATS:
        raise DragomanError(Message("fit.other-format").about(path))
    targets = {unit.address: unit.source for unit in translated.units}
    if original.format is not translated.format or targets.keys() != {unit.address for unit in original.units}:
        raise DragomanError(Message("fit.not-its-original", original=original_path).about(path))
    units = [replace(it, fixed=True, target=targets[it.address], status=Status.DRAFT) for it in original.units]
    languages = source or original.source_language or "en", target or translated.source_language or "en"
    segments = segments_of(replace(original, units=units), languages[0])
    for segment in segments:
        segment.draft = Draft(None)
    add_overflows(segments, original, translated.data, _refuse)
    return languages, segments


def _refuse(notice: Message) -> None:
    """Fail where the file cannot be measured, as nothing else is checked here."""
    raise DragomanError(notice)
