"""Splitting a unit's text into sentences."""

import sentencex

from dragoman.text.spans import Span, Spans
from dragoman.text.tagged import TagKind


def sentence_starts(plain: str, language: str) -> list[int]:
    """The offsets at which the second and later sentences begin."""
    found = sentencex.get_sentence_boundaries(language.partition("-")[0], plain)
    return [sentence["start_index"] for sentence in found if sentence["text"].strip()][1:]


def split(spans: Spans, language: str) -> list[Span]:
    """The unit's segments."""
    shown = {TagKind.BREAK: " ", TagKind.CONTENT: "X"}
    places = [at for at, atom in enumerate(spans.atoms) if isinstance(atom, str) or atom.kind in shown]
    plain = "".join(atom if isinstance(atom, str) else shown.get(atom.kind, "") for atom in spans.atoms)
    return spans.between(places[start] for start in sentence_starts(plain, language))
