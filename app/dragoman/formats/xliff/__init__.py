"""Bilingual files: XLIFF, its vendors' dialects and their packages."""

from dragoman.formats.document import Format
from dragoman.formats.recognising import holding, opening_with

_is_xliff = opening_with(
    rb"(?s)(?:<\?[^>]*>\s*|<!--.*?-->\s*|<!DOCTYPE[^>\[]*(?:\[.*?\]\s*)?>\s*)*+<(?:\w+:)?xliff[\s>]"
)
_XLIFF = f"{__name__}.document:Xliff"
_TRADOS_PACKAGE = f"{__name__}.trados_package:TradosPackage"


FORMATS: tuple[Format, ...] = (
    Format("XLIFF", (".xlf", ".xliff"), _XLIFF, _is_xliff),
    Format("SDLXLIFF", (".sdlxliff",), _XLIFF, _is_xliff),
    Format("SDLPPX", (".sdlppx", ".sdlrpx"), _TRADOS_PACKAGE, holding(b".sdlproj"), delivered_as=".sdlrpx"),
    Format("MQXLIFF", (".mqxliff",), _XLIFF, _is_xliff),
    Format("MQXLZ", (".mqxlz",), f"{__name__}.packages:MemoqArchive", holding(b"document.mqxliff")),
    Format("MXLIFF", (".mxliff",), _XLIFF, _is_xliff),
    Format("TXLF", (".txlf",), _XLIFF, _is_xliff),
)
