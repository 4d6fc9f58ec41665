"""Guessing a reply's next tokens, so that the model checks several in one step. A guess never changes the reply."""

from collections import defaultdict
from collections.abc import Sequence

_LONGEST_CLUE = 6
_LONGEST_GUESS = 24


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


class Guesser:
    """Looks for the reply's last tokens in the expected text and the prompt, and proposes what follows them there."""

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
