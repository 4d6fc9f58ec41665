CREATE TABLE glossaries (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE COLLATE NOCASE,
    -- Random, and new after every change, so that a lookup can tell whether what it remembers still holds.
    revision INTEGER NOT NULL DEFAULT 0,
    -- The stemmers that made its term_keys. Under others the keys are made again.
    keyed_with TEXT NOT NULL,
    -- The root, header and back matter of the TBX files that it came from, as XML.
    tbx_frame TEXT NOT NULL DEFAULT ''
);

-- An import has a row here until it is whole. Deleting the row shows all its changes at once.
CREATE TABLE glossary_imports (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    glossary_id INTEGER NOT NULL REFERENCES glossaries ON DELETE CASCADE
);

CREATE TABLE concepts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    glossary_id INTEGER NOT NULL REFERENCES glossaries ON DELETE CASCADE,
    added_by INTEGER NOT NULL DEFAULT 0,  -- an import, or 0
    replaced_by INTEGER,  -- an import
    imported_as BLOB,  -- a digest of the entry as its file had it, which outlasts edits
    identity BLOB NOT NULL,  -- a digest of its terms and subject
    languages TEXT NOT NULL,  -- one for each term, with spaces between
    searchable TEXT NOT NULL,  -- terms and field values, in lower case
    content TEXT NOT NULL  -- JSON
);
CREATE INDEX concepts_by_glossary ON concepts (glossary_id);
CREATE INDEX concepts_replaced ON concepts (replaced_by) WHERE replaced_by IS NOT NULL;

CREATE VIEW current_concepts AS
SELECT * FROM concepts
WHERE added_by NOT IN (SELECT id FROM glossary_imports)
    AND (replaced_by IS NULL OR replaced_by IN (SELECT id FROM glossary_imports));

-- A trie, in effect: a key is the stems of a term's words, with spaces between.
-- No index leads from a concept to its keys, so that an import writes them in order; they are computed instead.
CREATE TABLE term_keys (
    glossary_id INTEGER NOT NULL REFERENCES glossaries ON DELETE CASCADE,
    language TEXT NOT NULL,  -- without region or script
    key TEXT NOT NULL,
    concept_id INTEGER NOT NULL,
    PRIMARY KEY (glossary_id, language, key, concept_id)
) WITHOUT ROWID;
