"""The suggestion that a translator is typing along. It needs no model, so the window asks it at every key."""

from typing import NamedTuple

import regex

from dragoman.text.spans import Spans
from dragoman.text.tagged import Part, Tag, TagKind, Text
from dragoman.text.words import UNSPACED

_TAG = "\ufffc"
_LETTER = rf"[[\p{{L}}\p{{M}}\p{{N}}_\u00ad\u200c\u200d]--[{UNSPACED}]]"
# Nothing marks where words end in some scripts, so a few characters of one script stand for one.
_UNSPACED_WORD = rf"\p{{Han}}{{1,2}}|[\p{{Katakana}}ー]+|\p{{Hiragana}}{{1,3}}|(?:(?=[{UNSPACED}])\X){{1,4}}"
_WORD = regex.compile(
    rf"\s*(?:(?:(?!{_LETTER}|[{UNSPACED}])\S)*(?:{_LETTER}+(?:[.,:/@]{_LETTER}+)*['’-]?|{_UNSPACED_WORD})|\S+)?\s*",
    regex.VERSION1,
)


class Completion(NamedTuple):
    """A model's or the memory's answer to what was typed."""

    text: Text  # the whole target, with what had been typed
    is_whole: bool = True  # else more is on its way


class Alternative(NamedTuple):
    """Another way to go on from a word."""

    words: str  # as a model reads them
    is_term: bool = False
    shown: Text = Text()


class InlineSuggestion:
    """Decides which grey text to show after the typed text, and when a model has to be asked."""

    def __init__(self) -> None:
        self.drafts: list[Text] = []  # whole translations that are at hand, the best first
        self._latest = Completion(Text())
        self._is_awaited = False  # a question has had no answer yet
        self._asked: Text | None = None

    def rest(self, typed: Text) -> Text:
        """Return the grey text to show. The latest answer goes first, so that it never changes while it is followed."""
        rests = (rest_of(text, typed) for text in (self._latest.text, *self.drafts))
        return next((rest for rest in rests if rest), Text())

    def asks(self, typed: Text) -> bool:
        """Tell whether to ask now. An answer that is on its way may fit what has been typed since, so it is awaited."""
        latest = self._latest
        is_overtaken = not latest.is_whole and typed.plain.startswith(latest.text.plain)
        is_done = bool(typed.plain) and typed.plain == latest.text.plain
        if self._is_awaited or typed == self._asked or is_overtaken or is_done or self.rest(typed).plain:
            return False
        self._is_awaited, self._asked = True, typed
        return True

    def take(self, completion: Completion) -> None:
        self._latest, self._is_awaited = completion, False


def rest_of(whole: Text, typed: Text) -> Text | None:
    """Return what follows the typed text, if the whole begins so. Tags put elsewhere or gone past are left out."""
    end = len(typed.plain)
    if whole.plain[:end].replace("\u00a0", " ") != typed.plain.replace("\u00a0", " ") or whole.is_blank:
        return None
    present = set(map(str, typed.tags))
    tags = [tag.at(tag.offset - end) for tag in whole.tags if tag.offset >= end and str(tag) not in present]
    opened = {tag.number for tag in (*typed.tags, *tags) if tag.kind is TagKind.OPEN}
    rest = Text(whole.plain[end:], tuple(tag for tag in tags if tag.kind is not TagKind.CLOSE or tag.number in opened))
    return None if rest.is_blank else rest


def first_word(rest: Text) -> Text:
    """Return the first word, with the signs and tags before it, the tags that close after it, and its space."""
    atoms = Spans(rest).atoms
    shown = "".join(_TAG if isinstance(atom, Tag) else atom for atom in atoms)
    end = found.end() if (found := _WORD.match(shown)) else 0
    while not shown[:end][-1:].isspace() and end < len(atoms) and _trails(atoms[end]):
        end += 1
    return Text.of(atoms[:end])


def _trails(atom: Part) -> bool:
    return atom.kind is TagKind.CLOSE if isinstance(atom, Tag) else atom.isspace()
