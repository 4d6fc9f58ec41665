"""Scoring files of outputs against files of references."""

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

import regex

from dragoman.evaluation.results import Evaluation, Metric, ReferenceSegment, System
from dragoman.evaluation.scoring import evaluate
from dragoman.evaluation.segment_files import (
    Languages,
    SegmentFile,
    check_in_step,
    lined_up,
    read_segment_file,
    read_segment_files,
)
from dragoman.text.detection import language_of
from dragoman.text.words import UNSPACED
from dragoman_messages.errors import DragomanError, UsageError
from dragoman_messages.message import Message
from dragoman_messages.progress import Notify, Progress, no_notice, no_progress
from dragoman_models.languages import language_name, same_language

_UNSPACED = regex.compile(f"[{UNSPACED}]")


def score_files(
    outputs: Sequence[Path],
    references: Sequence[Path],
    sources: Path | None = None,
    languages: Languages = (None, None),
    glossaries: Sequence[str] = (),
    metrics: Sequence[Metric] = (),
    progress: Progress = no_progress,
    notify: Notify = no_notice,
) -> Evaluation:
    """Score the outputs. The first reference says what the segments are; those with no reference are left out."""
    outputs = list(dict.fromkeys(outputs))
    files, languages = read_segment_files([*references, *outputs], languages, notify)
    first = files[0]
    # Empty lines at its end are segments only if another file has something for them.
    size = max(len(file.texts) for file in files)
    if len(first.texts) + first.empty_at_end == size:
        first = files[0] = first._replace(texts=first.texts + [""] * first.empty_at_end)
    table = [lined_up(file, first, notify) for file in files]
    for file, lines in zip(files[1:], table[1:], strict=True):
        check_in_step(file, lines, first, notify)
    if sources:
        file = read_segment_file(sources, languages, notify)
        originals = lined_up(file._replace(texts=file.sources or file.texts), first, notify)
    else:
        known = (lined_up(one._replace(texts=one.sources), first, no_notice) for one in files if one.sources)
        originals = next(known, [""] * len(first.texts))
    rows = zip(originals, *table[: len(references)], strict=True)
    every = [ReferenceSegment(at, source, tuple(filter(None, texts))) for at, (source, *texts) in enumerate(rows, 1)]
    segments = [segment for segment in every if segment.references]
    if not segments:
        raise DragomanError(Message("evaluation.no-references").about(first.path))
    written = table[len(references) :]
    if unscored := sum(any(texts) for segment, *texts in zip(every, *written, strict=True) if not segment.references):
        code = "evaluation.empty-lines-unscored" if first.is_lines else "evaluation.empty-segments-unscored"
        notify(Message(code, count=unscored).about(first.path))
    systems = [
        System(name, [texts[segment.number - 1] for segment in segments])
        for name, texts in zip(_names(outputs), written, strict=True)
    ]
    pair = _languages(files, segments, languages)
    with ExitStack() as stack:
        terminology = None
        if glossaries:
            from dragoman.pipeline.references import references as opened

            if not all(pair) or not segments[0].source:
                raise UsageError("evaluation.terms-need-sources")
            _, terminology = stack.enter_context(opened((), glossaries, pair, progress, notify))
        return evaluate(segments, systems, pair, terminology, metrics, progress, notify)


def _names(paths: Sequence[Path]) -> list[str]:
    """Name the files with as few of their folders as tell them apart, since a report may go to a client."""
    for depth in range(1, max(len(path.parts) for path in paths)):
        if len(set(names := [Path(*path.parts[-depth:]).as_posix() for path in paths])) == len(paths):
            return names
    return [path.as_posix() for path in paths]


def _languages(files: Sequence[SegmentFile], segments: Sequence[ReferenceSegment], given: Languages) -> tuple[str, str]:
    """Check the files' languages, and detect those that are not known where anything depends on them."""
    source, target = given[0] or "", given[1] or ""
    for file in files:
        if (stated := file.languages[1]) and not same_language(stated, target):
            message = Message("evaluation.other-language", stated=language_name(stated), wanted=language_name(target))
            raise DragomanError(message.about(file.path))
    references, sources = [segment.references[0] for segment in segments], [segment.source for segment in segments]
    if not target and (any(sources) or any(map(_UNSPACED.search, references))):
        target = language_of(references) or ""
    return source or language_of(sources) or "", target
