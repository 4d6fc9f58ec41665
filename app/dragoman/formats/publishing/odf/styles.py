"""OpenDocument styles: the formatting of spans, and the language and direction of the text."""

import re
from collections.abc import Hashable
from functools import lru_cache
from itertools import count

from lxml import etree

from dragoman.formats.elements import ensure_child, is_inside
from dragoman.formats.publishing.odf.names import FO, OFFICE, STYLE, TABLE, TEXT
from dragoman.formats.runs.formatting import Look, Properties, RunStyle
from dragoman.formats.runs.paragraphs import TargetLanguage
from dragoman.formats.runs.protected import protection_of
from dragoman.text.emphasis import Emphasis
from dragoman.text.markup import Element, local
from dragoman_models.languages import find_language

# Runs are compared and labelled under Word's names for their properties.
_WORD_NAMES = {
    "font-weight": "b", "font-style-name": "rFonts", "font-style": "i", "text-underline": "u", "font-size": "sz",
    "text-line-through": "strike", "background-color": "highlight", "font-variant": "smallCaps", "font-": "rFonts",
    "text-transform": "caps", "text-position": "vertAlign", "letter-spacing": "spacing",
}  # fmt: skip
_UNSEEN = re.compile(r".*rsid|(?:rfc-)?language.*|country.*|script.*")
_FAMILIES = {f"{TEXT}span": "text", f"{TABLE}table-cell": "table-cell"}
_ORDER = ("graphic-properties", "table-cell-properties", "paragraph-properties", "text-properties")
_SECTIONS = ("scripts", "font-face-decls", "styles", "automatic-styles")
_OFF = {"normal", "none", "transparent"}
_LEFT_TO_RIGHT = ("lr-tb", "lr")
_RIGHT_TO_LEFT = ("rl-tb", "rl")
_UNDERLINE = {"style": "solid", "width": "auto", "color": "font-color"}
EMPHASES = {
    Emphasis.BOLD: {
        "b": dict.fromkeys((f"{FO}font-weight", f"{STYLE}font-weight-asian", f"{STYLE}font-weight-complex"), "bold")
    },
    Emphasis.ITALIC: {
        "i": dict.fromkeys((f"{FO}font-style", f"{STYLE}font-style-asian", f"{STYLE}font-style-complex"), "italic")
    },
    Emphasis.UNDERLINE: {"u": {f"{STYLE}text-underline-{name}": value for name, value in _UNDERLINE.items()}},
    Emphasis.SUPERSCRIPT: {"vertAlign": {f"{STYLE}text-position": "super 58%"}},
    Emphasis.SUBSCRIPT: {"vertAlign": {f"{STYLE}text-position": "sub 58%"}},
}


class OdfStyles:
    """The automatic styles of one part, and the named ones that it shares."""

    def __init__(self, root: Element, shared: Element | None, direct: dict[str, dict[str, str]]) -> None:
        """`direct` collects the automatic styles' text properties, as they are before set_language() changes them."""
        self._root, self._direct = root, direct
        self._automatic = _by_name(root.find(f"{OFFICE}automatic-styles"))
        self._named = _by_name(None if shared is None else shared.find(f"{OFFICE}styles"))
        self._spans: dict[tuple[str, ...], RunStyle] = {}
        self._lineages: dict[tuple[str, str], list[Element]] = {}
        self._names: dict[str, list[str]] = {}
        self._added: dict[Hashable, str] = {}
        # Generated files may use a name that they do not define.
        taken = {name for _, name in (*self._automatic, *self._named)}
        taken.update(span.get(f"{TEXT}style-name", "") for span in root.iter(f"{TEXT}span"))
        self._free_names = (name for number in count(1) if (name := f"T{number}") not in taken)

    def of_spans(self, names: tuple[str, ...]) -> RunStyle:
        """Return the formatting of text inside spans of these styles, the outermost first."""
        if names not in self._spans:
            groups: dict[str, dict[str, str]] = {}
            named: list[str] = []
            for name in names:
                style = self._automatic.get(("text", name))
                if named_style := name if style is None else style.get(f"{STYLE}parent-style-name"):
                    named.append(named_style)
                for attribute, value in self._direct.setdefault(name, _text_properties(style)).items():
                    if not _UNSEEN.fullmatch(own := local(attribute)):
                        group = next((word for start, word in _WORD_NAMES.items() if own.startswith(start)), own)
                        groups.setdefault(group, {})[attribute] = value
            self._spans[names] = RunStyle({**groups, "rStyle": tuple(named)} if named else groups, _look)
        return self._spans[names]

    def span_names(self, style: RunStyle) -> list[str]:
        """Return the names of the spans that give this formatting. Direct formatting gets a new automatic style."""
        own = {
            key: value for name, group in style.properties.items() if name != "rStyle" for key, value in group.items()
        }
        named = list(style.properties.get("rStyle", ()))
        if not own:
            return named
        if (key := (frozenset(own.items()), *named[-1:])) not in self._added:
            self._added[key] = next(self._free_names)
            self._direct[self._added[key]] = own
            attributes = {f"{STYLE}name": self._added[key], f"{STYLE}family": "text"}
            attributes |= {f"{STYLE}parent-style-name": parent for parent in named[-1:]}
            added = etree.SubElement(
                ensure_child(self._root, "automatic-styles", _SECTIONS), f"{STYLE}style", attributes
            )
            etree.SubElement(added, f"{STYLE}text-properties", own)
        return [*named[:-1], self._added[key]]

    def names_of(self, paragraph: Element) -> list[str]:
        """Return the names that a user knows a paragraph's style by, and those that it inherits from."""
        key = paragraph.get(f"{TEXT}style-name", "")
        if key not in self._names:
            named = (each for each in self._lineage(paragraph) if not is_inside(each, f"{OFFICE}automatic-styles"))
            self._names[key] = [each.get(f"{STYLE}display-name") or each.get(f"{STYLE}name", "") for each in named]
        return self._names[key]

    def hides(self, element: Element) -> bool:
        displays = (_text_properties(style).get(f"{TEXT}display") for style in self._lineage(element))
        return next(filter(None, displays), None) == "none"

    def forbids_translation(self, element: Element) -> bool:
        """Tell whether a span, a paragraph or a cell has one of the styles by which clients mark text to be left."""
        return any(map(_is_protecting, (style.get(f"{STYLE}name", "") for style in self._lineage(element))))

    def _lineage(self, element: Element) -> list[Element]:
        """Return an element's style, and those that this inherits from."""
        family = _FAMILIES.get(element.tag, "paragraph")
        key = family, element.get(f"{TABLE if family == 'table-cell' else TEXT}style-name", "")
        if key not in self._lineages:
            lineage = self._lineages[key] = []
            style = self._automatic.get(key, self._named.get(key))
            # A damaged file's styles may inherit in a circle.
            while style is not None and len(lineage) < 20:
                lineage.append(style)
                style = self._named.get((family, style.get(f"{STYLE}parent-style-name", "")))
        return self._lineages[key]


