"""Settling the two languages of a file."""

from collections.abc import Callable, Iterator

from dragoman.formats.reading import Original
from dragoman.text.detection import language_of
from dragoman_messages.errors import DragomanError, UsageError
from dragoman_messages.message import Message
from dragoman_messages.progress import Notify, no_notice
from dragoman_models.languages import base_language, language_name, same_language


def job_languages(
    original: Original,
    source: str | None,
    target: str | None,
    notify: Notify = no_notice,
    usual: Callable[[], str | None] = lambda: None,
) -> tuple[str, str]:
    """Return a file's languages: as the user says, else as the file says, else as its text looks, else `usual`."""
    declared = original.target_language
    if target and declared and not same_language(target, declared):
        raise DragomanError(
            "pipeline.file-for-other-language", declared=language_name(declared), wanted=language_name(target)
        )
    if declared and (not target or target == base_language(declared)):
        target = declared
    if not target:
        raise UsageError("pipeline.target-language-unknown")
    if not source and not original.units:
        return original.source_language or "en", target
    if not source:
        source = source_language(original) or usual()
        if not source:
            raise DragomanError("pipeline.source-language-unknown")
        if source != original.source_language:
            notify(Message("pipeline.language-guessed", language=language_name(source)).about(original.name))
    elif notify is not no_notice and (found := language_of(_sources(original), source)) not in (None, source):
        looks, said = language_name(found or ""), language_name(source)
        notify(Message("pipeline.language-looks-other", said=said, found=looks).about(original.name))
    return source, target


def source_language(original: Original) -> str | None:
    """Return the language that a bilingual file states, or else the one that the text looks like."""
    if original.source_language and original.bilingual:
        return original.source_language
    return language_of(_sources(original), original.source_language)


def _sources(original: Original) -> Iterator[str]:
    return (unit.source.spaced() for unit in original.units)
