"""Fitting a translation to a source that has the same wording and other tags."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import groupby

import regex

from dragoman.text.nesting import well_nested
from dragoman.text.tagged import Part, Tag, TagKind, Text
from dragoman.text.words import UNSPACED

_WORD_CHARACTER = rf"[\w--[{UNSPACED}]]"
TOKEN = regex.compile(rf"{_WORD_CHARACTER}+|\S", regex.VERSION1)
_TOKEN_OR_SPACE = regex.compile(rf"{TOKEN.pattern}|\s+", regex.VERSION1)

_Difference = tuple[list[Part], list[Part]]  # what the old source has, and what the new one has in its place


def retagged(target: Text, old: Text, new: Text) -> tuple[Text, bool]:
    """Return the translation of `old` with the tags of `new`, and whether it is sure to be right.

    Words that have become a tag are replaced by it, and the other way round. A new tag is put in only where its place
    is certain. Otherwise it is left out, so that the checks ask for it.
    """
    counterparts, differences = _compared(old, new)
    spelt_out: dict[int, str] = {}
    replacements: list[tuple[str, list[Part]]] = []
    is_sure = True
    for before, after in differences:
        was, now = _plain(before).strip(), _plain(after).strip()
        lost, gained = ([tag for tag in _tags(parts) if not tag.is_paired] for parts in (before, after))
        if was and gained:
            replacements.append((was, _stripped(after)))
        elif now and lost:
            spelt_out[lost[0].number] = now
            is_sure = is_sure and len(lost) == 1
        elif "".join(was.split()) != "".join(now.split()):
            is_sure = False
    parts: list[Part] = []
    for part in target.parts():
        if isinstance(part, str) or part.is_added:
            parts.append(part)
        elif counterpart := counterparts.get(part.number):
            parts.append(counterpart.as_kind(part.kind) if part.is_paired else counterpart)
        else:
            parts.append(spelt_out.get(part.number, " " if part.kind is TagKind.BREAK else ""))
    for words, tags in replacements:
        parts = _replaced(parts, words, tags)
    parts = _with_new_tags(parts, new, {tag.number for tag in counterparts.values()})
    fitted = well_nested(Text.of(parts), new.tags, {tag.number for tag in new.tags if tag.is_paired})
    placed = {tag.number for tag in (*fitted.tags, *counterparts.values())}
    return fitted, is_sure and placed >= {tag.number for tag in new.tags}


def _compared(old: Text, new: Text) -> tuple[dict[int, Tag], list[_Difference]]:
    """Return the new tag for each old number that has one, and where else the two texts differ."""
    if old.plain == new.plain and _places(old) == _places(new):
        pairs = zip(old.tags, new.tags, strict=True)
        return {was.number: now for was, now in pairs if now.kind is not TagKind.CLOSE}, []
    before, after = _tokens(old), _tokens(new)
    old_keys, new_keys = (
        [each if isinstance(each, str) else (each.kind, each.label) for each in side] for side in (before, after)
    )
    counterparts: dict[int, Tag] = {}
    stretches = []
    for action, *bounds in SequenceMatcher(None, old_keys, new_keys, autojunk=len(after) > 2000).get_opcodes():
        was, now = before[bounds[0] : bounds[1]], after[bounds[2] : bounds[3]]
        was_by_kind, now_by_kind = _by_kind(was), _by_kind(now)
        for kind, tags in was_by_kind.items():
            if kind is not TagKind.CLOSE and len(tags) == len(now_by_kind[kind]):
                counterparts |= {tag.number: other for tag, other in zip(tags, now_by_kind[kind], strict=True)}
        if action != "equal":
            stretches.append((was, now))
    taken = {tag.number for tag in counterparts.values()}
    return counterparts, [(_without(was, counterparts), _without(now, taken)) for was, now in stretches]


def _with_new_tags(parts: list[Part], source: Text, known: set[int]) -> list[Part]:
    """Add the new tags whose place is certain: at the text's ends, or round words that the target has too."""
    known = known | {tag.number for tag in _tags(parts)}
    for opening, closing in source.pairs():
        if opening.number not in known:
            inside = source.plain[opening.offset : closing.offset]
            if inside.strip() == source.plain.strip():
                parts = [opening, *parts, closing]
            elif inside.strip() and _plain(parts).count(inside.strip()) == 1:
                parts = _replaced(parts, inside.strip(), [opening, inside.strip(), closing])
    known |= {tag.number for tag in _tags(parts)}
    missing = [tag for tag in source.tags if tag.number not in known]
    leading, trailing = (
        [tag for tag in missing if all(end.offset == edge for end in missing if end.number == tag.number)]
        for edge in (0, len(source.plain))
    )
    return [*leading, *parts, *trailing]


def _replaced(parts: Sequence[Part], words: str, new: Sequence[Part]) -> list[Part]:
    """Replace the words where they first stand as whole words or, failing that, where they first stand at all."""
    joined = list(Text.of(parts).parts())
    whole = rf"(?<!{_WORD_CHARACTER}){regex.escape(words)}(?!{_WORD_CHARACTER})"
    for pattern in (whole, regex.escape(words)):
        for at, part in enumerate(joined):
            if isinstance(part, str) and (found := regex.search(pattern, part, regex.VERSION1)):
                return [*joined[:at], part[: found.start()], *new, part[found.end() :], *joined[at + 1 :]]
    return joined


def _places(text: Text) -> list[tuple[TagKind, int]]:
    return [(tag.kind, tag.offset) for tag in text.tags]


def _tokens(text: Text) -> list[Part]:
    return [
        token for part in text.parts() for token in (_TOKEN_OR_SPACE.findall(part) if isinstance(part, str) else [part])
    ]


def _tags(parts: Iterable[Part]) -> Iterator[Tag]:
    return (part for part in parts if isinstance(part, Tag))


def _plain(parts: Iterable[Part]) -> str:
    return "".join(part for part in parts if isinstance(part, str))


def _by_kind(parts: Iterable[Part]) -> defaultdict[TagKind, list[Tag]]:
    ordered = sorted(_tags(parts), key=lambda tag: tag.kind)
    return defaultdict(list, {kind: list(tags) for kind, tags in groupby(ordered, lambda tag: tag.kind)})


def _without(parts: Iterable[Part], numbers: Iterable[int]) -> list[Part]:
    return [part for part in parts if isinstance(part, str) or part.number not in numbers]


def _stripped(parts: Sequence[Part]) -> list[Part]:
    solid = [at for at, part in enumerate(parts) if isinstance(part, Tag) or part.strip()]
    return list(parts[solid[0] : solid[-1] + 1])
