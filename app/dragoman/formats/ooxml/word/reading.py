"""Taking a Word paragraph apart into words and marks."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from dragoman.formats.ooxml.elements import attribute
from dragoman.formats.ooxml.word.fields import Field, classify
from dragoman.formats.ooxml.word.styles import REVISIONS, RunStyle, WordStyles
from dragoman.formats.runs.formatting import Properties
from dragoman.formats.runs.passages import Mark, Piece, Unshown, Words
from dragoman.text.markup import Element, local, namespace, text_of
from dragoman.text.tagged import TagKind
from dragoman.text.words import SOFT_HYPHEN
from dragoman_models.errors import DragomanError

MAX_FIELD_DEPTH = 256
NO_BREAK_HYPHEN = "\u2011"

_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": NO_BREAK_HYPHEN}
# Word makes these anew, or they belong to the source's spelling.
_DROPPED = {"", "rPr", "pPr", "proofErr", "lastRenderedPageBreak", "softHyphen", "smartTagPr", "customXmlPr", "fldData"}
_TRANSPARENT = {"smartTag", "dir", "bdo"}
_WALLS = {"br", "ptab", "footnoteRef", "endnoteRef", "annotationRef", "separator", "continuationSeparator"}
_NOTES = {"footnoteReference": "footnote", "endnoteReference": "endnote"}
_GRAPHICS = {"drawing": "picture", "pict": "picture", "object": "object", "AlternateContent": "picture"}
_CONTENT = {"sym": "symbol", "oMath": "equation", "oMathPara": "equation", "pgNum": "page number"}
_WORDLESS_CONTROLS = {"checkbox": "check box", "picture": "picture", "citation": "citation", "equation": "equation"}
_RANGE_MARK = re.compile(r"(.+?)(?:Range)?(?:Start|End|Reference)")


class Kept(NamedTuple):
    """Markup to be put back as it is: a child of the paragraph, or one of a run's several children."""

    element: Element
    revisions: Properties
    run: Element | None = None


class Entered(NamedTuple):
    """A container, and its element that holds the runs."""

    element: Element
    content: Element


LEFT = object()  # the end of the container that was entered last