def default_language(shared: Element) -> str | None:
    for style in shared.iter(f"{STYLE}default-style"):
        properties = _text_properties(style)
        if language := properties.get(f"{FO}language"):
            return find_language(f"{language}-{properties.get(f'{FO}country')}") or find_language(language)
    return None


def set_language(root: Element, source: TargetLanguage, target: TargetLanguage) -> None:
    """Set the language, and copy size, weight and slant to the target's kind of script, which has its own."""
    language, country = target.tag.partition("-")[0], target.tag.rpartition("-")[2]
    for style in root.iter(f"{STYLE}default-style"):
        if style.get(f"{STYLE}family") in ("paragraph", "graphic", "table-cell"):
            properties = ensure_child(style, "text-properties", _ORDER)
            properties.set(_for_script("language", target), language)
    for properties in root.iter(f"{STYLE}text-properties"):
        is_default = is_inside(properties, f"{STYLE}default-style")
        if properties.get(_for_script("language", target)) not in ((None,) if is_default else (None, "zxx", "none")):
            properties.set(_for_script("language", target), language)
            properties.set(_for_script("country", target), country if country != language else "none")
            for stale in (_for_script("script", target), _for_script("rfc-language-tag", target).replace(FO, STYLE)):
                properties.attrib.pop(stale, "")
        for name in ("font-size", "font-weight", "font-style"):
            if value := properties.get(_for_script(name, source)):
                properties.set(_for_script(name, target), value)


def set_direction(root: Element, target: TargetLanguage) -> None:
    """Make the text run the target's way. To LibreOffice "start" is the left, whichever way that is."""
    old, new = (_LEFT_TO_RIGHT, "rl-tb") if target.is_right_to_left else (_RIGHT_TO_LEFT, "lr-tb")
    sides = {"start": "end", "end": "start", "left": "right", "right": "left"}
    for properties in root.iter(*(f"{STYLE}{kind}-properties" for kind in ("paragraph", "page-layout", "table"))):
        is_page = properties.tag == f"{STYLE}page-layout-properties"
        if properties.get(f"{STYLE}writing-mode", old[0] if is_page else "") in old:
            properties.set(f"{STYLE}writing-mode", new)
        if (side := properties.get(f"{FO}text-align", "")) in sides:
            properties.set(f"{FO}text-align", sides[side])
    for style in root.iter(f"{STYLE}default-style"):
        if style.get(f"{STYLE}family") in ("paragraph", "graphic", "table-cell"):
            properties = ensure_child(style, "paragraph-properties", _ORDER)
            properties.set(f"{STYLE}writing-mode", new)
            # A cell is aligned by the kind of its value.
            if target.is_right_to_left and style.get(f"{STYLE}family") != "table-cell":
                properties.set(f"{FO}text-align", properties.get(f"{FO}text-align", "end"))


@lru_cache(maxsize=1024)
def _is_protecting(name: str) -> bool:
    """Tell whether a style's name protects its text. The name holds a space as _20_, and likewise other signs."""
    return bool(protection_of([re.sub("_([0-9a-f]{2})_", lambda code: chr(int(code[1], 16)), name)]))


def _for_script(name: str, script: TargetLanguage) -> str:
    if script.is_east_asian:
        return f"{STYLE}{name}-asian"
    return f"{STYLE}{name}-complex" if script.is_complex else FO + name


def _by_name(styles: Element | None) -> dict[tuple[str, str], Element]:
    found = () if styles is None else styles.iterchildren(f"{STYLE}style")
    return {(style.get(f"{STYLE}family", ""), style.get(f"{STYLE}name", "")): style for style in found}


def _text_properties(style: Element | None) -> dict[str, str]:
    properties = None if style is None else style.find(f"{STYLE}text-properties")
    return {} if properties is None else {str(name): str(value) for name, value in properties.items()}


def _look(properties: Properties) -> Look:
    look: dict[str, Hashable] = {}
    for name, group in properties.items():
        if name == "rStyle":
            look[name] = ", ".join(group).replace("_20_", " ")
        elif name == "vertAlign":
            position = "".join(group.values())
            raised = "" if position.startswith("0") else "superscript"
            look[name] = "subscript" if position.startswith(("sub", "-")) else raised
        else:
            look[name] = frozenset(group.values()) - _OFF
    return look
