"""Going on from what a translator has typed, which may end in the middle of a word, and so of a token."""

import heapq
from bisect import bisect_left
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from dragoman_engines.nmt.steps import Steps, Tokens
from dragoman_models.tokenising import Tokeniser

_OPEN_TOKENS = 4  # of the last word; without spaces, a word is the whole sentence
_HURRIED_WORDS = 2
_NEW_STEPS = 2  # that the search for the typed letters may ask of the model
_TELLING_BYTES = 6  # a space and three letters, or two Chinese characters; less begins too many words
_UNSPACED_FROM = "\u0e00"


class Task(NamedTuple):
    source: Tokens
    typed: Tokens  # the last is a bare ▁ where a word has yet to begin
    limit: int
    # What is added to the log-probabilities of these spellings: in the word in hand, and anywhere.
    words: Mapping[Tokens, float]
    terms: Mapping[Tokens, float]
    writes_unknown: bool


class Continuation(NamedTuple):
    overhang: str  # of the token that holds the last typed letter
    tokens: Tokens
    finished: bool


class Continuer:
    def __init__(self, steps: Steps, tokeniser: Tokeniser) -> None:
        self._steps, self._tokeniser = steps, tokeniser
        self._sorted = sorted(filter(tokeniser.is_text, tokeniser.targets))
        self._numbers = np.array([tokeniser.number_of(token) for token in self._sorted])

    def continued(self, task: Task) -> Iterator[Continuation]:
        """Each time that a word is whole."""
        start = len(task.typed)
        while start and len(task.typed) - start < _OPEN_TOKENS and self._tokeniser.is_text(task.typed[start - 1]):
            start -= 1
            if task.typed[start].startswith("▁"):
                break
        try:
            written = self._covering(task, start)
            overhang, covered = "".join(written[start:])[len("".join(task.typed[start:])) :], len(written)
            shown: list[Continuation] = []
            while len(written) < task.limit and not _is_looping(written[covered:]):
                if len(shown) >= _HURRIED_WORDS:
                    # Saying the same again lets the caller stop it.
                    yield from (shown[-1] for _ in self._steps.catch_up(task.source, written))
                token = self._next(task, written, start)
                if token == "</s>":
                    yield Continuation(overhang, written[covered:], True)
                    return
                if _opens_word(token) and (overhang or len(written) > covered):
                    shown.append(Continuation(overhang, written[covered:], False))
                    yield shown[-1]
                written += (token,)
        finally:
            self._steps.rest()

    def _covering(self, task: Task, start: int) -> Tokens:
        """The likeliest tokens that spell the last word as far as it is typed, and perhaps further."""
        letters, new_steps = "".join(task.typed[start:]), 0
        leanings = {**task.words, **task.terms}

        def way(tokens: Tokens, cost: float) -> tuple[float, float, Tokens]:
            fitting = (bonus for word, bonus in leanings.items() if word[: len(tokens)] == tokens)
            return cost - (max(fitting, default=0) if letters != "▁" else 0), cost, tokens

        ways = [way((), 0), (np.inf, np.inf, task.typed[start:])]
        while True:
            _, cost, tokens = heapq.heappop(ways)
            written, left = task.typed[:start] + tokens, letters[len("".join(tokens)) :]
            if not left:
                return written
            new_steps += not self._steps.knows(task.source, written)
            if new_steps > _NEW_STEPS and not self._steps.knows(task.source, written):
                continue
            odds = self._steps.odds(task.source, written)
            if letters == "▁" and self._tokeniser.targets[int(odds.argmax())] == "</s>":
                return written  # a space after the last word
            options = {left[:end] for end in range(1, len(left)) if self._tokeniser.is_text(left[:end])}
            first, last = bisect_left(self._sorted, left), bisect_left(self._sorted, left + "\U0010ffff")
            if first < last:
                options.add(self._sorted[first + int(odds[self._numbers[first:last]].argmax())])
            leaning = (word[len(tokens)] for word in leanings if word[:-1][: len(tokens)] == tokens)
            options.update(token for token in leaning if token.startswith(left))
            for token in options:
                heapq.heappush(ways, way((*tokens, token), cost - float(odds[self._tokeniser.number_of(token)])))

    def _next(self, task: Task, written: Tokens, start: int) -> str:
        number_of = self._tokeniser.number_of
        odds = self._steps.odds(task.source, written).copy()
        bonuses: dict[str, float] = {}
        for word, bonus in task.words.items():
            if word[:-1][: len(written) - start] == written[start:]:
                bonuses[word[len(written) - start]] = bonus
        for term, bonus in task.terms.items():
            if bonus < 0 or not _holds(written[start:], term):
                done = max(count for count in range(len(term)) if written[len(written) - count :] == term[:count])
                if len("".join(term[: done + 1]).encode()) >= _TELLING_BYTES:
                    bonuses[term[done]] = bonus
        for token, bonus in bonuses.items():
            odds[number_of(token)] += bonus
        if not task.writes_unknown:
            odds[number_of("<unk>")] = -np.inf
        return self._tokeniser.targets[int(odds.argmax())]


def _opens_word(token: str) -> bool:
    return token.startswith("▁") or (token[0] >= _UNSPACED_FROM and token[0].isalpha())


def _is_looping(tokens: Tokens) -> bool:
    return any(len(tokens) >= 4 * size and tokens[-4 * size :] == 4 * tokens[-size:] for size in (1, 2, 3))


def _holds(tokens: Tokens, part: Tokens) -> bool:
    return any(tokens[at : at + len(part)] == part for at in range(len(tokens)))
