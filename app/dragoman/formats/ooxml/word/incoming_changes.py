"""The tracked changes that a Word file came with: listing them, and accepting or rejecting them."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from datetime import UTC, datetime

from dragoman.formats.elements import attribute
from dragoman.formats.ooxml.package import OfficePackage
from dragoman.formats.ooxml.word.atoms import DELETIONS, INSERTIONS, atoms_of
from dragoman.text.markup import Element, local, namespace, remove
from dragoman.text.tracking import Decisions, TrackedChange, TrackedPart

# Word tracks no changes in comments or building blocks.
_STORIES = ("footnotes", "endnotes", "header", "footer")
_OF_WORDS = {"r", "del", "proofErr", "rPr", "t", "delText", "softHyphen", "lastRenderedPageBreak"}
_RESTORED = {"delText": "t", "delInstrText": "instrText"}


class WordStories:
    """A Word file's paragraphs in which changes can be tracked, by part. Those in a deleted text box are left out."""

    def __init__(self, file: bytes | OfficePackage) -> None:
        self.package = package = OfficePackage(file) if isinstance(file, bytes) else file
        self.main = package.main_part("document", "Word")
        self.w = w = namespace(package.root(self.main))
        self.restored: set[Element] = set()  # the runs of deletions that were rejected
        self.paragraphs = {
            part: [
                paragraph
                for paragraph in package.root(part).iter(w + "p")
                if next(paragraph.iterancestors(*(w + name for name in DELETIONS)), None) is None
            ]
            for part in (self.main, *package.related(self.main, *_STORIES))
        }

    def has_marks(self, paragraph: Element) -> bool:
        """Tell whether any of a paragraph's content is a tracked change."""
        marks = paragraph.iter(*(self.w + name for name in (*INSERTIONS, *DELETIONS, "rPrChange")))
        return any(next(mark.iterancestors(self.w + "pPr"), None) is None for mark in marks)

    def marked(self) -> Iterator[tuple[str, int, Element]]:
        """Yield the paragraphs that have tracked changes, each after its part and its place there."""
        for part, paragraphs in self.paragraphs.items():
            yield from ((part, at, each) for at, each in enumerate(paragraphs) if self.has_marks(each))

    def accept_all(self) -> None:
        """Accept the changes within paragraphs. Those to rows and to the paragraphs themselves stay."""
        for part, _, paragraph in self.marked():
            self.package.edited.add(part)
            atoms = atoms_of(paragraph)
            for run in {atom.run for atom in atoms if atom.run is not None}:
                remove(run.find(f"{self.w}rPr/{self.w}rPrChange"))
            deletions = [atom.element for atom in atoms if local(atom.element.tag) in DELETIONS]
            self.settle(dict.fromkeys([*deletions, *(mark for atom in atoms for mark in atom.insertions)], True))

    def decide(self, decisions: Decisions) -> None:
        for part, at, paragraph in self.marked() if decisions else ():
            self.package.edited.add(part)
            marks = changes_of(paragraph, part, at).items()
            self.settle({mark: decisions[change.key] for mark, change in marks if change.key in decisions})

    def settle(self, marks: Mapping[Element, bool]) -> None:
        """Accept or reject each of these insertions, deletions and changes of formatting."""
        for mark, is_accepted in marks.items():
            name, parent = local(mark.tag), mark.getparent()
            assert parent is not None
            if name == "rPrChange" and not is_accepted:
                parent[:] = list(mark[0])
            elif name == "rPrChange" or is_accepted is (name in DELETIONS):
                parent.remove(mark)
            else:
                if name in DELETIONS:
                    self.restored.update(mark)
                    for text in list(mark.iter(*(self.w + each for each in _RESTORED))):
                        text.tag = self.w + _RESTORED[local(text.tag)]
                for child in list(mark):
                    mark.addprevious(child)
                parent.remove(mark)


def changes_of(paragraph: Element, part: str, at: int) -> dict[Element, TrackedChange]:
    """Return the change that each mark is part of, where it inserts or deletes nothing but words.

    Word begins a new mark wherever the formatting changes, so neighbours by one author at one time are one change.
    """
    changes: dict[Element, TrackedChange] = {}
    before: Iterable[Element] = ()
    for _, marks in _characters(paragraph):
        for mark in marks:
            if mark not in changes and _holds_only_words(mark):
                change = TrackedChange(local(mark.tag) == "del", "", attribute(mark, "author"), _time_of(mark))
                name = ascii((part, at, len(changes), change, "".join(map(str, mark.itertext()))))
                own = change._replace(key=hashlib.blake2b(name.encode(), digest_size=8).hexdigest())
                alike = (changes[it] for it in before if it in changes and changes[it]._replace(key="") == change)
                changes[mark] = next(alike, own)
        before = marks
    return changes


def tracked_characters(paragraph: Element, part: str, at: int) -> list[TrackedPart]:
    """Return a paragraph's characters with the changes that can be decided on. Other changes count as accepted."""
    changes = changes_of(paragraph, part, at)
    return [
        TrackedPart(character, tuple(changes[mark] for mark in marks if mark in changes))
        for character, marks in _characters(paragraph)
        if not any(local(mark.tag) in DELETIONS and mark not in changes for mark in marks)
    ]


def _characters(paragraph: Element) -> Iterator[tuple[str, tuple[Element, ...]]]:
    for atom in atoms_of(paragraph):
        name = local(atom.element.tag)
        if name == "t" and isinstance(atom.name, str):
            yield atom.name, atom.insertions
        elif name in DELETIONS:
            texts = atom.element.iterfind("{*}r/{*}delText")
            yield from ((character, (*atom.insertions, atom.element)) for it in texts for character in it.text or "")


def _holds_only_words(mark: Element) -> bool:
    inside = (*mark, *mark.iterfind("{*}r/*"), *mark.iterfind("{*}del/*"), *mark.iterfind("{*}del/{*}r/*"))
    return local(mark.tag) in ("ins", "del") and all(local(each.tag) in _OF_WORDS for each in inside)


def _time_of(mark: Element) -> float | None:
    with suppress(ValueError):
        return datetime.fromisoformat(attribute(mark, "date")).replace(tzinfo=UTC).timestamp()
    return None
