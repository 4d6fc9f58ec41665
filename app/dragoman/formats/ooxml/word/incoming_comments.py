"""The comments that a Word file came with: who wrote each, and which of the file's units it stands at."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rapidfuzz.distance import Indel

from dragoman.formats.document import Slot
from dragoman.formats.elements import attribute
from dragoman.formats.ooxml.word.atoms import atoms_of
from dragoman.formats.ooxml.word.document import WordDocument
from dragoman.formats.ooxml.word.incoming_changes import WordStories
from dragoman.formats.places import PlaceKind
from dragoman.formats.reading import Original
from dragoman.formats.runs.paragraphs import Paragraph
from dragoman.formats.units import Unit
from dragoman.text.markup import Element, local


class IncomingComment(NamedTuple):
    author: str
    date: str
    text: str
    addresses: frozenset[str]  # of its own units
    about: str  # the address of the unit in which it begins, or of the one before
    offset: int  # there, not counting spaces


class ParagraphUnits(WordDocument):
    """Knows which units each paragraph gives."""

    def __init__(self, data: bytes) -> None:
        super().__init__(data)
        self._units: defaultdict[Element | None, list[Unit]] = defaultdict(list)
        self._stories_read = WordStories(self.package)
        for _ in self.slots(None):
            pass

    def offer(
        self, paragraph: Paragraph, address: str, *, if_worded: bool = False, element: Element | None = None
    ) -> Iterator[Slot]:
        for slot in super().offer(paragraph, address, if_worded=if_worded, element=element):
            self._units[getattr(paragraph, "element", None)].append(slot.unit)
            yield slot

    def units_of(self, part: str, at: int) -> list[Unit]:
        return self._units[self._stories_read.paragraphs[part][at]]

    def comments(self) -> Iterator[IncomingComment]:
        starts = self._comment_starts()
        for part in self.package.related(self.main, "comments"):
            for comment in self.package.root(part).iter("{*}comment"):
                if units := [unit for each in comment.iter() for unit in self._units.get(each, ())]:
                    yield IncomingComment(
                        attribute(comment, "author"),
                        attribute(comment, "date"),
                        "\n".join(unit.source.spaced().strip() for unit in units),
                        frozenset(unit.address for unit in units),
                        *starts.get(attribute(comment, "id"), ("", 0)),
                    )

    def _comment_starts(self) -> dict[str, tuple[str, int]]:
        starts: dict[str, tuple[str, int]] = {}
        latest: list[Unit] = []
        for paragraph in (each for story in self._stories_read.paragraphs.values() for each in story):
            units = self._units[paragraph]
            latest = units or latest
            if next(paragraph.iter("{*}commentRangeStart", "{*}commentReference"), None) is None:
                continue
            letters: list[str] = []
            offsets: dict[str, int] = {}
            for atom in atoms_of(paragraph):
                if (name := local(atom.element.tag)) in ("commentRangeStart", "commentReference"):
                    offsets.setdefault(attribute(atom.element, "id"), len(letters))
                elif name == "t" and atom.character.strip():
                    letters.append(atom.character)
            for number, offset in offsets.items() if latest else ():
                starts.setdefault(number, _place_in(latest, "".join(letters), offset))
        return starts


def comments_in(file: Original) -> list[IncomingComment]:
    if not any(unit.place.kind is PlaceKind.COMMENT for unit in file.units):
        return []
    return list(ParagraphUnits(file.data).comments())


def new_comments(earlier: Sequence[IncomingComment], later: Sequence[IncomingComment]) -> list[IncomingComment]:
    """Return those that the earlier file lacks. They are known by author and date, as Word numbers them anew."""
    left, texts = Counter((each.author, each.date) for each in earlier), {each.text for each in earlier}
    new = []
    for comment in sorted(later, key=lambda each: each.text not in texts):
        left[comment.author, comment.date] -= 1
        if left[comment.author, comment.date] < 0:
            new.append(comment)
    return new


def _place_in(units: Sequence[Unit], letters: str, offset: int) -> tuple[str, int]:
    """Find a paragraph's letter in its units, which lack some of them, such as the results of fields."""
    texts = ["".join(unit.source.plain.split()) for unit in units]
    blocks = (each for each in Indel.opcodes(letters, "".join(texts)).as_matching_blocks() if each.a <= offset)
    offset = max((each.b + min(offset - each.a, each.size) for each in blocks), default=0)
    for unit, text in zip(units[:-1], texts, strict=False):
        if offset < len(text):
            return unit.address, offset
        offset -= len(text)
    return units[-1].address, offset
