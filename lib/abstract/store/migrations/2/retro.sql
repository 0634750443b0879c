-- A few of the changed lines and words (JSON, redacted), by which the same edit is known in another delivery.
ALTER TABLE retro_edits ADD COLUMN traits TEXT NOT NULL DEFAULT '[]';

-- The last search for edits in each project: the files that it compared (JSON), and a digest of their state.
CREATE TABLE retro_searches (
    project TEXT PRIMARY KEY,
    files TEXT NOT NULL,
    state TEXT NOT NULL
);
