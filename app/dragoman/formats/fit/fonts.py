"""The widths of words, from the machine's fonts or from the table of the commonest ones."""

import json
import os
import re
import shutil
import subprocess
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache, cached_property, lru_cache
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import uharfbuzz
from platformdirs import user_fonts_path

from dragoman.formats.text_frames import RunFont

WIDTHS = Path(__file__).with_name("font_widths.json")  # packaging/font_widths.py writes it
# Free fonts that were drawn to the very widths of Office's.
TWINS = {
    "calibri": "carlito",
    "cambria": "caladea",
    "arial": "liberation sans",
    "times new roman": "liberation serif",
    "courier new": "liberation mono",
}
_SAME_WIDTHS = {free: office for office, free in TWINS.items()} | {
    "calibri light": "calibri", "helvetica": "arial", "arimo": "arial", "times": "times new roman",
    "tinos": "times new roman", "courier": "courier new", "cousine": "courier new",
}  # fmt: skip
_LOOK_ALIKES = (
    ("courier new", re.compile("mono|courier|consol|typewriter")),
    ("calibri", re.compile("narrow|condensed|candara|corbel|gill sans|tw cen")),
    ("times new roman", re.compile(r"(?<!sans )serif|roman|garamond|georgia|palatino|antiqua|baskerville|minion")),
)
_USUAL_WIDTH = 0.55  # of a letter that no font has, in ems


class _FontFile(NamedTuple):
    path: str
    number: int  # within a collection
    weight: float
    is_italic: bool


class Typeface(ABC):
    """One weight and slant of a font. Its lengths are in ems."""

    name: str
    line_height: float

    @abstractmethod
    def has(self, character: str) -> bool: ...

    @abstractmethod
    def width(self, text: str) -> float: ...


class _InstalledTypeface(Typeface):
    def __init__(self, file: _FontFile, bold: bool) -> None:
        face = uharfbuzz.Face(uharfbuzz.Blob.from_file_path(file.path), file.number)
        self._font, self._em = uharfbuzz.Font(face), face.upem
        if bold and face.has_var_data:
            self._font.set_variations({"wght": 700})
        extents = self._font.get_font_extents("ltr")
        self.name = face.get_name(uharfbuzz.OTNameIdPredefined.FONT_FAMILY) or ""
        self.line_height = (extents.ascender - extents.descender + extents.line_gap) / self._em

    def has(self, character: str) -> bool:
        return bool(self._font.get_nominal_glyph(ord(character)))

    def width(self, text: str) -> float:
        """Shape the text, as kerning changes its width a little, and the joining of Arabic or Hindi letters a lot."""
        shaped = uharfbuzz.Buffer()
        shaped.add_codepoints([*map(ord, text)])
        shaped.guess_segment_properties()
        uharfbuzz.shape(self._font, shaped)
        return float(sum(glyph.x_advance for glyph in shaped.glyph_positions or ()) / self._em)


class _TabledTypeface(Typeface):
    def __init__(self, family: str, bold: bool) -> None:
        table = json.loads(WIDTHS.read_text(encoding="utf-8"))
        self.name, self.line_height = family.title(), table[family]["line"]
        widths = zip(table["characters"], table[family]["bold" if bold else "regular"], strict=True)
        self._widths: dict[str, float] = {character: width / 1000 for character, width in widths if width}

    def has(self, character: str) -> bool:
        return character in self._widths

    def width(self, text: str) -> float:
        return sum(self._widths[character] for character in text)


_installed = cache(_InstalledTypeface)
_tabled = cache(_TabledTypeface)


