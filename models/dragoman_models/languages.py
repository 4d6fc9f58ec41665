"""Language codes. Inside Dragoman a language is always a normalised BCP 47 tag, such as de or pt-BR."""

import re
from contextlib import suppress
from functools import cache

import langcodes
from babel import Locale, UnknownLocaleError

from dragoman_messages.errors import DragomanError
from dragoman_messages.message import LANGUAGE_NAME, Message

_RIGHT_TO_LEFT_SCRIPTS = {"Adlm", "Arab", "Aran", "Hebr", "Mand", "Nkoo", "Rohg", "Samr", "Syrc", "Thaa"}
_UNSPACED_SCRIPTS = {"Hani", "Hans", "Hant", "Jpan", "Khmr", "Laoo", "Mymr", "Thai", "Tibt"}
_IN_UNICODE = {"Hans": "Han", "Hant": "Han", "Jpan": "Han Hiragana Katakana", "Kore": "Hangul Han", "Aran": "Arabic"}
# Spellings that other translation tools and everyday speech use, and the standards do not.
_ALIASES = {
    "brazilian": "pt-BR", "farsi": "fa", "jp": "ja", "mandarin": "zh", "pb": "pt-BR", "slovene": "sl",
    "zh-chs": "zh-Hans", "zh-cht": "zh-Hant", "zt": "zh-Hant",
}  # fmt: skip
_PLACES = {"uk": "GB", "us": "US", "usa": "US", "prc": "CN", "hong kong": "HK"}
_NO_LANGUAGE = {"und", "mul", "zxx", "mis"}


def parse_language(spelling: str) -> str:
    """Return the tag for a code or name in any usual spelling: de, DE_de, ger, German, Deutsch, German (Austria)."""
    if tag := find_language(spelling):
        return tag
    raise DragomanError("models.not-a-language", spelling=spelling)


@cache
def find_language(spelling: str) -> str | None:
    """Return the tag as `parse_language` does, or None for what is not a language."""
    name = " ".join(spelling.split()).casefold()
    code = re.sub(r"\.utf-?8$|@\w+$", "", name).replace("_", "-")
    if code in _ALIASES:
        return _ALIASES[code]
    if re.fullmatch(r"[a-z]{2,3}(-[a-z0-9]{1,8})*", code) and langcodes.tag_is_valid(code):
        tag = langcodes.standardize_tag(code, macro=True)
        return None if base_language(tag) in _NO_LANGUAGE else tag
    if qualified := re.fullmatch(r"(.+?) ?[(,] ?(.+?)\)?", name):
        language = find_language(qualified[1])
        variant = _variants().get(qualified[2].split(",")[0])
        return langcodes.standardize_tag(f"{base_language(language)}-{variant}") if language and variant else None
    # The names take a while to load, and an empty field in a dialog asks too.
    return (_english_names().get(name) or _native_names().get(name)) if name else None


def base_language(tag: str) -> str:
    return tag.partition("-")[0]


@cache
def script_of(tag: str) -> str:
    """Return the ISO 15924 script in which the language is written there: Hant for zh-TW."""
    return langcodes.get(tag).maximize().script or "Latn"


def unicode_scripts(tag: str) -> list[str]:
    """Return the language's scripts as a regular expression names them."""
    return _IN_UNICODE.get(script_of(tag), script_of(tag)).split()


def same_language(one: str, other: str) -> bool:
    """Tell whether the two differ in their region at most. zh-CN and zh-TW do not: their scripts differ too."""
    first, second = ({"no": "nb"}.get(base, base) for base in map(base_language, (one, other)))
    return first == second and script_of(one) == script_of(other)


def is_right_to_left(tag: str) -> bool:
    return script_of(tag) in _RIGHT_TO_LEFT_SCRIPTS


def is_unspaced(tag: str) -> bool:
    """Tell whether the language is written without spaces between its words."""
    return script_of(tag) in _UNSPACED_SCRIPTS


def with_region(tag: str) -> str:
    """Return the tag with its likeliest region, for formats that need one: de-DE for de, zh-TW for zh-Hant."""
    language = langcodes.get(tag)
    region = language.maximize().territory
    script = "" if base_language(tag) == "zh" else language.script
    return "-".join(filter(None, (base_language(tag), script, region)))


@cache
def locale_of(tag: str) -> Locale:
    """Return the nearest CLDR locale, for number formats, quotation marks and plural rules."""
    for candidate in (tag, base_language(tag)):
        with suppress(UnknownLocaleError, ValueError):
            return Locale.parse(candidate, sep="-")
    return Locale("root")


def language_name(tag: str) -> str:
    """Return the English name: German, Portuguese (Brazil). It is a message, so the window can translate it."""
    return Message.worded(LANGUAGE_NAME, language_name_in("en", tag), {"tag": tag})


def language_name_in(speakers: str, tag: str) -> str:
    """Return a language's name as another language writes it, or else in English."""
    names, language, base = Locale.parse(speakers), langcodes.get(tag), base_language(tag)
    name: str = names.languages.get(base) or Locale("en").languages.get(base, tag)
    details = [names.scripts.get(language.script), names.territories.get(language.territory)]
    return f"{name} ({', '.join(filter(None, details))})" if any(details) else name


def fitting_pairs(pairs: list[tuple[str, str]], source: str | None, target: str | None) -> list[tuple[str, str]]:
    """Return the pairs that have the given languages or, if none has, those that have them when turned round."""

    def fits(pair: tuple[str, str]) -> bool:
        return same_language(pair[0], source or pair[0]) and same_language(pair[1], target or pair[1])

    return [pair for pair in pairs if fits(pair)] or [pair[::-1] for pair in pairs if fits(pair[::-1])]


def pair_name(source: str, target: str) -> Message:
    return Message("models.pair", source=language_name(source), target=language_name(target))


@cache
def _english_names() -> dict[str, str]:
    names = Locale("en").languages.items()
    return {name.casefold(): langcodes.standardize_tag(code) for code, name in names if code not in _NO_LANGUAGE}


@cache
def _native_names() -> dict[str, str]:
    """Map names to tags, in the languages in which translators most often keep their glossaries."""
    return {
        name.casefold(): langcodes.standardize_tag(code)
        for speaker in ("ar", "cs", "da", "fi", "it", "ja", "ko", "nl", "pl", "pt", "ro", "ru", "sv", "tr", "uk", "zh",
                        "es", "fr", "de")
        for code, name in Locale(speaker).languages.items()
        if len(code) == 2
    }  # fmt: skip


@cache
def _variants() -> dict[str, str]:
    english = Locale("en")
    places = {name.casefold(): code for code, name in (*english.scripts.items(), *english.territories.items())}
    return places | {str(code).casefold(): str(code) for code in english.territories} | _PLACES
