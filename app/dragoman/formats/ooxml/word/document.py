"""Word documents and templates."""

import re
from collections.abc import Iterator
from copy import deepcopy

from dragoman.formats.document import Slot
from dragoman.formats.ooxml.drawings import is_drawing_paragraph
from dragoman.formats.ooxml.elements import attribute
from dragoman.formats.ooxml.office import OfficeDocument
from dragoman.formats.ooxml.word.bindings import BoundControl, store_properties
from dragoman.formats.ooxml.word.drop_caps import join_drop_caps
from dragoman.formats.ooxml.word.fields import Field, InstructionText
from dragoman.formats.ooxml.word.language import adapt_settings, adapt_story, adapt_styles
from dragoman.formats.ooxml.word.reading import ParagraphReader
from dragoman.formats.ooxml.word.styles import WordStyles
from dragoman.formats.ooxml.word.writing import ParagraphWriter, WordParagraph
from dragoman.formats.runs.languages import TargetLanguage
from dragoman.formats.runs.paragraphs import Value, coded
from dragoman.formats.runs.passages import Piece
from dragoman.text.markup import Element, local, namespace

_STORIES = ("footnotes", "endnotes", "header", "footer", "comments", "glossaryDocument")
_WITHOUT_TEXT = {"", "tcPr", "trPr", "tblGrid", "sectPr", "rPr", "spPr", "del", "moveFrom", "docPartPr"}
_VML = "{urn:schemas-microsoft-com:vml}"
# Attributes that people read, and for some the most that Word accepts.
_ATTRIBUTES = {
    "docPr": ("title", "descr"), "hyperlink": ("tooltip",), "tblCaption": ("val",), "tblDescription": ("val",),
    "listItem": ("displayText",), "listEntry": ("val",), "statusText": ("val",), "helpText": ("val",),
}  # fmt: skip
_LIMITS = {"hyperlink": 255, "listEntry": 50, "statusText": 138, "helpText": 255}


class _ListLabel(Value):
    """Such as "Article %1"."""

    _LEVELS = re.compile(r"(?P<number>%[1-9])")

    def _read(self, text: str) -> list[Piece]:
        return coded(text, self._LEVELS)


