"""An Office file's theme, and the colours that refer to it."""

import re
from collections.abc import Hashable
from copy import deepcopy

from dragoman.formats.elements import fingerprint
from dragoman.formats.measures import fraction
from dragoman.formats.ooxml.package import OfficePackage
from dragoman.formats.ooxml.slide_geometry import SlideGeometry
from dragoman.text.markup import Element

_HEX = re.compile("[0-9a-fA-F]{6}")
_USUAL_NAMES = {"bg1": "lt1", "tx1": "dk1", "bg2": "lt2", "tx2": "dk2"}


def hex_colour(digits: str | None) -> str:
    """Return RRGGBB or AARRGGBB as a colour, and anything else as none."""
    return f"#{digits[-6:].lower()}" if digits and _HEX.fullmatch(digits[-6:]) else ""


class OfficeTheme(SlideGeometry):
    """Also answers for the shapes of a document or a workbook, whose main part then stands for the slide."""

    def __init__(self, package: OfficePackage, main: str) -> None:
        super().__init__(package, main)
        self._colours: dict[Hashable, str] = {}

    def entries(self, page: str, path: str) -> list[Element]:
        return list(self._theme(page, path))

    def family(self, name: str) -> str:
        """Return the font that a name of Word's such as majorHAnsi stands for. Any other is a font's own."""
        if not name.startswith(("major", "minor")):
            return name
        found = self.entries(self.main, f"{{*}}fontScheme/{{*}}{name[:5]}Font/{{*}}latin")
        return found[0].get("typeface", "") if found else ""

    def colour(self, part: str, holder: Element | None) -> str:
        if holder is None:
            return ""
        key = part, fingerprint(holder)
        if key not in self._colours:
            if part == self.main:
                # Only slides say which of the theme's colours are those of text and backgrounds.
                holder = deepcopy(holder)
                for each in holder.iterchildren("{*}schemeClr"):
                    each.set("val", _USUAL_NAMES.get(each.get("val", ""), each.get("val", "")))
            self._colours[key] = super().colour(part, holder)
        return self._colours[key]

    def paint(self, page: str, holder: Element | None, placeholder: Element | None = None) -> str:
        """Return a colour with its opacity. `placeholder` holds the colour that a theme's style is used with."""
        if holder is None:
            return ""
        if placeholder is not None and len(placeholder) and holder.find("{*}schemeClr[@val='phClr']") is not None:
            changes, holder = deepcopy(holder[0]), deepcopy(placeholder)
            holder[0].extend(changes)
        colour, alpha = self.colour(page, holder), holder.find("*/{*}alpha")
        if not colour or alpha is None:
            return colour
        return f"#{round(255 * min(max(fraction(alpha.get('val'), 1), 0), 1)):02x}{colour[1:]}"
