"""Translating, checking and searching with no project. They store nothing in the library."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Unpack, overload

from dragoman.api.arguments import (
    Files,
    FormalityName,
    JobOptions,
    StrPath,
    api_context,
    choice_of,
    job_of,
    language_of,
    names_of,
)
from dragoman.api.results import FileResult, MemoryMatch, SegmentResult, TermMatch, TextResult, file_segments
from dragoman.operations import files, glossaries, memories
from dragoman.operations.context import file_or_name
from dragoman.pipeline.job import Formality
from dragoman.text.tagged import Text
from dragoman_messages.errors import DragomanError, UsageError
from dragoman_models.languages import parse_language


@overload
def translate(  # type: ignore[overload-overlap]  # a string is itself a sequence of strings
    text: str,
    *,
    to: str,
    source: str | None = None,
    tm: Files = (),
    glossary: Files = (),
    **options: Unpack[JobOptions],
) -> TextResult: ...


@overload
def translate(
    text: Sequence[str],
    *,
    to: str,
    source: str | None = None,
    tm: Files = (),
    glossary: Files = (),
    **options: Unpack[JobOptions],
) -> list[TextResult]: ...


def translate(
    text: str | Sequence[str],
    *,
    to: str,
    source: str | None = None,
    tm: Files = (),
    glossary: Files = (),
    **options: Unpack[JobOptions],
) -> TextResult | list[TextResult]:
    """Translate a text, or several. Each call loads the models, so give all that you have at once."""
    drafting = files.Drafting(job_of(source, parse_language(to), options), names_of(tm), names_of(glossary))
    with api_context() as context:
        translated = files.translate_texts(context, [text] if isinstance(text, str) else list(text), drafting)
    results = [TextResult(file_segments(rows), translation) for translation, rows in translated]
    return results[0] if isinstance(text, str) else results


def translate_file(
    path: StrPath,
    output: StrPath | None = None,
    *,
    to: str | None = None,
    source: str | None = None,
    tm: Files = (),
    glossary: Files = (),
    replace: bool = False,
    **options: Unpack[JobOptions],
) -> FileResult:
    """Translate a document, keeping its formatting. With no `output`, the result is written beside it."""
    if Path(path).is_dir():
        raise UsageError("operations.a-folder", path=path)
    drafting = files.Drafting(job_of(source, to, options), names_of(tm), names_of(glossary))
    with api_context() as context:
        destination = Path(output) if output else None
        (result,) = files.translate_files(context, [Path(path)], drafting, destination, replace_files=replace)
    if isinstance(result, DragomanError):
        raise result
    return FileResult(file_segments(result.segments), result.output)


def check(
    pairs: Iterable[tuple[str, str]],
    *,
    source: str,
    to: str,
    tm: Files = (),
    glossary: Files = (),
    formality: FormalityName = "any",
    risk: bool = True,
) -> list[SegmentResult]:
    """Check pairs of a sentence and its translation. Without `risk` only the rules run, and need no model."""
    checking = files.Checking(names_of(glossary), choice_of(Formality, formality), risk, memories=names_of(tm))
    with api_context() as context:
        rows = files.check_pairs(context, list(pairs), (parse_language(source), parse_language(to)), checking)
    return list(file_segments(rows))


def check_file(
    path: StrPath,
    *,
    source: str | None = None,
    to: str | None = None,
    tm: Files = (),
    glossary: Files = (),
    formality: FormalityName = "any",
    risk: bool = True,
) -> FileResult:
    """Check the translations in a bilingual file, such as XLIFF or PO. The file is not changed."""
    checking = files.Checking(names_of(glossary), choice_of(Formality, formality), risk, memories=names_of(tm))
    with api_context() as context:
        _, rows = files.check_file(context, Path(path), language_of(source), language_of(to), checking)
    return FileResult(file_segments(rows), Path(path))


def search_memory(
    tm: StrPath, text: str, *, source: str | None = None, to: str | None = None, minimum: int = 70, limit: int = 5
) -> list[MemoryMatch]:
    """Return a sentence's best matches in a memory of the library or in a file, the best first."""
    with api_context() as context:
        (found,) = memories.search_memory(
            context, file_or_name(tm), [Text(text)], language_of(source), language_of(to), minimum=minimum, limit=limit
        )
        return [MemoryMatch(match.score, str(match.source), str(match.target)) for match in found.matches]


def find_terms(glossary: StrPath, text: str, *, source: str, to: str) -> list[TermMatch]:
    """Return the terms that a text has, from a glossary of the library or from a file."""
    with api_context() as context:
        hits = glossaries.find_terms(context, file_or_name(glossary), text, parse_language(source), parse_language(to))
    return [
        TermMatch(
            hit.source.text,
            hit.span,
            tuple(term.wording for term in (*hit.accepted, *hit.offered)),
            tuple(term.text for term in hit.forbidden),
        )
        for hit in hits
    ]
