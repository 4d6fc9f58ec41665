"""Settling the two languages of a file."""

from dragoman.formats.reading import Original
from dragoman.text.detection import rank_languages, sample_of
from dragoman.text.words import find_words, has_letters
from dragoman_models.errors import DragomanError, UsageError
from dragoman_models.languages import base_language, language_name, same_language
from dragoman_models.progress import Notify, no_notice

_SURE = 0.9
_WORDS_TO_OVERRULE = 8


def job_languages(
    original: Original, source: str | None, target: str | None, notify: Notify = no_notice
) -> tuple[str, str]:
    """What the user said, else what the file says, else what the text looks like."""
    declared = original.target_language
    if target and declared and not same_language(target, declared):
        raise DragomanError(f"it is a file for {language_name(declared)}, not {language_name(target)}")
    if declared and (not target or target == base_language(declared)):
        target = declared
    if not target:
        raise UsageError("it does not name its target language; give one with --to")
    if not source:
        source = source_language(original)
        if not source:
            raise DragomanError("there is too little text to tell its language; give it with --from")
        if source != original.source_language:
            notify(f"{original.name}: the text looks like {language_name(source)}. If it is not, use --from.")
    return source, target


def source_language(original: Original) -> str | None:
    declared = original.source_language
    if declared and original.bilingual:
        return declared
    sample = sample_of(unit.source.spaced() for unit in original.units if has_letters(unit.source.plain))
    words = len(find_words(sample))
    if not words or (declared and words < _WORDS_TO_OVERRULE):
        return declared
    ranking = rank_languages(sample)
    best = ranking[0]
    # A document's proofing language is often only that of its author's computer, so the text can overrule it.
    if declared and (best.confidence < _SURE or base_language(best.language) == base_language(declared)):
        return declared
    # A few words look like many languages. If English is among the likeliest, it is by far the best bet.
    if best.confidence < _SURE and "en" in [guess.language for guess in ranking[:10]] and sample.isascii():
        return "en"
    return best.language if best.confidence >= 0.5 else None
