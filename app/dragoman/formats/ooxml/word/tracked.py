"""Comparing a revised Word file with the one that came in, and writing the differences as tracked changes."""

from collections import Counter
from collections.abc import Hashable, Iterator
from copy import deepcopy
from itertools import count, groupby
from typing import NamedTuple

from lxml import etree

from dragoman.formats.elements import attribute
from dragoman.formats.ooxml.word.atoms import DELETIONS, PROPERTIES, WordAtom, atoms_of, content_of
from dragoman.formats.ooxml.word.complex_fields import FIELD_CONTAINERS, as_complex_field
from dragoman.formats.ooxml.word.incoming_changes import WordStories
from dragoman.formats.ooxml.word.styles import WordStyles
from dragoman.formats.runs.formatting import FONTS
from dragoman.text.markup import XML_SPACE, Element, local, remove, text_of
from dragoman.text.tagged import Tag, TagKind
from dragoman.text.tracking import ChangeAuthor, Decisions, Fate, compare
from dragoman_messages.errors import DragomanError

_DELETED = {"t": "delText", "instrText": "delInstrText"}
_COMMENT_MARKS = ("commentRangeStart", "commentRangeEnd", "commentReference")
# A move is tracked as a deletion and an insertion, and Word allows no second copy of these.
_UNIQUE = {
    "footnoteReference", "endnoteReference", "drawing", "pict", "object", "AlternateContent", "sdt", "oMath",
    "oMathPara", "ffData", "customXml",
}  # fmt: skip


class MergedWordFile(NamedTuple):
    data: bytes
    rejected: bytes  # the same file with the reviser's changes rejected
    bound: tuple[str, ...] = ()  # the changed words in controls that Word fills from stored data, which is not tracked


class _Edit(NamedTuple):
    fate: Fate
    atom: WordAtom
    restyled_as: Element | None = None  # the revised run, where it looks otherwise


def merge_revision(
    original: bytes, revised: bytes, decisions: Decisions, reviser: ChangeAuthor | None
) -> MergedWordFile:
    """Return the revised file with the original's undecided changes and, given a reviser, the edits tracked.

    The result is read back: accepting the reviser's changes must give the revised text, and rejecting them the
    original's.
    """
    base, result = _decided(original, decisions), WordStories(revised)
    merger, merged = _Merger(base, result, reviser), []
    for part, paragraphs in base.paragraphs.items():
        if len(paragraphs) != len(result.paragraphs.get(part, ())):
            raise DragomanError("revising.other-paragraphs")
        for at, (old, new) in enumerate(zip(paragraphs, result.paragraphs[part], strict=True)):
            if base.has_marks(old) or (reviser and etree.tostring(old) != etree.tostring(new)):
                if reviser:
                    merger.unfold_moved_fields(old, new, part)
                before, after = merger.appearance(old, with_marks=True), merger.appearance(new)
                if merger.merge(old, new):
                    result.package.edited.add(part)
                    merged.append((part, at, before, after))
    if not merged:
        return MergedWordFile(revised, revised)
    data = result.package.saved()
    written = WordStories(data)
    wrong = [(part, at) for part, at, _, after in merged if not merger.looks_like(written.paragraphs[part][at], after)]
    bound = tuple(_in_bound_controls(result, merger.own_ids))
    if reviser:
        for part in result.package.edited:
            marks = written.package.root(part).iter(*(written.w + name for name in ("ins", "del", "rPrChange")))
            written.settle({mark: False for mark in marks if attribute(mark, "id") in merger.own_ids})
        written.package.edited.update(result.package.edited)
        wrong += [
            (part, at)
            for part, at, before, _ in merged
            if merger.appearance(written.paragraphs[part][at], with_marks=True) != before
        ]
    for part, at in wrong:
        raise DragomanError("revising.not-proven", opening=text_of(result.paragraphs[part][at])[:40])
    return MergedWordFile(data, written.package.saved() if reviser else data, bound)


def _in_bound_controls(stories: WordStories, ids: set[str]) -> Iterator[str]:
    w = stories.w
    for part in stories.paragraphs:
        for control in stories.package.root(part).iter(w + "sdt"):
            is_bound = control.find("{*}sdtPr/{*}dataBinding") is not None
            if is_bound and any(attribute(mark, "id") in ids for mark in control.iter(w + "ins", w + "del")):
                yield "".join(map(text_of, control.iter(w + "t")))


def decided_file(data: bytes, decisions: Decisions) -> bytes:
    """Return the file with these of its changes accepted or rejected."""
    return _decided(data, decisions).package.saved() if decisions else data


def _decided(data: bytes, decisions: Decisions) -> WordStories:
    stories = WordStories(data)
    stories.decide(decisions)
    return stories


