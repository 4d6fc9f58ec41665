"""An OpenDocument paragraph as runs and marks, and back."""

import re
from collections.abc import Container, Iterator

from lxml import etree

from dragoman.formats.elements import is_inside, whole_number
from dragoman.formats.publishing.odf.names import DRAW, ITS_TRANSLATE, OFFICE, TABLE, TEXT
from dragoman.formats.publishing.odf.styles import EMPHASES, OdfStyles
from dragoman.formats.runs.formatting import RunStyle
from dragoman.formats.runs.paragraphs import Paragraph, TargetLanguage
from dragoman.formats.runs.passages import NonText, Piece, Unshown, Words
from dragoman.text.markup import Element, append_text, local, move_into
from dragoman.text.tagged import TagKind

_MOST_SPACES = 1000  # that one text:s can stand for
_PAIRS = {"a": "link", "meta": "metadata", "meta-field": "field", "ruby": "reading", "span": "annotated text"}
_ANCHORS = {"note": "footnote", "annotation": "comment"}
_INSERTION = {"change-start": TagKind.OPEN, "change-end": TagKind.CLOSE}
_UNSHOWN = re.compile(r"|bookmark|change|number|soft-page-break|event-listeners|hidden-paragraph|.*-(?:mark|start|end)")
_RANGE = re.compile(r"(bookmark|reference-mark|toc-mark|(?:alphabetical|user)-index-mark)-(start|end)")
_RANGE_LABELS = {"bookmark": "bookmark", "reference-mark": "bookmark", "toc-mark": "contents entry"}
_WHITE_SPACE = re.compile(r"[ \t\r\n]+")
_SPACING = re.compile(r"(\t|\n|^ +|(?<=[ \t\n]) +)")


