"""The noun phrases of some texts, without a tagger: a word's neighbours in all of them show what it is."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from dragoman.glossary.extraction.vocabulary import CONTENT, Lexeme, Lexicon, WordKind
from dragoman.glossary.extraction.words import TaggedWord

MOST_WORDS = 4  # not counting links
_EDGE = TaggedWord(0, 0, "", Lexeme(WordKind.MARK, "", "", 1))
_LONGEST_LOANWORD = 11
_OPENING = (WordKind.DETERMINER, WordKind.LINK)

Key = tuple[str, ...]


class PhraseUse(NamedTuple):
    """A phrase in a segment, by the numbers of its words."""

    segment: int
    first: int
    after: int
    has_head: bool  # its main noun is that of the whole run of words that it is in
    is_whole: bool


def phrases_in(texts: Sequence[Sequence[TaggedWord]], vocabulary: Lexicon) -> dict[Key, list[PhraseUse]]:
    """Return the uses of each noun phrase in the texts."""
    usage, head_first = _Usage(texts, vocabulary), vocabulary.head_first
    phrases: dict[Key, list[PhraseUse]] = defaultdict(list)
    for number, words in enumerate(texts):
        for run in usage.runs(words):
            for at, first in enumerate(run):
                for last in run[at : at + MOST_WORDS]:
                    if usage.may_be_head(words[first if head_first else last]):
                        opens = first == run[0] or words[first - 1].entry.kind is WordKind.LINK
                        closes = last == run[-1] or words[last + 1].entry.kind is WordKind.LINK
                        use = PhraseUse(number, first, last + 1, opens if head_first else closes, opens and closes)
                        phrases[key_of(words[first : last + 1])].append(use)
    return _merged(phrases)


def _merged(phrases: dict[Key, list[PhraseUse]]) -> dict[Key, list[PhraseUse]]:
    """Merge the phrases that differ only in the cuts between their words, as file system and filesystem do."""
    usual: dict[str, Key] = {}
    for key in sorted(phrases, key=lambda key: -len(phrases[key])):
        if (same := usual.setdefault("".join(key), key)) != key:
            phrases[same] += phrases.pop(key)
    return phrases


def key_of(words: Sequence[TaggedWord]) -> Key:
    """Return what all forms of a phrase share: the keys of its words, without articles and links."""
    return tuple([word.entry.key for word in words if word.entry.kind not in _OPENING])


class _Usage:
    def __init__(self, texts: Sequence[Sequence[TaggedWord]], vocabulary: Lexicon) -> None:
        self._language, self._head_first = vocabulary.language, vocabulary.head_first
        self._as_noun, self._as_verb, self._as_head = Counter[str](), Counter[str](), Counter[str]()
        for words in texts:
            for before, word, after in _with_neighbours(words):
                if word.entry.kind not in CONTENT:
                    continue
                if before.entry.kind in _OPENING and after.entry.kind is not WordKind.DETERMINER:
                    self._as_noun[word.entry.key] += 1
                    is_alone = self._head_first or after.entry.kind not in CONTENT
                    self._as_head[word.entry.key] += is_alone and before.entry.kind is WordKind.DETERMINER
                elif before.entry.kind is WordKind.BEFORE_VERB or after.entry.kind is WordKind.DETERMINER:
                    self._as_verb[word.entry.key] += 1

    def runs(self, words: Sequence[TaggedWord]) -> Iterator[list[int]]:
        """Yield the numbers of words that follow each other with no more than a link between them."""
        run: list[int] = []
        for at, (before, word, after) in enumerate(_with_neighbours(words)):
            if word.entry.kind in CONTENT and not self._is_verb(before, word, after):
                if run and self._language == "de" and _parts_in_german(before, word):
                    yield run
                    run = []
                run.append(at)
            elif run and not (word.entry.kind is WordKind.LINK and run[-1] == at - 1):
                yield run
                run = []
        if run:
            yield run

    def may_be_head(self, word: TaggedWord) -> bool:
        """Tell whether a word may be a phrase's main noun. "Terminal" ends like an adjective, but stands alone."""
        if word.entry.kind is WordKind.ADJECTIVE:
            return self._as_head[word.entry.key] > self._as_noun[word.entry.key] / 8 or word.text.isupper()
        return word.entry.kind is not WordKind.PARTICIPLE

    def _is_verb(self, before: TaggedWord, word: TaggedWord, after: TaggedWord) -> bool:
        if self._language == "de":
            return word.entry.kind is WordKind.VERB or after.text == "Sie"
        if self._language == "zh":
            # A verb that follows a noun, or ends its phrase, is used as a noun.
            return word.entry.kind is WordKind.VERB and before.entry.kind is not WordKind.NOUN and before.text != "的"
        if before.entry.kind is WordKind.DETERMINER:
            return False
        as_noun, as_verb = self._as_noun[word.entry.key], self._as_verb[word.entry.key]
        if word.entry.kind is WordKind.VERB:
            if self._language != "en":
                return self._as_head[word.entry.key] <= max(as_verb, as_noun / 4)
            as_verb += 2
        follows_noun = before.entry.kind is WordKind.NOUN
        # A verb would agree with the noun before it: "the price changes", but "a price change".
        if follows_noun and self._language == "en" and _is_inflected(before) == _is_inflected(word):
            return False
        if after.entry.kind is WordKind.DETERMINER or before.entry.kind is WordKind.BEFORE_VERB:
            return as_noun < 3 * as_verb
        return as_verb > 2 * as_noun + follows_noun


def _is_inflected(word: TaggedWord) -> bool:
    return word.text != word.entry.base


def _parts_in_german(before: TaggedWord, word: TaggedWord) -> bool:
    """Tell whether a German phrase ends between two words. Only short foreign nouns stand apart: Data Lake."""
    is_long = max(len(before.text), len(word.text)) > _LONGEST_LOANWORD
    return before.entry.kind is WordKind.NOUN and (word.entry.kind is not WordKind.NOUN or is_long)


def _with_neighbours(words: Sequence[TaggedWord]) -> Iterator[tuple[TaggedWord, TaggedWord, TaggedWord]]:
    return zip([_EDGE, *words], words, [*words[1:], _EDGE], strict=False)
