"""Repairing a fuzzy match with a draft: take the draft's words where the source changed, and keep the rest.

The draft differs from the match's target in hunks. Word alignment ties each hunk to source words. A hunk that is tied
only to words that did not change is the model's paraphrase, and the translator's own wording is put back.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from typing import TYPE_CHECKING, NamedTuple

import regex

from dragoman.text.placeholders import find_placeholders
from dragoman.text.stretches import Stretch, spliced
from dragoman.text.words import Word, find_words
from dragoman_engines.contract import SentencePair

if TYPE_CHECKING:
    from dragoman.alignment.links import Alignment

# A change in these alone seldom changes a translation.
_FUNCTION_WORDS = frozenset(
    "a an the this that these those of to be is are its hereby der die das den dem des ein eine einen einem einer "
    "le la les un une du de el los las il lo gli".split()
)
NEGATION = regex.compile(
    r"(?i)not?|never|cannot|\w+n['’]t|nicht|kein\w*|nie|ne|n['’]\w+|pas|jamais|non|não|nu|niet|geen|не|нет"
)
_QUOTES = frozenset("\"'«»“”„‘’")
_AGREEMENT_REACH = 3  # words
_LINKED = 0.3
_LEAST_SHARED = 0.3  # of a draft's words, with the match


class Merged(NamedTuple):
    text: str
    complete: bool  # the target has changed for each change of the source


@dataclass
class _Hunk:
    """One place where the draft differs from the match's target, as the positions of the tokens of each."""

    old: range
    new: range
    sources: set[int] = field(default_factory=set)  # the unchanged source tokens that it translates
    changes: set[int] = field(default_factory=set)
    needed: bool = False


def tokens_of(plain: str) -> list[Word]:
    """Return a text's words, placeholders and single signs."""
    whole = [Word(*found[:3]) for found in find_placeholders(plain)]
    whole += find_words(_blanked(plain, whole))
    return sorted([*whole, *(Word(*sign.span(), sign[0]) for sign in regex.finditer(r"\S", _blanked(plain, whole)))])


def signs_of(plain: str) -> list[str]:
    """Return the signs that carry meaning, as punctuation does not: < is not >."""
    return regex.findall(r"[\p{Sm}\p{Sc}%‰°]|(?<!\w)-(?=\d)", plain)


def with_names_exchanged(match: SentencePair, source: str, draft: str) -> str | None:
    """Return the match's target with new names, if the sources differ only in words that are copied."""
    old, new, target = tokens_of(match.source), tokens_of(source), tokens_of(match.target)
    exchanges: dict[str, str] = {}
    for same, before, after in _differences(_texts(old), _texts(new)):
        if same:
            continue
        was, now = match.source[slice(*_stretch(old, before))], source[slice(*_stretch(new, after))]
        are_ordinary_words = was.islower() and now.islower() and (was + now).isalpha()
        if len(before) != 1 or not after or now not in draft or are_ordinary_words:
            return None
        # The words beside a number may have to agree with it.
        if was[0].isdigit() or exchanges.setdefault(was, now) != now:
            return None
    # Every occurrence must have changed, and be there to change.
    counts = [sum(token.text in exchanges for token in tokens) for tokens in (old, target, new)]
    if not exchanges or counts[0] != counts[1] or counts[2]:
        return None
    return spliced(match.target, ((start, end, exchanges.get(token, token)) for start, end, token in target))


def merged(match: "Alignment", draft: "Alignment") -> Merged:
    """Repair a match, given the alignment of its two sides and that of the new source with its draft."""
    sources = _Sources(tokens_of(match.source), tokens_of(draft.source))
    old, new = tokens_of(match.target), tokens_of(draft.target)
    old_links, new_links = _links(match, sources.old, old), _links(draft, sources.new, new)
    hunks = [_Hunk(before, after) for same, before, after in _differences(_texts(old), _texts(new)) if not same]
    for hunk in hunks:
        was, now = {at for one in hunk.old for at in old_links[one]}, {at for one in hunk.new for at in new_links[one]}
        hunk.sources = {sources.kept[at] for at in was if at in sources.kept} | (now - sources.added.keys())
        hunk.changes = {sources.removed[at] for at in was - sources.kept.keys()}
        hunk.changes |= {sources.added[at] for at in now & sources.added.keys()}
        written = {*(old[at].text for at in hunk.old), *(new[at].text for at in hunk.new)}
        if any(text[0].isalnum() for text in written):
            hunk.needed = bool(hunk.changes or not hunk.sources)
        else:
            quotes = written & _QUOTES and sources.changed_tokens & _QUOTES
            hunk.needed = bool(hunk.changes or quotes or written & sources.changed_tokens)
    _mark_dependent(hunks, old, new)
    if not any(map(NEGATION.fullmatch, sources.changed_tokens)):
        # Alignment ties a negation to little, and a model's slip there must not pass for an ending that agrees.
        for hunk in hunks:
            was_negated, is_negated = (
                any(NEGATION.fullmatch(side[at].text) for at in part)
                for side, part in ((old, hunk.old), (new, hunk.new))
            )
            hunk.needed &= was_negated == is_negated or bool(hunk.changes)

    # Alignment misses some links, so a hunk that is tied to nothing may answer for one change.
    unmet = sources.important - {number for hunk in hunks for number in hunk.changes}
    complete = len(unmet) <= sum(hunk.needed and not hunk.changes and not hunk.sources for hunk in hunks)
    if len(new) - sum(len(hunk.new) for hunk in hunks) < _LEAST_SHARED * len(new):
        return Merged(draft.target, complete)  # built so differently that the pieces would not fit
    return Merged(_assembled(match.target, old, draft.target, new, [hunk for hunk in hunks if hunk.needed]), complete)


