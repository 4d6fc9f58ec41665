-- From format 1 to format 2. The columns are explained in ../schema.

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

ALTER TABLE segments ADD COLUMN offered TEXT;

-- What a person's text began as is the last entry of its history that is not a person's. The file's have no time.
UPDATE segments SET offered = (
    SELECT json_array(json_array(
        h.target, iif(h.edited IS NULL AND h.origin != 'repeat', 'file', h.origin), segments.match, segments.words, 0, 0
    ))
    FROM history AS h WHERE h.segment_id = segments.id AND h.origin != 'person' ORDER BY h.id DESC LIMIT 1
)
WHERE touched AND origin IN ('person', '');

DROP VIEW shown_segments;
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
    iif(p.repeat IS NULL, s.reason, 'repeats a confirmed segment') AS reason,
    s.checked IS coalesce(p.digest, s.digest) AS is_checked,
    s.risk, s.risky, s.errors, s.warnings, s.findings,
    iif(s.touched OR NOT coalesce(p.digest, s.digest), s.offered, NULL) AS offered
FROM segments AS s
LEFT JOIN propagated AS p ON p.repeat = iif(s.touched OR s.match > 100, NULL, s.repeat);
