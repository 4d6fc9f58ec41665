"""Reading the numbers and lengths of XML formats. A damaged one gives the default."""

import math
import re

_LENGTH = re.compile(r"\s*(-?[\d.]+)\s*(pt|pc|in|cm|mm|px)\s*")
_ABSURD = 1e5
POINTS = {"pt": 1, "pc": 12, "in": 72, "cm": 72 / 2.54, "mm": 72 / 25.4, "px": 0.75}


def decimal(text: str | None, default: float) -> float:
    try:
        number = float(text) if text else default
    except ValueError:
        return default
    return number if abs(number) < 1e12 else default


def number_in(text: str | None, default: float = 0, per: float = 1) -> float:
    """Parse a number and divide it by `per`. Return the default if there is none, or if no page has such a measure."""
    value = decimal(text, math.nan) / per
    return value if abs(value) < _ABSURD else default


def fraction(text: str | None, default: float = 0) -> float:
    """Parse DrawingML's thousandths of a per cent, which the Strict flavour writes as 50%."""
    return number_in(text[:-1], default, 100) if text and text.endswith("%") else number_in(text, default, 1e5)


def length(text: str | None, default: float = 0) -> float:
    """Return a length that has its unit, such as 2.5cm, in points."""
    found = _LENGTH.fullmatch(text or "")
    return decimal(found[1], 0) * POINTS[found[2]] if found else default
