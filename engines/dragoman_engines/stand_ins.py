"""The styles of stand-in: words that a model copies, in place of what it would damage or cannot read."""

from typing import NamedTuple


class StandInStyle(NamedTuple):
    """A stand-in is a stem, a serial number and an ending. A later stem serves where the text has the earlier ones."""

    stems: tuple[str, ...]
    ending: str = ""


# The likeliest to be copied come first. Numbers pass into any script.
STYLES = {
    "code": StandInStyle(("ZX", "QY", "XQZ", "ZQJX")),
    "number": StandInStyle(("73", "86", "59", "947", "6281")),
    "letter": StandInStyle(("X", "Y", "K", "NK", "KPN")),
    "brackets": StandInStyle(("[", "[A", "[K"), "]"),
    "hash": StandInStyle(("#", "#A", "#K")),
}