class FontMetrics:
    """Measures text in the fonts that a file names. Without `folders`, it looks wherever the system has fonts."""

    def __init__(self, folders: Sequence[Path] | None = None, *, substituting: bool = False) -> None:
        self._folders, self._substituting = folders, substituting
        self.typeface = cache(self._typeface)
        self._ems = lru_cache(50_000)(self._measured)
        self._covering = cache(self._typeface_with)

    def width(self, text: str, font: RunFont) -> float:
        """Return the width of text without breaks, in points."""
        ems = self._ems(text.upper() if font.capitals else text, self.typeface(font.family, font.bold, font.italic))
        return ems * font.size * (0.62 if font.raised else 1) + font.letter_spacing * len(text)

    def line_height(self, font: RunFont) -> float:
        return self.typeface(font.family, font.bold, font.italic).line_height * font.size

    def substituting(self) -> "FontMetrics":
        """Return metrics in which a font that is not installed is replaced as this machine's programs replace it."""
        return FontMetrics(self._folders, substituting=True)

    def knows(self, family: str) -> bool:
        """Tell whether the widths of a font are known, and not those of a look-alike."""
        name = family.casefold()
        return not name or name in TWINS or name in _SAME_WIDTHS or name in self._files

    def substitute_for(self, family: str) -> str:
        """Return the font that this machine shows in place of a missing one, if its widths differ."""
        if not family or family.casefold() in self._files:
            return ""
        name = _matched_by_fontconfig(family)
        wanted, given = (_SAME_WIDTHS.get(each.casefold(), each.casefold()) for each in (family, name))
        return name if given != wanted and name.casefold() in self._files else ""

    @cached_property
    def _files(self) -> dict[str, list[_FontFile]]:
        return _font_files(tuple(_font_folders() if self._folders is None else self._folders))

    def _typeface(self, family: str, bold: bool, italic: bool) -> Typeface:
        name = ((self._substituting and self.substitute_for(family)) or family).casefold()
        usual = _SAME_WIDTHS.get(name, name)
        if usual not in TWINS:
            usual = next((known for known, pattern in _LOOK_ALIKES if pattern.search(name)), "arial")
        for files in filter(None, map(self._files.get, (name, usual, TWINS[usual]))):
            nearest = min(files, key=lambda it: (abs(it.weight - (700 if bold else 400)), it.is_italic != italic))
            return _installed(nearest, bold)
        return _tabled(usual, bold)

    def _measured(self, text: str, typeface: Typeface) -> float:
        ems = 0.0
        for own, characters in groupby(text, lambda each: self._drawing(each, typeface)):
            stretch = "".join(characters)
            ems += own.width(stretch) if own else sum(map(_guessed_width, stretch))
        return ems

    def _drawing(self, character: str, typeface: Typeface) -> Typeface | None:
        if typeface.has(character):
            return typeface
        # Chinese, Japanese and Korean characters are square in nearly every font.
        is_shaped = unicodedata.category(character)[0] in "LM" and not _is_wide(character)
        return self._covering(character) if is_shaped else None

    def _typeface_with(self, character: str) -> Typeface | None:
        """Find a font for a letter that the file's font lacks, the usual ones of each system first."""
        usual = re.compile("arial$|liberation sans$|nirmala|leelawadee|noto sans")
        for name in sorted(self._files, key=lambda name: (not usual.match(name), len(name), name)):
            regular = min(self._files[name], key=lambda it: (abs(it.weight - 400), it.is_italic))
            if (typeface := _installed(regular, False)).has(character):
                return typeface
        return None


def _is_wide(character: str) -> bool:
    return unicodedata.east_asian_width(character) in "WF"


def _guessed_width(character: str) -> float:
    category = unicodedata.category(character)
    if category in ("Mn", "Me", "Cf", "Cc"):
        return 0
    return 1 if _is_wide(character) else _USUAL_WIDTH / 2 if category == "Zs" else _USUAL_WIDTH


def _font_folders() -> Iterator[Path]:
    """Yield where Linux, macOS and Windows keep fonts, and where Office keeps its own."""
    yield from (user_fonts_path(), Path.home() / ".fonts")
    if os.name == "nt":
        yield Path(os.environ.get("WINDIR", "C:/Windows"), "Fonts")
        yield Path(os.environ.get("LOCALAPPDATA", Path.home()), "Microsoft/FontCache/4/CloudFonts")
    else:
        yield from map(Path, ("/usr/share/fonts", "/usr/local/share/fonts", "/Library/Fonts", "/System/Library/Fonts"))
        yield Path("/Applications/Microsoft PowerPoint.app/Contents/Resources/DFonts")


@cache
def _font_files(folders: Iterable[Path]) -> dict[str, list[_FontFile]]:
    """Return the fonts in these folders by their families' names, case-folded, in every language that they give."""
    found: dict[str, list[_FontFile]] = {}
    paths = (Path(at, name) for folder in folders for at, _, names in os.walk(folder) for name in sorted(names))
    for path in (str(each) for each in paths if each.suffix.lower() in (".ttf", ".otf", ".ttc", ".otc")):
        with suppress(uharfbuzz.HarfBuzzError, UnicodeError):
            blob = uharfbuzz.Blob.from_file_path(path)
            for number in range(uharfbuzz.Face(blob).count):
                face = uharfbuzz.Face(blob, number)
                style = uharfbuzz.Font(face).get_style_value
                file = _FontFile(path, number, style(uharfbuzz.StyleTag.WEIGHT), bool(style(uharfbuzz.StyleTag.ITALIC)))
                for kind, language in face.list_names():
                    if kind == uharfbuzz.OTNameIdPredefined.FONT_FAMILY and (name := face.get_name(kind, language)):
                        found.setdefault(name.casefold(), []).append(file)
    return found


@cache
def _matched_by_fontconfig(family: str) -> str:
    if not (program := shutil.which("fc-match")):
        return ""
    pattern = ":family=" + re.sub(r"[\\:,=_-]", r"\\\g<0>", family[:200])
    try:
        answer = subprocess.run([program, "--format=%{family[0]}", pattern], capture_output=True, timeout=10)
    except (OSError, subprocess.TimeoutExpired):
        return ""
    return answer.stdout.decode(errors="replace")
