"""A document's pictures, decoded off the window's thread when they first come into view."""

import base64
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from PySide6.QtCore import QBuffer, QByteArray, Qt
from PySide6.QtGui import QImage, QImageReader
from PySide6.QtWidgets import QWidget

from dragoman.formats.archive import Archive
from dragoman.formats.paired_files import target_file
from dragoman.formats.preview.blocks import MISSING
from dragoman.gui.background.work import Background
from dragoman.library.database import Library
from dragoman.projects.files import file_bytes
from dragoman_messages.errors import DragomanError

_LONGEST_SIDE = 1280
_BYTES_KEPT = 96 << 20
# By their first bytes. SVG is not among them, as it can point to other files.
_KINDS = {b"\x89PNG": b"png", b"\xff\xd8": b"jpeg", b"GIF8": b"gif", b"BM": b"bmp", b"RIFF": b"webp", b"II*\0": b"tiff",
          b"MM\0*": b"tiff"}  # fmt: skip


class DocumentPictures:
    def __init__(self, asker: QWidget, background: Background, document_id: int, arrived: Callable[[], object]) -> None:
        self._asker, self._background, self._document_id, self._arrived = asker, background, document_id, arrived
        self._images: dict[str, QImage | None] = {}  # None while it is being decoded
        self._archive: Archive | None = None

    def get(self, name: str) -> QImage:
        """Return a picture. It is null until it has been decoded, and stays so if it cannot be."""
        if name != MISSING and name not in self._images:
            self._images[name] = None
            self._background.query(self._asker, self._decode, name).then(partial(self._keep, name), topic=(self, name))
        return self._images.get(name) or QImage()

    def _keep(self, name: str, image: QImage) -> None:
        self._images[name] = image
        while sum(each.sizeInBytes() for each in self._images.values() if each) > _BYTES_KEPT:
            del self._images[next(iter(self._images))]
        self._arrived()

    def _decode(self, library: Library, name: str) -> QImage:
        data = b""
        with suppress(DragomanError, ValueError):
            if name.startswith("data:"):
                data = base64.b64decode(name.partition(",")[2])
            else:
                self._archive = self._archive or Archive(target_file(file_bytes(library, self._document_id)))
                data = self._archive.read(name)
        if not (kind := next((kind for start, kind in _KINDS.items() if data.startswith(start)), None)):
            return QImage()
        buffer = QBuffer()
        buffer.setData(QByteArray(data))
        reader = QImageReader(buffer, kind)
        reader.setAutoDetectImageFormat(False)
        if max((size := reader.size()).width(), size.height()) > _LONGEST_SIDE:
            reader.setScaledSize(size.scaled(_LONGEST_SIDE, _LONGEST_SIDE, Qt.AspectRatioMode.KeepAspectRatio))
        return reader.read()
