"""Bilingual files: XLIFF, its vendors' dialects and their packages."""

from dragoman.formats.document import Document, Format
from dragoman.formats.recognising import holding, opening_with

_is_xliff = opening_with(
    rb"(?s)(?:<\?[^>]*>\s*|<!--.*?-->\s*|<!DOCTYPE[^>\[]*(?:\[.*?\]\s*)?>\s*)*+<(?:\w+:)?xliff[\s>]"
)


def _xliff(data: bytes) -> Document:
    from dragoman.formats.xliff.document import Xliff

    return Xliff(data)


def _trados_package(data: bytes) -> Document:
    from dragoman.formats.xliff.trados_package import TradosPackage

    return TradosPackage(data)


def _memoq_archive(data: bytes) -> Document:
    from dragoman.formats.xliff.packages import MemoqArchive

    return MemoqArchive(data)


FORMATS: tuple[Format, ...] = (
    Format("XLIFF", (".xlf", ".xliff"), _xliff, _is_xliff),
    Format("SDLXLIFF", (".sdlxliff",), _xliff, _is_xliff),
    Format("SDLPPX", (".sdlppx", ".sdlrpx"), _trados_package, holding(b".sdlproj"), delivered_as=".sdlrpx"),
    Format("MQXLIFF", (".mqxliff",), _xliff, _is_xliff),
    Format("MQXLZ", (".mqxlz",), _memoq_archive, holding(b"document.mqxliff")),
    Format("MXLIFF", (".mxliff",), _xliff, _is_xliff),
    Format("TXLF", (".txlf",), _xliff, _is_xliff),
)