class _Merger:
    def __init__(self, base: WordStories, result: WordStories, reviser: ChangeAuthor | None) -> None:
        self._w, self._base, self._result, self._reviser = base.w, base, result, reviser
        styles = next(map(base.package.root, base.package.related(base.main, "styles")), None)
        self._styles = WordStyles(styles, base.w, Counter())
        roots = [side.package.root(part) for side in (base, result) for part in side.paragraphs]
        taken = (element.get(base.w + "id", "") for root in roots for element in root.iter(base.w + "*"))
        self._ids = map(str, count(max((int(it) for it in taken if it.isdecimal() and len(it) < 10), default=0) + 1))
        self.own_ids: set[str] = set()  # of the reviser's changes
        self._restored_looks: set[Hashable] = set()

    def appearance(self, paragraph: Element, *, with_marks: bool = False) -> list[tuple[Hashable, ...]]:
        """Return what can be seen of a paragraph, each thing with its look and, if wanted, others' changes to it."""
        shown: list[tuple[Hashable, ...]] = []
        for atom, look in self._with_looks(paragraph):
            authors = tuple(attribute(mark, "author") for mark in atom.insertions) if with_marks else ()
            if with_marks and local(atom.element.tag) in DELETIONS:
                shown.append((text_of(atom.element), attribute(atom.element, "author"), authors))
            elif atom.name:
                shown.append((atom.name, look, authors))
        return shown

    def looks_like(self, paragraph: Element, wanted: list[tuple[Hashable, ...]]) -> bool:
        """Tell whether a paragraph shows what is wanted. Words whose deletion was rejected keep their own look."""
        shown = self.appearance(paragraph)
        return len(shown) == len(wanted) and all(
            one == other or (one[0] == other[0] and one[1] in self._restored_looks)
            for one, other in zip(shown, wanted, strict=True)
        )

    def unfold_moved_fields(self, old: Element, new: Element, part: str) -> None:
        """Rewrite the simple fields and links that were moved, added or removed, as no mark can go around them."""
        if all(next(each.iter(*(self._w + name for name in FIELD_CONTAINERS)), None) is None for each in (old, new)):
            return
        before, after = self._with_looks(old), self._with_looks(new)
        moved = {atom.name for fate, atom, _ in self._edits(before, after) if fate in (Fate.ADDED, Fate.REMOVED)}
        for stories, atoms in ((self._base, before), (self._result, after)):
            for atom, _ in atoms:
                if atom.edge is TagKind.OPEN and atom.name in moved and local(atom.element.tag) in FIELD_CONTAINERS:
                    as_complex_field(atom.element, stories.package, part)

    def merge(self, old: Element, new: Element) -> bool:
        """Rewrite the revised paragraph as the old one with its edits. Return False where it can stay as it is."""
        before, after = self._with_looks(old), self._with_looks(new)
        edits = list(self._edits(before, after))
        is_same = all(it.fate in (Fate.SAME, Fate.UNSEEN) and it.restyled_as is None for it in edits)
        if is_same and not self._base.has_marks(old):
            return False
        for fate, atom, _ in edits if self._reviser else ():
            if fate in (Fate.ADDED, Fate.REMOVED) and _UNIQUE & {local(it.tag) for it in (atom.element, *atom.element)}:
                raise DragomanError("revising.cannot-track-move", opening=text_of(new)[:40])
        known = {attribute(atom.element, "id") for atom, _ in before if local(atom.element.tag) in _COMMENT_MARKS}
        comments = [
            _Edit(Fate.UNSEEN, atom._replace(insertions=()))
            for atom, _ in after
            if local(atom.element.tag) in _COMMENT_MARKS and attribute(atom.element, "id") not in known
        ]
        starts = [edit for edit in comments if local(edit.atom.element.tag) == "commentRangeStart"]
        self._write(new, [*starts, *edits, *(edit for edit in comments if edit not in starts)])
        return True

    def _with_looks(self, paragraph: Element) -> list[tuple[WordAtom, Hashable]]:
        """Return a paragraph's atoms, each with its formatting. Spaces and marks have none, and hidden text no name."""
        w, found = self._w, list[tuple[WordAtom, Hashable]]()
        paragraph_style = attribute(paragraph.find(f"{w}pPr/{w}pStyle"), "val")
        for run, atoms in groupby(atoms_of(paragraph), lambda atom: atom.run):
            style = self._styles.of_run(None if run is None else run.find(w + "rPr"), {}, paragraph_style, "")
            look = frozenset(each for each in style.style.key if each[0] not in (*FONTS, "rPrChange"))
            for atom in atoms:
                is_text = bool(atom.character) and atom.element.tag == w + "t"
                if is_text and style.is_hidden:
                    found.append((atom._replace(name=None), None))
                else:
                    found.append((atom, look if is_text and not atom.character.isspace() else None))
        return found

    def _edits(
        self, before: list[tuple[WordAtom, Hashable]], after: list[tuple[WordAtom, Hashable]]
    ) -> Iterator[_Edit]:
        for fate, was, now in compare([atom.name for atom, _ in before], [atom.name for atom, _ in after]):
            if fate is not Fate.SAME:
                yield _Edit(fate, after[now][0]._replace(insertions=()) if fate is Fate.ADDED else before[was][0])
                continue
            (old, look), (new, new_look) = before[was], after[now]
            if isinstance(old.name, Tag):
                # The revised one has the text boxes and descriptions that are inside it.
                yield _Edit(fate, old._replace(element=new.element))
            elif look == new_look or old.run is None:
                yield _Edit(fate, old)
            elif old.run in self._base.restored:
                self._restored_looks.add(look)
                yield _Edit(fate, old)
            elif old.run.find(f"{self._w}rPr/{self._w}rPrChange") is None:
                yield _Edit(fate, old, new.run)
            else:
                # A run has room for one change of formatting, and that is another person's.
                yield from (_Edit(Fate.REMOVED, old), _Edit(Fate.ADDED, new._replace(insertions=())))

    def _write(self, paragraph: Element, edits: list[_Edit]) -> None:
        parents = [_emptied(paragraph)]
        edits = edits if self._reviser else [edit for edit in edits if edit.fate is not Fate.REMOVED]

        def wrapping(edit: _Edit) -> Hashable:
            is_apart = edit.atom.run is None and not edit.atom.insertions
            return (
                id(edit) if is_apart else (edit.fate in (Fate.ADDED, Fate.REMOVED) and edit.fate, edit.atom.insertions)
            )

        for _, group in groupby(edits, wrapping):
            stretch = list(group)
            fate, first, _ = stretch[0]
            if first.edge is TagKind.OPEN:
                parents[-1].append(first.element)
                parents.append(_emptied(content_of(first.element)))
                continue
            if first.edge is TagKind.CLOSE:
                parents.pop()
                continue
            parent = parents[-1]
            for insertion in first.insertions:
                parent = etree.SubElement(parent, insertion.tag)
                parent.attrib.update(insertion.items())
                parent.set(self._w + "id", next(self._ids))
            if self._reviser and fate in (Fate.ADDED, Fate.REMOVED):
                parent = self._mark(parent, "ins" if fate is Fate.ADDED else "del")
            for (run, restyled_as), same_run in groupby(stretch, lambda edit: (edit.atom.run, edit.restyled_as)):
                atoms = [edit.atom for edit in same_run]
                if run is None:
                    parent.extend(atom.element for atom in atoms)
                else:
                    self._write_run(parent, run, restyled_as, atoms, fate)

    def _write_run(
        self, parent: Element, like: Element, restyled_as: Element | None, atoms: list[WordAtom], fate: Fate
    ) -> None:
        w = self._w
        run = etree.SubElement(parent, like.tag)
        run.attrib.update(like.items())
        own = like.find(w + "rPr")
        native = own if restyled_as is None else restyled_as.find(w + "rPr")
        properties = etree.SubElement(run, w + "rPr")
        properties.extend(map(deepcopy, () if native is None else native))
        for change in properties.findall(w + "rPrChange"):
            change.set(w + "id", next(self._ids))
            if fate is Fate.ADDED or restyled_as is not None:
                remove(change)
        if self._reviser and restyled_as is not None:
            earlier = etree.SubElement(self._mark(properties, "rPrChange"), w + "rPr")
            earlier.extend(map(deepcopy, () if own is None else own))
        if not len(properties):
            remove(properties)
        for element, same in groupby(atoms, lambda atom: atom.element):
            if text := "".join(atom.character for atom in same):
                etree.SubElement(run, element.tag, {XML_SPACE: "preserve"}).text = text
            else:
                run.append(element)
        for text_element in list(run.iter(*(w + name for name in _DELETED))) if fate is Fate.REMOVED else ():
            text_element.tag = w + _DELETED[local(text_element.tag)]

    def _mark(self, parent: Element, name: str) -> Element:
        assert self._reviser
        w, number = self._w, next(self._ids)
        self.own_ids.add(number)
        date = self._reviser.time.strftime("%Y-%m-%dT%H:%M:%SZ")
        return etree.SubElement(
            parent, w + name, {w + "id": number, w + "author": self._reviser.name, w + "date": date}
        )


def _emptied(container: Element) -> Element:
    container[:] = [each for each in container if local(each.tag) in PROPERTIES]
    return container
