"""One reply as it is written: choosing each token, guessing the next ones, and knowing when to stop."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from dragoman_engines.contract import Request
from dragoman_engines.llm.cleaning import is_complete, is_looping
from dragoman_engines.llm.llama import LlamaModel, Logits
from dragoman_engines.llm.steering import TokenSteering

_NEGLIGIBLE = 10  # a token this far below the best adds nothing to the sum of probabilities
_TEMPERATURE = 0.7
_LEAST_SHARE = 0.05  # of the best token's probability, for a sampled one
_LOOP_CHECK_EVERY = 16
_REPEAT = 4
_LONGEST_CLUE = 6
_LONGEST_GUESS = 24


class Reply:
    """A reply being written. It takes the likeliest tokens or, with a seed, samples them for a further candidate."""

    def __init__(
        self,
        model: LlamaModel,
        request: Request,
        prompt: Sequence[int],
        expected: Sequence[int],
        limit: int,
        seed: int = 0,
    ) -> None:
        self.tokens = list(prompt)
        self.prompt_length = len(prompt)
        self.limit = len(prompt) + limit
        self.guesser = Guesser(prompt, expected)
        self.over = False
        self.finished = False  # over, and not cut off
        self.steering: TokenSteering | None = None
        self._model, self._request = model, request
        self._random = np.random.default_rng(seed) if seed else None
        self._log_probabilities: list[float] = []

    @property
    def text(self) -> str:
        return self._model.text(self.tokens[self.prompt_length :])

    @property
    def log_probability(self) -> float:
        return float(np.mean(self._log_probabilities))

    def advance(self, logits: Logits) -> int:
        """Choose the next token, and return it."""
        if self._request.avoid_repeats:
            logits[self._repeats()] = -np.inf
        if self.steering:
            self.steering.apply(logits, self.tokens[self.prompt_length :])
        token = self._choose(logits)
        if self._model.is_control(token):
            self.over = self.finished = True
            return token
        self.tokens.append(token)
        written = len(self.tokens) - self.prompt_length
        self.finished = b"\n" in self._model.piece(token) and is_complete(self._request, self.text)
        looping = written % _LOOP_CHECK_EVERY == 0 and is_looping(self._request.source, self.text[-400:])
        self.over = self.finished or looping or len(self.tokens) >= self.limit
        return token

    def _choose(self, logits: Logits) -> int:
        best = int(logits.argmax())
        likely = np.flatnonzero(logits >= logits[best] - _NEGLIGIBLE)
        odds = np.exp(logits[likely] - logits[best], dtype=np.float64)
        token = best
        if self._random:
            weights = np.where(odds >= _LEAST_SHARE, odds, 0) ** (1 / _TEMPERATURE)
            token = int(self._random.choice(likely, p=weights / weights.sum()))
        self._log_probabilities.append(float(logits[token] - logits[best] - np.log(odds.sum())))
        return token

    def _repeats(self) -> list[int]:
        """Return the tokens that would write a run of tokens for the second time."""
        written = self.tokens[self.prompt_length :]
        last = written[1 - _REPEAT :]
        return [written[end] for end in range(_REPEAT - 1, len(written)) if written[end + 1 - _REPEAT : end] == last]


class ForcedReply(Reply):
    """Takes the given tokens whatever the model would choose, to learn how likely it finds them."""

    def __init__(self, model: LlamaModel, request: Request, prompt: Sequence[int], given: Sequence[int]) -> None:
        super().__init__(model, request, prompt, given, len(given))
        self._given = given

    @property
    def log_probability(self) -> float:
        return sum(self._log_probabilities)

    def advance(self, logits: Logits) -> int:
        token, best = self._given[len(self.tokens) - self.prompt_length], logits.max()
        odds = np.exp(logits[logits >= best - _NEGLIGIBLE] - best, dtype=np.float64)
        self._log_probabilities.append(float(logits[token] - best - np.log(odds.sum())))
        self.tokens.append(token)
        self.over = self.finished = len(self.tokens) >= self.limit
        return token


class Guesser:
    """Guesses a reply's next tokens, so that the model checks several in one step. A guess never changes the reply.

    It looks for the reply's last tokens in the expected text and the prompt, and proposes what follows them there.
    """

    def __init__(self, prompt: Sequence[int], expected: Sequence[int]) -> None:
        # The expected text follows the prompt, as the reply will.
        self._known = [*prompt, *expected]
        self._places: defaultdict[int, list[int]] = defaultdict(list)
        for place, token in enumerate(self._known[:-1]):
            self._places[token].append(place)

    def guess(self, tokens: Sequence[int]) -> tuple[int, list[int]]:
        """Return how many of the last tokens were found together, and what came after them."""
        clue, place = max(((self._clue(tokens, place), place) for place in self._places[tokens[-1]]), default=(0, 0))
        return clue, self._known[place + 1 : place + 1 + _LONGEST_GUESS] if clue else []

    def _clue(self, tokens: Sequence[int], place: int) -> int:
        reach = min(place + 1, len(tokens), 2 * _LONGEST_CLUE)
        return next((back for back in range(reach) if self._known[place - back] != tokens[-1 - back]), reach)


class GuessAccuracy:
    """How often a guess has been right, by how many tokens before it agreed. It learns the model and the document."""

    def __init__(self) -> None:
        self._right = [clue / 2 for clue in range(_LONGEST_CLUE + 1)]
        self._made = [4.0] * (_LONGEST_CLUE + 1)

    def of(self, clue: int) -> float:
        clue = min(clue, _LONGEST_CLUE)
        return self._right[clue] / self._made[clue]

    def learn(self, clue: int, *, right: bool) -> None:
        clue = min(clue, _LONGEST_CLUE)
        self._right[clue] += right
        self._made[clue] += 1