class _Sources:
    """How the new source differs from the match's. Changes are numbered, and tokens known by their positions."""

    def __init__(self, old: list[Word], new: list[Word]) -> None:
        self.old, self.new = old, new
        self.kept: dict[int, int] = {}  # from an old token to the same in the new source
        self.removed: dict[int, int] = {}  # from an old token to its change
        self.added: dict[int, int] = {}
        self.important: set[int] = set()  # the changes that a translation must show
        self.changed_tokens: set[str] = set()
        before_texts, after_texts = ([token.text.lower() for token in side] for side in (old, new))
        for number, (same, before, after) in enumerate(_differences(before_texts, after_texts)):
            if same:
                self.kept.update(zip(before, after, strict=True))
                continue
            self.removed |= dict.fromkeys(before, number)
            self.added |= dict.fromkeys(after, number)
            was, now = [before_texts[at] for at in before], [after_texts[at] for at in after]
            self.changed_tokens.update(was, now)
            same_words = [text.removesuffix("s") for text in was] == [text.removesuffix("s") for text in now]
            if not same_words and any(map(_matters, was + now)):
                self.important.add(number)


def _blanked(plain: str, tokens: Sequence[Word]) -> str:
    characters = list(plain)
    for start, end, _ in tokens:
        characters[start:end] = " " * (end - start)
    return "".join(characters)


def _mark_dependent(hunks: list[_Hunk], old: Sequence[Word], new: Sequence[Word]) -> None:
    """Mark as needed the other half of a word that moved, and the articles and endings that agree with a change."""
    needed = [hunk for hunk in hunks if hunk.needed]
    for hunk in hunks:
        before, after = [old[at].text for at in hunk.old], [new[at].text for at in hunk.new]
        inflected = len(before) == len(after) and all(map(_differ_in_ending, before, after))
        near = any(
            min(abs(hunk.new.start - other.new.stop), abs(other.new.start - hunk.new.stop)) <= _AGREEMENT_REACH
            for other in needed
        )
        words = [text for text in (*before, *after) if text[0].isalnum()]
        hunk.needed |= near and bool(words) and (inflected or all(len(word) <= 4 for word in words))
    while dependent := [
        hunk
        for hunk in hunks
        if not hunk.needed and any(other.needed and other.sources & hunk.sources for other in hunks)
    ]:
        for hunk in dependent:
            hunk.needed = True


def _differ_in_ending(word: str, other: str) -> bool:
    """Tell whether two words are forms of one. Netzdrucker and Netzwerkdrucker only begin alike."""
    stem = max(4, min(len(word), len(other)) - 3)
    return word[:stem] == other[:stem]


def _assembled(old_text: str, old: Sequence[Word], new_text: str, new: Sequence[Word], hunks: list[_Hunk]) -> str:
    """Return the match's target with the draft's words in these hunks."""
    for hunk in reversed(hunks):
        # With the spaces on both sides, as the new words have them.
        start, end = _with_spaces(old, hunk.old, len(old_text))
        old_text = old_text[:start] + new_text[slice(*_with_spaces(new, hunk.new, len(new_text)))] + old_text[end:]
    return old_text


def _with_spaces(tokens: Sequence[Word], part: range, length: int) -> Stretch:
    start = tokens[part.start - 1].end if part.start else 0
    return start, tokens[part.stop].start if part.stop < len(tokens) else length


def _stretch(tokens: Sequence[Word], part: range) -> Stretch:
    start = tokens[min(part.start, len(tokens) - 1)].start
    return start, tokens[part.stop - 1].end if part else start


def _matters(token: str) -> bool:
    return token not in _FUNCTION_WORDS and (token[0].isalnum() or len(token) > 1 or bool(signs_of(token)))


def _texts(tokens: Sequence[Word]) -> list[str]:
    return ['"' if token.text in '"«»“”„' else token.text.replace("’", "'") for token in tokens]


def _differences(old: list[str], new: list[str]) -> list[tuple[bool, range, range]]:
    opcodes = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    return [(kind == "equal", range(i1, i2), range(j1, j2)) for kind, i1, i2, j1, j2 in opcodes]


def _links(alignment: "Alignment", sources: Sequence[Word], targets: Sequence[Word]) -> list[set[int]]:
    """Return, for each target token, the source tokens that it translates."""
    return [
        {
            at
            for at in (column >= _LINKED).nonzero()[0].tolist()
            if target.text[0].isalnum() == sources[at].text[0].isalnum()
        }
        for target, column in zip(targets, alignment.between(sources, targets).T, strict=True)
    ]
