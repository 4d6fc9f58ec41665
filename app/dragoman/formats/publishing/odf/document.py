"""ODT, ODS and ODP files, with the charts and documents embedded in them."""

from collections.abc import Iterator
from posixpath import basename, dirname, join

import regex

from dragoman.formats.document import Slot
from dragoman.formats.publishing.odf.names import (
    DC,
    DRAW,
    FORM,
    ITS_TRANSLATE,
    META,
    OFFICE,
    PRESENTATION,
    SVG,
    TABLE,
    TEXT,
)  # fmt: skip
from dragoman.formats.publishing.odf.paragraph import OdfParagraph
from dragoman.formats.publishing.odf.styles import Styles, default_language, set_language, turn
from dragoman.formats.publishing.packages import Place, XmlPackage
from dragoman.formats.runs.languages import TargetLanguage
from dragoman.formats.runs.paragraphs import Paragraph, Value
from dragoman.text.markup import Element
from dragoman_models.errors import DragomanError

_PARAGRAPHS = {f"{TEXT}p", f"{TEXT}h"}
_STRINGS = {
    *(SVG + name for name in ("title", "desc")),
    *(DC + name for name in ("title", "subject", "description")),
    *(PRESENTATION + name for name in ("header-decl", "footer-decl")),
    *(
        TEXT + name
        for name in ("title", "subject", "description", "keywords", "text-input", "placeholder", "ruby-text")
    ),
    *(TEXT + name for name in ("index-title-template", "bookmark-ref", "reference-ref", "sequence-ref")),
    *(f"{TEXT}note-continuation-notice-{way}" for way in ("forward", "backward")),
    f"{META}keyword",
}
_ATTRIBUTES = {
    **{
        FORM + name: (f"{FORM}label", f"{FORM}title") for name in ("button", "checkbox", "radio", "fixed-text", "frame")
    },
    **{TABLE + name: (f"{TABLE}title",) for name in ("help-message", "error-message")},
    f"{TEXT}alphabetical-index-mark": (f"{TEXT}string-value", f"{TEXT}key1", f"{TEXT}key2"),
    f"{TEXT}alphabetical-index-mark-start": (f"{TEXT}key1", f"{TEXT}key2"),
    f"{TEXT}toc-mark": (f"{TEXT}string-value",),
}
_OTHER_SCRIPTS = regex.compile(r"[\p{L}--[\p{Latin}\p{Greek}\p{Cyrillic}]]", regex.VERSION1)
_HIDDEN = "passage of hidden text", "passages of hidden text"
_DELETED = "deleted paragraph", "deleted paragraphs"
_MARKED = "passage marked as not to be translated", "passages marked as not to be translated"
_FORMULAS = "formula that shows text", "formulas that show text"


class OpenDocument(XmlPackage):
    def __init__(self, data: bytes) -> None:
        super().__init__(data)
        manifest = "META-INF/manifest.xml"  # not parsed, as OpenOffice wrote it without its namespace
        if manifest in self.archive and b"encryption-data" in self.archive.read(manifest):
            raise DragomanError("it is encrypted; save a copy without the password")
        if self.root("content.xml").tag != f"{OFFICE}document-content":
            raise DragomanError("it is damaged: its part content.xml is not OpenDocument")
        parts = (name for name in self.archive.names if basename(name) in ("content.xml", "styles.xml"))
        # An embedded formula's content is MathML.
        parts = (name for name in parts if self.root(name).tag.startswith(OFFICE))
        self._parts = sorted(parts, key=lambda name: (dirname(name), name))
        self._parts += ["meta.xml"] * ("meta.xml" in self.archive)
        self._styles: dict[str, Styles] = {}

    def slots(self, target_language: str | None) -> Iterator[Slot]:
        sample = ""
        for part in self._parts:
            shared = join(dirname(part), "styles.xml")
            direct = self.guesses.setdefault(f"{part} styles", {})
            self._styles[part] = Styles(self.root(part), self.root(shared) if shared in self.archive else None, direct)
            for slot in self.read(part):
                sample += slot.unit.source.plain if len(sample) < 5000 else ""
                yield slot
        # The default language is that of Western scripts alone.
        if "styles.xml" in self.archive and len(_OTHER_SCRIPTS.findall(sample)) < len(sample) / 5:
            self.source_language = default_language(self.root("styles.xml"))
        content = self.root("content.xml")
        self.skipped.count(len(content.findall(f".//{DRAW}object-ole")), "embedded object")
        self.skipped.count(len(content.findall(f"*/{OFFICE}spreadsheet/{TABLE}table")), "sheet name")

    def places(self, root: Element) -> Iterator[Place]:
        for element in root.iter(*_PARAGRAPHS, *_STRINGS, *_ATTRIBUTES):
            yield from ((element, name) for name in _ATTRIBUTES.get(element.tag, (None,)))

    def paragraph(self, part: str, place: Place) -> Paragraph | None:
        element, attribute = place
        if not (attribute or element.text or len(element)) or self._is_left_alone(element, self._styles[part]):
            return None
        if element.tag in _PARAGRAPHS:
            paragraph = OdfParagraph(part, element, self._styles[part])
            self.skipped.count(paragraph.hidden, *_HIDDEN)
            return paragraph
        # Any other cross-reference shows a number, or words that the program supplies.
        shows_copy = element.get(f"{TEXT}reference-format", "text") in ("text", "caption", "category-and-value")
        return Value(part, element, attribute) if shows_copy else None

    def adapt(self, source_language: str, target_language: str) -> None:
        source, target = (
            TargetLanguage.of(target_language, source_language),
            TargetLanguage.of(source_language, target_language),
        )
        for part in self._parts:
            set_language(self.root(part), source, target)
            if target.turns:
                turn(self.root(part), target)
            for language in self.root(part).iterfind(f"{OFFICE}meta/{DC}language"):
                language.text = target.tag
        self.edited.update(self._parts)

    def _is_left_alone(self, element: Element, styles: Styles) -> bool:
        cell = element.getparent()
        if cell is not None and cell.get(f"{TABLE}formula"):
            self.skipped.count(cell.get(f"{OFFICE}value-type") == "string", *_FORMULAS)
            return True
        if cell is not None and cell.get(f"{OFFICE}value-type", "string") not in ("string", "void"):
            return True
        for holder in (element, *element.iterancestors()):
            if holder.get(f"{PRESENTATION}placeholder") == "true":
                return True
            is_hidden = holder.tag in _PARAGRAPHS and styles.hides(holder)
            reason = _HIDDEN if is_hidden or holder.get(f"{TEXT}display") == "none" else None
            reason = _MARKED if holder.get(ITS_TRANSLATE) == "no" else reason
            if holder.tag == f"{TEXT}tracked-changes" or reason:
                is_comment = cell is not None and cell.tag == f"{OFFICE}change-info"
                self.skipped.count(not is_comment, *(reason or _DELETED))
                return True
        return False
