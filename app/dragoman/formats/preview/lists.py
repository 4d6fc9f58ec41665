"""The numbers and bullets of lists."""

_ROMAN = {"m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40, "x": 10, "ix": 9, "v": 5,
          "iv": 4, "i": 1}  # fmt: skip
# The usual bullets of Wingdings, which few machines outside Windows have.
_WINGDINGS = {"§": "▪", "n": "▪", "q": "□", "Ø": "➢", "ü": "✓", "v": "❖", "l": "●"}


def numeral(number: int, first: str) -> str:
    """Write a number in the way of a list that begins with `first`: 1, a, A, i or I."""
    if first.lower() not in ("a", "i") or not 0 < number < 4000:
        return str(number)
    text = chr(97 + (number - 1) % 26) * ((number + 25) // 26)
    if first.lower() == "i":
        text = ""
        for letters, value in _ROMAN.items():
            text, number = text + letters * (number // value), number % value
    return text.upper() if first.isupper() else text


def bullet(character: str, font: str = "") -> str:
    """Return a bullet that needs no symbol font."""
    if len(character) == 1 and ("\ue000" <= character <= "\uf8ff" or "dings" in font.lower()):
        return _WINGDINGS.get(chr(ord(character) & 0xFF), "•")
    return character
