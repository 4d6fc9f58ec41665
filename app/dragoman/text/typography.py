"""Each language's quotation marks, and French spacing."""

import regex

from dragoman.text.placeholders import without_placeholders
from dragoman_models.languages import base_language

_QUOTES = {
    "„“ »«": "bg cs de et hr is lt sk sl sr",
    "„” «» »«": "hu pl ro",
    "«» “”": "ar ca el es fa fr it nb nn no pt",
    "«» „“ “”": "be ru uk",
    "”” »»": "fi sv",
    "“” „” ””": "nl",
    "»« ”” “” „“": "da",
    "“”": "en ga hi id ko th tr vi",
    "「」 『』 “”": "ja",
    "“” 「」 『』": "zh",
}
_QUOTES_OF = {language: pairs.split() for pairs, languages in _QUOTES.items() for language in languages.split()}
_QUOTES_OF |= {"de-CH": ["«»"], "de-LI": ["«»"], "pt-BR": ["“”"]}

_QUOTED = regex.compile(r'(?<![\p{Latin}\p{Cyrillic}\d])(["“„«]\s?)[^"“”„«»]+?(\s?["”“»])(?![\p{Latin}\p{Cyrillic}\d])')
_QUOTED_CODE = regex.compile(r'[=\\{]\s?"|\w\("|"\s?[=}]|":\s?["\d\[{]')
_FRENCH_GAP = regex.compile(r"(?<=[\p{L}\d)»%\ufffc])( ?)(?=[:;!?]+(?:\s|$))|(?<=«)( ?)(?=\S)|(?<=\S)( ?)(?=»)")


def quotation_marks(language: str) -> list[str]:
    """Its pairs of double marks, the usual pair first. None are listed for some languages."""
    return _QUOTES_OF.get(language) or _QUOTES_OF.get(base_language(language), [])


def allows_straight_quotes(language: str) -> bool:
    return base_language(language) in ("ar", "en", "hi", "ko", "nl", "th")


def marks_spaced_in(language: str) -> str:
    """Those that take a no-break space. Canada and Switzerland may do without it before ; ! and ?"""
    if base_language(language) != "fr":
        return ""
    return ":«»" if language in ("fr-CA", "fr-CH") else ":;!?«»"


def typeset(source: str, target: str, language: str) -> str:
    """A model's draft with the language's own quotation marks and no-break spaces. Code is left as it is."""
    keeps_straight = '"' in source and (allows_straight_quotes(language) or _QUOTED_CODE.search(source))
    if (pairs := quotation_marks(language)) and not keeps_straight:
        for found in reversed(list(_QUOTED.finditer(without_placeholders(target)))):
            if found[1][0] + found[2][-1] not in pairs:
                quoted = target[found.end(1) : found.start(2)].join(pairs[0])
                target = target[: found.start()] + quoted + target[found.end() :]
    if spaced := marks_spaced_in(language):
        for found in reversed(list(_FRENCH_GAP.finditer(without_placeholders(target)))):
            if found[0] or found[1] is None or target[found.end()] in spaced:
                target = f"{target[: found.start()]}\u00a0{target[found.end() :]}"
    return target
