"""Taking a Word paragraph apart into words and marks."""

import re
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from dragoman.formats.elements import attribute
from dragoman.formats.ooxml.word.fields import (
    NESTED,
    OpenField,
    Stretch,
    argument,
    classify,
    ends_in_wording,
    name_of,
    wording_in,
)
from dragoman.formats.ooxml.word.outline import MAX_FIELD_DEPTH
from dragoman.formats.ooxml.word.styles import REVISIONS, ResolvedStyle, WordStyles
from dragoman.formats.ooxml.word.wording import Instruction
from dragoman.formats.runs.formatting import UNSTYLED, Properties, RunStyle
from dragoman.formats.runs.passages import NonText, Piece, Unshown, Words
from dragoman.formats.runs.protected import Protection, with_protected_marks
from dragoman.text.markup import Element, local, namespace, text_of
from dragoman.text.tagged import TagKind
from dragoman.text.words import SOFT_HYPHEN
from dragoman_messages.errors import DragomanError

NO_BREAK_HYPHEN = "\u2011"

_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": NO_BREAK_HYPHEN}
# Word makes these anew, or they belong to the source's spelling.
_DROPPED = {"", "rPr", "pPr", "proofErr", "lastRenderedPageBreak", "softHyphen", "smartTagPr", "customXmlPr", "fldData"}
_TRANSPARENT = {"smartTag", "dir", "bdo"}
_BOUNDARIES = {"br", "ptab", "footnoteRef", "endnoteRef", "annotationRef", "separator", "continuationSeparator"}
_NOTES = {"footnoteReference": "footnote", "endnoteReference": "endnote"}
_GRAPHICS = {"drawing": "picture", "pict": "picture", "object": "object", "AlternateContent": "picture"}
_CONTENT = {"sym": "symbol", "oMath": "equation", "oMathPara": "equation", "pgNum": "page number"}
_WORDLESS_CONTROLS = {"checkbox": "check box", "picture": "picture", "citation": "citation", "equation": "equation"}
_RANGE_MARK = re.compile(r"(.+?)(?:Range)?(?:Start|End|Reference)")


class KeptMarkup(NamedTuple):
    """Markup to be put back as it is: a child of the paragraph, or one of a run's several children."""

    element: Element
    revisions: Properties
    run: Element | None = None


class ContainerStart(NamedTuple):
    """A container, and its element that holds the runs."""

    element: Element
    content: Element


CONTAINER_END = object()  # the end of the container that was entered last


class DocumentFacts(NamedTuple):
    """What the rest of the document says about a paragraph's content."""

    styles: WordStyles
    ranges: Mapping[str, str]  # the labels of those that must stay around their words, by group
    bookmarks: Collection[str]  # their names, in lower case
    shown: Collection[str]  # those of them, and of the names that fields set, whose text a field shows


