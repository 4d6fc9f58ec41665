"""An example of a format that another package adds: a game's strings, with one key=value on each line."""

from collections.abc import Iterator
from functools import partial

from dragoman import Document, Format, Slot, Text, Translation, Unit


class LangFile(Document):
    def __init__(self, data: bytes) -> None:
        super().__init__(data)
        self.lines = data.decode().split("\n")

    def slots(self, target_language: str | None) -> Iterator[Slot]:
        for index, line in enumerate(self.lines):
            key, _, value = line.partition("=")
            if value.strip():
                yield Slot(Unit(str(index), Text(value), key), partial(self.write, index, key))

    def write(self, index: int, key: str, translation: Translation) -> None:
        self.lines[index] = f"{key}={translation.text.plain}"

    def save(self, source_language: str, target_language: str) -> bytes:
        return "\n".join(self.lines).encode()


FORMAT = Format("Game strings", (".lang",), LangFile)
