"""Bytes into text, for files that do not say reliably how they are encoded."""

from typing import NamedTuple

import chardet

from dragoman_models.errors import DragomanError


class Decoded(NamedTuple):
    text: str  # without a byte-order mark; line ends are as they were
    encoding: str  # a Python codec


def decode(data: bytes) -> Decoded:
    era = chardet.EncodingEra.MODERN_WEB
    encoding = chardet.detect(data, encoding_era=era, max_bytes=len(data) + 1)["encoding"]
    if encoding is None:
        raise DragomanError("it is not a text file")
    try:
        return Decoded(data.decode(encoding), encoding)
    except UnicodeDecodeError as error:
        raise DragomanError(f"it looks like {encoding} text, but is damaged at byte {error.start}") from error
