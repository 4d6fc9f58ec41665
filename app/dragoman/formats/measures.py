"""Reading the numbers and lengths of XML formats. A damaged one gives the default."""

import re

_LENGTH = re.compile(r"\s*(-?[\d.]+)\s*(pt|pc|in|cm|mm|px)\s*")
_POINTS = {"pt": 1, "pc": 12, "in": 72, "cm": 72 / 2.54, "mm": 72 / 25.4, "px": 0.75}


def decimal(text: str | None, default: float) -> float:
    try:
        number = float(text) if text else default
    except ValueError:
        return default
    return number if abs(number) < 1e12 else default


def length(text: str | None, default: float = 0) -> float:
    """Return a length that has its unit, such as 2.5cm, in points."""
    found = _LENGTH.fullmatch(text or "")
    return decimal(found[1], 0) * _POINTS[found[2]] if found else default
