"""Telling which of a translation's tags stands for which of its source's. Each document numbers its own."""

from collections import Counter
from collections.abc import Sequence
from itertools import product

from dragoman.alignment.aligner import Aligner
from dragoman.alignment.tags import place_tags
from dragoman.text.tagged import Part, Tag, TagKind, Text

_MIN_OVERLAP = 0.5


def with_shared_tags(pairs: Sequence[tuple[Text, Text]], aligner: Aligner) -> list[tuple[Text, Text]]:
    """Give matching tags one number. Drop formatting that only one side has, as it would make a match look whole.

    Where the sorts of tag do not settle it, word alignment does: two links may change places in a translation.
    """
    unsettled = [at for at, pair in enumerate(pairs) if all(text.tags for text in pair) and not _is_plain(*pair)]
    placed = place_tags([(pairs[at][0], Text(pairs[at][1].plain)) for at in unsettled], aligner)
    expected = {at: placement.text for at, placement in zip(unsettled, placed, strict=True)}
    return [_shared(source, target, expected.get(at, source)) for at, (source, target) in enumerate(pairs)]


def _is_plain(source: Text, target: Text) -> bool:
    one, other = (Counter((tag.kind, tag.label) for tag in text.tags) for text in (source, target))
    return one == other and max(one.values()) == 1


def _shared(source: Text, target: Text, expected: Text) -> tuple[Text, Text]:
    offers = []
    for (tag, span), (other, other_span) in product(_spans(expected), _spans(target)):
        distance = abs(span[0] - other_span[0]) + abs(span[1] - other_span[1])
        # Formats have their own names for the same formatting.
        covers_the_same = distance <= (1 - _MIN_OVERLAP) * (span[1] - span[0])
        if tag.kind is other.kind and (tag.label == other.label or covers_the_same or not tag.is_paired):
            offers.append((tag.label != other.label, distance, tag.number, other.number))
    partners: dict[int, int] = {}
    for *_, number, other_number in sorted(offers):
        if other_number not in partners and number not in partners.values():
            partners[other_number] = number
    # A field or a picture is a word of its sentence, with or without a counterpart.
    kept = [tag for tag in source.tags if tag.number in partners.values() or tag.kind is TagKind.CONTENT]
    numbers = {old: new for new, old in enumerate(dict.fromkeys(tag.number for tag in kept), 1)}
    own = [tag.number for tag in target.tags if tag.kind is TagKind.CONTENT and tag.number not in partners]
    target_numbers = {old: numbers[partner] for old, partner in partners.items()}
    target_numbers |= {old: new for new, old in enumerate(own, len(numbers) + 1)}
    return _renumbered(source, numbers), _renumbered(target, target_numbers)


def _spans(text: Text) -> list[tuple[Tag, tuple[int, int]]]:
    lone = [(tag, tag) for tag in text.tags if not tag.is_paired]
    return [(start, (start.offset, end.offset)) for start, end in [*text.pairs(), *lone]]


def _renumbered(text: Text, numbers: dict[int, int]) -> Text:
    """Give tags their new numbers, and drop those that get none."""
    parts: list[Part] = []
    for part in text.parts():
        if isinstance(part, str):
            parts.append(part)
        elif part.number in numbers:
            parts.append(part._replace(number=numbers[part.number]))
        elif Text(text.plain, (part,)).spaced() != text.plain and parts[-1] != " ":
            parts.append(" ")
    return Text.of(parts)
