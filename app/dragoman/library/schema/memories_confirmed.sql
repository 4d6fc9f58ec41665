-- Confirmed entries that a later confirmation has replaced. If that one is withdrawn or purged, the latest of these
-- takes its place again. The columns are those of memory_entries.
CREATE TABLE superseded_entries (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    change_id INTEGER NOT NULL REFERENCES memory_changes ON DELETE CASCADE,
    source TEXT NOT NULL,
    source_tags TEXT NOT NULL,
    target TEXT NOT NULL,
    target_tags TEXT NOT NULL,
    context TEXT NOT NULL,
    created_by TEXT NOT NULL,
    created TEXT NOT NULL,
    changed_by TEXT NOT NULL,
    changed TEXT NOT NULL,
    details TEXT NOT NULL,
    place INTEGER NOT NULL,
    segment_id INTEGER
);

CREATE INDEX superseded_by_change ON superseded_entries (change_id);
CREATE INDEX superseded_by_place ON superseded_entries (place);
CREATE INDEX superseded_by_segment ON superseded_entries (segment_id);
CREATE INDEX superseded_by_source ON superseded_entries (source);
CREATE INDEX confirmed_entries_by_source ON memory_entries (source) WHERE segment_id IS NOT NULL;
