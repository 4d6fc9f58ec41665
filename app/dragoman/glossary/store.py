"""Glossaries in the library: the tables `glossaries`, `glossary_imports`, `concepts` and `term_keys`.

While an import has a row in `glossary_imports`, the view `current_concepts` hides the concepts that it added, and still
shows those that it replaces. `term_keys` finds concepts by the stems of their terms.
"""

import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from hashlib import blake2b
from typing import NamedTuple

from dragoman.glossary.concepts import PROVENANCE_MARK, Concept, Term, TermStatus, from_json, to_json
from dragoman.glossary.inflection import KEY_VERSION, Closeness, fold
from dragoman.glossary.occurrences import concept_keys, find_term, term_keys
from dragoman.library.database import Library
from dragoman.library.names import tidy_name
from dragoman.library.resource_table import NamedResource, ResourceTable
from dragoman_messages.errors import DragomanError
from dragoman_models.languages import base_language, same_language

MAX_TERM_LENGTH = 2000

_DELETED_AT_ONCE = 50
_UNFINISHED = "(SELECT id FROM glossary_imports)"
_REMOVE_KEY = "DELETE FROM term_keys WHERE (glossary_id, language, key, concept_id) = (?, ?, ?, ?)"

GLOSSARIES = ResourceTable(
    "glossaries", "glossary.not-found", "glossary.name-needed", "glossary.name-taken", {"keyed_with": KEY_VERSION}
)
list_glossaries, find_glossary, get_glossary = GLOSSARIES.all, GLOSSARIES.find, GLOSSARIES.get
create_glossary, rename_glossary, free_name = GLOSSARIES.create, GLOSSARIES.rename, GLOSSARIES.free_name


class Size(NamedTuple):
    concepts: int
    terms: Counter[str]  # by language


class ConceptRow(NamedTuple):
    identity: bytes
    languages: str
    searchable: str
    content: str


def delete_glossary(library: Library, glossary_id: int) -> None:
    """Delete a glossary a little at a time, so that other writers hardly wait. Leftover keys find nothing."""
    for table, key in (("concepts", "id"), ("term_keys", "glossary_id, language, key, concept_id")):
        some = f"DELETE FROM {table} WHERE ({key}) IN (SELECT {key} FROM {table} WHERE glossary_id = ? LIMIT 1000)"
        deleted = True
        while deleted:
            with library.transaction(background=True) as connection:
                deleted = connection.execute(some, (glossary_id,)).rowcount > 0
                touch(connection, glossary_id)
    with library.transaction() as connection:
        connection.execute("DELETE FROM glossaries WHERE id = ?", (glossary_id,))


def delete_if_unused(library: Library, glossary_id: int) -> None:
    """Delete a glossary that was made for work that failed, unless an import has begun to fill it."""
    query = "SELECT 1 FROM concepts WHERE glossary_id = ?1 UNION SELECT 1 FROM glossary_imports WHERE glossary_id = ?1"
    with library.transaction() as connection:
        if not connection.execute(query, (glossary_id,)).fetchall():
            delete_glossary(library, glossary_id)


def has_language(library: Library, glossary_id: int, language: str) -> bool:
    base = base_language(language)
    query = "SELECT 1 FROM term_keys WHERE glossary_id = ? AND language IN (?, ?) LIMIT 1"
    twin = {"no": "nb", "nb": "no"}.get(base)
    return library.connection.execute(query, (glossary_id, base, twin)).fetchone() is not None


def size_of(library: Library, glossary_id: int) -> Size:
    query = "SELECT languages, count(*) FROM current_concepts WHERE glossary_id = ? GROUP BY languages"
    concepts, terms = 0, Counter[str]()
    for languages, count in library.connection.execute(query, (glossary_id,)):
        concepts += count
        for language in languages.split():
            terms[language] += count
    return Size(concepts, terms)


def browse(library: Library, glossary_id: int, text: str = "") -> list[int]:
    """Return the ids of the concepts with that text in a term or field, sorted by their first term."""
    query = "SELECT id FROM current_concepts WHERE glossary_id = ? AND instr(searchable, ?) ORDER BY searchable"
    return [each for (each,) in library.connection.execute(query, (glossary_id, fold(tidy_name(text))))]


