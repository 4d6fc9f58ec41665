"""Translating files in one go, with no project."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from dragoman.formats.export import translated_bytes
from dragoman.formats.folders import documents_in
from dragoman.formats.reading import Original, naming, read_file
from dragoman.formats.saving import check_writable, free_name, save_bytes
from dragoman.pipeline.languages import job_languages
from dragoman.pipeline.pipeline import Pipeline
from dragoman.pipeline.sheet import Row, open_segments, rows_of, translations_of
from dragoman_models.errors import DragomanError
from dragoman_models.progress import Notify

if TYPE_CHECKING:
    from dragoman.text.splitting_rules import Rules


@dataclass(frozen=True)
class Order:
    paths: Sequence[Path]  # files and folders
    source_language: str | None = None
    target_language: str | None = None
    output: Path | None = None  # a file for one input file, else a folder
    replace: bool = False
    needs_source_language: bool = True  # copying and pseudo-translating do not
    rules: "Rules | None" = None


@dataclass
class Delivery:
    path: Path
    original: Original
    languages: tuple[str, str]
    output: Path
    rows: list[Row] = field(default_factory=list)


def translate_files(
    order: Order, pipeline_for: Callable[[str, str], AbstractContextManager[Pipeline]], notify: Notify
) -> Iterator[Delivery | DragomanError]:
    """Each file as it is written, or what kept it from being so. One file's failure never stops the others."""
    by_languages: dict[tuple[str, str], list[Delivery]] = defaultdict(list)
    inputs = dict(documents_in(order.paths, notify, order.output))
    taken = {path.resolve() for path in inputs}
    for path, folder in inputs.items():
        try:
            delivery = _prepared(path, folder, order, taken, notify)
        except DragomanError as error:
            yield error
        else:
            by_languages[delivery.languages].append(delivery)
    for languages, deliveries in by_languages.items():
        # All files together make fuller batches, and share their repeats.
        rows, segments = [], []
        for row, segment in (pair for delivery in deliveries for pair in open_segments(delivery.rows)):
            rows.append(row)
            segments.append(segment)
        try:
            with pipeline_for(*languages) as pipeline:
                for index, draft in pipeline.draft(segments):
                    rows[index].draft = draft
        except DragomanError as error:
            yield DragomanError(f"{', '.join(str(delivery.path) for delivery in deliveries)}: {error}")
        else:
            yield from (_written(delivery, order) for delivery in deliveries)


def _prepared(path: Path, folder: Path | None, order: Order, taken: set[Path], notify: Notify) -> Delivery:
    original = read_file(path, order.target_language)
    with naming(path):
        stated = order.source_language or (None if order.needs_source_language else original.source_language or "en")
        languages = job_languages(original, stated, order.target_language, notify)
    output = _output(path, folder, original, order.target_language or languages[1], order, taken)
    if output.resolve() in taken or (output.exists() and output.samefile(path)):
        raise DragomanError(f"{path}: its translation would replace {output}, which is part of this job")
    check_writable(output, replace=order.replace)
    taken.add(output.resolve())
    if original.skipped:
        notify(f"{path}: skipped {', '.join(original.skipped)}")
    if original.format.name == "SDLPPX":
        notify(f"{path}: to read its instructions and use its memories and termbases, open it as a project")
    return Delivery(path, original, languages, output, rows_of(original, languages[0], order.rules))


def _output(path: Path, folder: Path | None, original: Original, language: str, order: Order, taken: set[Path]) -> Path:
    suffix = original.format.delivered_as or path.suffix
    if folder:
        # Names stay as they are, so that links between the files still work.
        beside = folder.resolve().with_name(f"{folder.resolve().name}.{language}")
        root = order.output / folder.resolve().name if order.output and len(order.paths) > 1 else order.output
        wanted = (root or beside) / path.relative_to(folder).with_suffix(suffix)
    elif order.output and len(order.paths) == 1 and not order.output.is_dir():
        return order.output
    else:
        wanted = (order.output or path.parent) / f"{path.stem}.{language}{suffix}"
    asked_for = order.output or order.replace
    return wanted if asked_for and wanted.resolve() not in taken else _unused(wanted, taken)


def _unused(wanted: Path, taken: set[Path]) -> Path:
    return wanted.with_name(free_name(wanted.resolve(), taken).name)


def _written(delivery: Delivery, order: Order) -> Delivery | DragomanError:
    try:
        with naming(delivery.path):
            data = translated_bytes(delivery.original, translations_of(delivery.rows), *delivery.languages)
        save_bytes(delivery.output, data, replace=order.replace)
    except DragomanError as error:
        return error
    return delivery
