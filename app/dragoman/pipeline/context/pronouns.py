"""Making a pronoun agree with the sentence before.

A model that translates after that sentence takes words from it. So it only chooses the pronoun there, and writes the
rest of the sentence as it would alone.
"""

import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import regex

from dragoman.pipeline.drafts.attempts import Attempt, Translator
from dragoman.pipeline.drafts.comparing import agreement, character_grams, is_worse
from dragoman.pipeline.rounds import Work, together
from dragoman_engines.contract import Request, SentencePair
from dragoman_models.languages import base_language

_MOST_WORDS_BEFORE = 10
_SEARCHED = 150  # characters
_MOST_WORDS_AWAY = 3
# The rest of a sentence is written again if the new pronoun makes it so much less likely, in log-probability.
_DISAGREEMENT = 1.5
# In log-probability. The previous sentence must shift the odds by the first. A model leans to one gender whatever it
# has read, so the other may still be behind by the second.
_LEAST_SHIFT, _MOST_BEHIND = 1.0, 1.5
_NEXT_WORD = regex.compile(r"\W*\w*")


def refers_back(plain: str, language: str) -> bool:
    """Tell whether a source has a pronoun of open gender, and no noun before it that it could stand for."""
    return _words_before_pronoun(plain, language) is not None


def gendered_openings(source: str, target: str, languages: tuple[str, str]) -> list[list[str]]:
    """Return a draft's text up to the word after the pronoun that refers back: as it is, and with the other genders.

    Two of the draft's pronouns may stand about where the source's does, and then there is a list for each.
    """
    if (place := _words_before_pronoun(source, languages[0])) is None:
        return []
    found = ((abs(target.count(" ", 0, start) - place), texts) for start, texts in _openings(target, languages[1]))
    return [texts for distance, texts in sorted(found) if distance <= _MOST_WORDS_AWAY][:2]


def agreeing(translator: Translator, draft: Attempt, previous: SentencePair) -> Work[Attempt]:
    """Return the draft with the pronoun that an NMT model prefers after the previous sentence."""
    assert draft.request
    alone = replace(draft.request, examples=(), terms=())
    choices = gendered_openings(draft.source, draft.text, translator.languages)
    rivals = yield from together(best_rival(translator, alone, previous, openings) for openings in choices)
    (gain, new), (old, *_) = max(zip(rivals, choices, strict=True))
    if gain <= 0:
        return draft
    swapped = new + draft.text.removeprefix(old)
    scores = yield from _scores(translator, alone, [draft.text, old, swapped, new])
    if (scores[0] - scores[1]) - (scores[2] - scores[3]) < _DISAGREEMENT:
        return replace(draft, text=swapped)
    request = replace(draft.request, prefix=new, candidates=translator.most_candidates)
    sound = [each for each in (yield from translator.again(draft, request)) if not is_worse(draft.source, each, draft)]
    grams = character_grams(draft.text)
    return max(sound[:2], key=lambda each: agreement(character_grams(each.text), grams), default=draft)


def best_rival(
    translator: Translator, alone: Request, previous: SentencePair, openings: Sequence[str]
) -> Work[tuple[float, str]]:
    """Return the best of the other openings, with a gain that is positive if it should replace the first."""
    own, *scores = yield from _scores(translator, replace(alone, examples=(previous,)), openings)
    lead, rival = max((score - own, opening) for score, opening in zip(scores, openings[1:], strict=True))
    if lead < -_MOST_BEHIND:
        return lead, rival
    own_alone, rival_alone = yield from _scores(translator, alone, [openings[0], rival])
    return lead - (rival_alone - own_alone) - _LEAST_SHIFT, rival


def _scores(translator: Translator, request: Request, openings: Sequence[str]) -> Work[list[float]]:
    assert translator.score
    return together(translator.score.ask(translator.hidden(replace(request, prefix=each))[1]) for each in openings)


def _words_before_pronoun(plain: str, language: str) -> int | None:
    patterns = _table()["source"].get(base_language(language))
    if not patterns or not (pronoun := regex.search(patterns["open"], plain[:_SEARCHED])):
        return None
    antecedent, place = regex.search(patterns["antecedent"], plain[:_SEARCHED]), plain.count(" ", 0, pronoun.start())
    return None if place > _MOST_WORDS_BEFORE or (antecedent and antecedent.start() < pronoun.start()) else place


def _openings(target: str, language: str) -> Iterator[tuple[int, list[str]]]:
    for row in _table()["target"].get(base_language(language), ()):
        forms, before, after = row["forms"].split(), row.get("before", r"\b"), row.get("after", r"\b")
        for found in regex.finditer(f"(?i)(?<={before})(?:{'|'.join(forms)})(?={after})", target):
            start, end = found.span()
            following = _NEXT_WORD.match(target, end)
            assert following
            others = (
                form.capitalize() if found[0][0].isupper() else form for form in forms if form != found[0].lower()
            )
            yield start, [target[:start] + form + following[0] for form in (found[0], *others)]


@cache
def _table() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
