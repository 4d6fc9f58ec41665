"""What the heading of a table's column says: "German", "de_DE", "Term (de)", "Target", "English definition"."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from dragoman_models.languages import base_language, find_language

# In place of a language, where a heading only says which side it is.
SOURCE, TARGET = "source", "target"
MAX_TITLE_ROWS = 20

_LONGEST_HEADING = 60
_SIDES = {
    SOURCE: "source src original quelle quelltext ausgangstext ausgangssprache quellsprache origen origine bron "
    "brontekst brontaal oryginał оригинал 原文 원문",
    TARGET: "target tgt trg translation translations translated ziel zieltext zielsprache übersetzung cible traduction "
    "destino traducción traduzione tradução vertaling doeltekst doeltaal tłumaczenie překlad översättning oversættelse "
    "käännös çeviri перевод 訳文 译文 翻訳 翻译 번역 equivalent équivalent equivalente entsprechung",
}
# These name the two sides only together: alone, SL is Slovenian.
_PAIRS = [
    tuple(re.compile(rf"{each}(?= (?i:terms?|text)$|$)") for each in pair)
    for pair in (("SL", "TL"), ("ST", "TT"), ("From", "To"), ("L(?:anguage)? ?[1A]", "L(?:anguage)? ?[2B]"))
]
_SIDE_OF = {word: side for side, words in _SIDES.items() for word in words.split()}
# Words that add nothing to a language: "English term".
_FILLER = re.compile(
    r"terms?|terme|termine|término|termo|begriff|benennung|термин|用語|术语|text|string|segment|sentence|word|phrase|in",
    re.IGNORECASE,
)
_FIELD = re.compile(
    r"\b(?:id|key|nr|lang|language|locale|status|notes?|comments?|remarks?|def|definition|description|context|examples?"
    r"|subject|domain|category|pos|speech|gender|approved|preferred|admitted|use|forbidden|deprecated|dnt|translate"
    r"|case|client|project|author|date|created|modified|reference|usage|kommentar|anmerkung|fachgebiet"
    r"|commentaire|définition|definición)\b",
    re.IGNORECASE,
)


class Heading(NamedTuple):
    language: str | None  # a tag, SOURCE or TARGET
    label: str  # what else it says; empty over a column of the text itself
    doubtful: bool = False  # ID and No, which are language codes too

    @property
    def is_field(self) -> bool:
        """Whether it is a usual name for information about the text."""
        return _FIELD.search(" ".join(_words(self.label))) is not None


def parse_headings(cells: Sequence[str]) -> list[Heading]:
    headings = [parse_heading(cell) for cell in cells]
    for pair in _PAIRS:
        places = [at for pattern in pair for at, cell in enumerate(cells) if pattern.match(cell)]
        if len(places) == 2 and cells[places[0]] != cells[places[1]]:
            headings[places[0]], headings[places[1]] = Heading(SOURCE, ""), Heading(TARGET, "")
    return headings


@lru_cache(maxsize=4096)
def parse_heading(cell: str) -> Heading:
    cell = re.sub(r"^>>L<<|[:*]$", "", " ".join(cell.split()))
    if len(cell) <= _LONGEST_HEADING and (language := _language(cell)):
        return Heading(language, "", doubtful=cell.casefold() in ("id", "no"))
    # As Dragoman writes it, where the label may be anything.
    before, _, label = cell.partition(":")
    if (label := label.strip()) and (language := _language(before)):
        return Heading(language, "" if label.casefold() == "term" else label)
    if label and before == "entry":
        return Heading(None, label)
    words = _words(cell) if len(cell) <= _LONGEST_HEADING else []
    # "Approved German term" has its language in the middle.
    language, words = _language_among(words[:-1] if words[2:] and _FILLER.fullmatch(words[-1]) else words)
    sides = [_SIDE_OF[word.casefold()] for word in words if word.casefold() in _SIDE_OF]
    label = " ".join(word for word in words if not _FILLER.fullmatch(word) and word.casefold() not in _SIDE_OF)
    if language or sides:
        # "Source language (English)" heads the text, and "Source language" a column of language codes.
        return Heading(language or sides[0], "" if language and label.casefold() == "language" else label)
    return Heading(SOURCE, "") if words and not label else Heading(None, cell)


def header_row(rows: Iterable[Sequence[str]]) -> int | None:
    """Return which of a table's first rows is its header, if any is."""
    full_rows = 0
    for at, cells in enumerate(islice(rows, MAX_TITLE_ROWS)):
        # Far down a table without a header, "it, es" is an entry.
        if _is_header(cells, strictly=full_rows > 0):
            return at
        full_rows += sum(map(bool, cells)) > 1 and not cells[0].endswith(":")
    return None


def _is_header(cells: Sequence[str], *, strictly: bool) -> bool:
    """Tell whether a row names two languages, or one and a usual field.

    Strictly, as below rows that may be entries, short words are no codes and "text, Text, a note" is an entry.
    """
    if strictly and "en" not in cells:
        cells = [cell for cell in cells if not re.fullmatch("[a-z]{2,3}", cell)]
    headings = parse_headings(cells)
    languages = {each.language for each in headings if each.language and (not each.label or each.is_field)}
    if len(languages) != 1 or cells[0].endswith(":") or not any(each.is_field for each in headings):
        return len(languages) > 1
    # Two cells may well be an entry: "key, cat".
    named = [cell for cell, each in zip(cells, headings, strict=True) if each.language and not each.label]
    if strictly and (len(named) > 1 or languages <= {SOURCE, TARGET}):
        return False
    return bool(named) and (sum(map(bool, cells)) > 2 or len(named[0]) != 3)


def _words(cell: str) -> list[str]:
    return re.findall(r"[^\W_]+(?:-[^\W_]+)*", re.sub(r"(?<=[a-z]{3})(?=[A-Z])", " ", cell))


def _language_among(words: list[str]) -> tuple[str | None, list[str]]:
    """Return the language that the first or last words name, and the other words."""
    for size in range(min(len(words), 4), 0, -1):
        for named, rest in ((words[:size], words[size:]), (words[-size:], words[:-size])):
            # Beside other words, these are words: "Term ID", "Is approved", "How to".
            if size == 1 and re.fullmatch(
                "(?i:id|no|nr|is|to|as|or|in|be|an|so|my)|[A-Z]?[a-z]{2,3}(?<=...)", named[0]
            ):
                continue
            if any(word == "ID" or (word.islower() and len(named[0]) > 3 and len(word) < 3) for word in named[1:]):
                continue
            spellings = ["-".join(named), " ".join(named), f"{named[0]} ({' '.join(named[1:])})"]
            spellings.append(f"{named[-1]} ({' '.join(named[:-1])})")
            if language := next(filter(None, map(_language, spellings if size > 1 else named)), None):
                return language, rest
    return None, words


def _language(spelling: str) -> str | None:
    tag = find_language(spelling)
    if tag is None or re.search(r"-(?![A-Z]|\d{3})", tag):
        return None
    # Thousands of three-letter words are the code of some language: pos, ref, key.
    base = base_language(tag)
    is_rare_code = len(base) > 2 and spelling.isascii() and not spelling[3:4].isalpha()
    return None if is_rare_code and base not in ("ceb", "ckb", "fil", "hmn", "kok", "yue") else tag
