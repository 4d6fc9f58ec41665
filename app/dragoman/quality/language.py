"""Checks that a translation is in the right language, and spelt as it should be."""

from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from itertools import pairwise

import regex

from dragoman.quality.comparison import Comparison, Side, reading_entities
from dragoman.quality.findings import Finding, Severity
from dragoman.text.abbreviations import has_own_lists
from dragoman.text.detection import language_of, language_shares, leads_of
from dragoman.text.stretches import overlaps, spliced
from dragoman.text.words import find_words
from dragoman_messages.message import Message
from dragoman_models.languages import base_language, language_name, script_of, unicode_scripts

_LETTER = regex.compile(r"\p{L}")
_LATIN_NAMES = regex.compile(r"(?:\P{L}*+[A-Z]\S*+)*+\P{L}*")
_QUOTATION = regex.compile(r"""[„“”"«»「『‚‘][^„“”"«»「」『』]{1,500}?[“”"«»」』‘’](?!\w)|(?<!\w)'[^']{1,500}'(?!\w)""")
_HAN = regex.compile(r"\p{Han}")
# The identifier cannot tell these apart in one sentence.
_ALIKE = (
    "bs hr sr sl",
    "da nb nn no",
    "id ms jv",
    "es gl an",
    "pt gl",
    "ca oc",
    "de lb",
    "af nl",
    "hi mr ne sa",
    "zh ja",
)
_FEWEST_LETTERS, _LETTERS_TO_WARN, _LETTERS_TO_BE_SURE = 10, 30, 60
# Words that grammar puts twice in a row: die die Regel kennen, nous nous levons.
_RIGHTLY_DOUBLED = {
    "da": "det for de om", "de": "der die das den dem sie ihr", "en": "had that", "fr": "nous vous faire",
    "it": "piano via", "nb": "det for de om", "nl": "dat die het je ze zijn voor aan", "ro": "care",
    "sv": "det för de om",
}  # fmt: skip
_REDUPLICATING = {"bn", "hi", "id", "ko", "ms", "sw", "tl", "tr", "ur", "vi"}


@reading_entities
def check_script(comparison: Comparison) -> Iterator[Finding]:
    target = comparison.target
    is_chinese = script_of(target.language) in ("Hans", "Hant")
    if not is_chinese and len(letters_of(target.language).findall(target.prose)) > len(target.prose) / 2:
        return
    own = _own_words(comparison)
    letters = len(_LETTER.findall(own))
    if letters >= 8 and len(letters_of(target.language).findall(own)) < 0.1 * letters:
        if not _LATIN_NAMES.fullmatch(own):
            message = Message("script.other", language=language_name(target.language))
            yield Finding.of(message, Severity.ERROR, (0, len(target.prose)))
    elif is_chinese:
        right, wrong = ("gb2312", "big5") if script_of(target.language) == "Hans" else ("big5hkscs", "gb2312")
        strays = [han for han in _HAN.finditer(target.prose) if _is_in(han[0], wrong) and not _is_in(han[0], right)]
        if len(strays) > 1:
            stray, is_traditional = strays[0], right == "gb2312"
            code = "script.chinese.traditional" if is_traditional else "script.chinese.simplified"
            yield Finding.of(Message(code, character=stray[0]), Severity.WARNING, stray.span(), about=stray[0])


def check_language(comparison: Comparison) -> Iterator[Finding]:
    target, own = comparison.target, _own_words(comparison)
    if (letters := len(_LETTER.findall(own))) < _FEWEST_LETTERS:
        return
    wanted, shares = base_language(target.language), language_shares(own)
    likeliest = max(shares, key=shares.__getitem__)
    if _are_alike(likeliest, wanted):
        return
    is_plain = not _LATIN_NAMES.fullmatch(own) and (
        _is_plainly(likeliest, wanted, shares)
        or (_is_unlikely(wanted, shares) and _has_words_of(own, likeliest, wanted))
    )
    found = likeliest if is_plain else wanted
    if not is_plain and letters >= _LETTERS_TO_WARN:
        found = language_of([own], wanted) or wanted
    if not _are_alike(found, wanted):
        # A small language may be one that the identifier does not know.
        is_sure = (is_plain or letters >= _LETTERS_TO_BE_SURE) and has_own_lists(wanted)
        message = Message("language.other", found=language_name(found), wanted=language_name(wanted))
        yield Finding.of(message, Severity.ERROR if is_sure else Severity.WARNING, (0, len(target.prose)))


def check_source(comparison: Comparison) -> Iterator[Finding]:
    source, target = comparison.source, comparison.target
    if found := foreign_language(source, target.language):
        whole, name = (0, len(source.prose)), language_name(found)
        if found == base_language(target.language):
            message = Message("source.translated", language=name)
        else:
            message = Message("source.foreign", found=name, expected=language_name(base_language(source.language)))
        yield Finding.of(message, Severity.WARNING, source_span=whole)


def foreign_language(source: Side, target_language: str) -> str | None:
    """Return the language of a source that is plainly not in the job's. It takes less to be the target language."""
    prose = source.prose.replace("\ufffc", " ")
    return _foreign_language(prose, base_language(source.language), base_language(target_language))


