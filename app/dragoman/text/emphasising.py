"""Turning bold, italic and the like on or off in a target. A position counts characters and tags alike."""

from collections.abc import Iterator
from typing import NamedTuple

import regex

from dragoman.text.emphasis import Emphasis, added_tag
from dragoman.text.tagged import Part, Tag, TagKind, Text

_OPPOSITES = {Emphasis.SUPERSCRIPT: Emphasis.SUBSCRIPT, Emphasis.SUBSCRIPT: Emphasis.SUPERSCRIPT}
_WORD = regex.compile(r"[\w--[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]]+", regex.VERSION1)


class Selected(NamedTuple):
    """A text, and the positions of the selection or the cursor in it."""

    text: Text
    start: int
    end: int


def toggled(selected: Selected, emphasis: Emphasis, source: Text, addable: Emphasis) -> Selected | None:
    """Turn formatting off where the selection has it, and otherwise on. Return None if no tag could give it.

    A pair of the source's that the target still lacks is used before one is added. With nothing selected, it applies
    to the word that the cursor is inside, or else to what is typed next.
    """
    text, start, end = selected
    if start == end and emphasis not in _OPPOSITES:
        letters = "".join(atom if isinstance(atom, str) else " " for atom in _atoms(text))
        start, end = next((it.span() for it in _WORD.finditer(letters) if it.start() < start < it.end()), (start, end))
    if start < end:
        return _toggled(Selected(text, start, end), emphasis, source, addable)
    # A letter stands in for what will be typed.
    atoms = _atoms(text)
    atoms.insert(start, "x")
    if not (changed := _toggled(Selected(Text.of(atoms), start, start + 1), emphasis, source, addable)):
        return None
    atoms = _atoms(changed.text)
    del atoms[changed.start]
    return Selected(Text.of(atoms), changed.start, changed.start)


def _toggled(selected: Selected, emphasis: Emphasis, source: Text, addable: Emphasis) -> Selected | None:
    for opening in _pairs_giving(emphasis, selected.text):
        if _is_within(*selected, opening):
            return switched(*selected, opening, on=False)
    present = {tag.number for tag in selected.text.tags}
    usable = [tag for tag in _pairs_giving(emphasis, source) if tag.number not in present]
    usable += [added_tag(emphasis)] if emphasis in addable else []
    if usable and emphasis in _OPPOSITES:
        selected = switched(*selected, added_tag(_OPPOSITES[emphasis]), on=False)
    return switched(*selected, usable[0], on=True) if usable else None


def _pairs_giving(emphasis: Emphasis, text: Text) -> list[Tag]:
    """Return the opening tags of a text's pairs that give just this formatting, the translator's own among them."""
    labels = (added_tag(emphasis).label, str(emphasis.name).lower())
    return list(dict.fromkeys(opening.at(0) for opening, _ in text.pairs() if opening.label in labels))


def _is_within(text: Text, start: int, end: int, opening: Tag) -> bool:
    """Tell whether a pair holds all the words between two positions."""
    atoms = _atoms(text)
    inside = [held for at, atom, held in _held(atoms, opening) if start <= at < end and _is_letter(atom)]
    return bool(inside) and all(inside)


def switched(text: Text, start: int, end: int, opening: Tag, *, on: bool) -> Selected:
    """Put the stretch between two positions into a pair, or take it out.

    The pair is closed and opened again wherever it would overlap another, so a well-nested text stays so.
    """
    atoms = _atoms(text)
    kept = [(at, atom, on if start <= at < end else held) for at, atom, held in _held(atoms, opening)]
    whole = _pairs_held_whole(kept)
    result: list[Part] = []
    chosen: list[int] = []
    is_open = False
    for index, (at, atom, held) in enumerate(kept):
        is_wanted = held and (index in whole or not (isinstance(atom, Tag) and atom.is_paired))
        if is_wanted != is_open:
            result.append(opening if is_wanted else opening.as_kind(TagKind.CLOSE))
            is_open = is_wanted
        chosen += [len(result)] if start <= at < end else []
        result.append(atom)
    result += [opening.as_kind(TagKind.CLOSE)] if is_open else []
    return Selected(Text.of(result), chosen[0], chosen[-1] + 1) if chosen else Selected(text, start, end)


def _atoms(text: Text) -> list[Part]:
    return [atom for part in text.parts() for atom in (part if isinstance(part, str) else [part])]


def _is_letter(atom: Part) -> bool:
    return isinstance(atom, str) and not atom.isspace()


def _held(atoms: list[Part], opening: Tag) -> Iterator[tuple[int, Part, bool]]:
    """Yield all but the pair's own tags, each with its position and whether the pair holds it."""
    is_open = False
    for at, atom in enumerate(atoms):
        if isinstance(atom, Tag) and atom.is_paired and atom.number == opening.number:
            is_open = atom.kind is TagKind.OPEN
        else:
            yield at, atom, is_open


def _pairs_held_whole(kept: list[tuple[int, Part, bool]]) -> set[int]:
    """Return the indexes of the ends of those other pairs that lie in one held stretch."""
    whole: set[int] = set()
    opened: dict[int, int] = {}
    for index, (_, atom, held) in enumerate(kept):
        if not held:
            opened.clear()
        elif isinstance(atom, Tag) and atom.kind is TagKind.OPEN:
            opened[atom.number] = index
        elif isinstance(atom, Tag) and atom.kind is TagKind.CLOSE and atom.number in opened:
            whole |= {opened.pop(atom.number), index}
    return whole
