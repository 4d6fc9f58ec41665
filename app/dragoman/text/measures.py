"""Symbols of units of measure, which are the same in every language and in which every letter counts."""

import regex

_SYMBOL = (
    r"(?:[kMGTmµμcdnh]?(?:[gmlLsVAWJNΩ]|Hz|Pa|Wh|Ah|VA|Nm|bar|bit|bps|mol)|[kKMGT]i?B|°\s?[CF]"
    r"|[Kht]|min|dB|ppm|psi|mph|ft|lbs?|oz)[²³23]?"
)
UNIT_SYMBOL = regex.compile(rf"{_SYMBOL}(?:[/·]{_SYMBOL}){{0,2}}(?![\w²³/'’])")
_AFTER_NUMBER = regex.compile(rf"(?<=\d\s?){UNIT_SYMBOL.pattern}")


def without_unit_symbols(plain: str) -> str:
    return _AFTER_NUMBER.sub("", plain)
