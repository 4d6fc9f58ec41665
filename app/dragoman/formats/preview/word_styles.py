"""What Word's styles and lists do to the look of paragraphs, runs and tables."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable
from typing import NamedTuple

from dragoman.formats.elements import fingerprint, whole_number
from dragoman.formats.measures import number_in
from dragoman.formats.preview.blocks import (
    BLACK,
    Changes,
    CharacterStyle,
    ParagraphStyle,
    Stroke,
    StyledText,
    TabStop,
)
from dragoman.formats.preview.colours import OfficeTheme, hex_colour
from dragoman.formats.preview.css import SIDES
from dragoman.formats.preview.lists import bullet, numeral
from dragoman.text.markup import Element, local

_OFF = ("0", "false", "off", "none", "nil")
_SWITCHES = {"b": "bold", "i": "italic", "u": "underline", "strike": "strike", "dstrike": "strike", "vanish": "hidden"}
_ALIGNMENTS = {"center": "centre", "right": "end", "end": "end", "both": "justify", "distribute": "justify"}
_TABS = {"center": "centre", "right": "end", "end": "end", "decimal": "end"}
_HIGHLIGHTS = {"green": "lime", "darkYellow": "olive"}  # the others have these names in Qt too
_NUMERALS = {"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I"}
_SIDE_NAMES = {"start": "left", "end": "right"}


class WordFormat(NamedTuple):
    paragraph: ParagraphStyle
    characters: CharacterStyle
    list_id: str
    level: int
    keeps_close: bool  # to paragraphs of the same style


class WordFormatting:
    def __init__(self, styles: Element | None, numbering: Element | None, theme: OfficeTheme, w: str) -> None:
        self._w, self._theme = w, theme
        listed = [] if styles is None else styles.findall(w + "style")
        self._styles = {style.get(w + "styleId", ""): style for style in listed}
        usual = (each for each in listed if each.get(w + "default") in ("1", "true"))
        self._usual = {each.get(w + "type"): each.get(w + "styleId", "") for each in usual}
        self._defaults = [] if styles is None else styles.findall(w + "docDefaults/*")
        self._lists: dict[str, tuple[str, dict[int, Element]]] = {}  # the definition's id, and the levels
        self._restarts: dict[tuple[str, int], int] = {}
        self._counts: dict[str, dict[int, int]] = defaultdict(dict)
        self._paragraphs: dict[Hashable, WordFormat] = {}
        self._runs: dict[Hashable, CharacterStyle] = {}
        if numbering is not None:
            self._read_lists(numbering)

    def value(self, parent: Element | None, *path: str) -> str:
        found = None if parent is None else parent.find("/".join(self._w + name for name in path))
        return "" if found is None else found.get(self._w + "val", "")

    def points(self, element: Element | None, *names: str) -> float | None:
        """Return the first of these attributes that the element has. Word counts twentieths of a point."""
        for name in names if element is not None else ():
            if element is not None and (text := element.get(self._w + name)):
                return number_in(text[:-2]) if text.endswith("pt") else number_in(text, per=20)
        return None

    def ancestry(self, style_id: str, kind: str = "") -> list[Element]:
        """Return a style after those that it is based on. With no id, it is the default style of this kind."""
        found: dict[str, Element] = {}
        style_id = style_id or self._usual.get(kind, "")
        while style_id in self._styles and style_id not in found:
            found[style_id] = self._styles[style_id]
            style_id = self.value(found[style_id], "basedOn")
        return list(reversed(found.values()))

    def of_paragraph(self, own: Element | None, table_styles: tuple[Element, ...]) -> WordFormat:
        key = table_styles, None if own is None else fingerprint(own)
        if key not in self._paragraphs:
            self._paragraphs[key] = self._paragraph(own, table_styles)
        return self._paragraphs[key]

    def of_run(self, own: Element | None, outer: CharacterStyle) -> CharacterStyle:
        if own is None:
            return outer
        key = outer, fingerprint(own)
        if key not in self._runs:
            self._runs[key] = self._characters([*self._of(self.ancestry(self.value(own, "rStyle")), "rPr"), own], outer)
        return self._runs[key]

    def next_label(self, found: WordFormat) -> StyledText | None:
        """Count a paragraph in its list, and return its number or bullet."""
        definition, levels = self._lists.get(found.list_id, ("", {}))
        if (level := levels.get(found.level)) is None:
            return None
        counts = self._counts[definition]
        first = whole_number(self.value(level, "start"), 1)
        restart = self._restarts.pop((found.list_id, found.level), None)
        counts[found.level] = counts.get(found.level, first - 1) + 1 if restart is None else restart
        for deeper in [each for each in counts if each > found.level]:
            del counts[deeper]

        def number(code: re.Match[str]) -> str:
            depth = int(code[1]) - 1
            return numeral(counts.get(depth, 1), _NUMERALS.get(self.value(levels.get(depth), "numFmt"), "1"))

        style = self.of_run(level.find(self._w + "rPr"), found.characters)
        text = bullet(re.sub(r"%([1-9])", number, self.value(level, "lvlText")), style.font)
        return StyledText(text, style._replace(font=found.characters.font, underline=False)) if text else None

    def fill(self, shading: Element) -> str:
        return hex_colour(shading.get(self._w + ("color" if shading.get(self._w + "val") == "solid" else "fill")))

    def borders(self, holders: Iterable[Element]) -> dict[str, Stroke | None]:
        """Return the borders that these name, by side. A later holder overrules an earlier."""
        w, found = self._w, dict[str, Stroke | None]()
        for side in (each for holder in holders for each in holder):
            stroke = Stroke(hex_colour(side.get(w + "color")) or BLACK, min(number_in(side.get(w + "sz"), 0.5, 8), 6))
            found[_SIDE_NAMES.get(local(side.tag), local(side.tag))] = None if side.get(w + "val") in _OFF else stroke
        return found

    def _of(self, holders: Iterable[Element], name: str) -> list[Element]:
        return [each for holder in holders for each in holder.iterchildren(self._w + name)]

    def _read_lists(self, numbering: Element) -> None:
        w = self._w
        definitions = {each.get(w + "abstractNumId", ""): each for each in numbering.iterchildren(w + "abstractNum")}
        linked = {name: key for key, each in definitions.items() if (name := self.value(each, "styleLink"))}
        for used in numbering.iterchildren(w + "num"):
            list_id, key = used.get(w + "numId", ""), self.value(used, "abstractNumId")
            key = linked.get(self.value(definitions.get(key), "numStyleLink"), key)
            levels = [*(definitions[key].iter(w + "lvl") if key in definitions else ()), *used.iter(w + "lvl")]
            self._lists[list_id] = key, {whole_number(each.get(w + "ilvl"), 0): each for each in levels}
            for override in used.iterchildren(w + "lvlOverride"):
                if first := self.value(override, "startOverride"):
                    self._restarts[list_id, whole_number(override.get(w + "ilvl"), 0)] = whole_number(first, 1)

    def _paragraph(self, own: Element | None, table_styles: tuple[Element, ...]) -> WordFormat:
        styles = [*self._defaults, *table_styles, *self.ancestry(self.value(own, "pStyle"), "paragraph")]
        layers = [*self._of(styles, "pPr"), *([] if own is None else [own])]
        list_id, level, at = "", 0, 0
        for index, layer in enumerate(layers):
            level = whole_number(self.value(layer, "numPr", "ilvl"), level)
            if found := self.value(layer, "numPr", "numId"):
                list_id, at = found, index
        if (definition := self._lists.get(list_id, ("", {}))[1].get(level)) is not None:
            layers[at:at] = self._of([definition], "pPr")
        changes: Changes = {}
        for layer in layers:
            changes |= self._paragraph_changes(layer, changes.get("tabs", ()))
        borders = self.borders(self._of(layers, "pBdr"))
        changes["borders"] = tuple(map(borders.get, SIDES))
        keeps_close = [each.get(self._w + "val") not in _OFF for each in self._of(layers, "contextualSpacing")]
        characters = self._characters(self._of(styles, "rPr"), CharacterStyle("Times New Roman", 10))
        return WordFormat(ParagraphStyle(**changes), characters, list_id, level, any(keeps_close[-1:]))

    def _paragraph_changes(self, properties: Element, tabs: tuple[TabStop, ...]) -> Changes:
        w, changes = self._w, Changes()
        for each in properties:
            name, value = local(each.tag), each.get(w + "val", "")
            if name == "jc":
                changes["align"] = _ALIGNMENTS.get(value, "start")
            elif name == "bidi":
                changes["is_right_to_left"] = value not in _OFF
            elif name == "shd":
                changes["fill"] = self.fill(each)
            elif name == "ind":
                hanging = self.points(each, "hanging")
                changes["first"] = -hanging if hanging else self.points(each, "firstLine", "hanging")
                changes |= {"start": self.points(each, "left", "start"), "end": self.points(each, "right", "end")}
            elif name == "spacing":
                changes |= {side: self.points(each, side) for side in ("before", "after")}
                if line := self.points(each, "line"):
                    rule = each.get(w + "lineRule", "auto")
                    changes["spacing"] = line / 12 if rule == "auto" else 1
                    changes["line_height"] = line if rule == "exact" else 0
            elif name == "tabs":
                stops = dict(tabs) | {self.points(tab, "pos") or 0: tab.get(w + "val", "") for tab in each}
                kept = ((at, kind) for at, kind in sorted(stops.items()) if kind != "clear")
                changes["tabs"] = tuple(TabStop(at, _TABS.get(kind, "start")) for at, kind in kept)
        return {name: value for name, value in changes.items() if value is not None}

    def _characters(self, layers: Iterable[Element], outer: CharacterStyle) -> CharacterStyle:
        w, changes = self._w, Changes()
        for each in (each for layer in layers for each in layer):
            name, value = local(each.tag), each.get(w + "val", "")
            if name in _SWITCHES:
                changes[_SWITCHES[name]] = value not in _OFF
            elif name == "sz":
                changes["size"] = number_in(value[:-2], 10) if value.endswith("pt") else number_in(value, 10, 2)
            elif name == "color":
                changes["colour"] = hex_colour(value)
            elif name == "highlight":
                changes["background"] = "" if value in _OFF else _HIGHLIGHTS.get(value, value)
            elif name == "shd":
                changes["background"] = self.fill(each)
            elif name == "vertAlign":
                changes["raised"] = {"superscript": 1, "subscript": -1}.get(value, 0)
            elif name in ("caps", "smallCaps") and (value not in _OFF or name == "caps"):
                changes["capitals"] = "" if value in _OFF else {"caps": "all", "smallCaps": "small"}[name]
            elif name == "rFonts" and (
                font := self._theme.family(each.get(w + "asciiTheme") or each.get(w + "ascii", ""))
            ):
                changes["font"] = font
        return outer._replace(**changes)