class WordDocument(OfficeDocument):
    def __init__(self, data: bytes) -> None:
        super().__init__(data)
        self._main = self.package.main_part("document", "Word")
        self._w = namespace(self.package.root(self._main))
        self._stories = list(dict.fromkeys([self._main, *self.package.related(self._main, *_STORIES)]))
        styles = next(map(self.package.root, self.package.related(self._main, "styles")), None)
        self._styles = WordStyles(styles, self._w, self.languages)
        self._writer = ParagraphWriter(self._w)
        self._text_boxes: list[tuple[Element, Element]] = []  # each with its copy for older programs
        self._controls: list[BoundControl] = []
        self._drop_caps = [cap for part in self._stories for cap in join_drop_caps(self.package.root(part))]

    def read(self) -> Iterator[Slot]:
        for part in filter(self.is_new, self._stories):
            yield from self._read(part, self.package.root(part), part, [], "")
            yield from self.read_graphics(part)
        yield from self._read_list_labels()

    def prepare(self, target: TargetLanguage) -> None:
        paragraphs = [each for each in self.paragraphs if isinstance(each, WordParagraph)]
        untranslated = {each.element for each in paragraphs if not each.is_translated and each.has_letters}
        for part in self._stories:
            root = self.package.root(part)
            self._writer.note_ids(root)
            adapt_story(root, target, untranslated)
            self._controls += map(BoundControl, root.iter("{*}dataBinding"))
        self.package.edited.update(self._stories)
        for kinds, adapt in ((("styles", "stylesWithEffects"), adapt_styles), (("settings",), adapt_settings)):
            for part in self.package.related(self._main, *kinds):
                adapt(self.package.root(part), target)
                self.package.edited.add(part)
        for value in self.paragraphs:
            if isinstance(value, Value) and value.name == "descr" and value.is_changed:
                _repeat_description(value)

    def finish(self) -> None:
        for cap in self._drop_caps:
            cap.restore()
        for control in self._controls:
            control.store(self.package, self._main)
        changed = [each for each in self.paragraphs if isinstance(each, WordParagraph) and each.is_translated]
        store_properties(changed, self.package)
        boxes = {box for paragraph in changed for box in paragraph.element.iterancestors("{*}txbxContent")}
        for box, copy in self._text_boxes:
            if box in boxes:
                picture_ids = [each.get("id", "") for each in copy.iter("{*}docPr")]
                copy[:] = map(deepcopy, box)
                for picture, number in zip(copy.iter("{*}docPr"), picture_ids, strict=False):
                    picture.set("id", number)
                self._writer.renumber(copy)

    def _read(self, part: str, parent: Element, within: str, fields: list[Field], table_style: str) -> Iterator[Slot]:
        for element in parent:
            if element.tag == self._w + "p":
                yield from self._read_paragraph(part, element, self.next_address(within), fields, table_style)
            elif local(element.tag) not in _WITHOUT_TEXT:
                yield from self._read_element(part, element, within, fields, table_style)

    def _read_element(
        self, part: str, element: Element, within: str, fields: list[Field], table_style: str
    ) -> Iterator[Slot]:
        name = local(element.tag)
        if is_drawing_paragraph(element):
            yield from self.offer(self.drawing_paragraph(part, element), self.next_address(within))
            return
        if name == "Fallback" and self._is_copy(element):
            return
        yield from self._read_attributes(part, element, within)
        if name == "tbl":
            table_style = attribute(element.find(f"{self._w}tblPr/{self._w}tblStyle"), "val")
        elif name in ("txbxContent", "footnote", "endnote", "comment", "docPartBody"):
            fields, table_style = [], ""
        self.skipped.count(name in ("altChunk", "subDoc"), "embedded document")
        if len(element) and name != "hyperlink":
            yield from self._read(part, element, within, fields, table_style)

    def _read_attributes(self, part: str, element: Element, within: str) -> Iterator[Slot]:
        name = local(element.tag)
        names = _ATTRIBUTES.get(name, ())
        if element.tag.startswith(_VML):
            names = ("alt", "string")
        elif name == "cNvPr" and next(element.iterancestors("{*}wgp", "{*}wpc"), None) is not None:
            names = _ATTRIBUTES["docPr"]
        for key in element.keys() if names else ():
            if local(key) in names:
                value = Value(part, element, str(key), _LIMITS.get(name))
                yield from self.offer(value, self.next_address(within), if_worded=True)

    def _read_paragraph(
        self, part: str, element: Element, address: str, fields: list[Field], table_style: str
    ) -> Iterator[Slot]:
        reader = ParagraphReader(element, self._styles, table_style, fields)
        self.skipped.count(reader.has_hidden_text, "paragraph with hidden text", "paragraphs with hidden text")
        yield from self.offer(WordParagraph(part, element, reader.pieces, self._writer), address)
        for codes in reader.instructions:
            if text := InstructionText.within(part, codes):
                yield from self.offer(text, self.next_address(f"{address}/{'entry' if text.is_quoted else 'prompt'}"))
        for nested in reader.nested:
            yield from self._read_element(part, nested, f"{address}/{self._identity(nested)}", [], "")

    def _identity(self, nested: Element) -> str:
        """A name for a picture, box or link that holds however a translation orders those of its paragraph."""
        if local(nested.tag) == "hyperlink":
            return attribute(nested, "id") + attribute(nested, "anchor")
        named = nested.iter("{*}docPr", self._w + "id", self._w + "name", _VML + "*")
        names = (each.get("id") or attribute(each, "val") for each in named if local(each.tag) != "shapetype")
        picture = nested.find("./*/{*}graphic/*/*/{*}blipFill/{*}blip")
        return next(filter(None, names), local(nested.tag)) + attribute(picture, "embed")

    def _is_copy(self, fallback: Element) -> bool:
        """Whether it only repeats, for older programs, the shapes before it. Their text is then shown once."""
        choice = next(fallback.itersiblings("{*}Choice", preceding=True), None)
        if choice is None:
            return False
        boxes, copies = (each.findall(".//{*}txbxContent") for each in (choice, fallback))
        if len(boxes) != len(copies) or (not copies and fallback.find(f".//{self._w}p") is not None):
            return False
        self._text_boxes += zip(boxes, copies, strict=True)
        return True

    def _read_list_labels(self) -> Iterator[Slot]:
        w = self._w
        for part in self.package.related(self._main, "numbering"):
            root = self.package.root(part)
            users = [*self._stories, *self.package.related(self._main, "styles")]
            used = {each.get(w + "val") for user in users for each in self.package.root(user).iter(w + "numId")}
            lists = [each for each in root.iterchildren(w + "num") if each.get(w + "numId") in used]
            kinds = {attribute(each.find(w + "abstractNumId"), "val") for each in lists}
            lists += [each for each in root.iterchildren(w + "abstractNum") if each.get(w + "abstractNumId") in kinds]
            for level in (level for each in lists for level in each.iter(w + "lvl")):
                label = level.find(w + "lvlText")
                if label is not None and attribute(level.find(w + "numFmt"), "val") != "bullet":
                    yield from self.offer(_ListLabel(part, label, w + "val"), self.next_address(part), if_worded=True)


def _repeat_description(value: Value) -> None:
    """Word stores a picture's alternative text up to three times."""
    run = next(value.element.iterancestors("{*}r"), value.element)
    for element in run.iter("{*}cNvPr", _VML + "*"):
        for name in ("descr", "alt"):
            if element.get(name) == value.source:
                element.set(name, value.target)
