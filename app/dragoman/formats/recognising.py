"""Tests that tell a file's format from its content."""

import re
from collections.abc import Callable

from dragoman.formats.archive import Archive
from dragoman_messages.errors import DragomanError

Test = Callable[[bytes], bool]


def opening_with(pattern: bytes) -> Test:
    """Make a test for a text file that begins with this pattern. Zero bytes are dropped, so UTF-16 matches too."""

    def recognises(data: bytes) -> bool:
        return re.match(pattern, data[:16_384].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")) is not None

    return recognises


def holding(name: bytes) -> Test:
    """Make a test for a ZIP file that has this name in the directory at its end."""
    return lambda data: data.startswith(b"PK") and name in data[max(0, data.find(b"PK\1\2", -(4 << 20))) :]


def with_part(name: str, pattern: bytes) -> Test:
    """Make a test for a ZIP file whose part of this name contains the pattern."""

    def recognises(data: bytes) -> bool:
        try:
            is_likely = data.startswith(b"PK") and name.encode() in data
            return is_likely and re.search(pattern, Archive(data).read(name)) is not None
        except DragomanError:
            return False

    return recognises
