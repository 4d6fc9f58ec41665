"""What OpenDocument's styles do to the look of text, cells and shapes."""

from collections.abc import Iterable
from functools import lru_cache

from dragoman.formats.measures import number_in
from dragoman.formats.preview import css
from dragoman.formats.preview.blocks import CharacterStyle, ParagraphStyle, TabStop
from dragoman.formats.publishing.odf.names import DRAW, OFFICE, STYLE, SVG, TEXT
from dragoman.text.markup import Element, local

StyleProperties = dict[str, str]


class OdfFormatting:
    """The styles that one part can use: the named ones, and its own automatic ones."""

    def __init__(self, holders: Iterable[Element]) -> None:
        self._styles: dict[tuple[str, str], Element] = {}  # by family and name; the default's name is empty
        for style in (each for holder in holders for each in holder.iterchildren("{*}*")):
            family = style.get(f"{STYLE}family") or local(style.tag)
            name = "" if family == "outline-style" else style.get(f"{STYLE}name") or style.get(f"{DRAW}name", "")
            self._styles[family, name] = style
        self.properties = lru_cache(None)(self._properties)

    @classmethod
    def of(cls, named: Element, part: Element) -> "OdfFormatting":
        own = part.iterchildren(f"{OFFICE}font-face-decls", f"{OFFICE}automatic-styles")
        return cls([*named.iterchildren(f"{OFFICE}styles"), *own])

    def element(self, family: str, name: str) -> Element | None:
        return self._styles.get((family, name))

    def characters(self, family: str, name: str, outer: CharacterStyle) -> CharacterStyle:
        properties = self.properties(family, name, "text")
        style = css.characters_of(properties, outer)
        if face := properties.get("font-name"):
            declared = self.element("font-face", face)
            family_name = face if declared is None else declared.get(f"{SVG}font-family", face)
            style = style._replace(font=family_name.partition(",")[0].strip("'\" "))
        if position := properties.get("text-position", "").partition(" ")[0]:
            shift = {"super": 1, "sub": -1}.get(position) or number_in(position.rstrip("%"))
            style = style._replace(raised=(shift > 0) - (shift < 0))
        return style._replace(
            colour="" if properties.get("use-window-font-color") == "true" else style.colour,
            underline=properties.get("text-underline-style", "solid" if outer.underline else "none") != "none",
            strike=properties.get("text-line-through-style", "solid" if outer.strike else "none") != "none",
            background=css.colour(properties.get("background-color", "")) or outer.background,
            hidden=properties.get("display") == "none",
        )

    def paragraph(self, family: str, name: str, outer: ParagraphStyle) -> ParagraphStyle:
        properties = self.properties(family, name, "paragraph")
        names = {"start": "margin-left", "end": "margin-right", "first": "text-indent", "before": "margin-top"}
        lengths = {
            key: css.length(properties.get(own, "")) for key, own in (names | {"after": "margin-bottom"}).items()
        }
        style = outer._replace(**{key: value for key, value in lengths.items() if value is not None})  # type: ignore[arg-type]
        if (mode := properties.get("writing-mode", "")).startswith(("lr", "rl")):
            style = style._replace(is_right_to_left=mode.startswith("rl"))
        if (height := properties.get("line-height", "")).endswith("%"):
            style = style._replace(spacing=number_in(height[:-1], 1, 100))
        stops = (each.split(":") for each in properties.get("tabs", "").split())
        return style._replace(
            align=css.alignment_of(properties.get("text-align", ""), style),
            fill=css.colour(properties.get("background-color", "")),
            borders=css.borders_of(properties),
            tabs=tuple(
                TabStop(style.start + (css.length(at) or 0), css.alignment_of(way, style)) for at, *_, way in stops
            ),
        )

    def list_level(self, name: str, level: int) -> Element | None:
        """Return a level, from 1, of a list's style. With no name it is the numbering of headings."""
        style = self.element("list-style", name) if name else self.element("outline-style", "")
        return None if style is None else style.find(f"*[@{TEXT}level='{level}']")

    def _properties(self, family: str, name: str, kind: str) -> StyleProperties:
        """Return a style's properties of one kind, such as text, with the inherited ones."""
        chain: dict[str, Element] = {}
        while name not in chain and (style := self.element(family, name)) is not None:
            chain[name], name = style, style.get(f"{STYLE}parent-style-name", "")
        found: StyleProperties = {}
        for style in reversed(chain.values()):
            for holder in style.iterchildren(f"{STYLE}{kind}-properties"):
                own = {local(key): str(value) for key, value in holder.items()}
                if own.get("font-size", "").endswith("%") and (size := css.length(found.get("font-size", ""))):
                    own["font-size"] = f"{css.length(own['font-size'], whole=size) or size}pt"
                if stops := holder.findall(f"{STYLE}tab-stops/*"):
                    own["tabs"] = " ".join(f"{it.get(f'{STYLE}position')}:{it.get(f'{STYLE}type')}" for it in stops)
                found |= own
        return found
