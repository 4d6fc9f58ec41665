-- A project with several target languages has a row of `projects` for each, and this table ties them into one.
-- No foreign key: a language that is removed must still be purged with the others, and follow their client and policy.
CREATE TABLE project_languages (
    project_id INTEGER PRIMARY KEY,
    group_uid TEXT NOT NULL,  -- the uid of the project's first language
    language TEXT NOT NULL
);
CREATE INDEX project_languages_by_group ON project_languages (group_uid);
