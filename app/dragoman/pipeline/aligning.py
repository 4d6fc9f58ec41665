"""Word alignment for drafts, on a machine that may be unable to get or run the encoder."""

from collections.abc import Iterator, Sequence

from dragoman.alignment.aligner import Aligner
from dragoman.alignment.links import Alignment
from dragoman.text.words import Word, find_words
from dragoman_engines.contract import Priority
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message
from dragoman_models.catalogue import ENCODER
from dragoman_models.installed import find_installed


class DraftAligner(Aligner):
    """An aligner that outlasts the encoder's failure. Tags are then placed by position, and reported."""

    is_missing = False

    def align(self, pairs: Sequence[tuple[str, str]], priority: Priority = Priority.BATCH) -> Iterator[Alignment]:
        done = 0
        try:
            for alignment in () if self.is_missing else super().align(pairs, priority):
                done += 1
                yield alignment
        except DragomanError as error:
            self.is_missing = True
            self._notify(Message("pipeline.tags-guessed", cause=error))
        yield from (Alignment.unknown(*pair) for pair in pairs[done:])

    def omissions(
        self, pairs: Sequence[tuple[str, str]], priority: Priority = Priority.BATCH
    ) -> Iterator[dict[Word, float]]:
        """Yield how likely each word of each source is to be left out. The encoder is never downloaded for this."""
        done, is_usable = 0, not self.is_missing and find_installed(ENCODER)
        try:
            for judged in self.results("judge", pairs, priority) if is_usable else ():
                (starts, ends), words = judged.source_spans.reshape(-1, 2).T, find_words(pairs[done][0])
                done += 1
                scores = ((word, judged.omitted[(starts < word.end) & (ends > word.start)]) for word in words)
                yield {word: float(pieces.mean()) for word, pieces in scores if pieces.size}
        except DragomanError as error:
            self.is_missing = True
            self._notify(Message("pipeline.omissions-unchecked", cause=error))
        yield from ({} for _ in pairs[done:])