def load_concepts(library: Library, concept_ids: Iterable[int], *, hidden_too: bool = False) -> list[Concept]:
    """Return these concepts in the order given, without those that have been deleted."""
    table = "concepts" if hidden_too else "current_concepts"
    return [concept for each in concept_ids for concept in _select(library, f"{table} WHERE id = ?", each)]


def get_concept(library: Library, glossary: NamedResource, number: int) -> Concept:
    """Return the concept whose id a user typed, which must be of this glossary."""
    fits_sqlite = number.bit_length() < 63
    for concept in load_concepts(library, [number] if fits_sqlite else []):
        if concept.glossary_id == glossary.id:
            return concept
    raise DragomanError("glossary.no-such-entry", name=glossary.name, number=number)


def all_concepts(library: Library, glossary_id: int) -> Iterator[Concept]:
    return _select(library, "current_concepts WHERE glossary_id = ? ORDER BY id", glossary_id)


def concepts_with_unknown_status(library: Library, glossary_id: int) -> Iterator[Concept]:
    """Yield each concept with a term of unknown status, and any other that has that word as a value."""
    return _select(
        library, "current_concepts WHERE glossary_id = ? AND instr(content, ?)", glossary_id, f'"{TermStatus.UNKNOWN}"'
    )


def concepts_with_provenance(library: Library) -> Iterator[Concept]:
    """Yield the concepts of any glossary, hidden ones too, with a term that records where it was taken from."""
    return _select(library, "concepts WHERE instr(content, ?)", PROVENANCE_MARK)


def import_digests(library: Library, glossary_id: int) -> Iterable[tuple[int, bytes, bytes]]:
    """Return each concept's id, the digest of what was imported, and the digest of its terms and subject."""
    query = "SELECT id, imported_as, identity FROM current_concepts WHERE glossary_id = ?"
    return library.connection.execute(query, (glossary_id,))


def revisions(library: Library, glossary_ids: Sequence[int]) -> tuple[int, ...]:
    """Return for each glossary a number that differs whenever it has changed."""
    query = f"SELECT revision FROM glossaries WHERE id IN ({_listed(glossary_ids)}) ORDER BY id"
    return tuple(revision for (revision,) in library.connection.execute(query))


def look_up_key(library: Library, glossary_ids: Sequence[int], language: str, key: str) -> tuple[tuple[int, ...], bool]:
    """Return the ids of the concepts with a term of just these stems, and whether a longer term begins with them."""
    languages = "IN ('no', 'nb', ?1)" if language in ("no", "nb") else "= ?1"
    keys = f"FROM term_keys WHERE glossary_id IN ({_listed(glossary_ids)}) AND language {languages} AND key"
    query = f"SELECT concept_id {keys} = ?2 UNION ALL SELECT 0 WHERE EXISTS (SELECT 1 {keys} BETWEEN ?3 AND ?4)"
    ids = [each for (each,) in library.connection.execute(query, (language, key, f"{key} ", f"{key}!"))]
    return tuple(each for each in ids if each), 0 in ids


def save_concept(library: Library, glossary_id: int, concept: Concept) -> Concept:
    """Add a concept, or change the one with its id."""
    terms = tuple(replace(term, text=text) for term in concept.terms if (text := tidy_name(term.text)))
    concept = replace(concept, terms=terms, glossary_id=glossary_id)
    check_concept(concept)
    row = row_of(concept)
    with library.transaction() as connection:
        get_glossary(library, glossary_id)
        if concept.id:
            if not (old := load_concepts(library, [concept.id])):
                raise DragomanError("glossary.entry-gone")
            connection.executemany(_REMOVE_KEY, key_rows(old[0]))
            touch(connection, old[0].glossary_id)
            # An import that is under way must not replace what it has not seen.
            columns = "glossary_id, identity, languages, searchable, content, replaced_by"
            update = f"UPDATE concepts SET ({columns}) = (?, ?, ?, ?, ?, NULL) WHERE id = ?"
            connection.execute(update, (glossary_id, *row, concept.id))
        else:
            concept = replace(concept, id=insert_row(connection, glossary_id, row))
        add_keys(connection, key_rows(concept))
        touch(connection, glossary_id)
    return concept


