-- Word lists, patterns, rates and the like, and small facts about projects, such as where each is delivered to.
CREATE TABLE user_data (
    project_uid TEXT REFERENCES projects (uid) ON DELETE CASCADE,  -- none for what holds in all projects
    name TEXT NOT NULL,
    value TEXT NOT NULL  -- JSON
);
CREATE UNIQUE INDEX user_data_by_name ON user_data (name, coalesce(project_uid, ''));