class OdfParagraph(Paragraph):
    def __init__(self, part: str, element: Element, styles: OdfStyles, quoted: Container[str] = ()) -> None:
        """`quoted` are the names of the bookmarks and reference marks whose words cross-references show."""
        self._element, self._styles, self._quoted = element, styles, quoted
        self._after_space = True  # where a space in the XML does not count
        self.hidden = self.marked = 0  # passages that are hidden, and that are marked as not to be translated
        is_plain = is_inside(element, f"{OFFICE}chart", f"{TABLE}content-validation", f"{OFFICE}forms")
        super().__init__(part, list(self._read(element, ())), {} if is_plain else EMPHASES)

    @property
    def element(self) -> Element:
        return self._element

    def rebuild(self, target: TargetLanguage) -> None:
        parents = [_emptied(self._element)]
        last: tuple[RunStyle, Element] | None = None  # the span that text of the same style can go on in
        self._after_space = True
        for piece in self.pieces():
            if isinstance(piece, Words):
                if not last or last[0].key != piece.style.key:
                    last = piece.style, self._span(parents[-1], piece.style)
                self._write_text(last[1], piece.text)
                continue
            element, style = piece.markup
            if local(element.tag) in _INSERTION:
                move_into(parents[-1], element)
            elif piece.kind is TagKind.CLOSE:
                parents.pop()
            elif piece.kind is TagKind.OPEN:
                parents.append(_emptied(_content(move_into(parents[-1], element))))
            else:
                move_into(self._span(parents[-1], style), element)
                self._after_space |= local(element.tag) == "span"  # hidden text may end in a space
            last = None
        if (cell := self._element.getparent()) is not None:
            cell.attrib.pop(f"{OFFICE}string-value", "")  # a copy of the text, which would outrank it

    def _read(self, parent: Element, spans: tuple[str, ...]) -> Iterator[Piece]:
        style = self._styles.of_spans(spans)
        yield from self._words(parent.text, style)
        for element in parent:
            yield from self._read_element(element, spans, style)
            yield from self._words(element.tail, style)

    def _read_element(self, element: Element, spans: tuple[str, ...], style: RunStyle) -> Iterator[Piece]:
        name, markup = local(element.tag), (element, style)
        is_text = bool(name) and element.tag.startswith(TEXT)
        if is_text and name in ("s", "tab", "line-break"):
            spaces = min(whole_number(element.get(f"{TEXT}c"), 1), _MOST_SPACES)
            yield Words({"s": " " * spaces, "tab": "\t", "line-break": "\n"}[name], style)
            self._after_space = False
        elif name == "span" and self._styles.hides(element):
            self.hidden += 1
            yield NonText(Unshown.SILENT, markup)
        elif name == "span" and (element.get(ITS_TRANSLATE) == "no" or self._styles.forbids_translation(element)):
            self.marked += 1
            yield _whole(element, markup)
            self._after_space = False
        elif name == "span" and set(element.keys()) <= {f"{TEXT}style-name"}:
            yield from self._read(element, (*spans, element.get(f"{TEXT}style-name", "")))
        elif is_text and name in _PAIRS and element.get(ITS_TRANSLATE) != "no":
            yield NonText(TagKind.OPEN, markup, _PAIRS[name])
            yield from self._read(_content(element), spans)
            yield NonText(TagKind.CLOSE, markup)
        elif name in _INSERTION and _has_its_other_end(element):
            yield NonText(_INSERTION[name], markup, "inserted")
        elif (found := _RANGE.fullmatch(name)) and self._is_shown_elsewhere(element):
            end = Unshown.RANGE_START if found[2] == "start" else Unshown.RANGE_END
            group = f"{found[1]} {element.get(f'{TEXT}name') or element.get(f'{TEXT}id')}"
            yield NonText(end, markup, _RANGE_LABELS.get(found[1], "index entry"), group)
        elif element.tag is not etree.Entity and _UNSHOWN.fullmatch(name):
            yield NonText(Unshown.SILENT, markup)
        else:
            yield _whole(element, markup)
            self._after_space = False

    def _is_shown_elsewhere(self, end: Element) -> bool:
        """Tell whether a cross-reference shows this range's words. An index mark has no name, and is always listed."""
        name = end.get(f"{TEXT}name")
        return name is None or name in self._quoted

    def _words(self, text: str | None, style: RunStyle) -> Iterator[Piece]:
        text = _WHITE_SPACE.sub(" ", text or "")
        if text := text.lstrip(" ") if self._after_space else text:
            self._after_space = text.endswith(" ")
            yield Words(text, style)

    def _span(self, parent: Element, style: RunStyle) -> Element:
        for name in self._styles.span_names(style):
            parent = etree.SubElement(parent, f"{TEXT}span", {f"{TEXT}style-name": name})
        return parent

    def _write_text(self, parent: Element, text: str) -> None:
        for number, each in enumerate(_SPACING.split(text)):
            if each == " " and not self._after_space:
                append_text(parent, each)
            elif number % 2:
                name = {"\t": "tab", "\n": "line-break"}.get(each, "s")
                etree.SubElement(parent, TEXT + name, {f"{TEXT}c": str(len(each))} if len(each) > 1 else {})
            elif each:
                append_text(parent, each)
            self._after_space = each[-1] in " \t\n" if each else self._after_space


def _whole(element: Element, markup: tuple[Element, RunStyle]) -> NonText:
    name = local(element.tag)
    if name in _ANCHORS:
        return NonText(TagKind.ANCHOR, markup, element.get(f"{TEXT}note-class") or _ANCHORS[name])
    if name and element.tag.startswith(DRAW):
        is_inline = any(each.get(f"{TEXT}anchor-type") == "as-char" for each in (element, *element))
        return NonText(TagKind.CONTENT if is_inline else TagKind.ANCHOR, markup, "picture or frame")
    label = "not translated" if name in _PAIRS else name.replace("-ref", "-reference").replace("-", " ")
    return NonText(TagKind.CONTENT, markup, label or "entity")


def _has_its_other_end(end: Element) -> bool:
    """Tell whether a tracked change begins and ends in one element, with no other change between."""
    others = end.itersiblings(*(TEXT + name for name in _INSERTION), preceding=local(end.tag) == "change-end")
    other = next(others, None)
    return other is not None and other.tag != end.tag and other.items() == end.items()


def _content(element: Element) -> Element:
    """Return the element in which a pair's text lies."""
    base = element.find(f"{TEXT}ruby-base")
    return element if base is None else base


def _emptied(element: Element) -> Element:
    element.text = None
    del element[:]
    return element
