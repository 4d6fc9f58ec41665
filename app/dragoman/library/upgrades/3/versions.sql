-- The segments of earlier versions from which one with another source came, as they were then.
CREATE TABLE predecessors (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    segment_id INTEGER NOT NULL REFERENCES segments ON DELETE CASCADE,
    known_as INTEGER NOT NULL,  -- the id under which it went out for review
    source TEXT NOT NULL,
    source_tags TEXT NOT NULL,
    target TEXT NOT NULL,  -- empty where it had none, or the segment took it over
    target_tags TEXT NOT NULL
);
CREATE INDEX predecessors_by_segment ON predecessors (segment_id);
