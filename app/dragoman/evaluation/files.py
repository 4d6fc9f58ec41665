"""Scoring files of outputs against files of references: plain lines, or bilingual files."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import NamedTuple

import regex

from dragoman.evaluation.results import LONGEST_SEGMENT, Case, Evaluation, Metric, System
from dragoman.evaluation.scoring import evaluate
from dragoman.formats.reading import file_data, naming, read_bytes
from dragoman.formats.table import format_of
from dragoman.text.decoding import decode
from dragoman.text.detection import language_of
from dragoman.text.words import UNSPACED
from dragoman_models.errors import DragomanError, UsageError
from dragoman_models.languages import language_name, same_language
from dragoman_models.progress import Notify, Progress, no_notice, no_progress

Languages = tuple[str | None, str | None]

_MEMORY_SUFFIXES = (".tmx", ".sdltm", ".csv", ".tsv", ".xlsx", ".xls", ".ods")
_UNSPACED = regex.compile(f"[{UNSPACED}]")


class Column(NamedTuple):
    """What a file says for each segment."""

    path: Path
    texts: list[str]
    sources: list[str] | None = None  # of a bilingual file
    languages: Languages = (None, None)
    empty_at_end: int = 0  # lines, which are not among the texts

    @property
    def unit(self) -> str:
        return "line" if self.sources is None else "segment"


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
    """The first reference says what the segments are. Those that no reference translates are left out."""
    outputs = list(dict.fromkeys(outputs))
    columns, languages = _read_columns([*references, *outputs], languages, notify)
    first = columns[0]
    # Empty lines at its end are segments only if another file has something for them.
    size = max(len(column.texts) for column in columns)
    if len(first.texts) + first.empty_at_end == size:
        first = columns[0] = first._replace(texts=first.texts + [""] * first.empty_at_end)
    lined_up = [_lined_up(column, first, notify) for column in columns]
    if sources:
        column = _read_column(sources, languages, notify)
        originals = _lined_up(column._replace(texts=column.sources or column.texts), first, notify)
    else:
        known = (_lined_up(one._replace(texts=one.sources), first, no_notice) for one in columns if one.sources)
        originals = next(known, [""] * len(first.texts))
    rows = zip(originals, *lined_up[: len(references)], strict=True)
    every = [Case(at, source, tuple(filter(None, texts))) for at, (source, *texts) in enumerate(rows, 1)]
    cases = [case for case in every if case.references]
    if not cases:
        raise DragomanError(f"{first.path}: it has no translations to score against")
    written = lined_up[len(references) :]
    if unscored := sum(any(texts) for case, *texts in zip(every, *written, strict=True) if not case.references):
        notify(f"{first.path}: {unscored:,} of its {first.unit}s are empty, so their outputs are not scored.")
    systems = [
        System(name, [texts[case.number - 1] for case in cases])
        for name, texts in zip(_names(outputs), written, strict=True)
    ]
    pair = _languages(columns, cases, languages)
    with ExitStack() as stack:
        terminology = None
        if glossaries:
            from dragoman.pipeline.references import references as opened

            if not all(pair) or not cases[0].source:
                raise UsageError("Term use needs the sources and both languages; give --source, --from and --to.")
            _, terminology = stack.enter_context(opened((), glossaries, pair, progress, notify))
        return evaluate(cases, systems, pair, terminology, metrics, progress, notify)


def _read_columns(paths: Sequence[Path], languages: Languages, notify: Notify) -> tuple[list[Column], Languages]:
    """Tables come last, as only the other files can tell which of a table's languages is the target."""
    read: dict[Path, Column] = {}
    for path in sorted(paths, key=_is_memory):
        source, target = languages
        if _is_memory(path) and read and not target:
            target = language_of(text for column in read.values() for text in column.texts)
            if not target:
                raise UsageError(f"{path}: say with --to which of its languages is to be scored")
        read[path] = _read_column(path, (source, target), notify)
        languages = source or read[path].languages[0], target or read[path].languages[1]
    return [read[path] for path in paths], languages


def _is_memory(path: Path) -> bool:
    return path.suffix.lower() in _MEMORY_SUFFIXES


def _read_column(path: Path, languages: Languages, notify: Notify) -> Column:
    with naming(path):
        if _is_memory(path):
            column = _from_memory(path, languages, notify)
        elif not (data := file_data(path)):
            raise DragomanError("it is empty")
        elif _is_document(path, data):
            column = _from_document(path, data, languages[1])
        else:
            # Not splitlines, which also splits at characters that may stand inside a sentence.
            column = Column(path, re.split(r"\r*\n|\r", re.sub(r"\r?\n\Z|\r\Z", "", decode(data).text)))
        texts = list(map(_tidy, column.texts))
        if long := next((at for at, text in enumerate(texts, 1) if len(text) > LONGEST_SEGMENT), None):
            raise DragomanError(
                f"{column.unit} {long:,} has over {LONGEST_SEGMENT:,} characters, too many for a segment"
            )
    while column.sources is None and texts and not texts[-1]:
        texts.pop()
    sources = column.sources and list(map(_tidy, column.sources))
    return Column(path, texts, sources, column.languages, len(column.texts) - len(texts))


