-- What a reviser decided about the tracked changes that came with a file.
CREATE TABLE decisions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    segment_id INTEGER NOT NULL REFERENCES segments ON DELETE CASCADE,
    change TEXT NOT NULL,  -- a digest of the change and its place
    accepted INTEGER NOT NULL
);
CREATE INDEX decisions_by_segment ON decisions (segment_id);

-- A project's segments as they once were, to compare with.
CREATE TABLE states (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    project_id INTEGER NOT NULL REFERENCES projects ON DELETE CASCADE,
    name TEXT NOT NULL,
    is_delivery INTEGER NOT NULL,
    created REAL NOT NULL,
    segments TEXT NOT NULL  -- JSON list of [id in the first version, document, number, source, target, target's tags]
);
