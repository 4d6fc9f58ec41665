"""EPUB 2 and 3: the pages in reading order, the table of contents, and the title and description."""

from collections.abc import Iterator
from posixpath import dirname, join, normpath
from urllib.parse import unquote

from dragoman.formats.document import Slot
from dragoman.formats.elements import TextHolder, is_inside
from dragoman.formats.places import PlaceKind, UnitPlace
from dragoman.formats.publishing.packages import XmlPackage
from dragoman.formats.publishing.web_page import WebPage
from dragoman.formats.runs.paragraphs import Paragraph, TargetLanguage, Value
from dragoman.formats.textual.html_reader import note_left_alone
from dragoman.text.markup import XML_LANG, Element
from dragoman_messages.errors import DragomanError
from dragoman_models.languages import find_language

_PAGES = ("application/xhtml+xml", "text/html", "image/svg+xml")
_CONTENTS = "application/x-dtbncx+xml"
_ENCRYPTION = "META-INF/encryption.xml"


class Epub(XmlPackage):
    def __init__(self, data: bytes) -> None:
        super().__init__(data)
        rootfile = self.root("META-INF/container.xml").find(".//{*}rootfile[@full-path]")
        if rootfile is None:
            raise DragomanError("publishing.no-contents")
        self._package = rootfile.get("full-path", "")
        package = self.root(self._package)
        items = {item.get("id"): item for item in package.iterfind("{*}manifest/{*}item")}
        order = dict.fromkeys([*(each.get("idref") for each in package.iterfind("{*}spine/{*}itemref")), *items])
        kinds = {self._path(items[name]): items[name].get("media-type") for name in order if name in items}
        self._page_names = [path for path, kind in kinds.items() if kind in _PAGES and path in self.archive]
        contents = [path for path, kind in kinds.items() if kind == _CONTENTS and path in self.archive]
        self._lists = [self._package, *contents]
        self._pages: dict[str, WebPage] = {}
        self._absent = sum(kind in _PAGES and path not in self.archive for path, kind in kinds.items())
        self.source_language = find_language(package.findtext("{*}metadata/{*}language") or "")
        # Fonts may be scrambled in any book; text only in one with DRM.
        encrypted = self.root(_ENCRYPTION).iter("{*}CipherReference") if _ENCRYPTION in self.archive else ()
        if any(unquote(each.get("URI", "")) in self._page_names for each in encrypted):
            raise DragomanError("publishing.drm")

    def slots(self, target_language: str | None) -> Iterator[Slot]:
        for part in self._lists:
            yield from self.read(part)
        for name in self._page_names:
            self._pages[name] = WebPage(self.archive.read(name), book=self)
            yield from self._pages[name].reader.slots(f"{name}#")
        note_left_alone(self, [page.reader for page in self._pages.values()])
        self.skipped.count("publishing.missing-pages", self._absent)

    def places(self, root: Element) -> Iterator[TextHolder]:
        for element in root.iter("{*}title", "{*}description", "{*}subject", "{*}text", "{*}reference"):
            if not is_inside(element, "{*}docAuthor"):
                yield element, "title" if element.tag.endswith("reference") else None

    def paragraph(self, part: str, place: TextHolder) -> Paragraph:
        return Value(part, *place)

    def place_of(self, part: str, holder: TextHolder) -> UnitPlace:
        is_contents = part != self._package or holder[1] is not None
        return UnitPlace(PlaceKind.CONTENTS if is_contents else PlaceKind.PROPERTY)

    def adapt(self, source_language: str, target_language: str) -> None:
        package, target = self.root(self._package), TargetLanguage.of(source_language, target_language)
        if (language := package.find("{*}metadata/{*}language")) is not None:
            language.text = target_language
        for root in map(self.root, self._lists):
            for element in (root, *(element for element, _ in self.places(root))):
                if element.get(XML_LANG):
                    element.set(XML_LANG, target_language)
        if target.changes_direction and package.get("version", "").startswith("3"):
            for spine in package.iterfind("{*}spine"):
                spine.set("page-progression-direction", "rtl" if target.is_right_to_left else "ltr")
        self.edited.update(self._lists)
        self.replaced = {name: page.save(source_language, target_language) for name, page in self._pages.items()}

    def _path(self, item: Element) -> str:
        return normpath(join(dirname(self._package), unquote(item.get("href", ""))))
