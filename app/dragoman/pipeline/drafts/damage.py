"""Finding words that a term, a match or an example has made a model lose, double or leave untranslated.

Such a draft may have the usual length and pass every rule. The risk model shows which words it may lack, and the
plain draft shows whether the steering is to blame, so that one is made only where there is a doubt.
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import regex

from dragoman.pipeline.drafts.attempts import Attempt, Translator
from dragoman.pipeline.drafts.merging import NEGATION
from dragoman.pipeline.rounds import Service, Work, together
from dragoman.quality.findings import Finding, Severity
from dragoman.text.frequencies import RAREST_LISTED, word_frequencies
from dragoman.text.stretches import overlaps
from dragoman.text.words import UNSPACED, Word, find_words
from dragoman_engines.contract import SentencePair
from dragoman_messages.message import Message

if TYPE_CHECKING:
    from dragoman.glossary.hits import TermHit

# For a source and its translation, how likely each word of the source is to be left out.
Omissions = Service[tuple[str, str], dict[Word, float]]

# The likelihood that gives cause for a second look. It is too low to flag a draft by itself.
_DOUBTFUL = 0.12
# The steering is to blame if it has made the loss of a word so many times as likely.
_BLAMED = 5
# As a share of general text. Another wording often does without one word that is commoner than this.
_SMALL_WORD = 1e-3
# How much commoner a word is in its own language than in one that has not borrowed it.
_OF_ONE_LANGUAGE = 10
_ORDINARY_WORD = regex.compile(r"(?<!\S)\p{Ll}{3,}(?=[,.;:!?]?(?!\S))")
# Shorter words are rightly doubled, as in "vous vous" and "die die".
_SAID_TWICE = regex.compile(
    rf"(?i)\b(\p{{L}}[\p{{L}}\p{{M}} '’]{{4,60}}?)[ -]\1\b|((?:(?=\p{{L}})[{UNSPACED}]){{3,20}})\2"
)
_SPACED_WORD = regex.compile(r"\w+")
_LONG_STRETCH = 5  # words, which do not come twice by chance


def damage_note(code: str, words: str) -> Finding:
    return Finding.of(Message(code, words=words), Severity.WARNING, about=words)


def is_damaged(attempt: Attempt) -> bool:
    return any(note.check == "steering" for note in attempt.notes)


@dataclass(frozen=True)
class DamageCheck:
    """Looks for damage in the steered drafts of one sentence."""

    translator: Translator
    source: str
    plain_draft: Callable[[str], Work[Attempt]]
    omissions: Omissions | None
    hits: Sequence["TermHit"] = ()
    remembered: Sequence[SentencePair] = ()  # what the client's own translations leave out or keep is no damage

    def inspected(self, draft: Attempt) -> Work[Attempt]:
        """Return the draft with a note for each kind of damage that the plain draft is free of."""
        doubtful = yield from self._doubtful(draft.text)
        copied, doubled = self._copied(draft.text), self._doubled(draft.text)
        if not (doubtful or copied or doubled):
            return draft
        plain = yield from self.plain_draft(self.source)
        if plain.is_useless:
            return draft
        usual = (yield from self.omissions.ask((self.source, plain.text))) if doubtful and self.omissions else {}
        lost = [word for word, likelihood in doubtful.items() if likelihood > _BLAMED * usual.get(word, 1)]
        kept = {word.text.casefold() for word in find_words(plain.text)}
        found = {
            "steering.lost": " ".join(word.text for word in lost) if self._matter(lost) else "",
            "steering.copied": " ".join(word for word in copied if word not in kept),
            "steering.doubled": "" if self._doubled(plain.text) else doubled,
        }
        return draft.with_notes(*(damage_note(code, words) for code, words in found.items() if words))

    def _doubtful(self, text: str) -> Work[dict[Word, float]]:
        """Return the source's words that the draft seems to lack. Terms and numbers have checks of their own."""
        if not self.omissions:
            return {}
        lost = {
            word: likelihood
            for word, likelihood in (yield from self.omissions.ask((self.source, text))).items()
            if likelihood > _DOUBTFUL
            and not word.text.isdigit()
            and not (len(word.text) > 4 and word.text.casefold() in text.casefold())  # as within a compound
            and not any(overlaps(hit.span, word) for hit in self.hits)
        }
        if not self._matter(lost):
            return {}
        pairs = [pair for pair in self.remembered if any(word.text in pair.source for word in lost)]
        remembered = yield from together(map(self.omissions.ask, pairs))
        spared = {word.text for each in remembered for word in each if each[word] > _DOUBTFUL / 2}
        lost = {word: likelihood for word, likelihood in lost.items() if word.text not in spared}
        return lost if self._matter(lost) else {}

    def _matter(self, lost: Collection[Word]) -> bool:
        """Tell whether the lost words are more than the small words in which two sound wordings differ."""
        if not lost:
            return False
        shares = word_frequencies(self.translator.source_language)
        return len(lost) > 2 or any(
            NEGATION.fullmatch(word) or (len(word) > 2 and shares.get(word, 0) < _SMALL_WORD)
            for word in (word.text.casefold() for word in lost)
        )

    def _copied(self, text: str) -> list[str]:
        """Return the source's ordinary words that stand in the draft, and are neither the target's nor the client's."""
        words = [word for word in _ORDINARY_WORD.findall(text) if word in _ORDINARY_WORD.findall(self.source)]
        if not words:
            return []
        approved = {word.text.casefold() for wording in self._approved() for word in find_words(wording)}
        here, there = map(word_frequencies, self.translator.languages)
        return [
            word
            for word in words
            if word not in approved and here.get(word, 0) > _OF_ONE_LANGUAGE * there.get(word, RAREST_LISTED / 20)
        ]

    def _doubled(self, text: str) -> str:
        """Return a stretch that comes twice, where the source repeats nothing like it."""
        if (found := _SAID_TWICE.search(text)) and not _SAID_TWICE.search(self.source):
            stretch = found[1] or found[2]
            if not any(found[0].casefold() in wording.casefold() for wording in self._approved()):
                return stretch
        stretch = _repeated(_SPACED_WORD.findall(text), _LONG_STRETCH)
        if not stretch or _repeated([word.text for word in find_words(self.source)], 2):
            return ""
        return "" if any(wording.count(stretch) > 1 for wording in self._approved()) else stretch

    def _approved(self) -> Iterator[str]:
        yield from (pair.target for pair in self.remembered)
        yield from (hit.preferred.wording for hit in self.hits if hit.preferred)


def _repeated(words: Sequence[str], size: int) -> str:
    """Return the first stretch of so many words that comes twice."""
    seen: set[str] = set()
    for start in range(len(words) - size + 1):
        if (stretch := " ".join(words[start : start + size])).casefold() in seen:
            return stretch
        seen.add(stretch.casefold())
    return ""
