"""The user's dictionaries. Each is copied into an SQLite file beside the models, in which a word is found at once."""

import hashlib
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from dragoman.glossary.inflection import fold, inflection_of
from dragoman.library.names import same_name, tidy_name
from dragoman_messages.errors import DragomanError
from dragoman_models.folders import models_folder
from dragoman_models.languages import base_language

if TYPE_CHECKING:
    from dragoman.glossary.dictionaries.stardict import StarDict

_MOST_ARTICLES = 12  # from one dictionary
_LONGEST_ARTICLE = 100_000  # bytes that are shown
_AROUND = " .,;:!?\"'“”„‘’«»()[]"
_TABLES = """
    PRAGMA journal_mode = OFF;
    CREATE TABLE about (name TEXT, types TEXT, size INTEGER);
    CREATE TABLE articles (id INTEGER PRIMARY KEY, data BLOB);
    CREATE TABLE headwords (number INTEGER PRIMARY KEY, word TEXT, article INTEGER);
    CREATE TABLE spellings (folded TEXT, headword INTEGER, PRIMARY KEY (folded, headword)) WITHOUT ROWID;
"""
_ARTICLES = """
    SELECT word, data FROM spellings JOIN headwords ON number = headword JOIN articles ON id = article
    WHERE folded = ? GROUP BY id ORDER BY word != ?, number LIMIT ?
"""


class AddedDictionary(NamedTuple):
    name: str
    headwords: int
    path: Path


class Article(NamedTuple):
    dictionary: str
    headword: str
    text: str


def add_dictionary_file(path: Path) -> list[AddedDictionary]:
    """Add the dictionary that a StarDict file belongs to, or those in an archive. Each replaces one of its name."""
    from dragoman.formats.reading import naming
    from dragoman.glossary.dictionaries.stardict import read_dictionaries

    with naming(path):
        return list(map(_store, read_dictionaries(path)))


def added_dictionaries() -> list[AddedDictionary]:
    found = []
    for path in _folder().glob("*.sqlite"):
        try:
            with _opened(path) as connection:
                name, size = connection.execute("SELECT name, size FROM about").fetchone()
            found.append(AddedDictionary(name, size, path))
        except DragomanError:
            found.append(AddedDictionary(path.name, 0, path))  # so that it can be removed
    return sorted(found, key=lambda each: each.name.casefold())


def remove_added_dictionary(name: str) -> None:
    if not (found := [each for each in added_dictionaries() if same_name(each.name, name)]):
        raise DragomanError("lookup.no-such-dictionary", name=name)
    found[0].path.unlink()


def find_articles(words: str, language: str | None = None) -> list[Article]:
    """Return the articles on a word or phrase, in any case. With its language, those on a word's lemma follow."""
    from dragoman.glossary.dictionaries.stardict import article_text

    if not (dictionaries := [each for each in added_dictionaries() if each.headwords]):
        raise DragomanError("lookup.no-dictionary")
    wanted = [tidy_name(words), tidy_name(words).strip(_AROUND)]
    if language and wanted[1]:
        # Of a phrase, it is the first or the last word that is inflected: "gave up", "heat pumps".
        parts, lemmas_of = wanted[1].split(), inflection_of(base_language(language)).lemmas_of
        for at in sorted({0, len(parts) - 1}):
            wanted += [" ".join([*parts[:at], lemma, *parts[at + 1 :]]) for lemma in sorted(lemmas_of(parts[at]))]
    articles = []
    for name, _, path in dictionaries:
        with _opened(path) as connection:
            (types,) = connection.execute("SELECT types FROM about").fetchone()
            rows = [row for each in wanted for row in connection.execute(_ARTICLES, (_key(each), each, _MOST_ARTICLES))]
        articles += [Article(name, word, article_text(data, types)) for word, data in dict.fromkeys(rows)]
    return articles


def _store(dictionary: "StarDict") -> AddedDictionary:
    """Copy a dictionary. It takes the place of an earlier one only once it has been read without fault."""
    name = tidy_name(dictionary.name)
    path = _folder() / f"{hashlib.blake2b(name.casefold().encode(), digest_size=8).hexdigest()}.sqlite"
    _folder().mkdir(parents=True, exist_ok=True)
    unfinished = path.with_suffix(f".{os.getpid()}.part")
    try:
        unfinished.unlink(missing_ok=True)
        with closing(sqlite3.connect(unfinished)) as connection:
            connection.executescript(_TABLES)
            size = _fill(connection, dictionary)
            connection.execute("INSERT INTO about VALUES (?, ?, ?)", (name, dictionary.types, size))
            connection.commit()
        unfinished.replace(path)
    except sqlite3.Error as error:
        raise DragomanError("lookup.not-stored", error=error) from error
    finally:
        unfinished.unlink(missing_ok=True)
    return AddedDictionary(name, size, path)


def _fill(connection: sqlite3.Connection, dictionary: "StarDict") -> int:
    """Write the articles and the words that lead to them, and return the number of headwords."""
    places: dict[tuple[int, int], int] = {}
    headwords = [
        (number, word, places.setdefault((start, min(size, _LONGEST_ARTICLE)), len(places)))
        for number, (word, start, size) in enumerate(dictionary.headwords())
    ]
    # Articles that overlap could fill a disk from a small file.
    if sum(size for _, size in places) > 2 * len(dictionary.data):
        raise DragomanError("lookup.damaged")
    articles = ((number, dictionary.data[start : start + size]) for (start, size), number in places.items())
    connection.executemany("INSERT INTO articles VALUES (?, ?)", articles)
    connection.executemany("INSERT INTO headwords VALUES (?, ?, ?)", headwords)
    for words in (((word, number) for number, word, _ in headwords), dictionary.synonyms()):
        spellings = ((_key(word), number) for word, number in words)
        connection.executemany("INSERT OR IGNORE INTO spellings VALUES (?, ?)", spellings)
    return len(headwords)


def _key(word: str) -> str:
    return fold(" ".join(word.split())).replace("’", "'")


@contextmanager
def _opened(path: Path) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(f"{path.absolute().as_uri()}?immutable=1", uri=True)) as connection:
            yield connection
    except sqlite3.Error as error:
        raise DragomanError("lookup.copy-damaged", path=path) from error


def _folder() -> Path:
    return models_folder() / "look-up"
