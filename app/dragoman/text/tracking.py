"""Tracked changes in a text, and finding the insertions and deletions that turn one text into another."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from enum import Enum, auto
from itertools import groupby
from typing import NamedTuple

import regex
from rapidfuzz.distance import Indel

from dragoman.text.tagged import Part, Tag, TagKind, Text

# A word, or one character of anything else. Scripts without spaces are compared character by character.
PIECE = regex.compile(r"(?V1s)[\w--[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]]+|\X")

TRACKED_NOTE = "It has tracked changes, which are shown as accepted."  # stored with a unit, so it never changes

Decisions = Mapping[str, bool]  # whether each change was accepted, by its key


class ChangeAuthor(NamedTuple):
    """Who signs the tracked changes that are written, and when."""

    name: str
    time: datetime  # in UTC, to the second


class TrackedChange(NamedTuple):
    """An insertion or a deletion. One that came with a file has a key, by which a decision on it is stored."""

    is_deletion: bool
    key: str = ""
    author: str = ""
    time: float | None = None


class TrackedPart(NamedTuple):
    """Words or a tag, with the changes that it is part of. What one person inserted, another may have deleted."""

    part: Part
    changes: tuple[TrackedChange, ...] = ()

    @property
    def is_deleted(self) -> bool:
        return any(change.is_deletion for change in self.changes)


TrackedText = tuple[TrackedPart, ...]

_OWN_INSERTION, _OWN_DELETION = TrackedChange(is_deletion=False), TrackedChange(is_deletion=True)


class Fate(Enum):
    SAME = auto()
    REMOVED = auto()
    ADDED = auto()
    UNSEEN = auto()  # it is in the old text, and takes no part in the comparison


class ComparedAtom(NamedTuple):
    """What became of a character or a tag, with its places in the old and the new. A place that it lacks is -1."""

    fate: Fate
    old: int
    new: int


class _Piece(NamedTuple):
    name: Hashable
    places: range


def untracked(text: Text) -> TrackedText:
    return tuple(map(TrackedPart, text.parts()))


def joined_parts(parts: Iterable[TrackedPart]) -> TrackedText:
    """Join neighbouring strings that are part of the same changes."""
    joined: list[TrackedPart] = []
    for (changes, is_words), run in groupby(parts, lambda each: (each.changes, isinstance(each.part, str))):
        some = list(run)
        joined += [TrackedPart("".join(str(each.part) for each in some), changes)] if is_words else some
    return tuple(joined)


def as_accepted(text: Iterable[TrackedPart]) -> Text:
    return Text.of(each.part for each in text if not each.is_deleted)


def changes_in(text: TrackedText) -> dict[TrackedChange, Text]:
    """Return the changes that came with the file, in reading order, each with what it inserts or deletes."""
    changes = dict.fromkeys(change for each in text for change in each.changes if change.key)
    return {change: Text.of(each.part for each in text if change in each.changes) for change in changes}


def decided(text: TrackedText, decisions: Decisions) -> TrackedText:
    """Return the text with these of its changes accepted or rejected."""
    return joined_parts(
        TrackedPart(part, tuple(change for change in changes if change.key not in decisions))
        for part, changes in text
        if not any(decisions.get(change.key) is change.is_deletion for change in changes)
    )


def decided_together(text: TrackedText) -> list[list[TrackedChange]]:
    """Group the changes that came with the file. What one person deleted and inserted in its place goes together."""
    groups = {change: [change] for change in changes_in(text)}
    for author in {change.author for change in groups}:
        own = ([change for change in each.changes if change.key and change.author == author] for each in text)
        for _, run in groupby(own, bool):
            changes = list(dict.fromkeys(change for some in run for change in some))
            if len({change.is_deletion for change in changes}) == 2:
                joined = list(dict.fromkeys(each for change in changes for each in groups[change]))
                groups |= dict.fromkeys(joined, joined)
    return [group for change, group in groups.items() if change == group[0]]


def after_rejecting(base: TrackedText, text: Text, changes: Sequence[TrackedChange]) -> Text:
    """Return an edited text with these changes of its base rejected.

    Deleted words do not come back where they have been typed again, or where their replacement has been typed over.
    """
    edited = with_edits(base, text)
    for _, run in groupby(edited, lambda each: bool(each.changes)):
        parts = list(run)
        places = [at for at, each in enumerate(parts) if set(each.changes) & set(changes)]
        typed = [at for at, each in enumerate(parts) if each.changes == (_OWN_INSERTION,)]
        if places and typed and any(change.is_deletion for change in changes):
            deleted, new = (
                "".join(str(parts[at].part) for at in some).strip()
                for some in ([at for at in places if parts[at].is_deleted], typed)
            )
            is_typed_over = any(_OWN_DELETION in parts[at].changes for at in places)
            if is_typed_over or new == deleted or any(places[0] < at < places[-1] for at in typed):
                return text
    return as_accepted(decided(edited, {change.key: False for change in changes}))


def with_edits(base: TrackedText, text: Text) -> TrackedText:
    """Return the base with the edits that turn it into the text, as changes without a key."""
    old = [TrackedPart(atom, each.changes) for each in base for atom in _atoms([each.part])]
    new = list(_atoms(text.parts()))
    parts = []
    for fate, was, now in compare([None if it.is_deleted else _name(it.part) for it in old], list(map(_name, new))):
        if fate is Fate.ADDED:
            parts.append(TrackedPart(new[now], (_OWN_INSERTION,)))
        elif fate is Fate.REMOVED:
            parts.append(TrackedPart(old[was].part, (*old[was].changes, _OWN_DELETION)))
        else:
            parts.append(old[was])
    return joined_parts(parts)


def compare(old: Sequence[Part | None], new: Sequence[Part | None]) -> Iterator[ComparedAtom]:
    """Compare two sequences of single characters and tags, word by word. None stands for what cannot be seen.

    A pair of tags stays, or is removed or added with all that it holds, so any choice among the changes leaves pairs
    whole. Tags are matched before words, so a tag is written twice only if it has passed another.
    """
    old_places, new_places = ([at for at, atom in enumerate(side) if atom is not None] for side in (old, new))
    one, other = (_Side([atom for atom in side if atom is not None]) for side in (old, new))
    reached = 0
    for fate, was, now in _compared(one, range(len(one.atoms)), other, range(len(other.atoms))):
        if fate is not Fate.ADDED:
            yield from (ComparedAtom(Fate.UNSEEN, at, -1) for at in range(reached, old_places[was]))
            reached = old_places[was] + 1
        yield ComparedAtom(fate, -1 if was < 0 else old_places[was], -1 if now < 0 else new_places[now])
    yield from (ComparedAtom(Fate.UNSEEN, at, -1) for at in range(reached, len(old)))


class _Side:
    def __init__(self, atoms: list[Part]) -> None:
        self.atoms = atoms
        self._ends: dict[int, int] = {}
        opened: list[tuple[int, int]] = []
        for at, tag in enumerate(atoms):
            if isinstance(tag, Tag) and tag.kind is TagKind.OPEN:
                opened.append((tag.number, at))
            elif isinstance(tag, Tag) and tag.kind is TagKind.CLOSE and tag.number in dict(opened):
                while (start := opened.pop())[0] != tag.number:
                    pass
                self._ends[start[1]] = at

    def tags(self, within: range) -> list[_Piece]:
        """Return the outermost tags. A pair is one piece, with all that it holds."""
        found, at = [], within.start
        while at < within.stop:
            end = self._ends.get(at, at) + 1
            if isinstance(self.atoms[at], Tag):
                found.append(_Piece((self.atoms[at], end > at + 1), range(at, end)))
            at = end
        return found

    def words(self, within: range) -> list[_Piece]:
        """Return words and single characters. A tag here has no counterpart, so its name equals no other."""
        pieces: list[_Piece] = []
        start = within.start
        for tag in [*(each.places for each in self.tags(within)), range(within.stop, within.stop)]:
            plain = "".join(map(str, self.atoms[start : tag.start]))
            pieces += (_Piece(it[0], range(start + it.start(), start + it.end())) for it in PIECE.finditer(plain))
            if tag:
                pieces.append(_Piece((id(self), tag.start), tag))
            start = tag.stop
        return pieces


def _compared(old: _Side, was: range, new: _Side, now: range) -> Iterator[ComparedAtom]:
    old_tags, new_tags = old.tags(was), new.tags(now)
    old_start, new_start = was.start, now.start
    for is_equal, before, after in stretches([it.name for it in old_tags], [it.name for it in new_tags]):
        for (_, one), (_, other) in zip(old_tags[before], new_tags[after], strict=True) if is_equal else ():
            yield from _compared_words(old.words(range(old_start, one[0])), new.words(range(new_start, other[0])))
            yield ComparedAtom(Fate.SAME, one[0], other[0])
            if len(one) > 1:
                yield from _compared(old, one[1:-1], new, other[1:-1])
                yield ComparedAtom(Fate.SAME, one[-1], other[-1])
            old_start, new_start = one.stop, other.stop
    yield from _compared_words(old.words(range(old_start, was.stop)), new.words(range(new_start, now.stop)))


def _compared_words(old: list[_Piece], new: list[_Piece]) -> Iterator[ComparedAtom]:
    found = list(stretches([it.name for it in old], [it.name for it in new]))
    # Changed words with only a space between them read better as one change.
    joining = [
        (is_equal and not (0 < at < len(found) - 1 and [it.name for it in old[was]] == [" "]), was, now)
        for at, (is_equal, was, now) in enumerate(found)
    ]
    for is_equal, run in groupby(joining, lambda stretch: stretch[0]):
        slices = list(run)
        before = [at for _, was, _ in slices for piece in old[was] for at in piece.places]
        after = [at for _, _, now in slices for piece in new[now] for at in piece.places]
        if is_equal:
            yield from (ComparedAtom(Fate.SAME, *places) for places in zip(before, after, strict=True))
        else:
            yield from (ComparedAtom(Fate.REMOVED, at, -1) for at in before)
            yield from (ComparedAtom(Fate.ADDED, -1, at) for at in after)


def stretches(old: Sequence[Hashable], new: Sequence[Hashable]) -> Iterator[tuple[bool, slice, slice]]:
    """Yield the stretches of an edit: whether each is unchanged, and where it lies in the old and the new."""
    codes: dict[Hashable, int] = {}
    one, other = ([codes.setdefault(name, len(codes)) for name in side] for side in (old, new))
    for is_equal, run in groupby(Indel.opcodes(one, other), lambda step: step.tag == "equal"):
        steps = list(run)
        first, last = steps[0], steps[-1]
        yield is_equal, slice(first.src_start, last.src_end), slice(first.dest_start, last.dest_end)


def _atoms(parts: Iterable[Part]) -> Iterator[Part]:
    for part in parts:
        yield from part if isinstance(part, str) else [part]


def _name(atom: Part) -> Part:
    return atom if isinstance(atom, str) else Tag(atom.kind, atom.number)
