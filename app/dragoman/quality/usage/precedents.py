"""Finding, by counting alone, the words whose translation may differ from their precedents."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from functools import cache, cached_property
from typing import TYPE_CHECKING, NamedTuple, Protocol

import regex

from dragoman.glossary.extraction.vocabulary import CONTENT, Lexicon
from dragoman.glossary.extraction.words import TaggedWord, words_of
from dragoman.glossary.inflection import fold
from dragoman.quality.consistency import ComparedSegment
from dragoman_engines.contract import SentencePair

if TYPE_CHECKING:
    from dragoman.memory.concordance import ConcordanceHit

_MOST_PRECEDENTS = 12
_LEAST_PRECEDENTS = 3
_LEAST_FOR_A_LABEL = 2  # one that is drafted, or is a single word
_LEAST_AGAINST_A_PERSON = 5  # in a sentence, where a translator has the context and may vary the wording
_NEARLY_ALWAYS = 0.9
_SHORTEST_STEM = 4
_NO_UMLAUTS = str.maketrans("äöü", "aou")  # a plural may have one
_MNEMONIC = regex.compile(r"(?<!\w)_(?=\p{L}+\b)")
_LONGEST_LABEL = 3  # full words
_LONGEST = 400  # characters; a longer text has too many words to say anything about one


class HasConcordance(Protocol):
    def concordance(self, phrase: str, *, limit: int) -> Sequence["ConcordanceHit"]: ...


class Witness(Enum):
    """Where precedents come from, the weightiest first."""

    MEMORY = auto()
    PEOPLE = auto()  # the job's segments that a person wrote or confirmed
    DRAFTS = auto()  # the job's drafted sentences, in which the model had a context


class Suspect(NamedTuple):
    """A source word in a segment whose translation lacks what the word's precedents have in common."""

    segment: ComparedSegment
    word: TaggedWord
    is_in_label: bool  # a heading, a table cell or the like, which has no context of its own
    witness: Witness
    shared: list[TaggedWord]
    precedents: list[SentencePair]  # those that have it


