"""Translating and checking files and plain text, with no project."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from dragoman.formats.document import SeveralLanguagesError
from dragoman.formats.reading import Original, file_data, naming, read_bytes, read_file
from dragoman.formats.table import format_of
from dragoman.formats.units import Status, Unit
from dragoman.operations.context import JobContext
from dragoman.pipeline.job import EngineChoice, Formality, Job, Preset
from dragoman.text.spans import Span
from dragoman.text.tagged import Text
from dragoman_messages.errors import DragomanError, UsageError
from dragoman_messages.message import Message
from dragoman_messages.progress import no_notice
from dragoman_models.languages import language_name, pair_name

if TYPE_CHECKING:
    from dragoman.pipeline.files.checking import Judge
    from dragoman.pipeline.files.file_segments import FileSegment
    from dragoman.pipeline.files.translating import FileTranslation
    from dragoman.pipeline.pipeline import Pipeline
    from dragoman.quality.usage.checker import UsageChecker
    from dragoman.text.sentences import Rules


@dataclass(frozen=True)
class Drafting:
    """How to draft. A language that the job leaves empty is the file's own, or is detected."""

    job: Job
    memories: Sequence[str] = ()  # files, or names in the library
    glossaries: Sequence[str] = ()
    references: Sequence[Path] = ()  # earlier documents in the target language
    scoring: bool = True  # estimate the risk of each draft


def translate_files(
    context: JobContext,
    paths: Sequence[Path],
    drafting: Drafting,
    output: Path | None = None,
    *,
    rules: Path | None = None,
    replace_files: bool = False,
) -> Iterator["FileTranslation | DragomanError"]:
    """Translate files and folders. Yield each file as it is written, or the failure that kept it from being so."""
    from dragoman.pipeline.files import translating

    job = drafting.job
    if drafting.references and (job.preset is Preset.FAST or job.engine not in (EngineChoice.AUTO, EngineChoice.NMT)):
        context.notify(Message("operations.references-unused"))
    languages = job.source_language or None, job.target_language or None
    order = translating.FilesToTranslate(
        paths, *languages, output, replace_files, not job.engine.is_trial, read_rules(rules)
    )
    return translating.translate_files(order, lambda *pair: _pipeline(context, drafting, pair), context.notify)


def translate_texts(
    context: JobContext, texts: Sequence[str], drafting: Drafting
) -> list[tuple[str, list["FileSegment"]]]:
    """Translate each text as a plain text file would be. Return its translation, with its checked segments."""
    from dragoman.formats.export import translated_file
    from dragoman.pipeline.files.checking import add_faults
    from dragoman.pipeline.files.file_segments import segments_of, translations_of
    from dragoman.pipeline.files.translating import draft_segments
    from dragoman.text.detection import language_of

    job = drafting.job
    if not (source := job.source_language or language_of(texts) or (job.engine.is_trial and "en")):
        raise UsageError("operations.too-little-text")
    if source == job.target_language and not job.engine.is_trial:
        raise UsageError("operations.same-languages")
    languages = source, job.target_language
    plain_text = format_of("text.txt", b"")
    originals = [read_bytes("text.txt", text.encode("utf-8-sig"), as_format=plain_text) for text in texts]
    sheets = [segments_of(original, source) for original in originals]
    with _pipeline(context, drafting, languages) as pipeline:
        draft_segments(sheets, pipeline)
    translations = []
    for original, rows in zip(originals, sheets, strict=True):
        data, faults = translated_file(original, translations_of(rows), *languages)
        add_faults(rows, faults)
        translations.append((data.decode("utf-8-sig"), rows))
    return translations


def list_segments(
    context: JobContext, path: Path, source: str | None = None, target: str | None = None, rules: Path | None = None
) -> list["FileSegment"]:
    """Return a file's segments. Of a file with several target languages, they are the first's if none is given."""
    from dragoman.pipeline.files.file_segments import segments_of
    from dragoman.pipeline.files.languages import source_language

    try:
        original = read_file(path, target)
    except SeveralLanguagesError as several:
        if target:
            raise
        context.notify(Message("operations.first-language", cause=several, language=several.choices[0]))
        original = read_file(path, several.choices[0])
    if original.skipped:
        context.notify(Message("operations.skipped", things=original.skipped).about(path))
    return segments_of(original, source or source_language(original) or "en", read_rules(rules))


@dataclass(frozen=True)
class Checking:
    """What to check translations against."""

    glossaries: Sequence[str] = ()  # files, or names in the library
    formality: Formality = Formality.ANY
    scoring: bool = True  # without it only the rule checks run, and need no model
    model: str = ""  # the installed NMT model that checks meaning, in place of the best
    memories: Sequence[str] = ()  # whose entries show how the client's words are translated


