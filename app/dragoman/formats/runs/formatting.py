"""The formatting of a run of text, and which differences between runs are worth a tag."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Any, NamedTuple

import regex

from dragoman.text.emphasis import Emphasis

Properties = Mapping[str, Any]  # a run's native properties by name: elements, or the values of attributes
Look = Mapping[str, Hashable]  # those of them that make a visible difference
EmphasisProperties = Mapping[Emphasis, Properties]  # what a run is given for each kind that a translator can add

LINKS = frozenset({"hlinkClick", "hlinkMouseOver"})
FONTS = frozenset({"rFonts", "rFont", "latin"})

# The names are Word's, PowerPoint's and Excel's. Those of the second table are named only for want of better.
_LABELS = {
    "hlinkClick": "link", "ins": "inserted", "moveTo": "moved", "b": "bold", "i": "italic", "u": "underline",
    "strike": "strikethrough", "dstrike": "strikethrough", "highlight": "highlight", "caps": "capitals",
    "cap": "capitals", "smallCaps": "small capitals",
}  # fmt: skip
_MINOR_LABELS = {"color": "colour", "solidFill": "colour", "shd": "shading", "sz": "size", "spacing": "spacing"}
_UNSEEN_ON_SPACES = {
    *FONTS, "b", "i", "color", "solidFill", "caps", "cap", "smallCaps", "spacing", "spc", "w", "rStyle",
}  # fmt: skip
# Word processors change the Latin font around these characters on their own.
_FONTLESS = regex.compile(r"[\s'\"‘’“”„«»‐-―…\-\u0590-\u06ff\u2e80-\ud7a3\uff00-\uffef]+")


class RunStyle:
    """A run's properties. Two styles look alike if their keys are equal."""

    __slots__ = ("_look_of", "key", "look", "properties")

    def __init__(self, properties: Properties, look_of: Callable[[Properties], Look]) -> None:
        self.properties = properties
        self.look = look_of(properties)
        self.key = frozenset(self.look.items())
        self._look_of = look_of

    def differences(self, other: "RunStyle") -> set[str]:
        return {name for name, _ in self.key ^ other.key}

    def passes_for(self, other: "RunStyle", text: str) -> bool:
        """Tell whether nobody would see that the text has this style and not the other."""
        if text.isspace():
            return self.differences(other) <= _UNSEEN_ON_SPACES
        return self.differences(other) <= FONTS and _FONTLESS.fullmatch(text) is not None

    def builds_on(self, outer: "RunStyle", baseline: "RunStyle") -> bool:
        """Tell whether it keeps all that sets the outer style apart, as bold italic does with bold."""
        return self.differences(outer).isdisjoint(outer.differences(baseline))

    def without(self, name: str) -> "RunStyle":
        return RunStyle({key: value for key, value in self.properties.items() if key != name}, self._look_of)

    def adding(self, properties: Properties) -> "RunStyle":
        return RunStyle({**self.properties, **properties}, self._look_of)

    def changed(self, change: "StyleChange") -> "RunStyle":
        if self.key == change.before.key:
            return change.after
        names = change.before.differences(change.after)
        kept = {name: value for name, value in self.properties.items() if name not in names}
        added = {name: value for name, value in change.after.properties.items() if name in names}
        return RunStyle(kept | added, self._look_of)


class StyleChange(NamedTuple):
    """What a pair of tags does to the text inside it, wherever a translation puts it."""

    before: RunStyle
    after: RunStyle

    @property
    def is_link(self) -> bool:
        return not LINKS.isdisjoint(self.before.differences(self.after))

    @property
    def label(self) -> str:
        names, look = self.before.differences(self.after), self.after.look
        labels = [label if look.get(name) else f"not {label}" for name, label in _LABELS.items() if name in names]
        labels += [str(look.get(name) or "plain") for name in ("vertAlign", "baseline", "rStyle") if name in names]
        minor = [label for name, label in _MINOR_LABELS.items() if name in names]
        if names & FONTS:
            minor.append("font")
        return "link" if "link" in labels else ", ".join(labels or minor) or "formatting"


UNSTYLED = RunStyle({}, dict)


def baseline_of(runs: Iterable[tuple[str, RunStyle]]) -> RunStyle | None:
    """Return the style that needs no tags: the commonest, unless a plainer one makes for as few."""
    styles: dict[Hashable, RunStyle] = {}
    sizes: dict[RunStyle, int] = {}
    stretches: dict[RunStyle, int] = {}
    previous = None
    for text, own in runs:
        style = styles.setdefault(own.key, own)
        sizes[style] = sizes.get(style, 0) + len(text.strip())
        stretches[style] = stretches.get(style, 0) + (style is not previous and not text.isspace())
        previous = style
    if len(sizes) < 2:
        return previous
    commonest = max(sizes, key=lambda style: (LINKS.isdisjoint(style.look), sizes[style]))
    plainer = [style for style in sizes if style.key <= commonest.key and stretches[style] >= stretches[commonest]]
    return min(plainer, key=lambda style: len(style.key))
