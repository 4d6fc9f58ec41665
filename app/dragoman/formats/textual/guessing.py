"""Formats that tell from the wording what their units are."""

from typing import Any, Self

from dragoman.formats.document import Document

Guesses = dict[str, Any]


class Guessing(Document):
    """A translation is worded otherwise, so the result is read back with the guesses made for the original."""

    def __init__(self, data: bytes) -> None:
        super().__init__(data)
        self.guesses: Guesses = {}

    def reopened(self, data: bytes) -> Self:
        result = type(self)(data)
        result.guesses.update(self.guesses)
        return result

    def note_skipped(self, count: int, one: str, several: str = "") -> None:
        if count:
            self.skipped.append(f"1 {one}" if count == 1 else f"{count} {several or one + 's'}")
