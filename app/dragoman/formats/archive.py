"""ZIP containers: read within limits, and written back with only the changed members replaced."""

import copy
import io
import lzma
import zipfile
import zlib
from collections.abc import Mapping

from dragoman_messages.errors import DragomanError

MAX_MEMBERS = 50_000
MAX_UNPACKED_BYTES = 4 << 30
MAX_MEMBER_BYTES = 500 << 20  # of a member that is parsed; pictures and films are only copied

_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, NotImplementedError, ValueError)


class Archive:
    """A ZIP file, held in memory so that no member's name ever becomes a path on disk."""

    def __init__(self, data: bytes) -> None:
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(data))
        except _DAMAGE as error:
            raise DragomanError("formats.zip-damaged") from error
        members = self._zip.infolist()
        if len(members) > MAX_MEMBERS:
            raise DragomanError("formats.zip-too-many-parts", most=MAX_MEMBERS)
        if sum(member.file_size for member in members) > MAX_UNPACKED_BYTES:
            raise DragomanError("formats.zip-too-large", gigabytes=MAX_UNPACKED_BYTES >> 30)
        if any(member.flag_bits & 1 for member in members):
            raise DragomanError("formats.encrypted")
        self.names = list(dict.fromkeys(self._zip.namelist()))
        # At once, for those who leave the reading to another library.
        for name in self.names:
            if name.lower().endswith(".xml"):
                self._check_size(name)

    def __contains__(self, name: str) -> bool:
        return name in self._zip.NameToInfo

    def read(self, name: str) -> bytes:
        if name not in self:
            raise DragomanError("formats.part-missing", part=name)
        self._check_size(name)
        return self._unpack(name)

    def repacked(self, changed: Mapping[str, bytes | None]) -> bytes:
        """Return the file with these members changed: None removes one. The others keep their order and compression."""
        output = io.BytesIO()
        with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as packed:
            for name in dict.fromkeys([*self.names, *changed]):
                data = changed[name] if name in changed else self._unpack(name)
                if data is None:
                    continue
                member = copy.copy(self._zip.NameToInfo.get(name))
                # Pictures and films do not shrink, and trying again would take a second for each 30 MB.
                is_dense = member and name not in changed and member.compress_size > 0.95 * member.file_size
                is_deflated = member and member.compress_type == zipfile.ZIP_DEFLATED
                packed.writestr(member or name, data, compresslevel=0 if is_dense and is_deflated else None)
        return output.getvalue()

    def _check_size(self, name: str) -> None:
        if self._zip.getinfo(name).file_size > MAX_MEMBER_BYTES:
            raise DragomanError("formats.part-too-large", part=name, megabytes=MAX_MEMBER_BYTES >> 20)

    def _unpack(self, name: str) -> bytes:
        try:
            with self._zip.open(name) as member:
                # A bounded read, as the header may understate the size.
                return member.read(self._zip.getinfo(name).file_size + 1)
        except _DAMAGE as error:
            raise DragomanError("formats.part-damaged", part=name) from error