class Precedents:
    """How the words of a job are translated in its own segments and in the memory."""

    def __init__(
        self, segments: Sequence[ComparedSegment], languages: tuple[str, str], memories: HasConcordance | None
    ) -> None:
        self._sources, self._targets = (Lexicon(language, ()) for language in languages)
        self._segments, self._memories = segments, memories
        self.source_words = cache(lambda text: _full_words(text, self._sources))
        self._target_words = cache(lambda text: _full_words(text, self._targets))
        self._keys = cache(lambda text: frozenset(word.entry.key for word in self._target_words(text)))
        self._folded = cache(lambda text: fold(text).replace("-", "").translate(_NO_UMLAUTS))
        self._in_memory, self._shared = cache(self._search), cache(self._share)

    def suspects(self, segment: ComparedSegment) -> Iterator[Suspect]:
        if not _is_usable(segment):
            return
        words, is_label = self.source_words(segment.source), self._is_label(segment.source)
        if segment.is_draft:
            witnesses, least = list(Witness), _LEAST_FOR_A_LABEL if is_label else _LEAST_PRECEDENTS
        elif is_label:
            witnesses = [Witness.MEMORY, Witness.PEOPLE]
            least = _LEAST_FOR_A_LABEL if len(words) == 1 else _LEAST_PRECEDENTS
        else:
            witnesses, least = [Witness.MEMORY], _LEAST_AGAINST_A_PERSON
        for word in {word.entry.key: word for word in words}.values():
            for witness in witnesses:
                precedents = tuple(pair for pair in self._uses(word, witness) if pair.source != segment.source)
                if len(precedents) < least:
                    continue
                shared = self._shared(precedents)
                if shared and not any(self.has(segment.target, each) for each in shared):
                    having = [pair for pair in precedents if any(self.has(pair.target, each) for each in shared)]
                    yield Suspect(segment, word, is_label, witness, shared, having)
                # A memory may have several senses of a word, of which the job needs one.
                if shared or witness is not Witness.MEMORY:
                    break

    def has(self, target: str, word: TaggedWord) -> bool:
        """Tell whether a translation has a word in any form, or in a compound."""
        key = word.entry.key
        stems = self._folded(key)[: max(_SHORTEST_STEM, len(key) - 2)], self._folded(word.text)
        is_within = any(len(stem) >= _SHORTEST_STEM and stem in self._folded(target) for stem in stems)
        return is_within or key in self._keys(target)

    def plain_form(self, word: TaggedWord, precedents: Sequence[SentencePair]) -> str:
        """Return a target word without its ending. The dictionary errs at times, so the texts must bear it out."""
        words = (each for pair in precedents for each in self._target_words(pair.target))
        forms = Counter(each.text for each in words if each.entry.key == word.entry.key)
        commonest, base = max(forms, key=forms.__getitem__, default=word.text), word.entry.base
        is_borne_out = len(base) >= _SHORTEST_STEM and commonest.translate(_NO_UMLAUTS).startswith(base)
        return base if is_borne_out or base in forms else commonest

    @cached_property
    def _in_job(self) -> dict[tuple[Witness, str], dict[str, str]]:
        """The shortest sources that have each word, with their targets."""
        found: dict[tuple[Witness, str], dict[str, str]] = defaultdict(dict)
        for segment in sorted(filter(_is_usable, self._segments), key=lambda segment: len(segment.source)):
            if not (segment.is_draft and self._is_label(segment.source)):
                for word in self.source_words(segment.source):
                    uses = found[Witness.DRAFTS if segment.is_draft else Witness.PEOPLE, word.entry.key]
                    if len(uses) <= _MOST_PRECEDENTS:
                        uses.setdefault(segment.source, segment.target)
        return found

    def _uses(self, word: TaggedWord, witness: Witness) -> Sequence[SentencePair]:
        if witness is not Witness.MEMORY:
            return [SentencePair(*pair) for pair in self._in_job.get((witness, word.entry.key), {}).items()]
        found = self._in_memory(word.text.lower())
        if len(found) < _LEAST_AGAINST_A_PERSON:
            return list(dict.fromkeys([*found, *self._in_memory(word.entry.base.lower())]))
        return found

    def _search(self, word: str) -> list[SentencePair]:
        hits = self._memories.concordance(word, limit=_MOST_PRECEDENTS) if self._memories else ()
        pairs = (SentencePair(hit.source.plain, hit.target.plain) for hit in hits if not hit.entry.is_doubtful)
        return list(filter(_is_usable, pairs))

    def _share(self, precedents: Sequence[SentencePair]) -> list[TaggedWord]:
        """Return the target words that nearly all of the precedents have."""
        first = (word for pair in precedents[:_LEAST_PRECEDENTS] for word in self._target_words(pair.target))
        spare = int((1 - _NEARLY_ALWAYS) * len(precedents))

        def is_shared(word: TaggedWord) -> bool:
            lacking = (pair for pair in precedents if not self.has(pair.target, word))
            return not any(count == spare for count, _ in enumerate(lacking))

        return list(filter(is_shared, {word.entry.key: word for word in first}.values()))

    def _is_label(self, source: str) -> bool:
        return len(self.source_words(source)) <= _LONGEST_LABEL and len(source.split()) <= _LONGEST_LABEL + 1


def _is_usable(pair: SentencePair | ComparedSegment) -> bool:
    return 0 < len(pair.target.strip()) <= _LONGEST and len(pair.source) <= _LONGEST and pair.source != pair.target


def _full_words(text: str, lexicon: Lexicon) -> list[TaggedWord]:
    return [word for word in words_of(_MNEMONIC.sub(" ", text), lexicon) if word.entry.kind in CONTENT]
