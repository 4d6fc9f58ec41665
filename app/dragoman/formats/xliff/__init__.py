"""Bilingual files: XLIFF, its vendors' dialects and their packages."""

import re

from dragoman.formats.document import Format

_ROOT = re.compile(
    rb"\s*(?:<\?[^>]*>\s*|<!--.*?-->\s*|<!DOCTYPE[^>\[]*(?:\[.*?\]\s*)?>\s*)*+<(?:\w+:)?xliff[\s>]", re.DOTALL
)
_XLIFF = "dragoman.formats.xliff.document:Xliff"
_TRADOS_PACKAGE = "dragoman.formats.xliff.trados_package:TradosPackage"


def _is_xliff(data: bytes) -> bool:
    # Without its zero bytes, UTF-16 markup reads as ASCII.
    return _ROOT.match(data[:16384].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xfe\xff")) is not None


def _holds(name: bytes, data: bytes) -> bool:
    """Whether this is a ZIP file with such a name in the directory at its end."""
    return data.startswith(b"PK") and name in data[max(0, data.find(b"PK\x01\x02", -(4 << 20))) :]


def _is_trados_package(data: bytes) -> bool:
    return _holds(b".sdlproj", data)


def _is_memoq_archive(data: bytes) -> bool:
    return _holds(b"document.mqxliff", data)


FORMATS: tuple[Format, ...] = (
    Format("XLIFF", (".xlf", ".xliff"), _XLIFF, _is_xliff),
    Format("SDLXLIFF", (".sdlxliff",), _XLIFF, _is_xliff),
    Format("SDLPPX", (".sdlppx", ".sdlrpx"), _TRADOS_PACKAGE, _is_trados_package, delivered_as=".sdlrpx"),
    Format("MQXLIFF", (".mqxliff",), _XLIFF, _is_xliff),
    Format("MQXLZ", (".mqxlz",), "dragoman.formats.xliff.packages:MemoqArchive", _is_memoq_archive),
    Format("MXLIFF", (".mxliff",), _XLIFF, _is_xliff),
    Format("TXLF", (".txlf",), _XLIFF, _is_xliff),
)
