-- The columns are explained in ../../schema/user_data.sql. The rows come from settings.json: see user_data.py.
CREATE TABLE user_data (
    project_uid TEXT REFERENCES projects (uid) ON DELETE CASCADE,
    name TEXT NOT NULL,
    value TEXT NOT NULL
);
CREATE UNIQUE INDEX user_data_by_name ON user_data (name, coalesce(project_uid, ''));
