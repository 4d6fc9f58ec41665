"""Excel's strings: those of cells and comments, of attributes, and of page headers."""

import re
from collections.abc import Hashable, Iterable, Mapping
from copy import deepcopy

from lxml import etree

from dragoman.formats.elements import fingerprint
from dragoman.formats.runs.formatting import UNSTYLED, Look, Properties, RunStyle
from dragoman.formats.runs.paragraphs import Paragraph, TargetLanguage, Value, split_at_codes
from dragoman.formats.runs.passages import Passage, Piece, Words
from dragoman.text.emphasis import Emphasis, has_added
from dragoman.text.markup import XML_SPACE, Element, local, namespace, text_of
from dragoman.text.tagged import Text

_ESCAPE = re.compile(r"(?:_x[0-9A-Fa-f]{4}_)+")
_NEEDS_ESCAPE = re.compile(r"_(?=x[0-9A-Fa-f]{4}_)|[\x00-\x08\x0b-\x1f\ufffe\uffff]")
_ORDER = ("b", "i", "strike", "condense", "extend", "outline", "shadow", "u", "vertAlign", "sz", "color", "rFont",
          "family", "charset", "scheme")  # fmt: skip
_NOISE = {"family", "charset", "scheme", "condense", "extend"}
_EMPHASES = {
    Emphasis.BOLD: {"b": etree.Element("b")},
    Emphasis.ITALIC: {"i": etree.Element("i")},
    Emphasis.UNDERLINE: {"u": etree.Element("u")},
    Emphasis.SUPERSCRIPT: {"vertAlign": etree.Element("vertAlign", val="superscript")},
    Emphasis.SUBSCRIPT: {"vertAlign": etree.Element("vertAlign", val="subscript")},
}
_HEADER_CODES = re.compile(
    r"""(?P<escaped>&&)|(?P<number>&[PN](?:[+-]\d+)?)|(?P<field>&[DTFAZ])|(?P<picture>&G)
      | &"[^"]*" | &K\w\w[\w+-]\w{3} | &\d+\ ? | &.""",
    re.VERBOSE,
)


def unescaped(text: str) -> str:
    """Undo Excel's escapes: it writes a control character as _x000D_, and others an emoji as _xD83D__xDE00_."""
    if "_x" in text:
        text = _ESCAPE.sub(lambda run: bytes.fromhex(re.sub("[_x]", "", run[0])).decode("utf-16-be", "replace"), text)
    return text.replace("\r\n", "\n").replace("\r", "\n")


def escaped(text: str) -> str:
    return _NEEDS_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", text)


def text_in(string: Element) -> str:
    """Return the text of a shared or an inline string, without its phonetic reading."""
    if len(string) == 1 and local(string[0].tag) == "t":
        return unescaped(text_of(string[0]))
    runs = string.iterchildren("{*}t", "{*}r")
    return "".join(unescaped(text_of(text)) for run in runs for text in run.iter("{*}t"))


class RichString(Paragraph):
    def __init__(self, part: str, element: Element, font: Element | None = None, *, has_one_font: bool = True) -> None:
        """`font` is the cell's, which a run without properties has.

        A formatted run names its whole font, so none can be added to a string that cells of several fonts share.
        """
        self.element, self._font = element, font
        self._is_plain = element.find("{*}r") is None
        self._cell_style = UNSTYLED if self._is_plain else _style(font)
        pieces: list[Piece] = []
        for each in element.iterchildren("{*}t", "{*}r"):
            own = None if self._is_plain else each.find("{*}rPr")
            style = self._cell_style if own is None else _style(own)
            pieces += [Words(unescaped(text_of(text)), style) for text in each.iter("{*}t") if text.text]
        super().__init__(part, pieces, _EMPHASES if has_one_font else {})

    def rebuild(self, target: TargetLanguage) -> None:
        # Phonetic readings go with the characters that they spell out.
        x = namespace(self.element)
        self.element[:] = self.element.findall(x + "phoneticPr")
        runs: list[Piece] = [Words(self.target, UNSTYLED)] if self._is_plain else self.pieces()
        target_text = self.passages[0].target
        if self._is_plain and target_text and has_added(target_text):
            self._is_plain, self._cell_style = False, _style(self._font)
            runs = self._as_runs(self._cell_style).pieces(target_text)
        for index, words in enumerate(run for run in runs if isinstance(run, Words)):
            text = etree.SubElement(self.element, x + "t", {XML_SPACE: "preserve"})
            text.text = escaped(words.text)
            # As in Excel's own files, an opening in the cell's font names none, and so follows the cell's.
            properties = {} if index == 0 and words.style is self._cell_style else words.style.properties
            self.element.insert(index, text if self._is_plain else _run(text, properties))

    def _appearance(self, passage: Passage, text: Text) -> object:
        gains_runs = self._is_plain and has_added(text)
        return (self._as_runs(_style(self._font)) if gains_runs else passage).appearance(text)

    def _as_runs(self, style: RunStyle) -> Passage:
        """Return a plain string as one run in the cell's font, which it needs once formatting is added to it."""
        return Passage([Words(self.source, style)], _EMPHASES)


class PlainString(Value):
    def _read(self, text: str) -> list[Piece]:
        return [Words(unescaped(text), UNSTYLED)]

    def _escaped(self, text: str, before: str) -> str:
        return escaped(text)


class PageHeader(Value):
    """A header or a footer with its codes, such as &LPage &P of &N."""

    def _read(self, text: str) -> list[Piece]:
        return split_at_codes(unescaped(text), _HEADER_CODES, lambda words: words.replace("&&", "&"))

    def _escaped(self, text: str, before: str) -> str:
        # A space keeps a digit from running into the font size before it.
        follows_size = text[:1].isdigit() and re.search(r"&\d+$", before) is not None
        return (" " if follows_size else "") + escaped(text).replace("&", "&&")


def _style(font: Element | None) -> RunStyle:
    properties = {} if font is None else {local(each.tag): each for each in font}
    if "name" in properties:
        properties["rFont"] = properties["name"]
    return RunStyle({name: properties[name] for name in _ORDER if name in properties}, _look)


def _look(properties: Properties) -> Look:
    look: dict[str, Hashable] = {}
    for name, element in properties.items():
        value = element.get("val", "1")
        if name not in _NOISE and value not in ("0", "false", "none", "baseline"):
            value = "1" if value in ("true", "single") else value
            look[name] = fingerprint(element) if name == "color" else value
    return look


def _run(text: Element, properties: Properties) -> Element:
    x = namespace(text)
    run = text.makeelement(x + "r")
    if properties:
        native = etree.SubElement(run, x + "rPr")
        for name in filter(properties.__contains__, _ORDER):
            native.append(deepcopy(properties[name]))
            native[-1].tag = x + name
    run.append(text)
    return run


def rename(elements: Iterable[Element], name: str, translations: Mapping[str, str], others: Iterable[str] = ()) -> bool:
    """Give this attribute of each element the translation of cells with its text, and tell whether any had one.

    Excel calls a file corrupt if two are alike, or like one of the others, so the later gets a space that nobody sees.
    """
    values = {element: unescaped(value) for element in elements if (value := element.get(name)) is not None}
    taken = {value.casefold() for value in (*values.values(), *others) if value not in translations}
    for element, value in values.items():
        if value in translations:
            text = translations[value]
            while text.casefold() in taken:
                text += " "
            taken.add(text.casefold())
            element.set(name, escaped(text).replace("\n", "_x000a_"))
    return not translations.keys().isdisjoint(values.values())
