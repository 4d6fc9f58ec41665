"""Other tools' inline codes as tags, numbered so that a target's tags are those of its source."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from dragoman.text.tagged import Part, Tag, TagKind, Text


class InlineCode(NamedTuple):
    kind: TagKind
    label: str = ""
    pairing: str = ""  # shared by the two ends of a pair
    link: str = ""  # shared by its counterpart on the other side, where the file says which that is
    native: str = ""


Segment = Sequence[str | InlineCode]

_CLUES: tuple[Callable[[InlineCode], object], ...] = (
    lambda code: (code.link, code.label, code.native),
    lambda code: (code.label, code.native) if _is_markup(code.native) else id(code),
    lambda code: code.link,
)


def linked(source: Segment, target: Segment) -> tuple[Text, Text]:
    """Return both sides as texts with tags, matching codes by native markup, then by link, and then by order.

    Markup outranks a link, as some tools number each side's codes afresh.
    """
    source, target = _with_lone_ends_unpaired(source), _with_lone_ends_unpaired(target)
    free, wanted = _starts(source), _starts(target)
    source_numbers = {at: number for number, at in enumerate(free, 1)}
    target_numbers: dict[int, int] = {}
    for clues in _CLUES:
        offered: dict[object, list[int]] = {}
        for at, code in reversed(free.items()):
            offered.setdefault((code.kind is TagKind.OPEN, clues(code)), []).append(at)
        for at, code in wanted.items():
            if at not in target_numbers and (places := offered.get((code.kind is TagKind.OPEN, clues(code)))):
                del free[places[-1]]
                target_numbers[at] = source_numbers[places.pop()]
    own = [at for at in wanted if at not in target_numbers]
    target_numbers |= {at: number for number, at in enumerate(own, len(source_numbers) + 1)}
    return _text(source, source_numbers), _text(target, target_numbers)


def _is_markup(native: str) -> bool:
    """Tell whether it is more than a name or number, such as pt5 or {1}, which each side may give out anew."""
    return not native.isalnum() and any(map(str.isalpha, native))


def _starts(segment: Segment) -> dict[int, InlineCode]:
    return {
        at: part for at, part in enumerate(segment) if isinstance(part, InlineCode) and part.kind is not TagKind.CLOSE
    }


def _with_lone_ends_unpaired(segment: Segment) -> Segment:
    """Turn into anchors the codes of formatting that began or ends in another segment."""
    opened: dict[str, list[int]] = {}
    lone = []
    for at, part in enumerate(segment):
        if isinstance(part, InlineCode) and part.kind is TagKind.OPEN:
            opened.setdefault(part.pairing, []).append(at)
        elif isinstance(part, InlineCode) and part.kind is TagKind.CLOSE:
            if opened.get(part.pairing):
                opened[part.pairing].pop()
            else:
                lone.append(at)
    unpaired = set(lone).union(*opened.values())
    return [
        part._replace(kind=TagKind.ANCHOR) if at in unpaired and isinstance(part, InlineCode) else part
        for at, part in enumerate(segment)
    ]


def _text(segment: Segment, numbers: dict[int, int]) -> Text:
    parts: list[Part] = []
    opened: dict[str, list[Tag]] = {}
    for at, part in enumerate(segment):
        if isinstance(part, str):
            parts.append(part)
        elif part.kind is TagKind.CLOSE:
            parts.append(opened[part.pairing].pop().as_kind(TagKind.CLOSE))
        else:
            parts.append(tag := Tag(part.kind, numbers[at], part.label))
            if part.kind is TagKind.OPEN:
                opened.setdefault(part.pairing, []).append(tag)
    return Text.of(parts)
