"""The forms that a rendering may take in another sentence, as far as the dictionary knows them."""

from collections.abc import Iterator
from itertools import pairwise

import regex

from dragoman.glossary.compounds import compound_parts, has_compounds
from dragoman.glossary.extraction.vocabulary import WordKind
from dragoman.glossary.inflection import Inflection
from dragoman.pipeline.renderings.phrases import PhraseReader, WordRun, is_full

_LONGEST_ENDING = 4
_COMMON_ENDINGS = ("", "e", "n", "s", "x", "en", "er", "es")
_SHORTEST_STEM = 3
_MOST_FORMS = 5
_PLURAL_IN_S = ("ca", "en", "es", "fr", "pt")
_LAST_VOWEL = regex.compile(r"(?r)äu|au|[aouäöü]")
_UMLAUTS = {"a": "ä", "o": "ö", "u": "ü", "au": "äu"}
_UMLAUTS |= {changed: plain for plain, changed in _UMLAUTS.items()}


def forms_of(rendering: WordRun, replaced: WordRun, reader: PhraseReader) -> list[str]:
    """Return the rendering with each ending of its main word. The first is as it stands, or like the words replaced."""
    inflection, head_first = reader.inflection, reader.is_head_first
    head, model = reader.head(rendering), reader.head(replaced)
    before, after = rendering.text[: head.start - rendering.start], rendering.text[head.end - rendering.start :]
    endings = [*(model.text[-size:].lower() for size in range(_LONGEST_ENDING, 0, -1)), *_COMMON_ENDINGS]
    forms = list(dict.fromkeys([head.text, *_forms(head.text, endings, inflection)]))
    if model.entry.kind in (WordKind.ADJECTIVE, WordKind.PARTICIPLE):
        forms.sort(key=lambda form: _ending(form) != _ending(model.text))
    elif inflection.language in _PLURAL_IN_S:
        forms.sort(key=lambda form: form.endswith(("s", "x")) != (model.entry.base != model.text))
    following = pairwise(rendering.words) if head_first else ()
    found, adjectives = list[str](), [word for before_it, word in following if is_full(before_it) and is_full(word)]
    for form in forms[:_MOST_FORMS]:
        # Adjectives that follow their noun take its plural too.
        rest = after
        for word in adjectives if form != head.text else ():
            changed = word.text.removesuffix("s") + "s" * form.endswith(("s", "x"))
            if inflection.entry(changed) not in (None, changed) or inflection.entry(word.text) == changed:
                rest = rest.replace(word.text, changed, 1)
        found += dict.fromkeys([before + form + rest, before + form + after])
    return found


def _ending(word: str) -> str:
    """Return the letters that show an adjective's agreement."""
    return regex.search("(?:[aeio][mnrs]?|s)?$", word)[0]  # type: ignore[index]


def _forms(word: str, endings: list[str], inflection: Inflection) -> Iterator[str]:
    """Yield the word with each ending that leaves it the same word. Of a compound, the last part is looked up."""
    start = word.rfind("-") + 1
    if not inflection.entry(word[start:]) and has_compounds(inflection.language):
        parts = compound_parts(word[start:], inflection.language)
        start += min((part.start for part in parts if part.start and start + part.end == len(word)), default=0)
    last = word[start:]
    cased = str.capitalize if inflection.language == "de" and word[0].isupper() else str.lower
    if not (lemma := inflection.entry(cased(last))) or not last[1:].islower():
        return
    stems = [last[: len(last) - cut] for cut in range(_LONGEST_ENDING + 1) if len(last) - cut >= _SHORTEST_STEM]
    if inflection.language == "de":
        stems += [_LAST_VOWEL.sub(lambda vowel: _UMLAUTS[vowel[0]], stem, count=1) for stem in stems]
    candidates = (stem + ending for ending in endings for stem in stems)
    yield from (word[:start] + each for each in candidates if inflection.entry(cased(each)) == lemma)
