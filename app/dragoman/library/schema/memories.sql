-- Translation memories. An entry belongs to the change that wrote it, a change to a language pair, a pair to a memory.

CREATE TABLE memories (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE COLLATE NOCASE
);

CREATE TABLE memory_pairs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    memory_id INTEGER NOT NULL REFERENCES memories ON DELETE CASCADE,
    source_language TEXT NOT NULL,
    target_language TEXT NOT NULL,
    both_ways INTEGER NOT NULL,  -- the file named no source language, so neither direction is the reverse
    epoch INTEGER NOT NULL DEFAULT (random()),  -- renewed when changes are purged from the log
    UNIQUE (memory_id, source_language, target_language, both_ways)
);

-- The change log: a row for each import, confirmation and edit. Search indexes name the stamps that they cover.
CREATE TABLE memory_changes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    pair_id INTEGER NOT NULL REFERENCES memory_pairs ON DELETE CASCADE,
    position INTEGER,  -- in the pair's log; NULL while an import is unfinished, which hides its entries
    stamp INTEGER NOT NULL DEFAULT (random()),  -- unlike an id, it does not come again after a backup is restored
    project_id INTEGER  -- no foreign key: a client's memory keeps its entries when the project is merely deleted
);
CREATE UNIQUE INDEX memory_changes_in_order ON memory_changes (pair_id, position);
CREATE INDEX memory_changes_by_project ON memory_changes (project_id) WHERE project_id IS NOT NULL;

CREATE TABLE memory_entries (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    change_id INTEGER NOT NULL REFERENCES memory_changes ON DELETE CASCADE,
    source TEXT NOT NULL,
    source_tags TEXT NOT NULL,
    target TEXT NOT NULL,
    target_tags TEXT NOT NULL,
    context TEXT NOT NULL,  -- empty, or JSON: [the source before, the source after, the key]
    created_by TEXT NOT NULL,
    created TEXT NOT NULL,  -- empty, or UTC as TMX writes it: 20240131T093000Z
    changed_by TEXT NOT NULL,
    changed TEXT NOT NULL,
    details TEXT NOT NULL,  -- empty, or JSON: fields, notes and native markup that came with an import
    -- Only on confirmed entries, to find the ones that a later confirmation replaces.
    place INTEGER,  -- a hash of the source and its context
    segment_id INTEGER
);
CREATE INDEX memory_entries_by_change ON memory_entries (change_id);
CREATE INDEX memory_entries_by_place ON memory_entries (place) WHERE place IS NOT NULL;
CREATE INDEX memory_entries_by_segment ON memory_entries (segment_id) WHERE segment_id IS NOT NULL;
