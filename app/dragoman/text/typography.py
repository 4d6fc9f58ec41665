"""Each language's quotation marks, French spacing, and the full-width marks of Chinese and Japanese."""

from collections import Counter
from collections.abc import Iterable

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

_APOSTROPHE = regex.compile(r"(?<=\p{L})['’](?=[\p{L}«\ufffc])")
_QUOTED = regex.compile(r'(?<![\p{Latin}\p{Cyrillic}\d])(["“„«]\s?)[^"“”„«»]+?(\s?["”“»])(?![\p{Latin}\p{Cyrillic}\d])')
_QUOTED_CODE = regex.compile(r'[=\\{]\s?"|\w\("|"\s?[=}]|":\s?["\d\[{]')
_FRENCH_GAP = regex.compile(r"(?<=[\p{L}\d)»%\ufffc])( ?)(?=[:;!?]+(?:\s|$))|(?<=«)( ?)(?=\S)|(?<=\S)( ?)(?=»)")
_FRENCH_SIGN_GAP = regex.compile(r"(?<=\d) (?=[%\p{Sc}](?![\w{(]))")

_WIDE_TEXT = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}ー。、，；：！？（）《》「」『』【】]")
_WIDE_MARKS = dict(zip(",;:!?.()", "，；：！？。（）", strict=True))
_BRACKETED = regex.compile(r" ?(?<!\])\(([^()]*)\) ?")  # not those of a link in Markdown
_NARROW_MARK = regex.compile(r" ?(\.{3,}|[!?]+(?!\[)|[,;:.]) ?")


def quotation_marks(language: str) -> list[str]:
    """Return a language's pairs of double marks, the usual pair first. Some languages have none listed."""
    return _QUOTES_OF.get(language) or _QUOTES_OF.get(base_language(language), [])


def quotation_around(prose: str, offset: int) -> tuple[int, int] | None:
    """Return the span of the quotation, with its marks, that takes in an offset."""
    return next((found.span() for found in _QUOTED.finditer(prose) if found.start() <= offset < found.end()), None)


def allows_straight_quotes(language: str) -> bool:
    return base_language(language) in ("ar", "en", "hi", "ko", "nl", "th")


def prefers_straight_apostrophes(texts: Iterable[str]) -> bool:
    """Tell whether most of the apostrophes in these texts are straight."""
    found = Counter(mark for text in texts for mark in _APOSTROPHE.findall(text))
    return found["'"] > found["’"]


def with_curly_apostrophes(text: str) -> str:
    """Return the text with ’ inside its words, but not inside addresses or placeholders. Its length stays."""
    places = {found.start() for found in _APOSTROPHE.finditer(without_placeholders(text))}
    return "".join("’" if at in places else letter for at, letter in enumerate(text))


def marks_spaced_in(language: str) -> str:
    """Return the marks that take a no-break space. Canada and Switzerland may do without it before ; ! and ?"""
    if base_language(language) != "fr":
        return ""
    return ":«»" if language in ("fr-CA", "fr-CH") else ":;!?«»"


def widened(source: str, target: str, language: str) -> str:
    """Give Chinese and Japanese their full-width marks, which a model's tokeniser folds into ASCII.

    Marks inside numbers, code and runs of Latin words stay narrow.
    """
    if base_language(language) not in ("zh", "yue", "ja") or not _WIDE_TEXT.search(target):
        return target
    wide = _WIDE_MARKS | ({",": "、"} if base_language(language) == "ja" else {})
    for found in reversed(list(_BRACKETED.finditer(prose := without_placeholders(target)))):
        before, after = prose[: found.start()][-1:], prose[found.end() :][:1]
        is_call = before.isascii() and before.isalnum() and found[0][0] == "(" and found[1].isascii()
        is_access_key = regex.fullmatch(r"[&_]\w", found[1])
        if _WIDE_TEXT.search(before + found[1] + after) and not (is_call or is_access_key):
            target = f"{target[: found.start()]}（{target[slice(*found.span(1))]}）{target[found.end() :]}"
    for found in reversed(list(_NARROW_MARK.finditer(prose := without_placeholders(target)))):
        mark, before, after = (
            found[1],
            prose[: found.start()].rstrip("”’\"'")[-1:],
            prose[found.end() :].lstrip("“‘\"'")[:1],
        )
        around = prose[max(found.start() - 1, 0) : found.end() + 1]
        # Latin text has a space after a comma, and code comes from the source.
        is_listing = found[0] in ",;" and not (before + after).isdigit() and around not in source
        if is_listing or _is_wide_mark(found[0], before, after):
            # Three dots end the name of a command in Chinese too.
            widest = {"......": "……"}.get(mark, mark) if ".." in mark else "".join(wide[each] for each in mark)
            target = target[: found.start()] + (found[0] if widest == mark else widest) + target[found.end() :]
    return target


def _is_wide_mark(mark: str, before: str, after: str) -> bool:
    """Tell whether a mark, with its spaces, between these characters belongs to a Chinese or Japanese sentence."""
    follows_wide, precedes_wide = (bool(_WIDE_TEXT.match(side)) for side in (before, after))
    if mark.strip() == ".":  # not that of .txt, Inc. or a list's number
        return (precedes_wide or mark.endswith(" ")) and follows_wide if after else follows_wide or not before.isalpha()
    return follows_wide or precedes_wide or not after


def typeset(source: str, target: str, language: str) -> str:
    """Give a model's draft the language's own quotation marks and no-break spaces. Code is left as it is."""
    target = widened(source, target, language)
    keeps_straight = '"' in source and (allows_straight_quotes(language) or _QUOTED_CODE.search(source))
    if (pairs := quotation_marks(language)) and not keeps_straight:
        for found in reversed(list(_QUOTED.finditer(without_placeholders(target)))):
            if found[1][0] + found[2][-1] not in pairs:
                quoted = target[found.end(1) : found.start(2)].join(pairs[0])
                target = target[: found.start()] + quoted + target[found.end() :]
    if spaced := marks_spaced_in(language):
        target = _FRENCH_SIGN_GAP.sub("\u00a0", target)
        for found in reversed(list(_FRENCH_GAP.finditer(without_placeholders(target)))):
            if found[0] or found[1] is None or target[found.end()] in spaced:
                target = f"{target[: found.start()]}\u00a0{target[found.end() :]}"
    return target