def check_file(
    context: JobContext, path: Path, source: str | None, target: str | None, checking: Checking
) -> tuple[tuple[str, str], list["FileSegment"]]:
    """Check the translations in a bilingual file. Return its two languages, and its segments with their verdicts."""
    from dragoman.formats.export import translated_file
    from dragoman.pipeline.files.checking import add_faults, check_segments
    from dragoman.pipeline.files.file_segments import segments_of

    original = read_file(path, target)
    with naming(path):
        languages = _bilingual_languages(context, original, source, target)
    rows = segments_of(original, languages[0])
    with _judge(context, checking, languages, [row.source.plain for row in rows]) as judges:
        check_segments(rows, *judges, context.progress)
    with naming(path):
        add_faults(rows, translated_file(original, {}, *languages).faults)
    return languages, rows


def check_pairs(
    context: JobContext, pairs: Sequence[tuple[str, str]], languages: tuple[str, str], checking: Checking
) -> list["FileSegment"]:
    """Check pairs of a source and its translation, as if they were the segments of one bilingual file."""
    from dragoman.pipeline.files.checking import check_segments
    from dragoman.pipeline.files.file_segments import FileSegment

    units = [
        Unit(str(number), Text(source), target=Text(target), status=Status.DRAFT if target else Status.NEW)
        for number, (source, target) in enumerate(pairs)
    ]
    rows = [FileSegment(n, unit, Span(0, len(unit.source.plain)), unit.source) for n, unit in enumerate(units, 1)]
    with _judge(context, checking, languages, [source for source, _ in pairs]) as judges:
        check_segments(rows, *judges, context.progress)
    return rows


def read_rules(path: Path | None) -> "Rules | None":
    """Read a client's splitting rules: an SRX file, or a list of abbreviations."""
    if path is None:
        return None
    from dragoman.text.splitting_rules import MAX_BYTES, parse_rules

    with naming(path):
        return parse_rules(file_data(path, MAX_BYTES))


@contextmanager
def _pipeline(context: JobContext, drafting: Drafting, languages: tuple[str, str]) -> Iterator["Pipeline"]:
    from dragoman.pipeline.pipeline import Pipeline
    from dragoman.pipeline.references import references

    progress, notify = context.progress, context.notify
    job = replace(drafting.job, source_language=languages[0], target_language=languages[1])
    with (
        references(drafting.memories, drafting.glossaries, languages, progress, notify, drafting.references) as found,
        Pipeline(job, *found, progress, notify, scoring=drafting.scoring) as pipeline,
    ):
        yield pipeline


@contextmanager
def _judge(
    context: JobContext, checking: Checking, languages: tuple[str, str], sources: Sequence[str]
) -> Iterator[tuple["Judge", "UsageChecker | None"]]:
    from dragoman.alignment.aligner import Aligner
    from dragoman.pipeline.files.checking import judge_with
    from dragoman.pipeline.references import references
    from dragoman.pipeline.sentences.tidying import clause_numbers_of
    from dragoman.quality.checker import Checker
    from dragoman.quality.meaning.model import CheckingModel, named_models
    from dragoman.quality.scoring import Scorer

    progress, notify = context.progress, context.notify
    named = [checking.model] if checking.model else []
    if named and not named_models(named, languages):
        raise DragomanError("operations.no-checking-model", name=checking.model, pair=pair_name(*languages))
    with (
        references(checking.memories, checking.glossaries, languages, progress, notify) as (memories, terminology),
        Checker(*languages, terminology, checking.formality, clause_numbers_of(sources)) as checker,
        Aligner(progress, notify) as aligner,
        CheckingModel(languages, notify, named) as model,
        Scorer(languages, aligner, notify if checking.scoring else no_notice, model.engine, terminology) as scorer,
    ):
        if checking.scoring and scorer.is_installed:
            scorer.start()
        checker.tell_if_spelling_is_unchecked(notify)
        if not checking.scoring:
            yield judge_with(checker, None, notify), None
            return
        from dragoman.quality.usage.checker import UsageChecker

        yield (
            judge_with(checker, scorer, notify),
            UsageChecker(languages, aligner, memories, terminology, progress, notify),
        )


def _bilingual_languages(
    context: JobContext, original: Original, source: str | None, target: str | None
) -> tuple[str, str]:
    from dragoman.pipeline.files.languages import job_languages
    from dragoman.text.detection import language_of

    if not original.bilingual:
        raise DragomanError("operations.not-bilingual")
    if not (target or original.target_language):
        target = language_of(unit.target.spaced() for unit in original.units if unit.target)
        if target:
            context.notify(Message("operations.target-detected", language=language_name(target)).about(original.name))
    return job_languages(original, source, target, context.notify)