# The pipeline asks before it drafts a batch of some thousand segments, and the check asks again afterwards.
@lru_cache(maxsize=4096)
def _foreign_language(prose: str, expected: str, wanted: str) -> str | None:
    # A sentence that quotes another language is still to be translated.
    if (outside := _QUOTATION.sub(" ", prose)) != prose and len(find_words(outside)) > 1:
        prose = outside
    letters = len(_LETTER.findall(prose))
    if letters < _FEWEST_LETTERS or _LATIN_NAMES.fullmatch(prose):
        return None
    shares = language_shares(prose)
    found = max(shares, key=shares.__getitem__)
    if expected not in shares or _are_alike(found, expected):
        return None
    if not _are_alike(wanted, expected) and shares.get(wanted, 0) > shares[expected]:
        is_sure = found == wanted and _is_plainly(found, expected, shares)
        if _has_words_of(prose, wanted, expected) or (is_sure and not _has_grammar_of(prose, expected, wanted)):
            return wanted
    is_third = found != wanted and letters >= _LETTERS_TO_WARN and _is_plainly(found, expected, shares)
    return found if is_third else None


@reading_entities
def check_doubled(comparison: Comparison) -> Iterator[Finding]:
    target, language = comparison.target, base_language(comparison.target.language)
    if language in _REDUPLICATING:
        return
    for one, two in pairwise(target.located_words):
        if one.text.lower() != two.text or not two.text.isalpha() or target.prose[one.end : two.start].strip(" \u00a0"):
            continue
        is_apart = one.end < two.start and target.prose[one.start - 1 : one.start] != "-"
        if is_apart and two.text not in _RIGHTLY_DOUBLED.get(language, "").split() and not _HAN.match(two.text):
            if not regex.search(r"(?i)\b(\p{L}+)[ ,]+\1\b", comparison.source.prose):
                message = Message("doubled.word", word=two.text)
                # With formatting on only one of the two, it is not known which is meant.
                is_plain = not any(one.start < tag.offset < two.end for tag in target.text.tags)
                right = one.text if is_plain else ""
                yield Finding.of(message, Severity.WARNING, (one.start, two.end), about=two.text, suggestion=right)
            return


@reading_entities
def check_spelling(comparison: Comparison) -> Iterator[Finding]:
    if not comparison.speller:
        return
    source = comparison.source.text.plain
    words = comparison.speller.misspelt(comparison.target.prose, source)
    if words and comparison.terminology:
        # The glossary's terms are right, whatever the dictionary thinks.
        hits = comparison.terminology.find(source)
        terms = [span for hit in hits if (span := comparison.terminology.find_used(hit, comparison.target.text.plain))]
        words = [word for word in words if not any(overlaps(term, word) for term in terms)]
    for word in words:
        yield Finding.of(Message("spelling.word", word=word.text), Severity.NOTE, word[:2], about=word.text)


def _is_plainly(found: str, expected: str, shares: Mapping[str, float]) -> bool:
    return expected in shares and shares[found] >= 0.9 and shares[found] > 1000 * shares[expected]


def _is_unlikely(language: str, shares: Mapping[str, float]) -> bool:
    return shares.get(language, 1) < max(shares.values()) / 10


def _has_words_of(prose: str, language: str, rather_than: str) -> bool:
    """Tell whether a text's words are of one language, a common small one among them, and none of the other."""
    leads = leads_of((word.text for word in find_words(prose) if word.text.isalpha()), language, rather_than)
    own = [lead for lead in leads if lead.powers >= 1]
    return 2 * len(own) > len(leads) > 1 and any(it.is_common for it in own) and all(it.powers > -1.2 for it in leads)


def _has_grammar_of(prose: str, language: str, rather_than: str) -> bool:
    """Tell whether a text has a small word of the language, or any word in a script that only that one uses."""
    words = [word.text for word in find_words(prose) if word.text.isalpha()]
    if script_of(language) not in (script_of(rather_than), "Latn"):
        return any(letters_of(language).search(word) and not letters_of(rather_than).search(word) for word in words)
    return any(lead.is_common and lead.powers >= 1.5 for lead in leads_of(words, language, rather_than))


def _are_alike(one: str, other: str) -> bool:
    return one == other or any({one, other} <= set(group.split()) for group in _ALIKE)


def _own_words(comparison: Comparison) -> str:
    """Return the target without the names and quotations that it shares with the source."""
    target, copied = comparison.target, {word for word in comparison.source.words if len(word) > 1}
    blanks = ((word.start, word.end, " ") for word in target.located_words if word.text in copied)
    return " ".join(spliced(target.prose, blanks).replace("\ufffc", " ").split())


@cache
def letters_of(language: str) -> regex.Pattern[str]:
    """Return a pattern for a letter of the language's scripts."""
    names = unicode_scripts(language)
    # Serbian and its like are written in either alphabet, whatever a bare code's likeliest one is.
    if language in ("bs", "kk", "sr", "uz"):
        names += ["Latin", "Cyrillic"]
    try:
        return regex.compile("|".join(rf"\p{{Script={name}}}" for name in names))
    except regex.error:
        return _LETTER


def _is_in(character: str, charset: str) -> bool:
    return bool(character.encode(charset, errors="ignore"))
