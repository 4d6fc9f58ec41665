"""DrawingML text: that of slides, charts, SmartArt and shapes on sheets."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from copy import deepcopy

from lxml import etree

from dragoman.formats.elements import ensure_child, fingerprint
from dragoman.formats.runs.formatting import Look, Properties, RunStyle
from dragoman.formats.runs.paragraphs import Paragraph, TargetLanguage
from dragoman.formats.runs.passages import NonText, Piece, Unshown, Words
from dragoman.text.emphasis import Emphasis
from dragoman.text.markup import Element, local, namespace, remove, text_of
from dragoman.text.tagged import TagKind

_PARAGRAPHS = {
    "{http://schemas.openxmlformats.org/drawingml/2006/main}p",
    "{http://purl.oclc.org/ooxml/drawingml/main}p",
}
_PROOFING = ("err", "dirty", "smtClean", "smtId", "noProof", "altLang")
_NOISE = {*_PROOFING, "lang", "bmk", "kern", "kumimoji", "normalizeH", "ea", "cs", "sym", "rtl", "extLst", "uLnTx",
          "uFillTx"}  # fmt: skip
_DEFAULTS = {"baseline": "0", "strike": "noStrike", "u": "none", "i": "0", "cap": "none", "spc": "0"}
_FILLS = ("noFill", "solidFill", "gradFill", "blipFill", "pattFill", "grpFill")
_ORDER = ("ln", "solidFill", "effectLst", "effectDag", "highlight", "uLnTx", "uLn", "uFillTx", "uFill", "latin", "ea",
          "cs", "sym", "hlinkClick", "hlinkMouseOver", "rtl", "extLst")  # fmt: skip
# Of properties that exclude each other, all go by the name of one.
_ALTERNATIVES = dict.fromkeys(_FILLS, "solidFill") | {"effectDag": "effectLst", "uLnTx": "uLn", "uFillTx": "uFill"}
_MIRRORED = {"l": "r", "r": "l"}
_EMPHASES = {
    Emphasis.BOLD: {"b": "1"}, Emphasis.ITALIC: {"i": "1"}, Emphasis.UNDERLINE: {"u": "sng"},
    Emphasis.SUPERSCRIPT: {"baseline": "30000"}, Emphasis.SUBSCRIPT: {"baseline": "-25000"},
}  # fmt: skip


def is_drawing_paragraph(element: Element) -> bool:
    return element.tag in _PARAGRAPHS


class DrawingStyles:
    def __init__(self, languages: Counter[str]) -> None:
        self._languages = languages
        self._styles: dict[Hashable, RunStyle] = {}

    def words(self, run: Element, text: str) -> Words:
        native = run.find("{*}rPr")
        key = None if native is None else fingerprint(native)
        if key not in self._styles:
            properties: dict[str, object] = {}
            if native is not None:
                properties = {str(name): value for name, value in native.items()}
                for child in native.iterchildren("{*}*"):
                    properties[_ALTERNATIVES.get(local(child.tag), local(child.tag))] = child
            self._styles[key] = RunStyle(properties, _look)
        style = self._styles[key]
        self._languages[style.properties.get("lang", "")] += len(text)
        return Words(text, style)


def _look(properties: Properties) -> Look:
    look: dict[str, Hashable] = {}
    for name, value in properties.items():
        if name == "latin":
            look[name] = value.get("typeface")
        elif not isinstance(value, str):
            if local(value.tag) not in _NOISE and (len(value) or value.attrib or name == "solidFill"):
                look[name] = fingerprint(value)
        elif name not in _NOISE and (value := {"true": "1", "false": "0"}.get(value, value)) != _DEFAULTS.get(name):
            look[name] = value
    if "baseline" in look:
        look["baseline"] = "subscript" if properties["baseline"].startswith("-") else "superscript"
    if look.get("b") == "0":
        look["b"] = ""
    return look


class DrawingParagraph(Paragraph):
    # Its alignment where it names none itself. Charts and SmartArt centre their text.
    inherited_alignment: Callable[[Element], str] = staticmethod(lambda _: "ctr")

    def __init__(self, part: str, element: Element, styles: DrawingStyles) -> None:
        self.element = element
        super().__init__(part, list(self._read(styles)), _EMPHASES)

    def _read(self, styles: DrawingStyles) -> Iterator[Piece]:
        for each in self.element:
            name = local(each.tag)
            if name == "r":
                if text := "".join(map(text_of, each.iterchildren("{*}t"))).replace("\r\n", "\n"):
                    yield styles.words(each, text)
            elif name == "br":
                yield styles.words(each, "\n")
            elif name == "fld":
                yield NonText(TagKind.CONTENT, [each], "slide number" if each.get("type") == "slidenum" else "field")
            elif name in ("m", "AlternateContent"):
                yield NonText(TagKind.CONTENT, [each], "equation")
            elif name != "pPr":
                yield NonText(Unshown.BOUNDARY, [each])

    def rebuild(self, target: TargetLanguage) -> None:
        a = namespace(self.element)
        self.element[:] = self.element.findall(a + "pPr")
        for piece in self.pieces():
            if isinstance(piece, NonText):
                self.element.extend(piece.markup)
                continue
            for index, line in enumerate(piece.text.split("\n")):
                if index:
                    _add_properties(etree.SubElement(self.element, a + "br"), piece.style.properties)
                if line:
                    run = etree.SubElement(self.element, a + "r")
                    _add_properties(run, piece.style.properties)
                    etree.SubElement(run, a + "t").text = line

    def set_language(self, target: TargetLanguage) -> None:
        runs = [ensure_child(run, "rPr") for run in self.element.iterchildren("{*}r", "{*}fld", "{*}br")]
        for properties in [*runs, *self.element.iterchildren("{*}endParaRPr")]:
            properties.set("lang", target.tag)
            etree.strip_attributes(properties, *_PROOFING)
            if target.changes_direction:
                remove(properties.find("{*}rtl"))
        if target.changes_direction:
            layout = ensure_child(self.element, "pPr")
            layout.set("rtl", str(int(target.is_right_to_left)))
            # Unlike Word's, this left stays on the left whichever way the text runs.
            if mirrored := _MIRRORED.get(layout.get("algn") or self.inherited_alignment(self.element)):
                layout.set("algn", mirrored)


def _add_properties(run: Element, properties: Properties) -> None:
    attributes = {name: value for name, value in properties.items() if isinstance(value, str)}
    native = etree.SubElement(run, namespace(run) + "rPr", attributes)
    native.extend(deepcopy(properties[name]) for name in _ORDER if name in properties and name not in attributes)
