"""The Hunspell dictionaries on this machine: the system's, LibreOffice's, and those that the user added."""

import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from dragoman.formats.archive import Archive
from dragoman.formats.reading import file_data, naming
from dragoman_engines.worker import Worker
from dragoman_messages.errors import DragomanError, UsageError
from dragoman_models.folders import models_folder
from dragoman_models.languages import base_language, find_language, language_name, same_language, with_region

_EXTENSION_SUFFIXES = (".oxt", ".xpi", ".zip")
# A root, which may be the user's own, and the folders below it that hold dictionaries.
_SYSTEM_FOLDERS = (
    ("~", "{.local/share/hunspell,Library/Spelling}"),
    ("~", "{.config/libreoffice,Library/Application Support/LibreOffice,AppData/Roaming/LibreOffice}"
          "/*/user/uno_packages/cache/uno_packages/*/*/**"),
    ("/usr", "{share,local/share}/{hunspell,myspell,myspell/dicts}"),
    ("/", "{Library/Spelling,opt/homebrew/share/hunspell}"),
    ("/", "{usr/lib*/libreoffice/share,opt/libreoffice*/share,Applications/LibreOffice.app/Contents/Resources}"
          "/extensions/dict-*/**"),
    ("$PROGRAMFILES", "LibreOffice*/share/extensions/dict-*/**"),
)  # fmt: skip
# Regions that spell otherwise than the rest of their language.
_OWN_SPELLING = {"de-CH": "CH", "de-LI": "CH", "en-CA": "CA", "en-PH": "US", "en-US": "US", "pt-BR": "BR"}


@dataclass(frozen=True)
class Dictionary:
    language: str
    path: Path  # of the .dic file; the .aff file is beside it

    @property
    def is_own(self) -> bool:
        """Whether the user added or downloaded it, so that Dragoman may remove it."""
        return self.path.is_relative_to(_folder())

    def start(self) -> Worker:
        return Worker("dragoman_engines.hunspell:HunspellRunner", self.path)


def list_dictionaries() -> list[Dictionary]:
    """Return one dictionary for each language and region. The user's own outrank the system's."""
    found: dict[str, Dictionary] = {}
    for path in _candidates():
        if (language := _language_of(path.stem)) and path.with_suffix(".aff").is_file() and path.is_file():
            found.setdefault(language, Dictionary(language, path))
    return list(found.values())


def dictionary_for(language: str) -> Dictionary | None:
    dictionaries = {dictionary.language: dictionary for dictionary in list_dictionaries()}
    return dictionaries.get(nearest_spelling(language, list(dictionaries)) or "")


def nearest_spelling(language: str, available: list[str]) -> str | None:
    """Choose the tag that spells as the language does. An American dictionary would not do for British text."""

    def spelling(tag: str) -> str | None:
        return _OWN_SPELLING.get(with_region(tag))

    is_general = language == base_language(language)
    usable = [
        tag for tag in available if same_language(tag, language) and (is_general or spelling(tag) == spelling(language))
    ]
    return min(usable, key=lambda tag: (tag != language, with_region(tag) != with_region(language)), default=None)


def add_dictionaries(path: Path, language: str | None = None) -> list[Dictionary]:
    """Install a .dic or .aff file with its partner beside it, or a LibreOffice or Firefox extension."""
    with naming(path):
        pairs = dict(_in_extension(path) if path.suffix.lower() in _EXTENSION_SUFFIXES else [_beside(path)])
        if not pairs:
            raise DragomanError("quality.dictionary-not-inside")
        named = {tag: pairs[name] for name in sorted(pairs, reverse=True) if (tag := _language_of(name))}
        if language:
            nearest = nearest_spelling(language, list(named))
            if len(pairs) > 1 and not nearest:
                raise DragomanError("quality.dictionary-language-lacking", language=language_name(language))
            named = {language: named[nearest] if nearest else pairs.popitem()[1]}
        if not named:
            raise UsageError("quality.dictionary-language-unknown")
        return [store_dictionary(tag, *pair) for tag, pair in named.items()]


def store_dictionary(language: str, affixes: bytes, words: bytes) -> Dictionary:
    """Install a dictionary. It replaces an earlier one only once it has been read without fault."""
    _folder().mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=_folder(), prefix=".new-", ignore_cleanup_errors=True) as scratch:
        new = Dictionary(language, Path(scratch, language, f"{language}.dic"))
        new.path.parent.mkdir()
        new.path.write_bytes(words)
        new.path.with_suffix(".aff").write_bytes(affixes)
        with new.start() as worker:
            worker.call("unknown", [])
        place = _folder() / language
        if place.exists():
            place.rename(Path(scratch, "replaced"))
        new.path.parent.rename(place)
    return Dictionary(language, place / new.path.name)


def remove_dictionary(language: str) -> None:
    if not (_folder() / language).is_dir():
        raise DragomanError("quality.dictionary-not-added", language=language)
    shutil.rmtree(_folder() / language)


def _folder() -> Path:
    return models_folder() / "dictionaries"


def _candidates() -> Iterator[Path]:
    yield from sorted(_folder().glob("*/*.dic"))
    # Hunspell's own variable. As there, it stands in for the usual folders.
    if "DICPATH" in os.environ:
        places = [(folder, ".") for folder in os.environ["DICPATH"].split(os.pathsep) if folder]
    else:
        places = [(root, pattern) for root, patterns in _SYSTEM_FOLDERS for pattern in _alternatives(patterns)]
    for root, pattern in places:
        yield from sorted(Path(os.path.expandvars(root)).expanduser().glob(f"{pattern}/*.dic"))


def _alternatives(pattern: str) -> list[str]:
    """Expand the braces in a pattern, as a shell does."""
    if not (choice := re.fullmatch(r"(.*?)\{(.*?)\}(.*)", pattern)):
        return [pattern]
    return [each for option in choice[2].split(",") for each in _alternatives(choice[1] + option + choice[3])]


def _language_of(name: str) -> str | None:
    """Return the language of a file with a name such as de_DE_frami, sr-Latn or fr-classique."""
    code = re.match(r"[a-z]{2,3}(?:[-_][A-Z][a-z]{3})?(?:[-_][A-Z]{2})?(?![A-Za-z])", name)
    return find_language(code[0]) if code and not re.search("[-_]med", name) else None


def _beside(path: Path) -> tuple[str, tuple[bytes, bytes]]:
    if path.suffix.lower() not in (".aff", ".dic"):
        raise DragomanError("quality.dictionary-wrong-kind")
    path.stat()  # a file that is not there is told as such, and not as a missing partner
    affixes, words = path.with_suffix(".aff"), path.with_suffix(".dic")
    for partner in (affixes, words):
        if not partner.is_file():
            raise DragomanError("quality.dictionary-partner-missing", name=partner.name)
    return path.stem, (file_data(affixes), file_data(words))


def _in_extension(path: Path) -> Iterator[tuple[str, tuple[bytes, bytes]]]:
    archive = Archive(file_data(path))
    for name in archive.names:
        if name.endswith(".aff") and (words := f"{name.removesuffix('.aff')}.dic") in archive:
            yield PurePosixPath(name).stem, (archive.read(name), archive.read(words))
