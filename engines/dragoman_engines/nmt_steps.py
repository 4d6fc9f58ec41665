"""An NMT model one token at a time, so that Python can choose each one.

CTranslate2 has no such call, and reads a forced beginning token by token, as slowly as it writes. Only when it is asked
for alternatives does it read one in a single pass. It then picks the next token unseen, and after that shows the odds
of every step. That first pick is never a token that ends the output, so naming its rivals as such forces it.
"""

from collections import OrderedDict
from collections.abc import Callable, Generator
from concurrent.futures import Executor
from queue import SimpleQueue
from typing import Any

import ctranslate2
import numpy as np
from numpy.typing import NDArray

from dragoman_models.tokenising import MAX_TOKENS, Tokeniser

Tokens = tuple[str, ...]
Odds = NDArray[np.float32]  # a log-probability for each token of the vocabulary

_REMEMBERED = 160
_MARGIN = 1.5  # far more than rounding makes two runs differ by


class Steps:
    """It remembers its latest steps: the word at which a translator leaves a suggestion has been weighed already."""

    def __init__(self, translator: Callable[[], Any], tokeniser: Tokeniser, threads: Executor) -> None:
        self._translator, self._tokeniser, self._threads = translator, tokeniser, threads
        self._known: OrderedDict[tuple[Tokens, Tokens], Odds] = OrderedDict()
        self._run: Generator[Odds] | None = None
        self._ahead: tuple[Tokens, Tokens] | None = None  # what the paused run would weigh next

    def knows(self, source: Tokens, written: Tokens) -> bool:
        return (source, written) in self._known

    def odds(self, source: Tokens, written: Tokens) -> Odds:
        """Of the token after these. Following the likeliest costs one step each, until `rest` is called."""
        key = source, written
        if key not in self._known:
            odds = next(self._run, None) if self._run and self._ahead == key else None
            if odds is None:
                self.rest()
                self._run = self._running(source, written)
                odds = next(self._run)
            self._known[key] = odds
            self._ahead = source, (*written, self._tokeniser.targets[int(odds.argmax())])
            if len(self._known) > _REMEMBERED:
                self._known.popitem(last=False)
        self._known.move_to_end(key)
        return self._known[key]

    def rest(self) -> None:
        """Give the model's thread back."""
        if self._run:
            self._run.close()
        self._run = None

    def _running(self, source: Tokens, written: Tokens) -> Generator[Odds]:
        steps: SimpleQueue[Odds | None] = SimpleQueue()
        stops: SimpleQueue[bool] = SimpleQueue()

        def pause(step: Any) -> bool:
            logits = step.logits.to_device(ctranslate2.Device.cpu).to(ctranslate2.DataType.float32)
            steps.put(_normalised(np.array(logits).ravel()[: len(self._tokeniser.targets)]))
            return stops.get()

        running = self._threads.submit(
            self._translator().translate_batch,
            [list(source)],
            **self._forcing(source, written) if written else {},
            beam_size=1,
            max_input_length=MAX_TOKENS,
            max_decoding_length=MAX_TOKENS,
            return_logits_vocab=True,
            callback=pause,
        )
        running.add_done_callback(lambda _: steps.put(None))
        try:
            while (odds := steps.get()) is not None:
                yield odds
                stops.put(False)
        finally:
            stops.put(True)
            running.result()

    def _forcing(self, source: Tokens, written: Tokens) -> dict[str, object]:
        """With nothing known of the last token's rivals, all are named, and so the run ends after one step."""
        last, before = self._tokeniser.number_of(written[-1]), self._known.get((source, written[:-1]))
        rivals = np.ones(len(self._tokeniser.targets), bool) if before is None else before >= before[last] - _MARGIN
        rivals[self._tokeniser.number_of("</s>")], rivals[last] = True, False
        ends = np.flatnonzero(rivals).tolist()
        return {"target_prefix": [list(written[:-1])], "return_alternatives": True, "end_token": ends}


def _normalised(logits: Odds) -> Odds:
    logits -= logits.max()
    logits -= np.log(np.exp(logits).sum())
    return logits