class ParagraphReader:
    def __init__(
        self, part: str, paragraph: Element, facts: DocumentFacts, table_style: str, fields: list[OpenField]
    ) -> None:
        """`fields` are those still open in the story, and are kept up to date."""
        self.pieces: list[Piece] = []
        self.nested: list[Element] = []  # what may hold text of its own: drawings, forms, links with a tip
        self.instructions: list[Instruction] = []  # those with wording
        self.has_hidden_text = False
        self._w = w = namespace(paragraph)
        self._part, self._facts, self._fields = part, facts, fields
        self._styles = facts.styles
        self._protections: dict[RunStyle, Protection] = {}
        self._context = attribute(paragraph.find(f"{w}pPr/{w}pStyle"), "val"), table_style
        self._in_instruction = any(field.result is None for field in fields)
        self._read(paragraph, {})
        for field in reversed(fields):
            if field.result is None:
                self._take_wording(field)
                field.instruction += "\n"
                field.earlier = len(field.instruction)
            field.start = None
        self.pieces = self._protected(self.pieces)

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
            kind, label = self._read_simple_field(element)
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
            self.pieces.append(NonText(kind, [ContainerStart(element, content)], label))
            self._read(content, revisions)
            self.pieces.append(NonText(TagKind.CLOSE, [CONTAINER_END], label))
            return
        group = _group(name, element)
        if group in self._facts.ranges and name.endswith(("Start", "End")):
            kind = Unshown.RANGE_START if name.endswith("Start") else Unshown.RANGE_END
            label = self._facts.ranges[group]
        self.pieces.append(mark := NonText(kind, [KeptMarkup(element, revisions)], label, group))
        if name == "fldSimple" and (outer := self._field_being_read()):
            outer.instruction += NESTED
            outer.nested.add(mark)

    def _read_run(self, run: Element, revisions: Properties) -> None:
        children = list(run)
        native = next((each for each in children if local(each.tag) == "rPr"), None)
        style = self._styles.of_run(native, revisions, *self._context)
        if style.protection:
            self._protections[style.style] = style.protection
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
                self.pieces.append(NonText(TagKind.ANCHOR, [KeptMarkup(run, revisions)], _NOTES[name]))
                return
            else:
                self.has_hidden_text |= style.is_hidden and bool(text and text.strip())
                kept = KeptMarkup(run, revisions) if is_alone else KeptMarkup(element, revisions, run)
                self._read_mark(name, element, kept, style)

    def _text(self, name: str, element: Element) -> str | None:
        if name == "t":
            text = text_of(element)
            # Word shows a line end inside a text element as a space.
            return text if text.isprintable() else text.replace("\n", " ").replace("\r", " ").replace(SOFT_HYPHEN, "")
        if name == "br" and (attribute(element, "type") in ("page", "column") or attribute(element, "clear")):
            return None
        return _CHARACTERS.get(name)

    def _add_words(self, text: str, style: ResolvedStyle) -> None:
        if text:
            self._styles.count_language(style, text)
            self.pieces.append(Words(text, style.style))

    def _read_mark(self, name: str, element: Element, kept: KeptMarkup, style: ResolvedStyle) -> None:
        kind: TagKind | Unshown = TagKind.CONTENT
        label = _CONTENT.get(name, "field")
        if name == "fldChar" or self._in_instruction:
            kind = Unshown.BOUNDARY  # until the field turns out to end in this paragraph
        elif style.is_hidden or name in ("commentReference", "instrText", "delInstrText", "delText"):
            kind = Unshown.SILENT
        elif name in _BOUNDARIES:
            kind = Unshown.BOUNDARY
        elif name in _NOTES:
            kind, label = TagKind.ANCHOR, _NOTES[name]
        elif name in _GRAPHICS:
            kind, label = _graphic(name, element)
        if name == "fldChar" and attribute(element, "fldCharType") != "begin" and (ending := self._field_being_read()):
            self._take_wording(ending)
        self.pieces.append(mark := NonText(kind, [kept], label, _group(name, element)))
        if (name in _GRAPHICS or name == "fldChar") and len(element) and not style.is_hidden:
            self.nested.append(element)
        if name == "fldChar":
            self._read_field_character(element, mark, style.is_hidden)
        elif field := self._field_being_read():
            code = text_of(element) if name == "instrText" else self._text(name, element)
            # Some programs write the texts of a condition as ordinary text.
            if code and (name != "t" or name_of(field.instruction) == "IF"):
                field.instruction += code
                field.codes[mark] = Words(code, style.style)

    def _field_being_read(self) -> OpenField | None:
        """Return the field whose instruction is being read."""
        return self._fields[-1] if self._fields and self._fields[-1].result is None else None

    def _is_shown(self) -> bool:
        """Tell whether readers see a field that begins here."""
        outer = self._field_being_read()
        return outer.is_shown and ends_in_wording(outer.instruction) if outer else not self._in_instruction

    def _read_simple_field(self, element: Element) -> tuple[TagKind | Unshown, str]:
        field = OpenField(element, None, is_shown=self._is_shown(), instruction=attribute(element, "instr"))
        if stretches := self._wording_of(field):
            words = [Words(field.instruction, UNSTYLED)]
            self.instructions.append(Instruction(self._part, field, words, stretches, self._protected))
        return self._classified(field)

    def _classified(self, field: OpenField) -> tuple[TagKind | Unshown, str]:
        """Return a field's kind of tag and label. Inside an instruction it is one tag, as Word remakes its result."""
        kind, label = classify(field.instruction)
        is_nested = any(outer.result is None for outer in self._fields)
        return TagKind.CONTENT if is_nested and kind is TagKind.OPEN else kind, label

    def _wording_of(self, field: OpenField) -> list[Stretch]:
        """Return the stretches of a field's instruction that are to be translated and reach into this paragraph."""
        instruction, bookmarks, shown = field.instruction, self._facts.bookmarks, self._facts.shown
        name = name_of(instruction)
        if not field.is_shown or (field.is_hidden and classify(instruction)[0] is not Unshown.SILENT):
            return []
        if name == "SET" and argument(instruction, "1").casefold() not in shown:
            return []
        stretches = [each for each in wording_in(instruction) if each.end >= field.earlier]
        if name not in ("IF", "SET", "QUOTE"):
            return stretches
        # In these fields, a bookmark's name without quotation marks stands for the bookmark's text.
        unquoted = {each: instruction[each.start : each.end].casefold() for each in stretches if each.missing_quote}
        return [each for each in stretches if unquoted.get(each) not in bookmarks]

    def _take_wording(self, field: OpenField) -> None:
        """If the instruction just read has wording, replace its marks with one that writes the translation."""
        first = 0 if field.start is None else field.start + 1
        if (stretches := self._wording_of(field)) and _is_balanced(marks := self.pieces[first:]):
            self.instructions.append(Instruction(self._part, field, marks, stretches, self._protected))
            self.pieces[first:] = [NonText(Unshown.BOUNDARY, self.instructions[-1:])]

    def _protected(self, pieces: list[Piece]) -> list[Piece]:
        if not self._protections:
            return pieces
        return list(with_protected_marks(pieces, lambda style: self._protections.get(style, Protection.NONE)))

    def _read_field_character(self, element: Element, mark: NonText, is_hidden: bool) -> None:
        role = attribute(element, "fldCharType")
        if role == "begin":
            if len(self._fields) >= MAX_FIELD_DEPTH:
                raise DragomanError("office.fields-too-deep", limit=MAX_FIELD_DEPTH)
            field = OpenField(element, len(self.pieces) - 1, is_hidden, self._is_shown())
            if outer := self._field_being_read():
                outer.instruction += NESTED
                outer.nested.add(mark)
            self._fields.append(field)
        elif role == "separate" and self._fields:
            self._fields[-1].result = len(self.pieces)
        elif role == "end" and self._fields:
            self._fold_into_tags(self._fields.pop())
        self._in_instruction = any(field.result is None for field in self._fields)

    def _give_up_broken_field(self) -> None:
        """Drop a field whose end was lost, as there is text where an earlier paragraph's instruction should go on."""
        if self._fields[-1].start is None and self._fields[-1].result is None:
            self._fields.pop()
            self._in_instruction = any(field.result is None for field in self._fields)

    def _fold_into_tags(self, field: OpenField) -> None:
        """Turn the boundaries of a field that lies within the paragraph into a tag or a pair."""
        if field.start is None or not _is_balanced(self.pieces[field.start :]):
            return
        kind, label = self._classified(field)
        if field.is_hidden and not any(isinstance(piece, Words) for piece in self.pieces[field.start :]):
            kind = Unshown.SILENT
        if kind is not TagKind.OPEN or field.result is None:
            kind = TagKind.CONTENT if kind is TagKind.OPEN else kind
            self.pieces[field.start :] = [NonText(kind, self.pieces[field.start :], label)]
            if (outer := self._field_being_read()) and isinstance(folded := self.pieces[-1], NonText):
                outer.nested.add(folded)
        elif _is_balanced(head := self.pieces[field.start : field.result]):
            self.pieces[-1] = NonText(TagKind.CLOSE, self.pieces[-1:], label)
            self.pieces[field.start : field.result] = [NonText(kind, head, label)]


def _group(name: str, element: Element) -> str:
    """Return a name that the marks of one bookmark, comment or other range share."""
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
        if isinstance(piece, NonText):
            depth += (piece.kind is TagKind.OPEN) - (piece.kind is TagKind.CLOSE)
            if depth < 0:
                return False
    return depth == 0
