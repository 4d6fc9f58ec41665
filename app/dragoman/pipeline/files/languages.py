"""Settling the two languages of a file."""

from collections.abc import Callable, Iterator

from dragoman.formats.reading import Original
from dragoman.text.detection import language_of
from dragoman_messages.errors import DragomanError, UsageError
from dragoman_messages.progress import Notify, no_notice
from dragoman_models.languages import base_language, language_name, same_language


def job_languages(
    original: Original,
    source: str | None,
    target: str | None,
    notify: Notify = no_notice,
    usual: Callable[[], str | None] = lambda: None,
) -> tuple[str, str]:
    """What the user said, else what the file says, else what the text looks like, else the usual language."""
    declared = original.target_language
    if target and declared and not same_language(target, declared):
        raise DragomanError(f"it is a file for {language_name(declared)}, not {language_name(target)}")
    if declared and (not target or target == base_language(declared)):
        target = declared
    if not target:
        raise UsageError("it does not name its target language; give one with --to")
    if not source and not original.units:
        return original.source_language or "en", target
    if not source:
        source = source_language(original) or usual()
        if not source:
            raise DragomanError("there is too little text to tell its language; give it with --from")
        if source != original.source_language:
            notify(f"{original.name}: the text looks like {language_name(source)}. If it is not, use --from.")
    elif notify is not no_notice and (found := language_of(_sources(original), source)) not in (None, source):
        looks, said = language_name(found or ""), language_name(source)
        notify(f"{original.name}: it is taken for {said}, but the text looks like {looks}.")
    return source, target


def source_language(original: Original) -> str | None:
    if original.source_language and original.bilingual:
        return original.source_language
    return language_of(_sources(original), original.source_language)


def _sources(original: Original) -> Iterator[str]:
    return (unit.source.spaced() for unit in original.units)