def concepts_with(library: Library, glossary_id: int, term: Term) -> list[Concept]:
    """Return the concepts that have the term, whatever its case and region."""
    language = base_language(term.language)
    return [
        concept
        for concept in concepts_like(library, glossary_id, term)
        if any(
            base_language(each.language) == language and fold(each.text) == fold(tidy_name(term.text))
            for each in concept.terms
        )
    ]


def concepts_like(library: Library, glossary_id: int, term: Term) -> list[Concept]:
    """Return the concepts that have a term with the same stems."""
    refresh_keys(library, glossary_id)
    language = base_language(term.language)
    query = "SELECT concept_id FROM term_keys WHERE (glossary_id, language, key) = (?, ?, ?)"
    ids = {row[0] for key in term_keys(term) for row in library.connection.execute(query, (glossary_id, language, key))}
    return load_concepts(library, sorted(ids))


def is_in_glossaries(library: Library, glossary_ids: Sequence[int], language: str, text: str) -> bool:
    """Tell whether one of the glossaries has this term, in any inflection."""
    return any(
        found.span == (0, len(text)) and found.closeness >= Closeness.INFLECTED
        for glossary_id in glossary_ids
        for concept in concepts_like(library, glossary_id, Term(text, language))
        for term in concept.terms
        if same_language(term.language, language)
        for found in find_term(term, text)
    )


def delete_concepts(library: Library, concept_ids: Sequence[int]) -> None:
    query = "DELETE FROM concepts WHERE id = ? RETURNING content, id, glossary_id"
    with library.transaction() as connection:
        deleted = [from_json(*row) for each in concept_ids for row in connection.execute(query, (each,)).fetchall()]
        connection.executemany(_REMOVE_KEY, (row for concept in deleted for row in key_rows(concept)))
        for glossary_id in {concept.glossary_id for concept in deleted}:
            touch(connection, glossary_id)


def refresh_keys(library: Library, glossary_id: int) -> None:
    """Make the keys again if other stemmers made them."""
    query = "SELECT 1 FROM glossaries WHERE id = ? AND keyed_with != ?"
    if not library.connection.execute(query, (glossary_id, KEY_VERSION)).fetchall():
        return
    with library.transaction() as connection:
        concepts = _select(library, "concepts WHERE glossary_id = ?", glossary_id)
        keys = sorted(key for concept in concepts for key in key_rows(concept))
        connection.execute("DELETE FROM term_keys WHERE glossary_id = ?", (glossary_id,))
        add_keys(connection, keys)
        connection.execute("UPDATE glossaries SET keyed_with = ? WHERE id = ?", (KEY_VERSION, glossary_id))
        touch(connection, glossary_id)


def tbx_frame(library: Library, glossary_id: int) -> str:
    """Return the header and back matter of the TBX files that were imported, as XML."""
    query = "SELECT tbx_frame FROM glossaries WHERE id = ?"
    return str(library.connection.execute(query, (get_glossary(library, glossary_id).id,)).fetchone()[0])


def set_tbx_frame(connection: sqlite3.Connection, glossary_id: int, frame: str) -> None:
    connection.execute("UPDATE glossaries SET tbx_frame = ? WHERE id = ?", (frame, glossary_id))


def check_concept(concept: Concept) -> None:
    if not concept.terms:
        raise DragomanError("glossary.entry-without-terms")
    if any(len(term.text) > MAX_TERM_LENGTH for term in concept.terms):
        raise DragomanError("glossary.term-too-long", limit=MAX_TERM_LENGTH)


def row_of(concept: Concept) -> ConceptRow:
    terms = sorted(f"{term.language} {term.text}" for term in concept.terms)
    texts = [*(term.text for term in concept.terms), *(tidy_name(each.value) for each in concept.all_fields())]
    languages = " ".join(term.language for term in concept.terms)
    identity = digest("\n".join([*terms, concept.subject]))
    return ConceptRow(identity, languages, fold("\n".join(texts)), to_json(concept))


