"""Translating files in one go, with no project."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cache
from itertools import islice
from pathlib import Path

from dragoman.formats.export import translated_file
from dragoman.formats.folders import documents_in
from dragoman.formats.heading_links import LINKING_FORMATS, HeadingLinks
from dragoman.formats.reading import Original, naming, read_file
from dragoman.formats.saving import check_writable, free_name, save_bytes
from dragoman.pipeline.context.address import SAMPLE, TranslatedSoFar
from dragoman.pipeline.files.checking import add_faults, add_overflows, check_segments
from dragoman.pipeline.files.file_segments import FileSegment, open_segments, segments_of, translations_of
from dragoman.pipeline.files.languages import job_languages
from dragoman.pipeline.job import Segment
from dragoman.pipeline.pipeline import Pipeline
from dragoman.pipeline.renderings.translations import PastTranslation, StandingDraft
from dragoman.pipeline.sentences.tidying import clause_numbers_of
from dragoman.text.detection import language_of
from dragoman.text.sentences import Rules
from dragoman_engines.contract import SentencePair
from dragoman_messages.errors import DragomanError, UsageError
from dragoman_messages.message import Message
from dragoman_messages.progress import Notify
from dragoman_models.languages import base_language, language_name


@dataclass(frozen=True)
class FilesToTranslate:
    """The files that the user wants translated, and where to."""

    paths: Sequence[Path]  # files and folders
    source_language: str | None = None
    target_language: str | None = None
    output: Path | None = None  # a file for one input file, else a folder
    replace: bool = False
    needs_source_language: bool = True  # copying and pseudo-translating do not
    rules: Rules | None = None


@dataclass
class FileTranslation:
    """One file of a job, with its segments and the path of its translation."""

    path: Path
    original: Original
    languages: tuple[str, str]
    output: Path
    segments: list[FileSegment]
    linked_anchors: frozenset[str]


def translate_files(
    request: FilesToTranslate, pipeline_for: Callable[[str, str], AbstractContextManager[Pipeline]], notify: Notify
) -> Iterator[FileTranslation | DragomanError]:
    """Yield each file as it is written, or the failure that kept it from that. One failure never stops the others."""
    by_languages: dict[tuple[str, str], list[FileTranslation]] = defaultdict(list)
    for prepared in _prepared(request, notify):
        if isinstance(prepared, DragomanError):
            yield prepared
        else:
            by_languages[prepared.languages].append(prepared)
    for languages, files in by_languages.items():
        try:
            with pipeline_for(*languages) as pipeline:
                draft_segments([file.segments for file in files], pipeline)
        except DragomanError as error:
            yield DragomanError(error.message.about(", ".join(str(file.path) for file in files)))
        else:
            yield from (_written(file, request, notify) for file in files)


def draft_segments(files: Sequence[Sequence[FileSegment]], pipeline: Pipeline) -> None:
    """Draft the open segments of each file, and give every segment its verdict."""
    for segments in files:
        pipeline.know_clauses(clause_numbers_of(segment.source.plain for segment in segments))
    # All files together make fuller batches, and share their repeats.
    due = [pair for segments in files for pair in open_segments(segments)]
    translated = (each for segments in files for each in segments if not each.is_speech)
    approved = (SentencePair(each.source.plain, each.target.plain) for each in translated if each.target)
    for index, draft in pipeline.draft([to_draft for _, to_draft in due], TranslatedSoFar(islice(approved, SAMPLE))):
        due[index][0].draft = draft
    _unify_terms(due, [segment for segments in files for segment in segments], pipeline)
    if not pipeline.job.engine.is_trial:
        for segments in files:
            check_segments(segments, pipeline.verdicts, pipeline.usage_checker())


def _unify_terms(due: Sequence[tuple[FileSegment, Segment]], job: Sequence[FileSegment], pipeline: Pipeline) -> None:
    """Give each term one rendering in the machine's drafts. What the files had translated already counts first."""
    drafted = [(own, segment, own.draft) for own, segment in due if own.draft and own.draft.origin.is_machine]
    if drafted and (len(job) > 1 or pipeline.models.memories) and pipeline.unifies_terms and pipeline.follower:
        texts = ((each.source.plain, each.target) for each in sorted(job, key=lambda each: each.is_open))
        others = (PastTranslation(source, target.plain, target.plain) for source, target in texts if target)
        standing = [StandingDraft(segment, draft, draft.target) for _, segment, draft in drafted]
        for index, draft in pipeline.follower.unified(standing, others):
            drafted[index][0].draft = draft


