"""Internal fuzzy matches: how much a job's segments resemble those before them."""

from collections import defaultdict, deque
from collections.abc import Container, Sequence
from typing import Generic, TypeVar

from rapidfuzz import fuzz, process

from dragoman.memory.postings import PostingsBuilder
from dragoman.memory.score import ComparableSource, WordCoder, checksum, score_of
from dragoman.text.tagged import Text
from dragoman_messages.message import Message
from dragoman_messages.progress import Progress, no_progress

Kept = TypeVar("Kept")

_KEPT = 40
_ALIKE_IN_LETTERS = 65


class Lookalikes(Generic[Kept]):
    """Recent texts to try first. Where many sentences come from a few templates, that saves comparing them all."""

    def __init__(self) -> None:
        self._plains: deque[str] = deque(maxlen=_KEPT)
        self._kept: deque[Kept] = deque(maxlen=_KEPT)

    def add(self, plain: str, kept: Kept) -> None:
        self._plains.append(plain)
        self._kept.append(kept)

    def of(self, plain: str) -> Kept | None:
        found = process.extractOne(plain, self._plains, scorer=fuzz.ratio, score_cutoff=_ALIKE_IN_LETTERS)
        return self._kept[found[2]] if found else None


def internal_matches(
    sources: Sequence[Text],
    language: str,
    minimum: int,
    progress: Progress = no_progress,
    asked: Container[Text] | None = None,
) -> list[bool]:
    """Tell for each source whether an earlier one reaches the minimum score. `asked` names those that matter."""
    wordings = [ComparableSource(source, language) for source in dict.fromkeys(sources)]
    if not wordings:
        return []
    # A table's thousands of cells differ only in their values. The first of them stands for them all.
    firsts = list({wording.shape(): at for at, wording in reversed(list(enumerate(wordings)))}.values())
    coder = WordCoder(language)
    builder = PostingsBuilder(coder)
    builder.add(firsts, [wordings[at].plain for at in firsts])
    postings = builder.build()
    with_same_values: defaultdict[tuple[str, ...], list[ComparableSource]] = defaultdict(list)
    lookalikes = Lookalikes[ComparableSource]()
    matched: dict[Text, bool] = {}
    for at, query in enumerate(wordings):
        if at % 500 == 0:
            progress(Message("memory.comparing-segments"), at, len(wordings))
        twins = with_same_values[*query.folded, *query.values()]
        if asked is not None and query.text not in asked:
            matched[query.text] = False
        elif any(other and score_of(query, other) >= minimum for other in (lookalikes.of(query.plain), *twins)):
            matched[query.text] = True
        else:
            bounds, places = postings.near(coder.codes(query.plain), checksum(query.plain), minimum)
            earlier = places[places < at][(-bounds[places < at]).argsort()]
            matched[query.text] = any(score_of(query, wordings[place]) >= minimum for place in earlier)
            if matched[query.text]:
                lookalikes.add(query.plain, query)
        twins.append(query)
    # Only a source's first occurrence is still there; the later ones repeat it.
    return [matched.pop(source, True) for source in sources]
