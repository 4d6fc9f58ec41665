"""Going on from what a translator has typed, which may end in the middle of a word, and so of a token."""

import heapq
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from dragoman_engines.contract import Candidate, Request
from dragoman_engines.nmt.items import TokenisedRequest
from dragoman_engines.nmt.restoring import GAP
from dragoman_engines.nmt.steps import StepDecoder, Tokens
from dragoman_models.families import END
from dragoman_models.languages import is_unspaced
from dragoman_models.tokenising import MAX_TOKENS, Tokeniser

# Added to log-probabilities: enough to settle a doubt, and too little to force a word in.
_FOR_A_WORD, _FOR_A_TERM = 2.0, 3.0
_OPEN_TOKENS = 4  # of the last word; without spaces, a word is the whole sentence
_HURRIED_WORDS = 2  # shown before the model's odds are made exact; see StepDecoder.catch_up
_NEW_STEPS = 2  # that the search for the typed letters may ask of the model
_TELLING_BYTES = 6  # a space and three letters, or two Chinese characters; less begins too many words
_UNSPACED_FROM = "\u0e00"


class _Typing(NamedTuple):
    source: Tokens
    typed: Tokens  # the last is a bare ▁ where a word has yet to begin
    limit: int
    # What is added to the log-probabilities of these spellings: in the word in hand, and anywhere.
    words: Mapping[Tokens, float]
    terms: Mapping[Tokens, float]


class _Continuation(NamedTuple):
    overhang: str  # the untyped rest of the token that holds the last typed letter
    tokens: Tokens
    finished: bool


class TokenSearch:
    def __init__(self, steps: StepDecoder, tokeniser: Tokeniser) -> None:
        self._steps, self._tokeniser = steps, tokeniser
        self._sorted = sorted(filter(tokeniser.is_text, tokeniser.targets))
        self._numbers = np.array([tokeniser.number_of(token) for token in self._sorted])

    def complete(self, request: Request, words: Sequence[str], terms: Sequence[str]) -> Iterator[Candidate]:
        """Yield the output after the typed prefix as it grows, word by word."""

        def spelt(texts: Sequence[str], bonus: float) -> dict[Tokens, float]:
            spellings = (self._tokeniser.pieces(text) for text in texts)
            if is_unspaced(request.target_language):
                spellings = ([bare for token in tokens if (bare := token.lstrip("▁"))] for tokens in spellings)
            return {tuple(tokens): bonus for tokens in spellings if tokens}

        item = TokenisedRequest.of(request, self._tokeniser)
        typed = item.prefix if request.prefix[-1:].strip() else [*item.prefix, "▁"]
        typing = _Typing(
            tuple(item.source),
            tuple(typed),
            min(item.limit, MAX_TOKENS - 1),
            spelt(words, _FOR_A_WORD),
            spelt(request.forbidden, -_FOR_A_TERM) | spelt(terms, _FOR_A_TERM),
        )
        if len(item.prefix) >= typing.limit:
            return
        for overhang, tokens, finished in self._continued(typing):
            text = item.joined(request.prefix + overhang, tokens)
            if GAP in text[len(request.prefix) :]:
                return  # the translator writes the word that the model cannot
            yield Candidate(text, finished=finished)

    def _continued(self, typing: _Typing) -> Iterator[_Continuation]:
        """Yield the continuation each time that it ends with a whole word."""
        start = len(typing.typed)
        while start and len(typing.typed) - start < _OPEN_TOKENS and self._tokeniser.is_text(typing.typed[start - 1]):
            start -= 1
            if typing.typed[start].startswith("▁"):
                break
        try:
            written = self._covering(typing, start)
            overhang, covered = "".join(written[start:])[len("".join(typing.typed[start:])) :], len(written)
            shown: list[_Continuation] = []
            while len(written) < typing.limit and not _is_looping(written[covered:]):
                if len(shown) >= _HURRIED_WORDS:
                    # Saying the same again lets the caller stop it.
                    yield from (shown[-1] for _ in self._steps.catch_up(typing.source, written))
                token = self._next(typing, written, start)
                if token == END:
                    yield _Continuation(overhang, written[covered:], True)
                    return
                if _opens_word(token) and (overhang or len(written) > covered):
                    shown.append(_Continuation(overhang, written[covered:], False))
                    yield shown[-1]
                written += (token,)
        finally:
            self._steps.rest()

    def _covering(self, typing: _Typing, start: int) -> Tokens:
        """Return the likeliest tokens that spell the last word as far as it is typed, and perhaps further."""
        letters, new_steps = "".join(typing.typed[start:]), 0
        leanings = {**typing.words, **typing.terms}

        def way(tokens: Tokens, cost: float) -> tuple[float, float, Tokens]:
            fitting = (bonus for word, bonus in leanings.items() if word[: len(tokens)] == tokens)
            return cost - (max(fitting, default=0) if letters != "▁" else 0), cost, tokens

        ways = [way((), 0), (np.inf, np.inf, typing.typed[start:])]
        while True:
            _, cost, tokens = heapq.heappop(ways)
            written, left = typing.typed[:start] + tokens, letters[len("".join(tokens)) :]
            if not left:
                return written
            new_steps += not self._steps.knows(typing.source, written)
            if new_steps > _NEW_STEPS and not self._steps.knows(typing.source, written):
                continue
            odds = self._steps.odds(typing.source, written)
            if letters == "▁" and self._tokeniser.targets[int(odds.argmax())] == END:
                return written  # a space after the last word
            options = {left[:end] for end in range(1, len(left)) if self._tokeniser.is_text(left[:end])}
            first, last = bisect_left(self._sorted, left), bisect_left(self._sorted, left + "\U0010ffff")
            if first < last:
                options.add(self._sorted[first + int(odds[self._numbers[first:last]].argmax())])
            leaning = (word[len(tokens)] for word in leanings if word[:-1][: len(tokens)] == tokens)
            options.update(token for token in leaning if token.startswith(left))
            for token in options:
                heapq.heappush(ways, way((*tokens, token), cost - float(odds[self._tokeniser.number_of(token)])))

    def _next(self, typing: _Typing, written: Tokens, start: int) -> str:
        number_of = self._tokeniser.number_of
        odds = self._steps.odds(typing.source, written).copy()
        bonuses: dict[str, float] = {}
        for word, bonus in typing.words.items():
            if word[:-1][: len(written) - start] == written[start:]:
                bonuses[word[len(written) - start]] = bonus
        for term, bonus in typing.terms.items():
            if bonus < 0 or not _holds(written[start:], term):
                done = max(count for count in range(len(term)) if written[len(written) - count :] == term[:count])
                if len("".join(term[: done + 1]).encode()) >= _TELLING_BYTES:
                    bonuses[term[done]] = bonus
        for token, bonus in bonuses.items():
            odds[number_of(token)] += bonus
        return self._tokeniser.targets[int(odds.argmax())]


def _opens_word(token: str) -> bool:
    return token.startswith("▁") or (token[0] >= _UNSPACED_FROM and token[0].isalpha())


def _is_looping(tokens: Tokens) -> bool:
    return any(len(tokens) >= 4 * size and tokens[-4 * size :] == 4 * tokens[-size:] for size in (1, 2, 3))


def _holds(tokens: Tokens, part: Tokens) -> bool:
    return any(tokens[at : at + len(part)] == part for at in range(len(tokens)))
