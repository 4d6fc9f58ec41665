"""Tracked changes in the targets of Trados's and memoQ's files: reading them, deciding on them, and writing ours."""

import hashlib
from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import replace
from itertools import groupby

from lxml import etree

from dragoman.formats.reading import Original
from dragoman.formats.xliff.codes import ALONE, CLOSE, OPEN, Code, Token, write_tokens
from dragoman.formats.xliff.dialect import TrackingDialect
from dragoman.formats.xliff.document import PlacedXliffSegment, Xliff
from dragoman.formats.xliff.packages import XliffPackage
from dragoman.formats.xliff.review_marks import is_change, is_comment
from dragoman.formats.xliff.tagging import Tagging
from dragoman.text.markup import Element, text_of
from dragoman.text.tagged import Part, Tag
from dragoman.text.tracking import (
    ChangeAuthor,
    Decisions,
    Fate,
    TrackedChange,
    TrackedPart,
    TrackedText,
    compare,
    joined_parts,
)
from dragoman_messages.errors import DragomanError


class TrackedXliff:
    """An open XLIFF file, or an archive of them, with the segments in which its dialect can track changes."""

    def __init__(self, original: Original, language: str, data: bytes | None = None) -> None:
        document = original.format.open(original.data if data is None else data)
        assert isinstance(document, Xliff | XliffPackage)
        for _ in document.slots(language):
            pass
        self._document = document
        self._files = document.opened if isinstance(document, XliffPackage) else {"": document}
        self.segments = {
            f"{name}:{place.address}" if name else place.address: place
            for name, file in self._files.items()
            for place in file.places
            if isinstance(place.dialect, TrackingDialect)
        }

    def changes(self) -> dict[Element, TrackedChange]:
        """Return the change that each mark stands for. Its key holds when segments are split or merged."""
        found: dict[Element, TrackedChange] = {}
        seen: Counter[str] = Counter()
        for address, place in self.segments.items():
            for _, marks in _marked(place, place.tagging.target_tokens):
                for mark in marks:
                    if (node := mark.nodes[0]) not in found:
                        author, time = _dialect(place).author_and_time(node)
                        name = ascii((address.rpartition("/")[0], mark.is_deleted, author, time, text_of(node)))
                        seen[name] += 1
                        key = hashlib.blake2b(f"{name}{seen[name]}".encode(), digest_size=8).hexdigest()
                        found[node] = TrackedChange(mark.is_deleted, key, author, time)
        return found

    def targets(self) -> dict[str, TrackedText]:
        """Return the targets that have tracked changes, by address."""
        changes, found = self.changes(), {}
        for address, place in self.segments.items():
            marked = list(_marked(place, place.tagging.target_tokens))
            if any(marks for _, marks in marked):
                deleted = [token for token, marks in marked if any(mark.is_deleted for mark in marks)]
                tags = place.tagging.tags | Tagging(place.tagging.source_tokens, deleted, is_indented=False).tags
                found[address] = joined_parts(
                    TrackedPart(it if isinstance(it, str) else tags[it], tuple(changes[m.nodes[0]] for m in marks))
                    for it, marks in marked
                )
        return found

    def decide(self, decisions: Decisions) -> None:
        """Take out the marks of the changes that have been decided on, and the words that go with them."""
        decided = {node: change for node, change in self.changes().items() if change.key in decisions}
        for node, change in decided.items():
            node.tag = "gone" if decisions[change.key] is change.is_deletion else "unmarked"
        for root in {place.dialect.root for place in self.segments.values()}:
            etree.strip_elements(root, "gone", with_tail=False)
            etree.strip_tags(root, "unmarked")

    def to_bytes(self) -> bytes:
        if isinstance(self._document, XliffPackage):
            return self._document.archive.repacked({name: file.xml.to_bytes() for name, file in self._files.items()})
        return self._document.xml.to_bytes()


def track_changes(original: Original, revised: bytes, language: str, reviser: ChangeAuthor) -> bytes | None:
    """Return the revised file with its differences from the original tracked, or None if its dialect cannot do that.

    The result is read back: accepting the changes must give the revised targets, and rejecting them the original's.
    """
    base = TrackedXliff(original, language)
    if not base.segments:
        return None
    result = TrackedXliff(original, language, revised)
    wanted = {address: str(place.tagging.target) for address, place in result.segments.items()}
    for address, place in result.segments.items():
        if (target := place.segment.target) is not None and _is_edited(base.segments[address], place):
            write_tokens(target, _tracked(base.segments[address], place, reviser), code_points=False)
            _dialect(place).finish_tracking(place.paragraph)
    data = result.to_bytes()
    del result
    written = TrackedXliff(original, language, data).segments
    for address, old in base.segments.items():
        new = written.get(address)
        if not new or str(new.tagging.target) != wanted[address] or not _rejects_to(old, new, reviser):
            raise DragomanError("revising.not-proven", opening=old.tagging.source.spaced()[:40])
    return data


def _dialect(place: PlacedXliffSegment) -> TrackingDialect:
    assert isinstance(place.dialect, TrackingDialect)
    return place.dialect


def _marked(
    place: PlacedXliffSegment, tokens: list[Token], around: tuple[Code, ...] = ()
) -> Iterator[tuple[Token, tuple[Code, ...]]]:
    """Yield a target's text and codes, the deleted ones too, each with the marks of the changes around it."""
    for token in tokens:
        if isinstance(token, str) or not token.is_review_mark:
            yield token, around
        elif is_change(token) and token.edge is ALONE:
            yield from _marked(place, place.dialect.tokens(place.paragraph, token.nodes[0]), (*around, token))
        elif is_change(token):
            around = (*around, token) if token.edge is OPEN else around[:-1]