def _is_document(path: Path, data: bytes) -> bool:
    """Files of lines go by any name: ref.de, output.hyp, newstest."""
    with suppress(DragomanError):
        return format_of(path.name, data).name not in ("TXT", "Markdown")
    return False


def _from_document(path: Path, data: bytes, target_language: str | None) -> Column:
    """Drafts count, as they are what is to be scored. A document in one language gives its paragraphs."""
    original = read_bytes(path.name, data, target_language)
    sources = [unit.source.spaced() for unit in original.units]
    if not original.bilingual:
        return Column(path, sources)
    targets = [unit.target.spaced() if unit.target else "" for unit in original.units]
    return Column(path, targets, sources, (original.source_language, original.target_language))


def _from_memory(path: Path, languages: Languages, notify: Notify) -> Column:
    from dragoman.memory.importing import read_rows
    from dragoman.memory.readers.reading import Reading
    from dragoman.text.storage import unpack_text

    sources, targets = [], []
    pairs: dict[tuple[str, str], None] = {}
    for pair, row in read_rows(Reading(path, no_progress, notify, *languages)):
        is_turned = any(asked and not same_language(asked, has) for asked, has in zip(languages, pair[:2], strict=True))
        source, target = (row[2:4], row[:2]) if is_turned else (row[:2], row[2:4])
        sources.append(unpack_text(*source).spaced())
        targets.append(unpack_text(*target).spaced())
        pairs[(pair[1], pair[0]) if is_turned else pair[:2]] = None
    if not pairs:
        raise DragomanError(f"it has no translations{f' into {language_name(languages[1])}' if languages[1] else ''}")
    first = next(iter(pairs))
    if not all(all(map(same_language, pair, first)) for pair in pairs):
        raise UsageError(f"it has {', '.join(map('>'.join, pairs))}; name the languages with --from and --to")
    return Column(path, targets, sources, first)


def _tidy(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())


def _lined_up(column: Column, reference: Column, notify: Notify) -> list[str]:
    """A text for each of the reference's segments: by source where both have one, and otherwise by place."""
    if column.sources and reference.sources:
        by_source = dict(zip(_numbered(column.sources), column.texts, strict=True))
        missing = sum(key not in by_source for key in _numbered(reference.sources))
        if missing == len(reference.sources):
            raise DragomanError(f"{column.path}: none of its sources is in {reference.path}")
        if missing:
            notify(f"{column.path} lacks {missing:,} of the segments of {reference.path}, which count as left empty.")
        return [by_source.get(key, "") for key in _numbered(reference.sources)]
    texts, size = column.texts, len(reference.texts)
    if len(texts) == size:
        return texts
    filled = list(filter(None, texts))
    if len(filled) == sum(map(bool, reference.texts)):  # they differ only in empty lines
        following = iter(filled)
        return [next(following) if text else "" for text in reference.texts]
    if len(texts) + column.empty_at_end == size:  # its last outputs are empty
        return texts + [""] * (size - len(texts))
    raise DragomanError(
        f"{column.path} has {len(texts):,} {column.unit}s, but {reference.path} has {size:,} {reference.unit}s. "
        "Each segment needs a line of its own, in the same order; leave a line empty where there is no translation."
    )


def _numbered(sources: Sequence[str]) -> list[tuple[str, int]]:
    """Each with how often it has come before, which tells repeats apart."""
    seen: Counter[str] = Counter()
    keys = []
    for source in sources:
        keys.append((source, seen[source]))
        seen[source] += 1
    return keys


def _names(paths: Sequence[Path]) -> list[str]:
    """With as few of their folders as tell them apart, since a report may go to a client."""
    for depth in range(1, max(len(path.parts) for path in paths)):
        if len(set(names := [Path(*path.parts[-depth:]).as_posix() for path in paths])) == len(paths):
            return names
    return [path.as_posix() for path in paths]


def _languages(columns: Sequence[Column], cases: Sequence[Case], given: Languages) -> tuple[str, str]:
    """Those that are not known are detected, where anything depends on them."""
    source, target = given[0] or "", given[1] or ""
    for column in columns:
        if (stated := column.languages[1]) and not same_language(stated, target):
            raise DragomanError(f"{column.path}: it is in {language_name(stated)}, and not {language_name(target)}")
    references, sources = [case.references[0] for case in cases], [case.source for case in cases]
    if not target and (any(sources) or any(map(_UNSPACED.search, references))):
        target = language_of(references) or ""
    return source or language_of(sources) or "", target