def insert_row(
    connection: sqlite3.Connection,
    glossary_id: int,
    row: ConceptRow,
    added_by: int = 0,
    imported_as: bytes | None = None,
) -> int:
    columns = "glossary_id, added_by, imported_as, identity, languages, searchable, content"
    query = f"INSERT INTO concepts ({columns}) VALUES (?, ?, ?, ?, ?, ?, ?)"
    return connection.execute(query, (glossary_id, added_by, imported_as, *row)).lastrowid or 0


def delete_row(connection: sqlite3.Connection, concept_id: int) -> None:
    """Delete a concept that has no keys yet."""
    connection.execute("DELETE FROM concepts WHERE id = ?", (concept_id,))


def add_keys(connection: sqlite3.Connection, keys: Iterable[tuple[int, str, str, int]]) -> None:
    """Add rows of glossary id, language, stems and concept id."""
    connection.executemany("INSERT OR IGNORE INTO term_keys VALUES (?, ?, ?, ?)", keys)


def key_rows(concept: Concept) -> list[tuple[int, str, str, int]]:
    return [(concept.glossary_id, *key, concept.id) for key in concept_keys(concept)]


def touch(connection: sqlite3.Connection, glossary_id: int) -> None:
    """Give a glossary a new revision, so that what was cached from it is dropped."""
    connection.execute("UPDATE glossaries SET revision = random() WHERE id = ?", (glossary_id,))


def digest(text: str) -> bytes:
    return blake2b(text.encode(), digest_size=12).digest()


def begin_import(connection: sqlite3.Connection, glossary_id: int) -> int:
    """Record an import as unfinished, and return its id."""
    return connection.execute("INSERT INTO glossary_imports VALUES (NULL, ?)", (glossary_id,)).lastrowid or 0


def mark_replaced(connection: sqlite3.Connection, import_id: int, concept_ids: Iterable[int]) -> None:
    """Mark concepts as gone from the moment that the import finishes."""
    statement = "UPDATE concepts SET replaced_by = ? WHERE id = ?"
    connection.executemany(statement, ((import_id, each) for each in concept_ids))


def finish_import(connection: sqlite3.Connection, import_id: int) -> None:
    connection.execute("DELETE FROM glossary_imports WHERE id = ?", (import_id,))


def with_hidden_rows(connection: sqlite3.Connection) -> list[int]:
    """Return the ids of the glossaries that have an unfinished import, or concepts that a finished one replaced."""
    query = "SELECT glossary_id FROM glossary_imports UNION ALL "
    query += "SELECT glossary_id FROM concepts WHERE replaced_by IS NOT NULL"
    return list({each for (each,) in connection.execute(query)})


def delete_hidden_rows(library: Library, glossary_id: int) -> None:
    """Delete what a glossary's unfinished imports added and its finished ones replaced, and forget the former."""
    is_hidden = f"added_by IN {_UNFINISHED} OR (replaced_by IS NOT NULL AND replaced_by NOT IN {_UNFINISHED})"
    query = f"SELECT id FROM concepts WHERE glossary_id = ? AND ({is_hidden})"
    ids = [each for (each,) in library.connection.execute(query, (glossary_id,))]
    for start in range(0, len(ids), _DELETED_AT_ONCE):
        with library.transaction(background=True):
            delete_concepts(library, ids[start : start + _DELETED_AT_ONCE])
    with library.transaction(background=True) as connection:
        its_imports = "FROM glossary_imports WHERE glossary_id = ?"
        statement = f"UPDATE concepts SET replaced_by = NULL WHERE replaced_by IN (SELECT id {its_imports})"
        connection.execute(statement, (glossary_id,))
        connection.execute(f"DELETE {its_imports}", (glossary_id,))


def _select(library: Library, table_and_condition: str, *values: object) -> Iterator[Concept]:
    rows = library.connection.execute(f"SELECT content, id, glossary_id FROM {table_and_condition}", values)
    return (from_json(content, concept_id, glossary_id) for content, concept_id, glossary_id in rows)


def _listed(ids: Sequence[int]) -> str:
    return ", ".join(map(str, ids))
