"""Plain text, Markdown, subtitles and software strings."""

import json
import re

from dragoman.formats.document import Format
from dragoman.formats.recognising import opening_with

_is_srt = opening_with(rb"(?:\d+\s+)?\d+:\d\d:\d\d[,.]\d+ *--> *\d+:\d\d:\d\d[,.]\d")
_is_vtt = opening_with(rb"WEBVTT(?:[ \t][^\r\n]*)?[\r\n](?s:.*?)\d *--> *\d")
_is_po = opening_with(rb'(?:#[^\r\n]*+\s++)*+msgid ""\s+msgstr ""\s+"[\w-]+:')
_opens_as_json = opening_with(rb'(?:\[\s*)?\{\s*"[^"\r\n]*"\s*:')


def _is_xcstrings(data: bytes) -> bool:
    """Xcode puts the source's language first; another program may have put it last."""
    keys = (rb'"sourceLanguage"\s*:\s*"', rb'"strings"\s*:\s*\{\s*(?:\}|"(?:[^"\\]|\\.)*"\s*:\s*\{)')
    return _opens_as_json(data) and all(re.search(key, data) for key in keys) and b'"version"' in data


def _is_json(data: bytes) -> bool:
    """It has to parse, as notes may well begin with an example."""
    if not _opens_as_json(data) or _is_xcstrings(data):
        return False
    try:
        json.loads(data)
    except (ValueError, RecursionError):
        return False
    return True


FORMATS: tuple[Format, ...] = (
    Format("TXT", (".txt", ".text"), f"{__name__}.plain:PlainText"),
    Format("Markdown", (".md", ".markdown"), f"{__name__}.markdown:Markdown"),
    Format("SRT", (".srt",), f"{__name__}.subtitles:Subtitles", _is_srt),
    Format("WebVTT", (".vtt",), f"{__name__}.subtitles:Subtitles", _is_vtt),
    Format("PO", (".po",), f"{__name__}.po:Catalogue", _is_po),
    Format("POT", (".pot",), f"{__name__}.po:Catalogue", _is_po, delivered_as=".po"),
    Format("Xcode string catalogue", (".xcstrings",), f"{__name__}.xcstrings:StringCatalogue", _is_xcstrings),
    Format("JSON", (".json", ".arb"), f"{__name__}.json_strings:JsonStrings", _is_json),
)
