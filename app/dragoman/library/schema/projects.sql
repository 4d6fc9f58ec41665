-- Times are seconds since 1970. A text is its plain string and its tags, as text/storage.py packs them.
-- A message is plain words, or the JSON of its words, code and values, as library/rows.py packs it.

CREATE TABLE projects (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    uid TEXT NOT NULL UNIQUE,  -- names it in backups and in files that go out and come back
    name TEXT NOT NULL UNIQUE,
    client TEXT NOT NULL,
    job TEXT NOT NULL,  -- JSON: languages, engine, preset, models, brief and policy
    instructions TEXT NOT NULL DEFAULT '',
    created REAL NOT NULL,
    changed REAL NOT NULL,
    revision INTEGER NOT NULL DEFAULT 0
);

-- What the latest revisions changed, for other processes to catch up with.
CREATE TABLE project_changes (
    project_id INTEGER NOT NULL REFERENCES projects ON DELETE CASCADE,
    revision INTEGER NOT NULL,
    segments TEXT NOT NULL,  -- JSON list of ids
    repeats TEXT NOT NULL,  -- JSON list of segments.repeat
    layout INTEGER NOT NULL,
    PRIMARY KEY (project_id, revision)
);

CREATE TABLE project_memories (
    project_id INTEGER NOT NULL REFERENCES projects ON DELETE CASCADE,
    memory_id INTEGER NOT NULL REFERENCES memories ON DELETE CASCADE,
    penalty INTEGER NOT NULL,
    written INTEGER NOT NULL,
    PRIMARY KEY (project_id, memory_id)
);
CREATE UNIQUE INDEX one_written_memory ON project_memories (project_id) WHERE written;

CREATE TABLE project_glossaries (
    project_id INTEGER NOT NULL REFERENCES projects ON DELETE CASCADE,
    glossary_id INTEGER NOT NULL REFERENCES glossaries ON DELETE CASCADE,
    priority INTEGER NOT NULL,  -- the lowest wins
    PRIMARY KEY (project_id, glossary_id)
);

-- Whose a memory or glossary is. This outlives the project, so that the client's purge still finds it.
CREATE TABLE owners (
    memory_id INTEGER UNIQUE REFERENCES memories ON DELETE CASCADE,
    glossary_id INTEGER UNIQUE REFERENCES glossaries ON DELETE CASCADE,
    client TEXT,  -- none when it is shared; empty while its projects name no client
    project_uid TEXT  -- the project that it was made for, while no other uses it
);

CREATE TABLE files (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    project_id INTEGER NOT NULL REFERENCES projects ON DELETE CASCADE,
    name TEXT NOT NULL,
    role TEXT NOT NULL,
    created REAL NOT NULL
);

CREATE TABLE file_parts (
    file_id INTEGER NOT NULL REFERENCES files ON DELETE CASCADE,
    number INTEGER NOT NULL,
    data BLOB NOT NULL,
    PRIMARY KEY (file_id, number)
);

CREATE TABLE documents (
    id INTEGER PRIMARY KEY REFERENCES files ON DELETE CASCADE,  -- that of its original
    project_id INTEGER NOT NULL REFERENCES projects ON DELETE CASCADE,
    name TEXT NOT NULL,  -- a relative path with forward slashes
    position INTEGER NOT NULL,
    shown INTEGER NOT NULL,  -- not while it is imported, nor once it is removed or a new version replaces it
    format TEXT NOT NULL,
    warnings TEXT NOT NULL,  -- JSON list of messages: what was skipped, and what the dry run found
    package_id INTEGER,  -- the file of the package that it came in
    package_member TEXT
);
CREATE UNIQUE INDEX documents_by_name ON documents (project_id, name) WHERE shown;

