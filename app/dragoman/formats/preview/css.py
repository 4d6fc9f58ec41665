"""The little of CSS that the preview follows. OpenDocument names its properties in the same way."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from dragoman.formats.measures import POINTS, number_in
from dragoman.formats.preview.blocks import (
    BLACK,
    Borders,
    Changes,
    CharacterStyle,
    ParagraphStyle,
    Stroke,
)
from dragoman.text.markup import Element

_LENGTH = re.compile(r"(-?[\d.]+)([a-z%]*)")
_POINTS = POINTS | {"": POINTS["px"], "rem": 12}
_COLOUR = re.compile(r"#[0-9a-f]{6}\b|#[0-9a-f]{3}\b|^[0-9a-f]{6}$|rgba?\(([^()]*)\)|^[a-z]+$")
_NO_COLOURS = {"none", "transparent", "inherit", "initial", "unset", "currentcolor", "auto"}
_SIZES = {"xx-small": 7, "x-small": 7.5, "small": 10, "medium": 12, "large": 13.5, "x-large": 18, "xx-large": 24}
_SIMPLE_SELECTOR = re.compile(r"(?:[\w-]+|\*)?(?:[.#][\w-]+)*")
_ALIGNMENTS = {"center": "centre", "justify": "justify", "start": "start", "end": "end"}
SIDES = ("left", "top", "right", "bottom")


def declarations(text: str) -> dict[str, str]:
    pairs = (each.partition(":") for each in text.replace("!important", "").split(";"))
    return {name.strip().lower(): value.strip() for name, _, value in pairs if value}


def length(text: str, size: float = 12, whole: float = 0) -> float | None:
    """Return a length in points. `size` is the font's, and `whole` is what a percentage is of."""
    if not (found := _LENGTH.fullmatch(text.strip().lower())):
        return None
    factor = (_POINTS | {"em": size, "ex": size / 2, "%": whole / 100}).get(found[2])
    return number_in(found[1]) * factor if factor else None


def colour(text: str) -> str:
    """Return the colour in a value. A name such as navy stays a name, which Qt knows."""
    if not (found := _COLOUR.search(text.strip().lower())) or found[0] in _NO_COLOURS:
        return ""
    if found[1] is None:
        return f"#{found[0]}" if re.fullmatch("[0-9a-f]{6}", found[0]) else found[0]
    red, green, blue, opacity, *_ = (*re.findall(r"[\d.]+", found[1]), "1", "1", "1", "1")
    channels = 255 * number_in(opacity), *map(number_in, (red, green, blue))
    return "#" + bytes(min(round(each), 255) for each in channels).hex()


def borders_of(properties: Mapping[str, str]) -> Borders:
    left, top, right, bottom = (
        _stroke(properties.get(f"border-{side}", properties.get("border", ""))) for side in SIDES
    )
    return left, top, right, bottom


def _stroke(text: str) -> Stroke | None:
    words = text.lower().split()
    width = next((found for word in words if (found := length(word)) is not None), 0.75)
    if not width or {"solid", "double", "dotted", "dashed", "groove", "ridge", "inset", "outset"}.isdisjoint(words):
        return None
    return Stroke(colour(text) or BLACK, min(width, 6))


def characters_of(properties: Mapping[str, str], outer: CharacterStyle) -> CharacterStyle:
    changes = Changes()
    for name, value in properties.items():
        if name == "font-weight":
            changes["bold"] = value.startswith("bold") or number_in(value) >= 600
        elif name == "font-style":
            changes["italic"] = value in ("italic", "oblique")
        elif name == "font-size":
            relative = {"smaller": "83%", "larger": "120%"}.get(value, value)
            changes["size"] = _SIZES.get(value) or length(relative, outer.size, outer.size) or outer.size
        elif name == "font-family":
            changes["font"] = value.partition(",")[0].strip("\"' ")
        elif name == "color" and (found := colour(value)):
            changes["colour"] = found
        elif name == "text-decoration":
            changes |= {"underline": "underline" in value, "strike": "line-through" in value}
        elif name == "vertical-align" and value in ("super", "sub"):
            changes["raised"] = 1 if value == "super" else -1
        elif name in ("text-transform", "font-variant"):
            changes["capitals"] = {"uppercase": "all", "small-caps": "small"}.get(value, changes.get("capitals", ""))
    return outer._replace(**changes) if changes else outer


def alignment_of(value: str, outer: ParagraphStyle) -> str:
    sides = {"left": "end", "right": "start"} if outer.is_right_to_left else {"left": "start", "right": "end"}
    return (_ALIGNMENTS | sides).get(value.lower(), outer.align)


class _Rule(NamedTuple):
    weight: tuple[int, int, int, int]  # its specificity, and its place in the sheet
    steps: list[set[str]]  # what the element and its ancestors must have, outermost first: p, .note, #top
    properties: dict[str, str]


class CssRules:
    """The rules that choose by elements' names, classes and ids, and by those of their ancestors."""

    def __init__(self, sheets: Iterable[str]) -> None:
        self._rules: dict[str, list[_Rule]] = defaultdict(list)  # by one thing that the element must have
        text = re.sub(r"/\*.*?(?:\*/|\Z)|<!--|-->", "", "\n".join(sheets), flags=re.DOTALL)
        depth, selectors, pieces = 0, "", re.split(r"([{}])", text)
        for place, (piece, brace) in enumerate(zip(pieces[::2], pieces[1::2], strict=False)):
            if brace == "{" and not depth:
                selectors = piece.rpartition(";")[2]
            elif brace == "}" and depth == 1 and "@" not in selectors:
                for selector in selectors.split(","):
                    self._add(selector.replace(":link", "").replace(">", " ").split(), declarations(piece), place)
            depth = max(depth + (1 if brace == "{" else -1), 0)

    def of(self, element: Element) -> dict[str, str]:
        names, found = _names(element) if self._rules else set(), dict[str, str]()
        for rule in sorted((rule for name in names for rule in self._rules.get(name, ())), key=lambda it: it.weight):
            ancestors = map(_names, element.iterancestors())
            if rule.steps[-1] <= names and all(any(step <= each for each in ancestors) for step in rule.steps[-2::-1]):
                found |= rule.properties
        return found

    def _add(self, words: list[str], properties: dict[str, str], place: int) -> None:
        if words and all(map(_SIMPLE_SELECTOR.fullmatch, words)):
            steps = [{"*", *re.findall(r"[.#][\w-]+", word), *re.findall(r"^[\w-]+", word.lower())} for word in words]
            text = " ".join(words)
            rule = _Rule((text.count("#"), text.count("."), len(words), place), steps, properties)
            self._rules[min(steps[-1] - {"*"}, default="*")].append(rule)


def _names(element: Element) -> set[str]:
    return {"*", element.tag, f"#{element.get('id')}", *(f".{name}" for name in element.get("class", "").split())}
