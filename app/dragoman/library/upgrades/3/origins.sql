-- The columns are explained in ../../schema/origins.sql.

CREATE TABLE project_policies (
    project_id INTEGER PRIMARY KEY,
    policy TEXT NOT NULL
);

CREATE TABLE origins (
    memory_id INTEGER UNIQUE REFERENCES memories ON DELETE CASCADE,
    glossary_id INTEGER UNIQUE REFERENCES glossaries ON DELETE CASCADE,
    uid TEXT,
    project_id INTEGER
);

CREATE TRIGGER memory_made AFTER INSERT ON memories BEGIN
    INSERT INTO origins (memory_id, uid) VALUES (new.id, hex(randomblob(8)));
END;

CREATE TRIGGER glossary_made AFTER INSERT ON glossaries BEGIN
    INSERT INTO origins (glossary_id, uid) VALUES (new.id, hex(randomblob(8)));
END;

INSERT INTO project_policies SELECT id, json_extract(job, '$.policy') FROM projects;

-- A removed project's policy was not kept. Unless a backup tells it, it is taken to be local, or no-machine where a
-- present project of the client has that.
INSERT OR IGNORE INTO project_policies
SELECT id, iif(client != '' AND client IN (
    SELECT client FROM projects WHERE json_extract(job, '$.policy') = 'no-machine'
), 'no-machine', 'local') FROM former_projects;

-- Once a second project has used a memory or glossary, only its name still tells which project it was made for:
-- it is the project's name, alone or before a colon or a number in brackets.
WITH every_project AS (
    SELECT id, uid, name, client FROM projects UNION ALL SELECT id, uid, name, client FROM former_projects
), resources AS (
    SELECT id AS memory, NULL AS glossary, name FROM memories UNION ALL SELECT NULL, id, name FROM glossaries
)
INSERT INTO origins (memory_id, glossary_id, project_id)
SELECT r.memory, r.glossary, coalesce(
    (SELECT id FROM every_project WHERE uid = o.project_uid),
    (
        SELECT min(p.id) FROM every_project AS p
        WHERE o.rowid IS NOT NULL AND coalesce(o.client, p.client) = p.client
            AND (r.name = p.name OR substr(r.name, 1, length(p.name) + 2) IN (p.name || ': ', p.name || ' ('))
    )
)
FROM resources AS r LEFT JOIN owners AS o ON o.memory_id = r.memory OR o.glossary_id = r.glossary;
