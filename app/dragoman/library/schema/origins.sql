-- Where text came from, which decides what models may see it and what a purge takes.

-- No foreign key: a policy stays with a project's text when the project is removed.
-- The id 0 has the strictest policy that a memory entry has stated in its own fields.
CREATE TABLE project_policies (
    project_id INTEGER PRIMARY KEY,
    policy TEXT NOT NULL
);

-- A row for each memory and glossary.
CREATE TABLE origins (
    memory_id INTEGER UNIQUE REFERENCES memories ON DELETE CASCADE,
    glossary_id INTEGER UNIQUE REFERENCES glossaries ON DELETE CASCADE,
    uid TEXT,  -- names it in backups, as ids come again after a restore; none for one from before format 3
    project_id INTEGER  -- the project that it was made for, whoever uses it since
);

CREATE TRIGGER memory_made AFTER INSERT ON memories BEGIN
    INSERT INTO origins (memory_id, uid) VALUES (new.id, hex(randomblob(8)));
END;

CREATE TRIGGER glossary_made AFTER INSERT ON glossaries BEGIN
    INSERT INTO origins (glossary_id, uid) VALUES (new.id, hex(randomblob(8)));
END;
