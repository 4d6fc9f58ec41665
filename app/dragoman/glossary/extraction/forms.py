"""The form in which a glossary would list a phrase, from the forms that were seen."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import pairwise, takewhile

from dragoman.glossary.extraction.vocabulary import CONTENT, UNLISTED, Kind, Vocabulary
from dragoman.glossary.extraction.words import Word

_RUSSIAN_ENDING = re.compile("(.)(?:[ое]го|[ое]му|[иы]ми|[еиоы][ейм]|[иы]х|ая|ую)(?=ся$|$)")
_LOWER_CASE_SHARE = 0.2  # headings and labels have capitals that the term has not


def dictionary_form(seen: Iterable[Sequence[Word]], vocabulary: Vocabulary) -> str:
    counts, phrases = Counter[str](), dict[str, Sequence[Word]]()
    inside = set[str]()  # seen away from the start of a segment, where a capital says nothing
    for words in seen:
        text = _joined(words, [word.text for word in words])
        counts[text] += 1
        phrases[text] = words
        if words[0].start:
            inside.add(text)
    head = 0 if vocabulary.head_first else -1

    def merit(text: str) -> tuple[bool, bool, bool, int]:
        words = phrases[text]
        is_oblique = vocabulary.language == "de" and len(words) > 1 and words[0].text.endswith(("en", "em"))
        return words[head].text == words[head].entry.base, not is_oblique, text in inside, counts[text]

    best = max(counts, key=merit)
    words = phrases[best]
    is_name = (
        vocabulary.language == "en" and best in inside and all(each[head].text.istitle() for each in phrases.values())
    )
    texts = [word.text for word in words] if is_name and len(words) > 1 else _uninflected(words, vocabulary)
    if vocabulary.language == "de":
        ending = vocabulary.adjective_ending(texts[-1])
        return _joined(words, [*(_declined(word, ending) for word in words[:-1]), texts[-1]])
    in_lower_case = sum(count for text, count in counts.items() if text.islower())
    if in_lower_case >= _LOWER_CASE_SHARE * counts.total():
        texts = [text.lower() if text[1:] == text[1:].lower() or len(text) > 5 else text for text in texts]
    elif not inside and texts[0].istitle() and _is_common(texts[0].lower(), vocabulary):
        texts[0] = texts[0].lower() if len(texts) == 1 or not texts[-1].istitle() else texts[0]
    return _joined(words, texts)


def _uninflected(words: Sequence[Word], vocabulary: Vocabulary) -> list[str]:
    texts = [word.text for word in words]
    if len(words) == 1 or (vocabulary.language in ("de", "en", "nl") and words[-2].entry.kind in CONTENT):
        return [*texts[:-1], words[-1].entry.base]
    if vocabulary.language == "ru":
        return _nominative(words)
    # Adjectives agree with their noun. Where a plural is an s, they lose it together.
    plurals = takewhile(lambda word: word.entry.kind in CONTENT and word.text.endswith(("s", "x")), words)
    singulars = [word.entry.base for word in plurals] if vocabulary.head_first else []
    return [*singulars, *texts[len(singulars) :]] if texts[0].lower() not in vocabulary.plurals else texts


def _nominative(words: Sequence[Word]) -> list[str]:
    """In Russian. What follows the first noun keeps its case."""
    adjectives = [word.text for word in takewhile(lambda word: word.entry.kind is Kind.ADJECTIVE, words[:-1])]
    noun, *rest = words[len(adjectives) :]
    base = noun.entry.base
    is_accusative = any(text.endswith("ую") for text in adjectives)
    if base != noun.text or is_accusative:
        is_feminine = (
            base.endswith(("а", "я")) or is_accusative or (base.endswith("ь") and noun.text.endswith(("и", "ью")))
        )
        gender = 3 if base.endswith(("ые", "ения")) else 1 if is_feminine else 2 * base.endswith(("о", "е"))
        adjectives = [_RUSSIAN_ENDING.sub(partial(_russian_ending, gender), text) for text in adjectives]
    return [*adjectives, base, *(word.text for word in rest)]


def _russian_ending(gender: int, found: re.Match[str]) -> str:
    endings = "ий ая ее ие" if found[1] in "жчшщ" else "ий ая ое ие" if found[1] in "гкх" else "ый ая ое ые"
    return found[1] + endings.split()[gender]


def _declined(word: Word, ending: str) -> str:
    """A German adjective in the nominative."""
    return re.sub("e[mn]?$", ending, word.text) if word.entry.kind is Kind.PARTICIPLE else word.text


def _is_common(word: str, vocabulary: Vocabulary) -> bool:
    return vocabulary.is_word(word) or vocabulary.frequency(word) > 50 * UNLISTED


def _joined(words: Sequence[Word], texts: Sequence[str]) -> str:
    gaps = ["", *(" " * (one.end < other.start) for one, other in pairwise(words))]
    return "".join(gap + text for gap, text in zip(gaps, texts, strict=True))
