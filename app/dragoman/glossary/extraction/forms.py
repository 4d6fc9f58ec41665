"""The form in which a glossary would list a phrase, from the forms that were seen."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import pairwise, takewhile

from dragoman.glossary.extraction.vocabulary import CONTENT, Lexicon, WordKind, negations
from dragoman.glossary.extraction.words import TaggedWord
from dragoman.text.frequencies import UNLISTED

_RUSSIAN_ENDING = re.compile("(.)(?:[ое]го|[ое]му|[иы]ми|[еиоы][ейм]|[иы]х|ая|ую)(?=ся$|$)")
_ENDINGS_AFTER = dict.fromkeys("жчшщ", "ий ая ее ие") | dict.fromkeys("гкх", "ий ая ое ие")  # a stem's last letter
_MASCULINE, _FEMININE, _NEUTER, _PLURAL = range(4)
_LOWER_CASE_SHARE = 0.2  # headings and labels have capitals that the term has not


def dictionary_form(seen: Iterable[Sequence[TaggedWord]], vocabulary: Lexicon, *, as_seen: bool = False) -> str:
    """Return the form in which to list a phrase. `as_seen` takes the best form seen, with its endings."""
    counts, phrases = Counter[str](), dict[str, Sequence[TaggedWord]]()
    inside = set[str]()  # seen away from the start of a segment, where a capital says nothing
    for words in seen:
        text = _joined(words, [word.text for word in words])
        counts[text] += 1
        phrases[text] = words
        if words[0].start:
            inside.add(text)

    def merit(text: str) -> tuple[bool, bool, bool, int]:
        words = phrases[text]
        head = words[_head(words, vocabulary)]
        is_oblique = vocabulary.language == "de" and words[0] != head and words[0].text.endswith(("en", "em"))
        return head.text == head.entry.base, not is_oblique, text in inside, counts[text]

    best = max(counts, key=merit)
    words = phrases[best]
    is_name = vocabulary.language == "en" and best in inside and all(it[-1].text.istitle() for it in phrases.values())
    is_name &= len(words) > 1 or words[0].entry.base not in vocabulary.seen
    texts = [word.text for word in words] if as_seen or is_name else _uninflected(words, vocabulary)
    if vocabulary.language == "de":
        if words[0].entry.kind is WordKind.PARTICIPLE and any(text[0].islower() for text in counts):
            texts[0] = texts[0][0].lower() + texts[0][1:]
        return _joined(words, texts)
    in_lower_case = sum(count for text, count in counts.items() if text.islower())
    if in_lower_case >= _LOWER_CASE_SHARE * counts.total():
        texts = [text.lower() if text[1:] == text[1:].lower() or len(text) > 5 else text for text in texts]
    elif not inside and texts[0].istitle() and _is_common(texts[0].lower(), vocabulary):
        texts[0] = texts[0].lower() if len(texts) == 1 or not texts[-1].istitle() else texts[0]
    return _joined(words, texts)


def _head(words: Sequence[TaggedWord], vocabulary: Lexicon) -> int:
    """Return the place of the main noun. In German, it is the one before any article or preposition."""
    if vocabulary.language != "de":
        return 0 if vocabulary.head_first else len(words) - 1
    pairs = enumerate(pairwise(word.entry.kind for word in words))
    return next(
        (at for at, (kind, after) in pairs if kind is WordKind.NOUN and after is not WordKind.NOUN), len(words) - 1
    )


def _uninflected(words: Sequence[TaggedWord], vocabulary: Lexicon) -> list[str]:
    texts = [word.text for word in words]
    if vocabulary.language == "de":
        head = _head(words, vocabulary)
        noun = words[head].entry.base
        ending = "e" if noun.lower() in vocabulary.plurals else vocabulary.genders.adjective_ending(noun)
        return [*(_declined(word, ending) for word in words[:head]), noun, *texts[head + 1 :]]
    if len(words) == 1 or (vocabulary.language in ("en", "nl") and words[-2].entry.kind in CONTENT):
        return [*texts[:-1], words[-1].entry.base]
    if vocabulary.language == "ru":
        return _nominative(words)
    # Adjectives agree with their noun. Where a plural is an s, they lose it together.
    plurals = takewhile(
        lambda word: (
            (word.entry.kind in CONTENT and word.text.endswith(("s", "x")))
            or word.text in negations(vocabulary.language)
        ),
        words,
    )
    singulars = [word.entry.base for word in plurals] if vocabulary.head_first else []
    return [*singulars, *texts[len(singulars) :]] if texts[0].lower() not in vocabulary.plurals else texts


def _nominative(words: Sequence[TaggedWord]) -> list[str]:
    """Put a Russian phrase into the nominative. What follows the first noun keeps its case."""
    adjectives = [word.text for word in takewhile(lambda word: word.entry.kind is WordKind.ADJECTIVE, words[:-1])]
    noun, *rest = words[len(adjectives) :]
    base = noun.entry.base
    is_accusative = any(text.endswith("ую") for text in adjectives)
    if base != noun.text or is_accusative:
        is_feminine = (
            base.endswith(("а", "я")) or is_accusative or (base.endswith("ь") and noun.text.endswith(("и", "ью")))
        )
        if base.endswith(("ые", "ения")):
            gender = _PLURAL
        elif is_feminine:
            gender = _FEMININE
        else:
            gender = _NEUTER if base.endswith(("о", "е")) else _MASCULINE
        adjectives = [_RUSSIAN_ENDING.sub(partial(_russian_ending, gender), text) for text in adjectives]
    return [*adjectives, base, *(word.text for word in rest)]


def _russian_ending(gender: int, found: re.Match[str]) -> str:
    endings = _ENDINGS_AFTER.get(found[1], "ый ая ое ые")
    return found[1] + endings.split()[gender]


def _declined(word: TaggedWord, ending: str | None) -> str:
    """Put a German adjective into the nominative. Where the gender is not known, an -er or an -es is kept."""
    if word.entry.kind is not WordKind.PARTICIPLE:
        return word.text
    return re.sub("e[mnrs]?$", ending, word.text) if ending else re.sub("e[mn]$", "e", word.text)


def _is_common(word: str, vocabulary: Lexicon) -> bool:
    return vocabulary.is_word(word) or vocabulary.frequency(word) > 50 * UNLISTED


def _joined(words: Sequence[TaggedWord], texts: Sequence[str]) -> str:
    gaps = ["", *(" " if one.end < other.start else "" for one, other in pairwise(words))]
    return "".join(gap + text for gap, text in zip(gaps, texts, strict=True))