def _prepared(request: FilesToTranslate, notify: Notify) -> Iterator[FileTranslation | DragomanError]:
    folders = dict(documents_in(request.paths, notify, request.output))
    outputs = _OutputPaths(request.paths, folders, request.output, request.replace)
    originals: dict[Path, Original] = {}
    for path in folders:
        try:
            originals[path] = read_file(path, request.target_language)
        except DragomanError as error:
            yield error
    # A file too short to tell is most likely in the language of those that it came with.
    usual = cache(lambda: language_of(unit.source.plain for one in originals.values() for unit in one.units))
    links = HeadingLinks(lambda: (one.data for one in originals.values() if one.format.name in LINKING_FORMATS))
    for path, original in originals.items():
        try:
            with naming(path):
                languages = _languages(original, request, usual, notify)
            suffix = original.format.delivered_as or path.suffix
            output = outputs.reserve(path, folders[path], request.target_language or languages[1], suffix)
        except DragomanError as error:
            yield error
        else:
            _warn_about(path, original, output, notify)
            segments = segments_of(original, languages[0], request.rules)
            anchors = links.into(path.as_posix(), original.format.name)
            yield FileTranslation(path, original, languages, output, segments, anchors)


def _languages(
    original: Original, request: FilesToTranslate, usual: Callable[[], str | None], notify: Notify
) -> tuple[str, str]:
    if not request.needs_source_language:
        stated = request.source_language or original.source_language or "en"
        return job_languages(original, stated, request.target_language)
    if request.source_language:
        source, target = job_languages(original, request.source_language, request.target_language, notify)
        if source == target:
            raise UsageError("pipeline.languages-same", language=language_name(target))
        return source, target
    source, target = job_languages(original, None, request.target_language, notify, usual)
    if original.units and not original.bilingual and target in (source, base_language(source)):
        raise DragomanError("pipeline.already-in-target", language=language_name(target))
    return source, target


def _warn_about(path: Path, original: Original, output: Path, notify: Notify) -> None:
    """Tell the user what of a file is not translated, and of an output whose name misleads."""
    if original.skipped:
        notify(Message("pipeline.skipped", parts=list(original.skipped)).about(path))
    if original.format.name == "SDLPPX":
        notify(Message("pipeline.package-needs-project").about(path))
    suffix = original.format.delivered_as or path.suffix.lower()
    if output.suffix.lower() != suffix and (
        original.format.delivered_as or output.suffix.lower() not in original.format.extensions
    ):
        notify(Message("pipeline.output-other-kind", suffix=suffix).about(output))


def _written(file: FileTranslation, request: FilesToTranslate, notify: Notify) -> FileTranslation | DragomanError:
    try:
        with naming(file.path):
            data, faults = translated_file(
                file.original, translations_of(file.segments), *file.languages, file.linked_anchors
            )
            add_overflows(file.segments, file.original, data, notify)
        add_faults(file.segments, faults)
        save_bytes(file.output, data, replace=request.replace)
    except DragomanError as error:
        if request.output or request.replace or not file.output.exists():
            return error
        # The name was ours to choose, and another program took it while the models worked.
        file.output = free_name(file.output)
        return _written(file, request, notify)
    return file


class _OutputPaths:
    """Chooses the paths of a job's translations. No two are the same, and none is an input."""

    def __init__(self, named: Sequence[Path], inputs: Iterable[Path], output: Path | None, replace: bool) -> None:
        self._output, self._replace = output, replace
        self._is_single = len(named) == 1
        self._taken = set(map(_real, inputs))

    def reserve(self, path: Path, folder: Path | None, language: str, suffix: str) -> Path:
        """Return a writable path for the translation of a file that was named, or found in a named folder."""
        with naming(path):
            output = self._wanted(path, folder, language, suffix)
            if _real(output) in self._taken or (output.exists() and output.samefile(path)):
                raise DragomanError("pipeline.output-is-input", output=output)
        check_writable(output, replace=self._replace)
        self._taken.add(_real(output))
        return output

    def _wanted(self, path: Path, folder: Path | None, language: str, suffix: str) -> Path:
        """Return the path that the user's options ask for, or a free one beside it."""
        if folder:
            # Names stay as they are, so that links between the files still work.
            wanted = self._tree(_real(folder), language) / path.relative_to(folder).with_suffix(suffix)
        elif self._output and self._is_single and not self._output.is_dir():
            return self._output
        else:
            wanted = (self._output or path.parent) / f"{path.stem}.{language}{suffix}"
        if (self._output or self._replace) and _real(wanted) not in self._taken:
            return wanted
        return wanted.with_name(free_name(_real(wanted.parent) / wanted.name, self._taken).name)

    def _tree(self, folder: Path, language: str) -> Path:
        if self._output:
            return self._output if self._is_single else self._output / folder.name
        beside = folder.with_name(f"{folder.name}.{language}")
        return beside if self._replace else free_name(beside, is_folder=True)


def _real(path: Path) -> Path:
    # Path.resolve fails on a link that leads to itself.
    return Path(os.path.realpath(path))
