"""Which of a file's texts goes with which of the reference's segments."""

from collections import Counter
from collections.abc import Sequence

from rapidfuzz.distance import Indel

from dragoman.evaluation.columns import Column
from dragoman_messages.errors import DragomanError
from dragoman_messages.progress import Notify

# So many lines in a row do not fit their neighbours' references better by chance.
_SLIPPED_LINES, _CLEARLY_BETTER, _FURTHEST_SLIP = 5, 0.1, 2
_ADVICE = "Each segment needs a line of its own, in the same order; leave a line empty where there is no translation."


def lined_up(column: Column, reference: Column, notify: Notify) -> list[str]:
    """A text for each of the reference's segments: by source where both have one, and otherwise by place."""
    if column.sources and reference.sources:
        by_source = dict(zip(_numbered(column.sources), column.texts, strict=True))
        missing = sum(key not in by_source for key in _numbered(reference.sources))
        if missing == len(reference.sources):
            raise DragomanError(f"{column.path}: none of its sources is in {reference.path}")
        if missing:
            notify(f"{column.path} lacks {missing:,} of the segments of {reference.path}, which count as left empty.")
        return [by_source.get(key, "") for key in _numbered(reference.sources)]
    texts, size = column.texts, len(reference.texts)
    if len(texts) == size:
        return texts
    filled = list(filter(None, texts))
    if len(filled) == sum(map(bool, reference.texts)):  # they differ only in empty lines
        following = iter(filled)
        return [next(following) if text else "" for text in reference.texts]
    if len(texts) + column.empty_at_end == size:  # its last outputs are empty
        return texts + [""] * (size - len(texts))
    raise DragomanError(
        f"{column.path} has {len(texts):,} {column.unit}s, but {reference.path} has {size:,} {reference.unit}s. "
        + _ADVICE
    )


def check_in_step(column: Column, texts: Sequence[str], reference: Column, notify: Notify) -> None:
    """A lost line puts all later ones beside the wrong reference, and a stray or an empty one may hide that.

    Files of one length are still scored, as other tools score them.
    """
    if not (column.sources and reference.sources) and (number := _first_slip(texts, reference.texts)):
        message = f"{column.path}: from about {reference.unit} {number:,} it is out of step with {reference.path}."
        if len(column.texts) != len(texts):
            raise DragomanError(f"{message} {_ADVICE}")
        notify(f"{message} Its scores are too low.")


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
    """Each with how often it has come before, which tells repeats apart."""
    seen: Counter[str] = Counter()
    keys = []
    for source in sources:
        keys.append((source, seen[source]))
        seen[source] += 1
    return keys