def _is_edited(old: PlacedXliffSegment, new: PlacedXliffSegment) -> bool:
    # Writing one target gives the paragraph's others the tags of their sources, which is nobody's edit.
    is_frame = old.segment.target is None and not new.tagging.target.plain.strip()
    return not is_frame and old.tagging.target != new.tagging.target


def _atoms(place: PlacedXliffSegment) -> tuple[list[Token], list[Part | None]]:
    """Return a target's characters and codes, and what each is compared as."""
    tagging = place.tagging
    of_source = {tag.number for tag in tagging.source.tags}

    def name(atom: Token) -> Part | None:
        if isinstance(atom, str):
            return atom
        if tag := tagging.tags.get(atom):
            # The numbers of tags that the source lacks depend on which of them are left.
            return Tag(tag.kind, tag.number) if tag.number in of_source else Tag(tag.kind, 0, atom.family + atom.id)
        return None

    atoms = [atom for token in tagging.target_tokens for atom in (token if isinstance(token, str) else [token])]
    return atoms, list(map(name, atoms))


def _tracked(old: PlacedXliffSegment, new: PlacedXliffSegment, reviser: ChangeAuthor) -> list[Token]:
    """Return the old target, with all its marks, and with the edits that make it the new one."""
    (before, old_names), (after, new_names) = _atoms(old), _atoms(new)
    atoms: list[tuple[Fate, Token]] = []
    depth = 0
    for fate, was, now in compare(old_names, new_names):
        atom = after[now] if fate is Fate.ADDED else before[was]
        # A deleted element takes the marks inside it along.
        atoms.append((Fate.REMOVED if depth else fate, atom))
        if fate is Fate.REMOVED and isinstance(atom, Code) and atom.wraps:
            depth += 1 if atom.edge is OPEN else -1
    dialect = _dialect(new)
    tokens: list[Token] = []
    opened: list[Code] = []
    for fate, run in groupby(atoms, lambda each: each[0]):
        stretch = [atom for _, atom in run]
        if fate in (Fate.SAME, Fate.UNSEEN):
            for atom in stretch:
                if isinstance(atom, Code) and atom.wraps:
                    opened = [*opened, atom] if atom.edge is OPEN else opened[:-1]
            tokens += stretch
            continue
        node = dialect.new_change(reviser, is_deletion=fate is Fate.REMOVED)
        mark = Code(OPEN, "mrk", "", (node,), wraps=True, is_review_mark=True)
        stretch = [mark, *stretch, replace(mark, edge=CLOSE)]
        if opened and is_change(opened[-1]) and (fate is Fate.ADDED or not dialect.nests_changes):
            stretch = [replace(opened[-1], edge=CLOSE), *stretch, opened[-1]]
        tokens += stretch
    known = {tuple(atom.nodes[0].items()) for atom in before if isinstance(atom, Code) and is_comment(atom)}
    comments = [
        atom
        for atom in after
        if isinstance(atom, Code) and is_comment(atom) and atom.edge is OPEN
        if tuple(atom.nodes[0].items()) not in known
    ]
    return [*comments, *_tidied(tokens), *(replace(each, edge=CLOSE) for each in reversed(comments))]


def _tidied(tokens: list[Token]) -> list[Token]:
    """Join the characters, and drop the empty pieces that are left where another's insertion was interrupted."""
    tidied: list[Token] = []
    for is_text, run in groupby(tokens, lambda token: isinstance(token, str)):
        for token in ["".join(map(str, run))] if is_text else run:
            last = tidied[-1] if tidied else ""
            is_end = isinstance(token, Code) and is_change(token) and token.edge is CLOSE
            if is_end and isinstance(last, Code) and last.edge is OPEN and is_change(last):
                tidied.pop()
            else:
                tidied.append(token)
    return tidied


def _rejects_to(old: PlacedXliffSegment, new: PlacedXliffSegment, reviser: ChangeAuthor) -> bool:
    rejected = _rejected(new, reviser)
    if old.segment.target is None:
        return not any(isinstance(atom, str) and atom.strip() for atom, _ in rejected)
    return _rejected(old, reviser) == rejected


def _rejected(place: PlacedXliffSegment, reviser: ChangeAuthor) -> list[tuple[Hashable, Hashable]]:
    """Return what a target holds once the reviser's changes are rejected, with other people's changes on it."""
    dialect, ours = _dialect(place), (reviser.name, reviser.time.timestamp())
    atoms: list[tuple[Hashable, Hashable]] = []
    ends: list[tuple[Hashable, Hashable]] = []
    for token, marks in _marked(place, place.tagging.target_tokens):
        signed = [(mark.is_deleted, dialect.author_and_time(mark.nodes[0])) for mark in marks]
        if (False, ours) in signed:
            continue
        others = tuple(each for each in signed if each[1] != ours and (each[0] or dialect.nests_changes))
        if isinstance(token, Code) and token.edge is CLOSE:
            # Pairs that end at one point may do so in any order.
            ends = sorted([*ends, ((token.family, token.id, token.native), others)], key=ascii)
        else:
            names = token if isinstance(token, str) else [(token.edge, token.family, token.id, token.native)]
            atoms += [*ends, *((name, others) for name in names)]
            ends = []
    return atoms + ends
