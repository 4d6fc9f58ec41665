"""Bytes into text, for files that do not say reliably how they are encoded."""

from typing import NamedTuple

import chardet

from dragoman_models.errors import DragomanError

_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-32")


class Decoded(NamedTuple):
    text: str  # without a byte-order mark; line ends are as they were
    encoding: str  # a Python codec


def decode(data: bytes, declared: str | None = None) -> Decoded:
    """A code page that the file declares is the only one considered, as a few words look alike in several."""
    era = chardet.EncodingEra.ALL if declared else chardet.EncodingEra.MODERN_WEB
    among = [*_UNICODE, declared] if declared else None
    encoding = chardet.detect(
        data, encoding_era=era, max_bytes=len(data) + 1, include_encodings=among, no_match_encoding=declared or "cp1252"
    )["encoding"]
    if encoding is None:
        raise DragomanError("it is not a text file")
    try:
        return Decoded(data.decode(encoding), encoding)
    except UnicodeDecodeError as error:
        raise DragomanError(f"it looks like {encoding} text, but is damaged at byte {error.start}") from error
