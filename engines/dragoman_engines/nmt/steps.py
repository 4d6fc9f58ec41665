"""An NMT model one token at a time, so that Python can choose each one.

CTranslate2 has no such call, and reads a forced beginning token by token, as slowly as it writes. Only when it is asked
for alternatives does it read one in a single pass. It then picks the next token unseen, and after that shows the odds
of every step. That first pick is never a token that ends the output, so naming its rivals as such forces it.

That pass gives a model with relative positions the wrong distances between tokens, which blurs its odds. They do for a
word or two; `catch_up` then reads the beginning the slow way.
"""

from collections import OrderedDict
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Executor
from itertools import islice
from queue import SimpleQueue
from typing import Any, NamedTuple

import ctranslate2
import numpy as np
from numpy.typing import NDArray

from dragoman_models.families import END
from dragoman_models.tokenising import MAX_TOKENS, Tokeniser

Tokens = tuple[str, ...]
Key = tuple[Tokens, Tokens]  # the source, and what is written
Odds = NDArray[np.float32]  # a log-probability for each token of the vocabulary

_REMEMBERED = 160
_KEPT_FROM_CATCHING_UP = 10
# Two runs hardly ever differ by more, in log-probability.
_MARGIN, _BLURRED_MARGIN = 1.5, 8.0


class _Step(NamedTuple):
    odds: Odds
    is_blurred: bool


class StepDecoder:
    """Gives the odds of each next token. It keeps its latest steps, as a translator often leaves a suggestion there."""

    def __init__(self, translator: Callable[[], Any], tokeniser: Tokeniser, threads: Executor, blurs: bool) -> None:
        self._translator, self._tokeniser, self._threads, self._blurs = translator, tokeniser, threads, blurs
        self._known: OrderedDict[Key, _Step] = OrderedDict()
        self._run: Generator[_Step] | None = None
        self._ahead: Key | None = None  # what the paused run would weigh next

    def knows(self, source: Tokens, written: Tokens) -> bool:
        return (source, written) in self._known

    def odds(self, source: Tokens, written: Tokens) -> Odds:
        """Return the odds of the token after these. Following the likeliest costs one step each, until `rest`."""
        key = source, written
        if key not in self._known and not self._went_on(key):
            self._start(source, self._forcing(key) if written else {}, is_blurred=self._blurs and len(written) > 1)
            self._ahead = key
            self._went_on(key)
        self._known.move_to_end(key)
        return self._known[key].odds

    def catch_up(self, source: Tokens, written: Tokens) -> Iterator[None]:
        """Make the odds after these exact. It yields now and then, so that it can be given up."""
        key = source, written
        is_known = key in self._known or self._went_on(key)
        if not self._blurs or (is_known and not self._known[key].is_blurred):
            return
        run = self._start(source, {"target_prefix": [list(written)]}, is_blurred=False)
        for count, step in enumerate(islice(run, len(written))):
            if len(written) - count <= _KEPT_FROM_CATCHING_UP:
                self._remember((source, written[:count]), step)
            if count % 3 == 2:
                yield
        self._ahead = key
        self._went_on(key)

    def rest(self) -> None:
        """Give the model's thread back."""
        if self._run:
            self._run.close()
        self._run = None

    def _went_on(self, key: Key) -> bool:
        """Take the paused run's next step if that is the one for this key, and tell whether it was."""
        step = next(self._run, None) if self._run and self._ahead == key else None
        if step:
            self._remember(key, step)
            self._ahead = key[0], (*key[1], self._tokeniser.targets[int(step.odds.argmax())])
        return bool(step)

    def _remember(self, key: Key, step: _Step) -> None:
        self._known[key] = step
        self._known.move_to_end(key)
        if len(self._known) > _REMEMBERED:
            self._known.popitem(last=False)

    def _start(self, source: Tokens, options: dict[str, object], *, is_blurred: bool) -> Generator[_Step]:
        self.rest()
        self._run, self._ahead = self._running(source, options, is_blurred), None
        return self._run

    def _running(self, source: Tokens, options: dict[str, object], is_blurred: bool) -> Generator[_Step]:
        steps: SimpleQueue[Odds | None] = SimpleQueue()
        stops: SimpleQueue[bool] = SimpleQueue()
        size = len(self._tokeniser.targets)

        # It must not hold `self`: the model's own thread lets go of it, and aborts if the model goes with it.
        def pause(step: Any) -> bool:
            logits = step.logits.to_device(ctranslate2.Device.cpu).to(ctranslate2.DataType.float32)
            steps.put(_normalised(np.array(logits).ravel()[:size]))
            return stops.get()

        running = self._threads.submit(
            self._translator().translate_batch,
            [list(source)],
            **options,
            beam_size=1,
            max_input_length=MAX_TOKENS,
            max_decoding_length=MAX_TOKENS,
            return_logits_vocab=True,
            callback=pause,
        )
        running.add_done_callback(lambda _: steps.put(None))
        try:
            while (odds := steps.get()) is not None:
                yield _Step(odds, is_blurred)
                stops.put(False)
        finally:
            stops.put(True)
            running.result()

    def _forcing(self, key: Key) -> dict[str, object]:
        """Return the options that force the last token. If its rivals are unknown all are named, so one step is run."""
        source, written = key
        last, rivals = self._tokeniser.number_of(written[-1]), np.ones(len(self._tokeniser.targets), bool)
        if before := self._known.get((source, written[:-1])):
            rivals = before.odds >= before.odds[last] - (_BLURRED_MARGIN if self._blurs else _MARGIN)
        rivals[self._tokeniser.number_of(END)], rivals[last] = True, False
        ends = np.flatnonzero(rivals).tolist()
        return {"target_prefix": [list(written[:-1])], "return_alternatives": True, "end_token": ends}


def _normalised(logits: Odds) -> Odds:
    logits -= logits.max()
    logits -= np.log(np.exp(logits).sum())
    return logits