CREATE TABLE units (
    document_id INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    number INTEGER NOT NULL,
    address TEXT NOT NULL,
    source TEXT NOT NULL,
    source_tags TEXT NOT NULL,
    key TEXT NOT NULL,
    divisible TEXT NOT NULL,  -- JSON list
    fixed INTEGER NOT NULL,
    notes TEXT NOT NULL,  -- JSON list
    max_length INTEGER,
    place TEXT,  -- as formats/places.py packs it; none until it is found for a document of an earlier release
    PRIMARY KEY (document_id, number)
) WITHOUT ROWID;

CREATE TABLE segments (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    document_id INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    unit INTEGER NOT NULL,
    span_start INTEGER NOT NULL,
    span_end INTEGER NOT NULL,
    repeat INTEGER NOT NULL,  -- a digest of the project, the source and its plural form
    words INTEGER NOT NULL,
    revision INTEGER NOT NULL DEFAULT 0,  -- the project's, when the target or status last changed
    touched INTEGER NOT NULL DEFAULT 0,  -- it is a person's or the file's, and nothing automatic may change it
    exception INTEGER NOT NULL DEFAULT 0,  -- confirming it leaves its repeats alone
    status TEXT NOT NULL DEFAULT 'new',
    unlocked_status TEXT,  -- what unlocking gives; none where the client's file locks it
    origin TEXT NOT NULL DEFAULT '',
    match INTEGER,
    digest INTEGER NOT NULL DEFAULT 0,  -- of the target; 0 for none
    checked INTEGER,  -- the digest of the target that risk and findings speak of
    risk REAL,
    risky INTEGER NOT NULL DEFAULT 0,  -- a warning that is not dismissed flags it
    errors INTEGER NOT NULL DEFAULT 0,  -- findings that are not dismissed
    warnings INTEGER NOT NULL DEFAULT 0,
    author TEXT NOT NULL DEFAULT '',
    edited REAL,
    source TEXT NOT NULL,
    source_tags TEXT NOT NULL,
    target TEXT NOT NULL DEFAULT '',
    target_tags TEXT NOT NULL DEFAULT '',
    reason TEXT NOT NULL DEFAULT '',  -- a message
    findings TEXT NOT NULL DEFAULT '[]',  -- JSON list of [code, severity, message, target span, source span, about, from drafting]
    dismissed TEXT NOT NULL DEFAULT '[]',  -- JSON list of [code, about]
    remembered TEXT,  -- JSON [target, tags]: what it has given to the memory
    first_id INTEGER,  -- its id in the document's first version, by which the memory knows it
    offered TEXT,  -- JSON list of [plain text, origin, match, source words, cut at its start, cut at its end]
    numbers INTEGER NOT NULL DEFAULT 1,  -- how many segment numbers it takes: 0 for a part split off, more once merged
    meaning_checked INTEGER NOT NULL DEFAULT 0  -- an NMT model took part in the risk and the findings
);
CREATE INDEX segments_in_order ON segments (document_id, unit, span_start);
CREATE INDEX segments_by_repeat ON segments (repeat, touched);
CREATE INDEX segments_by_first_id ON segments (first_id) WHERE first_id IS NOT NULL;
CREATE INDEX segments_recut ON segments (document_id) WHERE numbers != 1;

-- The translation last confirmed for a repeated source. Untouched repeats show it without being written to, so
-- confirming costs the same for two repeats as for ten thousand.
CREATE TABLE propagated (
    repeat INTEGER PRIMARY KEY,
    project_id INTEGER NOT NULL REFERENCES projects ON DELETE CASCADE,
    digest INTEGER NOT NULL,
    target TEXT NOT NULL,
    target_tags TEXT NOT NULL,
    -- The segment that gave it, while that is being reworded. If it is confirmed as an exception, the repeats keep this.
    suspended_by INTEGER
);

