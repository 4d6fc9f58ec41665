"""The styles of stand-in: words that a model copies, in place of what it would damage or cannot read."""

from typing import NamedTuple


class Style(NamedTuple):
    """A stand-in is a stem, a serial number and an ending. A later stem serves where the text has the earlier ones."""

    stems: tuple[str, ...]
    ending: str = ""


# The likeliest to be copied come first. Numbers pass into any script.
STYLES = {
    "code": Style(("ZX", "QY", "XQZ", "ZQJX")),
    "number": Style(("73", "86", "59", "947", "6281")),
    "letter": Style(("X", "Y", "K", "NK", "KPN")),
    "brackets": Style(("[", "[A", "[K"), "]"),
    "hash": Style(("#", "#A", "#K")),
}
