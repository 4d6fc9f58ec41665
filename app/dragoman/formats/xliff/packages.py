"""ZIP files that hold XLIFF files."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import replace

from dragoman.formats.archive import Archive
from dragoman.formats.document import Document, Slot
from dragoman.formats.xliff.document import Xliff
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message


class XliffPackage(Document):
    """An archive of XLIFF files. A unit's address is its file's name, and then its address in that file."""

    bilingual = True
    holds_comments = True
    states_lengths = True

    def __init__(self, data: bytes) -> None:
        super().__init__(data)
        self.archive = Archive(data)
        self.opened: dict[str, Xliff] = {}  # by name

    @abstractmethod
    def members(self, target_language: str | None) -> list[str]:
        """Return the names of the files to translate."""

    def slots(self, target_language: str | None) -> Iterator[Slot]:
        for name in self.members(target_language):
            file = self.opened[name] = Xliff(self.archive.read(name), Message("xliff.its-file", name=name))
            for slot in file.slots(self.target_language or target_language):
                yield Slot(replace(slot.unit, address=f"{name}:{slot.unit.address}"), slot.write, slot.appearance)
            self.source_language = self.source_language or file.source_language
            self.target_language = self.target_language or file.target_language
            self.skipped.add(
                *(Message("xliff.skipped-in-file", skipped=skipped, name=name) for skipped in file.skipped)
            )

    def save(self, source_language: str, target_language: str) -> bytes:
        return self.archive.repacked(self.changes(source_language, target_language))

    def changes(self, source_language: str, target_language: str) -> dict[str, bytes | None]:
        language = self.target_language or target_language
        saved: dict[str, bytes | None] = {}
        for name, file in self.opened.items():
            saved[name] = file.save(source_language, language)
            self.faults += (fault._replace(address=f"{name}:{fault.address}") for fault in file.faults)
        return saved


class MemoqArchive(XliffPackage):
    """MQXLZ: the bilingual file, beside a skeleton from which memoQ rebuilds the document."""

    def members(self, target_language: str | None) -> list[str]:
        if names := [name for name in self.archive.names if name.lower().endswith(".mqxliff")]:
            return names
        raise DragomanError("xliff.no-memoq-file")