-- Segments as the translator sees them. A context match is better evidence than a repeat, and keeps its own text.
CREATE VIEW shown_segments AS
SELECT
    s.id, s.document_id, s.unit, s.span_start, s.span_end, s.repeat, s.words, s.revision, s.touched, s.exception,
    s.source, s.source_tags, s.unlocked_status, s.author, s.edited, s.dismissed,
    p.repeat IS NOT NULL AS follows,
    coalesce(p.digest, s.digest) AS digest,
    coalesce(p.target, s.target) AS target,
    coalesce(p.target_tags, s.target_tags) AS target_tags,
    iif(p.repeat IS NULL, s.status, 'draft') AS status,
    iif(p.repeat IS NULL, s.origin, 'repeat') AS origin,
    iif(p.repeat IS NULL, s.match, 100) AS match,
    iif(p.repeat IS NULL, s.reason, '') AS reason,
    s.checked IS coalesce(p.digest, s.digest) AS is_checked,
    s.risk, s.risky, s.errors, s.warnings, s.findings,
    iif(s.touched OR NOT coalesce(p.digest, s.digest), s.offered, NULL) AS offered
FROM segments AS s
LEFT JOIN propagated AS p ON p.repeat = iif(s.touched OR s.match > 100, NULL, s.repeat) AND p.suspended_by IS NULL;

-- What the pipeline offered, before a person changed it.
CREATE TABLE drafts (
    segment_id INTEGER PRIMARY KEY REFERENCES segments ON DELETE CASCADE,
    target TEXT NOT NULL,
    target_tags TEXT NOT NULL,
    origin TEXT NOT NULL,
    match INTEGER,
    risk REAL,
    flagged INTEGER NOT NULL,
    prompt TEXT NOT NULL
);

-- A segment's earlier targets.
CREATE TABLE history (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    segment_id INTEGER NOT NULL REFERENCES segments ON DELETE CASCADE,
    target TEXT NOT NULL,
    target_tags TEXT NOT NULL,
    status TEXT NOT NULL,
    origin TEXT NOT NULL,
    author TEXT NOT NULL,
    edited REAL
);
CREATE INDEX history_by_segment ON history (segment_id);

CREATE TABLE comments (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    segment_id INTEGER NOT NULL REFERENCES segments ON DELETE CASCADE,
    text TEXT NOT NULL,
    for_client INTEGER NOT NULL,
    author TEXT NOT NULL,
    created REAL NOT NULL
);
CREATE INDEX comments_by_segment ON comments (segment_id);

-- Errors that a reviewer found. The plain texts, and the span in one of them, stay as they were then.
CREATE TABLE marks (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    segment_id INTEGER NOT NULL REFERENCES segments ON DELETE CASCADE,
    category TEXT NOT NULL,
    severity TEXT NOT NULL,
    note TEXT NOT NULL,
    source TEXT NOT NULL,
    target TEXT NOT NULL,
    in_source INTEGER NOT NULL,
    span_start INTEGER NOT NULL,
    span_end INTEGER NOT NULL,
    author TEXT NOT NULL,
    created REAL NOT NULL
);
CREATE INDEX marks_by_segment ON marks (segment_id);

CREATE TABLE steps (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    project_id INTEGER NOT NULL REFERENCES projects ON DELETE CASCADE,
    label TEXT NOT NULL,  -- a message
    typed_in INTEGER,  -- the segment, while more typing there joins this step
    state TEXT NOT NULL DEFAULT 'done',  -- done, undone, or expired and waiting to be deleted
    layout INTEGER NOT NULL DEFAULT 0,
    repeats TEXT NOT NULL DEFAULT '[]',
    segments TEXT NOT NULL DEFAULT '[]'
);
CREATE INDEX steps_by_state ON steps (project_id, state);

-- Rows as they were before a step. Undo and redo swap them with the rows that are there.
CREATE TABLE step_rows (
    step_id INTEGER NOT NULL REFERENCES steps ON DELETE CASCADE,
    table_name TEXT NOT NULL,
    row_id INTEGER NOT NULL,
    content TEXT,  -- a JSON object; none for a row that did not exist
    UNIQUE (step_id, table_name, row_id)
);

-- Removed projects. Their text may still be in memories and backups, so they can still be purged.
CREATE TABLE former_projects (
    id INTEGER PRIMARY KEY,
    uid TEXT NOT NULL,
    name TEXT NOT NULL,
    client TEXT NOT NULL
);
