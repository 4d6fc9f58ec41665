"""Word's run formatting: what a run inherits, and what of its own makes a difference."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain

import regex

from dragoman.formats.elements import attribute, fingerprint
from dragoman.formats.runs.formatting import Look, Properties, RunStyle
from dragoman.formats.runs.protected import Protection, protection_of
from dragoman.text.markup import Element, local

# Word keeps a second weight, slant and size for Arabic, Hebrew and the other complex scripts.
COMPLEX_TWINS = {"b": "bCs", "i": "iCs", "sz": "szCs"}
REVISIONS = ("moveTo", "ins")  # they wrap a run, and are handled as if they were among its properties

_NOISE = {
    *COMPLEX_TWINS.values(), "lang", "noProof", "rtl", "cs", "webHidden", "kern", "snapToGrid", "specVanish",
    "eastAsianLayout", "ligatures", "cntxtAlts", "numForm", "numSpacing", "stylisticSets",
}  # fmt: skip
_OFF = {"0", "false", "off", "none", "nil", "baseline", "auto"}
# Converters from PDF nudge single letters by this much, in twentieths of a point, per cent and half-points.
_NUDGES = {"spacing": range(-19, 20), "w": range(85, 116), "position": range(-2, 3)}
_EAST_ASIAN = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}]")


@dataclass(frozen=True, slots=True)
class ResolvedStyle:
    style: RunStyle
    is_hidden: bool
    language: str
    east_asian_language: str
    protection: Protection


class WordStyles:
    def __init__(self, root: Element | None, w: str, languages: Counter[str]) -> None:
        self._sheet = _StyleSheet(root, w)
        self._languages = languages
        self._runs: dict[Hashable, ResolvedStyle] = {}

    def of_run(
        self, native: Element | None, revisions: Properties, paragraph_style: str, table_style: str
    ) -> ResolvedStyle:
        tracked = tuple(map(_signature, revisions.values())) if revisions else ()
        key = paragraph_style, table_style, tracked, None if native is None else fingerprint(native)
        if key not in self._runs:
            self._runs[key] = self._sheet.run_style(native, revisions, paragraph_style, table_style)
        return self._runs[key]

    def lineage(self, paragraph_style: str) -> list[Element]:
        """Return the styles that a paragraph's is based on, and then that itself."""
        return self._sheet.ancestry(paragraph_style or self._sheet.usual)

    def count_language(self, style: ResolvedStyle, text: str) -> None:
        is_east_asian = not text.isascii() and _EAST_ASIAN.search(text)
        self._languages[style.east_asian_language if is_east_asian else style.language] += len(text)