class ParagraphReader:
    def __init__(self, paragraph: Element, styles: WordStyles, table_style: str, fields: list[Field]) -> None:
        """The fields are those still open in the story, and are kept up to date."""
        self.pieces: list[Piece] = []
        self.nested: list[Element] = []  # what may hold text of its own: drawings, forms, links with a tip
        self.instructions: list[list[Element]] = []
        self.has_hidden_text = False
        self._w = w = namespace(paragraph)
        self._styles, self._fields = styles, fields
        self._context = attribute(paragraph.find(f"{w}pPr/{w}pStyle"), "val"), table_style
        self._in_instruction = any(field.result is None for field in fields)
        self._read(paragraph, {})
        for field in fields:
            field.start = None

    def _read(self, parent: Element, revisions: Properties) -> None:
        for element in parent:
            name = local(element.tag)
            if name == "r" and element.tag.startswith(self._w):
                self._read_run(element, revisions)
            elif name in REVISIONS:
                self._read(element, {**revisions, name: element})
            elif name in _TRANSPARENT:
                self._read(element, revisions)
            elif name not in _DROPPED:
                self._read_other(name, element, revisions)

    def _read_other(self, name: str, element: Element, revisions: Properties) -> None:
        kind: TagKind | Unshown = Unshown.SILENT
        label, content = "", element
        if name == "hyperlink":
            kind, label = TagKind.OPEN, "link"
        elif name == "customXml":
            kind, label = TagKind.OPEN, "control"
        elif name == "fldSimple":
            kind, label = classify(attribute(element, "instr"))
        elif name == "sdt" and (found := element.find(self._w + "sdtContent")) is not None:
            labels = (_WORDLESS_CONTROLS.get(local(each.tag)) for each in element.iterfind(self._w + "sdtPr/*"))
            label = next(filter(None, labels), "control")
            kind, content = TagKind.OPEN if label == "control" else TagKind.CONTENT, found
            self.nested += element.findall(self._w + "sdtPr") if label != "picture" else [found]
        elif name == "AlternateContent":
            kind, label = _graphic(name, element)
            self.nested.append(element)
        elif name in _CONTENT or name == "r":
            kind, label = TagKind.CONTENT, _CONTENT.get(name, "object")
        if element.get(self._w + "tooltip"):
            self.nested.append(element)
        if kind is TagKind.OPEN:
            self.pieces.append(Mark(kind, [Entered(element, content)], label))
            self._read(content, revisions)
            self.pieces.append(Mark(TagKind.CLOSE, [LEFT], label))
        else:
            self.pieces.append(Mark(kind, [Kept(element, revisions)], label, _group(name, element)))

    def _read_run(self, run: Element, revisions: Properties) -> None:
        children = list(run)
        native = next((each for each in children if local(each.tag) == "rPr"), None)
        style = self._styles.of_run(native, revisions, *self._context)
        is_alone = len(children) == 1 + (native is not None)
        for element in children:
            name = local(element.tag)
            if name in _DROPPED:
                continue
            text = self._text(name, element)
            if name == "t" and self._in_instruction:
                self._give_up_broken_field()
            if text is not None and not style.is_hidden and not self._in_instruction:
                self._add_words(text, style)
            elif name == "ruby" and not style.is_hidden and not self._in_instruction:
                # A reading aid belongs to the source's characters.
                for base in element.iterchildren(self._w + "rubyBase"):
                    self._read(base, revisions)
            elif name in _NOTES and attribute(element, "customMarkFollows") in ("1", "true", "on"):
                self.pieces.append(Mark(TagKind.ANCHOR, [Kept(run, revisions)], _NOTES[name]))
                return
            else:
                self.has_hidden_text |= style.is_hidden and bool(text and text.strip())
                self._read_mark(
                    name, element, Kept(run, revisions) if is_alone else Kept(element, revisions, run), style
                )

    def _text(self, name: str, element: Element) -> str | None:
        if name == "t":
            text = text_of(element)
            # Word shows a line end inside a text element as a space.
            return text if text.isprintable() else text.replace("\n", " ").replace("\r", " ").replace(SOFT_HYPHEN, "")
        if name == "br" and (attribute(element, "type") in ("page", "column") or attribute(element, "clear")):
            return None
        return _CHARACTERS.get(name)

    def _add_words(self, text: str, style: RunStyle) -> None:
        if text:
            self._styles.count_language(style, text)
            self.pieces.append(Words(text, style.style))

    def _read_mark(self, name: str, element: Element, kept: Kept, style: RunStyle) -> None:
        kind: TagKind | Unshown = TagKind.CONTENT
        label = _CONTENT.get(name, "field")
        if name == "fldChar" or self._in_instruction:
            kind = Unshown.WALL  # until the field turns out to end in this paragraph
        elif style.is_hidden or name in ("commentReference", "instrText", "delInstrText", "delText"):
            kind = Unshown.SILENT
        elif name in _WALLS:
            kind = Unshown.WALL
        elif name in _NOTES:
            kind, label = TagKind.ANCHOR, _NOTES[name]
        elif name in _GRAPHICS:
            kind, label = _graphic(name, element)
        self.pieces.append(Mark(kind, [kept], label, _group(name, element)))
        if (name in _GRAPHICS or name == "fldChar") and len(element) and not style.is_hidden:
            self.nested.append(element)
        if name == "fldChar":
            self._read_field_character(attribute(element, "fldCharType"), style.is_hidden)
        elif name == "instrText" and self._fields:
            self._fields[-1].codes.append(element)

    def _read_field_character(self, role: str, is_hidden: bool) -> None:
        if role == "begin":
            if len(self._fields) >= MAX_FIELD_DEPTH:
                raise DragomanError(f"its fields are nested more than {MAX_FIELD_DEPTH} deep")
            if self._fields:
                self._fields[-1].holds_fields = True
            self._fields.append(Field(len(self.pieces) - 1, is_hidden))
        elif role == "separate" and self._fields:
            self._fields[-1].result = len(self.pieces)
        elif role == "end" and self._fields:
            self._fold(self._fields.pop())
        self._in_instruction = any(field.result is None for field in self._fields)

    def _give_up_broken_field(self) -> None:
        """Text where an earlier paragraph's instruction should go on means that the field's end was lost."""
        if self._fields[-1].start is None and self._fields[-1].result is None:
            self._fields.pop()
            self._in_instruction = any(field.result is None for field in self._fields)

    def _fold(self, field: Field) -> None:
        """Turn the walls of a field that lies within the paragraph into a tag or a pair."""
        if field.start is None or not _is_balanced(self.pieces[field.start :]):
            return
        kind, label = classify(field.instruction)
        if not field.holds_fields and field.codes and (kind is Unshown.SILENT or not field.is_hidden):
            self.instructions.append(field.codes)
        if field.is_hidden and not any(isinstance(piece, Words) for piece in self.pieces[field.start :]):
            kind = Unshown.SILENT
        if kind is not TagKind.OPEN or field.result is None:
            kind = TagKind.CONTENT if kind is TagKind.OPEN else kind
            self.pieces[field.start :] = [Mark(kind, self.pieces[field.start :], label)]
        elif _is_balanced(head := self.pieces[field.start : field.result]):
            self.pieces[-1] = Mark(TagKind.CLOSE, self.pieces[-1:], label)
            self.pieces[field.start : field.result] = [Mark(kind, head, label)]


def _group(name: str, element: Element) -> str:
    """The same for the marks of one bookmark, comment or other range."""
    found = _RANGE_MARK.fullmatch(name)
    return f"{found[1]} {attribute(element, 'id')}" if found else ""


def _graphic(name: str, element: Element) -> tuple[TagKind, str]:
    return (TagKind.ANCHOR, "shape") if _floats(element) else (TagKind.CONTENT, _GRAPHICS[name])


def _floats(graphic: Element) -> bool:
    for element in graphic.iter("{*}anchor", "{*}inline", "{urn:schemas-microsoft-com:vml}*"):
        if local(element.tag) in ("anchor", "inline") or element.get("style"):
            return local(element.tag) == "anchor" or "absolute" in element.get("style", "")
    return False


def _is_balanced(pieces: Sequence[Piece]) -> bool:
    depth = 0
    for piece in pieces:
        if isinstance(piece, Mark):
            depth += (piece.kind is TagKind.OPEN) - (piece.kind is TagKind.CLOSE)
            if depth < 0:
                return False
    return depth == 0
