"""Making a target's tags safe to write, whatever a person or a model did to them."""

from collections import Counter
from collections.abc import Collection, Iterable

from dragoman.text.tagged import ADDED_TAGS, Part, Tag, TagKind, Text


def is_well_nested(text: Text) -> bool:
    open_pairs: list[int] = []
    for tag in text.tags:
        if tag.kind is TagKind.OPEN:
            open_pairs.append(tag.number)
        elif tag.kind is TagKind.CLOSE and (not open_pairs or open_pairs.pop() != tag.number):
            return False
    return not open_pairs


def well_nested(target: Text, allowed: Iterable[Tag], divisible: Collection[int] = ()) -> Text:
    """Return the target with only allowed tags, well nested, and none twice but divisible pairs and breaks.

    Where two pairs overlap, the inner one ends with the outer and, if it is divisible, starts again after it.
    Formatting that the translator added is always allowed, and divisible.
    """
    if not target.tags:
        return target
    known = {(tag.number, tag.is_paired): tag for tag in allowed if tag.kind is not TagKind.CLOSE}
    if added := {(tag.number, True): ADDED_TAGS[tag.label].numbered(tag.number) for tag in target.tags if tag.is_added}:
        known, divisible = added | known, {*divisible, *(number for number, _ in added.keys() - known.keys())}
    closings_left = Counter(tag.number for tag in target.tags if tag.kind is TagKind.CLOSE)
    parts: list[Part] = []
    open_pairs: list[Tag] = []
    used: set[Tag] = set()
    for part in target.parts():
        if isinstance(part, str):
            parts.append(part)
        elif (tag := known.get((part.number, part.is_paired))) is None:
            continue
        elif part.kind is TagKind.CLOSE:
            closings_left[tag.number] -= 1
            if tag in open_pairs:
                depth = open_pairs.index(tag)
                parts += [inner.as_kind(TagKind.CLOSE) for inner in reversed(open_pairs[depth:])]
                open_pairs[depth:] = [inner for inner in open_pairs[depth + 1 :] if inner.number in divisible]
                parts += open_pairs[depth:]
        elif tag not in open_pairs and (tag not in used or tag.number in divisible or tag.kind is TagKind.BREAK):
            used.add(tag)
            parts.append(tag)
            if tag.is_paired and closings_left[tag.number]:
                open_pairs.append(tag)
            elif tag.is_paired:
                parts.append(tag.as_kind(TagKind.CLOSE))
    return Text.of([*parts, *(tag.as_kind(TagKind.CLOSE) for tag in reversed(open_pairs))])


def with_required_tags(target: Text, source: Text, divisible: Collection[int] = ()) -> Text:
    """Append any missing tag that would take content with it: a field, a note, a link."""
    present = {tag.number for tag in target.tags}
    missing = [
        tag
        for tag in source.tags
        if tag.number not in present and tag.number not in divisible and tag.kind is not TagKind.BREAK
    ]
    return Text.of([*target.parts(), *missing]) if missing else target
