"""The words inside a compound: Datenbank and Server in Datenbankserver, but no Tor in Monitor."""

from functools import cache, lru_cache
from itertools import islice

from dragoman.glossary.inflection import inflection_of
from dragoman.text.spans import Span

_SHORTEST_COMPOUND, _LONGEST_COMPOUND = 6, 64
_SHORTEST_JARGON, _LONG_WORD = 5, 7
_SHORT_WORDS = ("öl",)
# What may stand between two parts.
_LINKS = {
    "da": ("s", "e"), "de": ("s", "es", "n", "en", "e", "er"), "et": (), "fi": (), "hu": (), "is": ("s",),
    "nb": ("s", "e"), "nl": ("s", "en", "e"), "nn": ("s", "e"), "no": ("s", "e"), "sv": ("s",),
}  # fmt: skip
# Particles that leave their verb for the end of the clause.
_PARTICLES = {
    "de": "ab an auf aus bei bereit dar durch ein fest fort frei her herunter hin hinzu hoch los mit nach statt teil "
    "um vor weg weiter wieder zu zurück zusammen",
    "nl": "aan af bij door in mee na om op over samen terug toe uit vast voor weg",
}
# In the dictionary, but in a longer word they are affixes.
_AFFIXES = {
    "de": "über unter gegen wider hinter nach durch miss ver ent ung bar sam tum ion ionen schaft schaften haft lich "
    "isch heit keit innen ende enden ender endes chen lein tion eren ster sten ern ten ter gen ren der den des",
    "nl": "over onder tegen achter door voor heid lijk baar schap ende",
}


def has_compounds(language: str) -> bool:
    return language in _LINKS


@cache
def verb_particles(language: str) -> frozenset[str]:
    """Return the particles that leave their verb for the end of the clause."""
    return frozenset(_PARTICLES.get(language, "").split())


@lru_cache(maxsize=1 << 15)
def compound_parts(word: str, language: str) -> tuple[Span, ...]:
    """Return each stretch with only known words before and after it. It need not be a known word itself."""
    lower, size = word.lower(), len(word)
    if not _SHORTEST_COMPOUND <= size <= _LONGEST_COMPOUND or len(lower) != size or not word.isalpha():
        return ()
    starts, ends = {0}, {size}
    for start in range(size - 4):
        if start in starts:
            starts.update(end for end in range(start + 2, size - 2) if _is_modifier(lower[start:end], language))
    for end in range(size, 4, -1):
        if end in ends:
            is_part = _is_word if end == size else _is_modifier
            ends.update(start for start in range(3, end - 1) if is_part(lower[start:end], language))
    if not _is_word(lower, language):
        # The longest known word at either end marks a joint even if the rest is jargon.
        joints = range(_SHORTEST_JARGON, size - _SHORTEST_JARGON + 1)
        heads = (at for at in joints if size - at >= _LONG_WORD and lower[:at] not in _affixes(language))
        starts.update(islice((at for at in heads if _is_word(lower[at:], language)), 1))
        modifiers = (at for at in reversed(joints) if at >= _LONG_WORD and lower[at:] not in _affixes(language))
        ends.update(islice((at for at in modifiers if _is_word(lower[:at], language)), 1))
    ends.update(
        [end - len(link) for end in ends for link in _LINKS[language] if end < size and lower.endswith(link, 0, end)]
    )
    parts = [Span(start, end) for start in starts for end in ends if 2 <= end - start < size]
    return tuple(part for part in parts if not _is_only_affix(word, part, language))


def _is_only_affix(word: str, part: Span, language: str) -> bool:
    """Tell whether a part only looks like a word, as Schaft does in Eigenschaft. Ende in Zeilenende is one."""
    entry, text = inflection_of(language).entry, word[part.start : part.end].lower()
    if len(text) < 3:
        return text not in _SHORT_WORDS
    if text not in _affixes(language) or not (entry(word.lower()) or entry(word.capitalize())):
        return False
    return not (text.startswith("ende") and word.istitle() and part.start > 4 and entry(word[: part.start]))


def _is_modifier(part: str, language: str) -> bool:
    """Tell whether a part is a word, perhaps with a link after it, or a verb's stem: Arbeits-, Schreib-."""
    if part in _affixes(language):
        return False
    forms = [part, *(part.removesuffix(link) for link in _LINKS[language] if part.endswith(link))]
    if language == "de" and len(part) > 3:
        forms += [f"{part}e", f"{part}en"]
    return any(_is_word(form, language) for form in forms)


def _is_word(part: str, language: str) -> bool:
    if len(part) < 3 or part in _affixes(language):
        return part in _SHORT_WORDS
    entry = inflection_of(language).entry
    # Of three letters, nearly anything is some word's form. German nouns at least can be told from the rest.
    if language == "de" and (noun := entry(part.capitalize())) and (len(part) > 3 or noun == part.capitalize()):
        return True
    return len(part) > 3 and entry(part) is not None


@cache
def _affixes(language: str) -> frozenset[str]:
    return frozenset(_AFFIXES.get(language, "").split())
