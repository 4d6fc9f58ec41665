"""What OpenDocument, InDesign and EPUB files share: a ZIP container with XML parts that hold paragraphs."""

from abc import abstractmethod
from collections.abc import Iterator

from dragoman.formats.archive import Archive
from dragoman.formats.document import Document, Slot
from dragoman.formats.elements import TextHolder
from dragoman.formats.places import UnitPlace
from dragoman.formats.runs.paragraphs import Paragraph, TargetLanguage
from dragoman.text.markup import Element, parse_xml, serialised
from dragoman_messages.message import Message


class XmlPackage(Document):
    def __init__(self, data: bytes) -> None:
        super().__init__(data)
        self.archive = Archive(data)
        self.edited: set[str] = set()  # parts whose trees are to be saved
        self.replaced: dict[str, bytes] = {}
        self._roots: dict[str, Element] = {}
        self._addresses: dict[str, dict[TextHolder, str]] = {}
        self._paragraphs: list[Paragraph] = []

    @abstractmethod
    def places(self, root: Element) -> Iterator[TextHolder]:
        """Yield the places of a part that may hold text, in the order of the file."""

    @abstractmethod
    def paragraph(self, part: str, place: TextHolder) -> Paragraph | None:
        """Read the text at a place, or return None if it is not to be translated."""

    @abstractmethod
    def adapt(self, source_language: str, target_language: str) -> None:
        """Set the language and direction, and add the parts that this changes to `edited` or `replaced`."""

    @abstractmethod
    def place_of(self, part: str, holder: TextHolder) -> UnitPlace:
        """Return where in the document a text stands."""

    @property
    def paragraphs(self) -> list[Paragraph]:
        return self._paragraphs

    def root(self, part: str) -> Element:
        if part not in self._roots:
            self._roots[part] = parse_xml(self.archive.read(part), Message("publishing.its-part", part=part)).getroot()
        return self._roots[part]

    def read(self, part: str) -> Iterator[Slot]:
        places = list(self.places(self.root(part)))
        addresses = self.guesses.get(part) or [f"{part}#{number}" for number in range(1, len(places) + 1)]
        self._addresses[part] = dict(zip(places, addresses, strict=False))
        for place, address in self._addresses[part].items():
            if (paragraph := self.paragraph(part, place)) and paragraph.passages:
                self._paragraphs.append(paragraph)
                yield from paragraph.slots(address, self.place_of(part, place))

    def save(self, source_language: str, target_language: str) -> bytes:
        target = TargetLanguage.of(source_language, target_language)
        for paragraph in self._paragraphs:
            if paragraph.is_changed:
                paragraph.rebuild(target)
                self.edited.add(paragraph.part)
        for part in self.edited:
            # A note or a frame keeps its address wherever in the sentence the translation puts it.
            self.guesses[part] = [self._addresses[part].get(place, "") for place in self.places(self.root(part))]
        self.adapt(source_language, target_language)
        return self.archive.repacked({part: serialised(self.root(part)) for part in self.edited} | self.replaced)
