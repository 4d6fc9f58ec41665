"""Word alignment for drafts, on a machine that may be unable to get or run the encoder."""

from collections.abc import Iterator, Sequence

from dragoman.alignment.aligner import Aligner
from dragoman.alignment.links import Alignment
from dragoman.text.words import Word, find_words
from dragoman_engines.contract import Priority
from dragoman_messages.errors import DragomanError


class DraftAligner(Aligner):
    """Without the encoder it knows nothing of any pair, so tags are placed by position and reported."""

    is_missing = False

    def align(self, pairs: Sequence[tuple[str, str]], priority: Priority = Priority.BATCH) -> Iterator[Alignment]:
        done = 0
        try:
            for alignment in () if self.is_missing else super().align(pairs, priority):
                done += 1
                yield alignment
        except DragomanError as error:
            self.is_missing = True
            self._notify(f"Without the encoder, the places of tags are guesses. {error}")
        yield from (Alignment.unknown(*pair) for pair in pairs[done:])

    def omissions(
        self, pairs: Sequence[tuple[str, str]], priority: Priority = Priority.BATCH
    ) -> Iterator[dict[Word, float]]:
        """For each source and target, how likely the risk model finds it that each word of the source is left out."""
        done = 0
        try:
            for judged in () if self.is_missing else self.results("judge", pairs, priority):
                (starts, ends), words = judged.source_spans.reshape(-1, 2).T, find_words(pairs[done][0])
                done += 1
                scores = ((word, judged.omitted[(starts < word.end) & (ends > word.start)]) for word in words)
                yield {word: float(pieces.mean()) for word, pieces in scores if pieces.size}
        except DragomanError as error:
            self.is_missing = True
            self._notify(f"Without the encoder, words that a draft leaves out may go unnoticed. {error}")
        yield from ({} for _ in pairs[done:])
