"""The other forms that a word may take, for searches in which it may be inflected."""

import zlib
from collections import Counter
from functools import cache
from typing import NamedTuple

from dragoman.glossary.inflection import Inflection, inflection_of
from dragoman_models.languages import base_language
from dragoman_models.unpacked import unpacked

_BUCKETS = 4096
_ENDINGS = 16
_MOST_FORMS = 150
_SHORTEST_TAIL = 4  # letters of a compound's last part


class _Paradigms(NamedTuple):
    """A language's dictionary turned round, so that it leads from a lemma to its forms."""

    buckets: list[bytes]  # packed lines of a lemma and a form, so that opening it unpacks nothing
    endings: list[str]  # the commonest that are added to a lemma

    def forms(self, lemma: str) -> set[str]:
        key = f"{lemma}\t".encode()
        lines = zlib.decompress(self.buckets[zlib.crc32(key) % _BUCKETS]).split(b"\n")
        return {line[len(key) :].decode() for line in lines if line.startswith(key)}


def forms_of(word: str, language: str) -> list[str]:
    """Return the word's forms in small letters, the shortest first. Some may be forms that nobody writes."""
    inflection = inflection_of(base_language(language))
    if not word.isalpha() or len(word) < 2 or not inflection.has_dictionary:
        return [word.lower()]
    paradigms = _paradigms(inflection)
    # A compound that the dictionary lacks is inflected as its last part is.
    cuts = (at for at in range(max(len(word) - _SHORTEST_TAIL, 0) + 1) if inflection.lemmas_of(word[at:]))
    cut = next(cuts, 0)
    lemmas = {word[cut:].lower(), *inflection.lemmas_of(word[cut:])}
    forms = {word[:cut].lower() + form for lemma in lemmas for form in (lemma, *paradigms.forms(lemma))}
    # No dictionary has every form: a noun may be used as a verb.
    if len(stem := inflection.stem(word)) > 2:
        typed = word.lower()
        bases = {typed, *(typed.removesuffix(ending) for ending in paradigms.endings)}
        guesses = {base + ending for base in bases for ending in ("", *paradigms.endings)}
        forms |= {guess for guess in guesses if inflection.stem(guess) == stem}
    return sorted(forms, key=lambda form: (len(form), form))[:_MOST_FORMS]


@cache
def _paradigms(inflection: Inflection) -> _Paradigms:
    import simplemma
    from simplemma.strategies.dictionaries import DefaultDictionaryFactory

    def turn_round() -> tuple[list[bytes], list[str]]:
        buckets, endings = [bytearray() for _ in range(_BUCKETS)], Counter[str]()
        # The packed dictionary that `Inflection` reads is several times slower to go through.
        for form, lemma in DefaultDictionaryFactory(0).get_dictionary(inflection.dictionary_code).items():
            if (form := form.lower()) != (lemma := lemma.lower()):
                key = f"{lemma}\t".encode()
                buckets[zlib.crc32(key) % _BUCKETS] += key + f"{form}\n".encode()
                if form.startswith(lemma):
                    endings[form[len(lemma) :]] += 1
        return [zlib.compress(each, 1) for each in buckets], [ending for ending, _ in endings.most_common(_ENDINGS)]

    return _Paradigms(*unpacked(f"forms.{inflection.language}", simplemma, turn_round))