class _StyleSheet:
    """The document's styles. It must not refer to the runs that refer to it, or their tree would outlive them."""

    def __init__(self, root: Element | None, w: str) -> None:
        self._w = w
        styles = [] if root is None else root.findall(w + "style")
        self._by_id = {style.get(w + "styleId"): style for style in styles}
        self._defaults = [] if root is None else root.findall(f"{w}docDefaults/{w}rPrDefault/{w}rPr")
        defaults = (each for each in styles if each.get(w + "default") in ("1", "true"))
        self.usual = next((each.get(w + "styleId", "") for each in defaults if each.get(w + "type") == "paragraph"), "")
        self._table_settings: dict[str, frozenset[str]] = {}

    def run_style(
        self, native: Element | None, revisions: Properties, paragraph_style: str, table_style: str
    ) -> ResolvedStyle:
        own = {} if native is None else self._by_name(native)
        # Other programs leave marks of revisions here, where only a paragraph's own properties may have them.
        own = {name: each for name, each in own.items() if name not in REVISIONS} | dict(revisions)
        paragraph_style = paragraph_style or self.usual
        character_style = attribute(own.get("rStyle"), "val")
        layers = [*self._layers(paragraph_style, self._defaults), *self._layers(character_style), own]
        effective = _merged(layers)
        languages = {local(key): str(tag) for layer in layers if "lang" in layer for key, tag in layer["lang"].items()}
        is_complex = any(name in own and _value(name, own[name]) for name in ("rtl", "cs"))
        if is_complex:
            # Authors set Arabic larger than the Latin text beside it, so the usual size is the one to compare.
            twins = {name: own[twin] for name, twin in COMPLEX_TWINS.items() if twin in own}
            own = twins | {name: each for name, each in own.items() if name not in ("b", "i")}
        own = {name: each for name, each in own.items() if not _is_nudge(name, each)}
        return ResolvedStyle(
            RunStyle(own, partial(self._look, paragraph_style, table_style)),
            "vanish" in effective and bool(_value("vanish", effective["vanish"])),
            languages.get("bidi" if is_complex else "val", ""),
            languages.get("eastAsia", ""),
            protection_of(chain.from_iterable(map(self._names, (paragraph_style, character_style, table_style)))),
        )

    def _names(self, style_id: str) -> Iterator[str]:
        yield style_id
        for style in self.ancestry(style_id):
            yield from (attribute(each, "val") for each in style.iterchildren("{*}name", "{*}aliases", "{*}basedOn"))

    def _look(self, paragraph_style: str, table_style: str, own: Properties) -> Look:
        """Return what sets a run apart in its paragraph. A table's style depends on the cell, so it proves nothing."""
        inherited = _merged(self._layers(paragraph_style, self._defaults))
        uncertain = self._set_by_table(table_style)
        character_style = attribute(own.get("rStyle"), "val")
        look: dict[str, Hashable] = {}
        for name, element in _merged([*self._layers(character_style), own]).items():
            value = _value(name, element)
            usual = _value(name, inherited[name]) if name in inherited else ""
            if local(name) not in _NOISE and (value != usual or name in uncertain):
                look[name] = value
        if character_style in self._by_id:
            look["rStyle"] = attribute(self._by_id[character_style].find(self._w + "name"), "val") or character_style
        return look

    def _layers(self, style_id: str, defaults: Sequence[Element] = ()) -> list[Properties]:
        """Return a style's properties, each layer overruling those before it."""
        natives = (each for style in self.ancestry(style_id) for each in style.iterchildren(self._w + "rPr"))
        return [self._by_name(native) for native in (*defaults, *natives)]

    def _name(self, element: Element) -> str:
        return local(element.tag) if element.tag.startswith(self._w) else element.tag

    def _by_name(self, native: Element) -> dict[str, Element]:
        return {self._name(each): each for each in native.iterchildren("{*}*")}

    def _set_by_table(self, table_style: str) -> frozenset[str]:
        if table_style not in self._table_settings:
            path = f".//{self._w}rPr/{{*}}*"
            found = (each for style in self.ancestry(table_style) for each in style.iterfind(path))
            self._table_settings[table_style] = frozenset(map(self._name, found))
        return self._table_settings[table_style]

    def ancestry(self, style_id: str) -> list[Element]:
        found: dict[str, Element] = {}
        while style_id in self._by_id and style_id not in found:
            found[style_id] = self._by_id[style_id]
            style_id = attribute(found[style_id].find(self._w + "basedOn"), "val")
        return list(reversed(found.values()))


def _merged(layers: Iterable[Properties]) -> dict[str, Element]:
    found = (pair for layer in layers for pair in layer.items())
    return {name: each for name, each in found if name != "rFonts" or _value(name, each)}


def _signature(revision: Element) -> Hashable:
    return revision.tag, attribute(revision, "author"), attribute(revision, "date")


def _value(name: str, element: Element) -> Hashable:
    """Return what a property says. The empty string is what Word assumes without it."""
    value = attribute(element, "val")
    if name == "rFonts":
        return attribute(element, "asciiTheme") or attribute(element, "ascii")
    if name in (*REVISIONS, "rPrChange"):
        return attribute(element, "author") or "unknown"
    if name == "shd":
        fill = attribute(element, "fill").upper()
        return "" if value in ("clear", "nil") and fill in ("", "AUTO", "FFFFFF") else (value, fill)
    if value in _OFF or (name == "color" and value == "000000"):
        return ""
    if name in ("u", "bdr"):
        return value, attribute(element, "color").replace("auto", ""), attribute(element, "sz")
    if len(element):
        return fingerprint(element)
    if value in ("", "1", "true"):
        return "on"
    return value.upper() if name == "color" else value


def _is_nudge(name: str, element: Element) -> bool:
    value = attribute(element, "val")
    return name in _NUDGES and value.removeprefix("-").isdecimal() and len(value) < 5 and int(value) in _NUDGES[name]
