"""Which of a file's texts goes with which of the reference's segments."""

from collections import Counter
from collections.abc import Sequence

from rapidfuzz.distance import Indel

from dragoman.evaluation.columns import SegmentFile
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message
from dragoman_messages.progress import Notify

# So many lines in a row do not fit their neighbours' references better by chance.
_SLIPPED_LINES, _CLEARLY_BETTER, _FURTHEST_SLIP = 5, 0.1, 2


def lined_up(column: SegmentFile, reference: SegmentFile, notify: Notify) -> list[str]:
    """Return a text for each of the reference's segments: by source where both have one, and otherwise by place."""
    if column.sources and reference.sources:
        by_source = dict(zip(_numbered(column.sources), column.texts, strict=True))
        missing = sum(key not in by_source for key in _numbered(reference.sources))
        if missing == len(reference.sources):
            raise DragomanError(Message("evaluation.no-common-sources", reference=reference.path).about(column.path))
        if missing:
            notify(Message("evaluation.segments-lacking", path=column.path, count=missing, reference=reference.path))
        return [by_source.get(key, "") for key in _numbered(reference.sources)]
    texts, size = column.texts, len(reference.texts)
    if len(texts) == size:
        return texts
    filled = [text for text in texts if text]
    if len(filled) == sum(map(bool, reference.texts)):  # they differ only in empty lines
        following = iter(filled)
        return [next(following) if text else "" for text in reference.texts]
    if len(texts) + column.empty_at_end == size:  # its last outputs are empty
        return texts + [""] * (size - len(texts))
    raise DragomanError(
        "evaluation.lengths-differ",
        path=column.path,
        size=column.counted(),
        reference=reference.path,
        reference_size=reference.counted(),
    )


def check_in_step(column: SegmentFile, texts: Sequence[str], reference: SegmentFile, notify: Notify) -> None:
    """Check that no lost line has put the later ones beside the wrong reference, hidden by a stray or empty one.

    Files of one length are still scored, as other tools score them.
    """
    if not (column.sources and reference.sources) and (number := _first_slip(texts, reference.texts)):
        where = {"place": reference.place(number), "reference": reference.path}
        if len(column.texts) != len(texts):
            raise DragomanError(Message("evaluation.out-of-step", **where).about(column.path))
        notify(Message("evaluation.scored-out-of-step", **where).about(column.path))


def _first_slip(texts: Sequence[str], references: Sequence[str]) -> int | None:
    runs: Counter[int] = Counter()
    for at, text in enumerate(texts):
        to_beat = Indel.normalized_similarity(text, references[at]) + _CLEARLY_BETTER
        near = range(max(at - _FURTHEST_SLIP, 0), min(at + _FURTHEST_SLIP + 1, len(references)))
        better = (other - at for other in near if Indel.normalized_similarity(text, references[other]) > to_beat)
        runs = Counter({slip: runs[slip] + 1 for slip in better})
        if _SLIPPED_LINES in runs.values():
            return at + 2 - _SLIPPED_LINES
    return None


def _numbered(sources: Sequence[str]) -> list[tuple[str, int]]:
    """Pair each source with how often it has come before, which tells repeats apart."""
    seen: Counter[str] = Counter()
    keys = []
    for source in sources:
        keys.append((source, seen[source]))
        seen[source] += 1
    return keys
