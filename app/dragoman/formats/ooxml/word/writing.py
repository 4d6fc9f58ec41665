"""Putting a Word paragraph together again, in the target's language and direction."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from copy import deepcopy
from enum import Enum, auto
from itertools import count, filterfalse

import regex
from lxml import etree

from dragoman.formats.ooxml.word.reading import NO_BREAK_HYPHEN, ContainerStart, KeptMarkup, ParagraphReader
from dragoman.formats.ooxml.word.styles import COMPLEX_TWINS, REVISIONS
from dragoman.formats.ooxml.word.wording import FieldCode, Instruction
from dragoman.formats.runs.formatting import Properties, RunStyle
from dragoman.formats.runs.paragraphs import Paragraph, TargetLanguage
from dragoman.formats.runs.passages import NonText, Piece, Words
from dragoman.text.emphasis import Emphasis
from dragoman.text.markup import XML_SPACE, Element, local, namespace
from dragoman.text.words import SOFT_HYPHEN

# Word refuses properties that are out of the schema's order. Those of later versions come before the last.
RUN_ORDER = (
    "ins", "del", "moveFrom", "moveTo", "rStyle", "rFonts", "b", "bCs", "i", "iCs", "caps", "smallCaps", "strike",
    "dstrike", "outline", "shadow", "emboss", "imprint", "noProof", "snapToGrid", "vanish", "webHidden", "color",
    "spacing", "w", "kern", "position", "sz", "szCs", "highlight", "u", "effect", "bdr", "shd", "fitText", "vertAlign",
    "rtl", "cs", "em", "lang", "eastAsianLayout", "specVanish", "oMath", "", "rPrChange",
)  # fmt: skip
_EMPHASES = {
    Emphasis.BOLD: ("b", ""), Emphasis.ITALIC: ("i", ""), Emphasis.UNDERLINE: ("u", "single"),
    Emphasis.SUPERSCRIPT: ("vertAlign", "superscript"), Emphasis.SUBSCRIPT: ("vertAlign", "subscript"),
}  # fmt: skip
_NOT_COPIED = {*REVISIONS, "rtl", "cs", "noProof"}
_CHANGES = (*REVISIONS, "del", "moveFrom", "rPrChange", "pPrChange")
_ELEMENTS = {"\t": "tab", "\n": "br", NO_BREAK_HYPHEN: "noBreakHyphen", SOFT_HYPHEN: "softHyphen"}
_AS_ELEMENT = regex.compile(f"([{''.join(_ELEMENTS)}])")

_L, _R = r"\p{Bidi_Class=L}", r"\p{Bidi_Class=R}\p{Bidi_Class=AL}"
_BACKWARDS = regex.compile(rf"([{_R}](?:[^{_L}{_R}]*+[{_R}])*+\p{{M}}*)")
_FORWARDS = regex.compile(rf"((?<!\d)\d*+{_L}(?:[^{_L}{_R}\d()]*+(?:[{_L}\d]|\([^(){_R}]*+\)))*+\p{{M}}*)")


class _Script(Enum):
    USUAL = auto()
    COMPLEX = auto()
    RIGHT_TO_LEFT = auto()


def language_attribute(target: TargetLanguage) -> str:
    if target.is_complex:
        return "bidi"
    return "eastAsia" if target.is_east_asian else "val"


class WordParagraph(Paragraph):
    def __init__(self, part: str, element: Element, reader: ParagraphReader, writer: "ParagraphWriter") -> None:
        super().__init__(part, reader.pieces, writer.emphases)
        self.element = element
        self.instructions = reader.instructions
        self._writer = writer

    @property
    def is_translated(self) -> bool:
        return super().is_translated or any(instruction.is_changed for instruction in self.instructions)

    @property
    def is_changed(self) -> bool:
        return super().is_changed or any(instruction.is_changed for instruction in self.instructions)

    def rebuild(self, target: TargetLanguage) -> None:
        # A paragraph that changed and still has no word of the target's script is a pseudo-translation.
        needs_script = target.is_right_to_left and self.is_changed and self.has_letters
        is_pseudo = needs_script and not _BACKWARDS.search(self.target)
        self._writer.write(self.element, self.pieces(), target, is_pseudo=is_pseudo)
        for instruction in self.instructions:
            if instruction.is_changed and local(instruction.element.tag) == "fldSimple":
                text = "".join(item.words.text for item in instruction.written() if isinstance(item, FieldCode))
                instruction.element.set(namespace(instruction.element) + "instr", text)


class ParagraphWriter:
    def __init__(self, w: str) -> None:
        self._w = w
        self.emphases = {
            emphasis: {name: etree.Element(w + name, {w + "val": value} if value else {}, nsmap={"w": w.strip("{}")})}
            for emphasis, (name, value) in _EMPHASES.items()
        }
        self._taken_ids: set[str] = set()
        self._free_ids = filterfalse(self._taken_ids.__contains__, map(str, count(1)))
        self._properties: dict[tuple[RunStyle, _Script], Element] = {}
        self._parents: list[Element] = []
        self._wrapper: tuple[Properties, Element, Element] | None = None  # the last revisions, outermost, innermost

    def note_ids(self, story: Element) -> None:
        """Note the ids that a story uses, as every tracked change that is written needs one of its own."""
        found = etree.XPath("//@w:id", namespaces={"w": self._w.strip("{}")}, smart_strings=False)(story)
        self._taken_ids.update(map(str, found if isinstance(found, list) else ()))

    def next_id(self) -> str:
        return next(self._free_ids)

    def renumber(self, copy: Element) -> None:
        for change in copy.iter(*(self._w + name for name in _CHANGES)):
            change.set(self._w + "id", next(self._free_ids))
        bookmarks: dict[str | None, str] = defaultdict(self._free_ids.__next__)
        for end in copy.iter(self._w + "bookmarkStart", self._w + "bookmarkEnd"):
            end.set(self._w + "id", bookmarks[end.get(self._w + "id")])

    def write(self, paragraph: Element, pieces: Sequence[Piece], target: TargetLanguage, *, is_pseudo: bool) -> None:
        self._target, self._is_pseudo = target, is_pseudo
        self._parents = []
        self._enter(paragraph)
        self._write(pieces)

    def _write(self, items: Iterable[object]) -> None:
        for item in items:
            if isinstance(item, Words):
                self._write_words(item)
            elif isinstance(item, NonText):
                self._write(item.markup)
            elif isinstance(item, Instruction):
                self._write(item.written())
            elif isinstance(item, FieldCode):
                self._write_words(item.words, "instrText")
            elif isinstance(item, KeptMarkup):
                self._write_kept(item)
            elif isinstance(item, ContainerStart):
                self._parents[-1].append(item.element)
                self._enter(item.content)
            else:
                self._parents.pop()

    def _enter(self, container: Element) -> None:
        container[:] = [each for each in container if local(each.tag) in ("pPr", "customXmlPr", "fldData")]
        self._parents.append(container)

    def _write_kept(self, kept: KeptMarkup) -> None:
        parent = self._parent(kept.revisions)
        if kept.run is None:
            run = kept.element
            parent.append(run)
        else:
            run = etree.SubElement(parent, self._w + "r")
            run.extend(self._copy(each) for each in kept.run.iterchildren(self._w + "rPr"))
            run.append(kept.element)
        if self._target.changes_direction and not self._target.is_right_to_left:
            for properties in run.iterchildren(self._w + "rPr"):
                etree.strip_elements(properties, self._w + "rtl")

    def _write_words(self, words: Words, name: str = "t") -> None:
        w, own = self._w, words.style.properties
        revisions = {kind: own[kind] for kind in REVISIONS if kind in own}
        for stretch, script in self._by_script(words.text) if words.text else ():
            if (words.style, script) not in self._properties:
                self._properties[words.style, script] = self._run_properties(own, script)
            run = etree.SubElement(self._parent(revisions), w + "r")
            properties = self._properties[words.style, script]
            run.append(self._copy(properties) if "rPrChange" in own else deepcopy(properties))
            for text in filter(None, _AS_ELEMENT.split(stretch)):
                if text in _ELEMENTS:
                    etree.SubElement(run, w + _ELEMENTS[text])
                else:
                    etree.SubElement(run, w + name, {XML_SPACE: "preserve"}).text = text

    def _by_script(self, text: str) -> list[tuple[str, _Script]]:
        """Split a text by script. Word orders words by the direction of their runs, so each script needs its own."""
        target = self._target
        if self._is_pseudo:
            return [(text, _Script.RIGHT_TO_LEFT)]
        if target.is_right_to_left:
            stretches, scripts = _FORWARDS.split(text), (_Script.RIGHT_TO_LEFT, _Script.USUAL)
        elif text.isascii():
            return [(text, _Script.USUAL)]
        else:
            stretches = [text] if target.changes_direction else _BACKWARDS.split(text)
            scripts = (_Script.COMPLEX if target.is_complex else _Script.USUAL, _Script.RIGHT_TO_LEFT)
        return [(stretch, scripts[index % 2]) for index, stretch in enumerate(stretches) if stretch]

    def _run_properties(self, own: Properties, script: _Script) -> Element:
        w = self._w
        elements = {name: deepcopy(each) for name, each in own.items() if name not in _NOT_COPIED}
        if script is not _Script.USUAL:
            elements = {name: each for name, each in elements.items() if name not in COMPLEX_TWINS.values()}
            elements |= {twin: deepcopy(own[name]) for name, twin in COMPLEX_TWINS.items() if name in own}
            if "sz" in own and "szCs" in own and not self._target.changes_direction:
                elements["szCs"] = deepcopy(own["szCs"])
            elements["rtl" if script is _Script.RIGHT_TO_LEFT else "cs"] = etree.Element("flag")
        language = elements.setdefault("lang", etree.Element("lang"))
        language.set(w + language_attribute(self._target), self._target.tag)
        if "rFonts" in elements and not self._target.is_east_asian:
            # The hint would set the target's quotation marks in a Chinese or Japanese font.
            etree.strip_attributes(elements["rFonts"], w + "hint")
        native = etree.Element(w + "rPr", nsmap={"w": w.strip("{}")})
        for name in sorted(elements, key=lambda name: RUN_ORDER.index(name if name in RUN_ORDER else "")):
            native.append(elements[name])
            elements[name].tag = name if name.startswith("{") else w + name
        return native

    def _parent(self, revisions: Properties) -> Element:
        """Return the element that the next run goes into: the container, or a tracked insertion there."""
        parent = self._parents[-1]
        if not revisions:
            return parent
        if self._wrapper:
            last, outermost, innermost = self._wrapper
            if last == revisions and outermost.getparent() is parent and outermost.getnext() is None:
                return innermost
        innermost = parent
        for revision in revisions.values():
            innermost = etree.SubElement(innermost, revision.tag, dict(revision.attrib))
            innermost.set(self._w + "id", next(self._free_ids))
        self._wrapper = revisions, parent[-1], innermost
        return innermost

    def _copy(self, properties: Element) -> Element:
        copy = deepcopy(properties)
        self.renumber(copy)
        return copy
