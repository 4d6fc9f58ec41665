-- The columns are explained in ../../schema.

ALTER TABLE segments ADD COLUMN numbers INTEGER NOT NULL DEFAULT 1;
CREATE INDEX segments_by_first_id ON segments (first_id) WHERE first_id IS NOT NULL;
CREATE INDEX segments_recut ON segments (document_id) WHERE numbers != 1;

ALTER TABLE projects DROP COLUMN checked_against;
ALTER TABLE propagated ADD COLUMN suspended_by INTEGER;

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
LEFT JOIN propagated AS p ON p.repeat = iif(s.touched OR s.match > 100, NULL, s.repeat) AND p.suspended_by IS NULL;

-- Repeats could show a wording that no confirmed segment has any more. They keep it as their own draft, and it is
-- given to no further segment.
CREATE TEMP TABLE outdated AS
SELECT * FROM propagated AS p WHERE NOT EXISTS (
    SELECT 1 FROM segments AS s CROSS JOIN documents AS d ON d.id = s.document_id AND d.shown
    WHERE s.repeat = p.repeat AND s.touched AND s.digest = p.digest AND NOT s.exception
        AND coalesce(s.unlocked_status, s.status) IN ('confirmed', 'reviewed')
);
UPDATE segments SET
    (target, target_tags, digest) = (SELECT target, target_tags, digest FROM outdated WHERE repeat = segments.repeat),
    status = 'draft', origin = 'repeat', match = 100, reason = ''
WHERE repeat IN (SELECT repeat FROM outdated) AND NOT touched AND coalesce(match, 0) <= 100;
DELETE FROM propagated WHERE repeat IN (SELECT repeat FROM outdated);
DROP TABLE outdated;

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
