-- `outcome` and `marks` (JSON) are as judged from the transcript; ratings and answers are applied on loading.
-- Of two readings of one run, the one with the higher `rank` is kept.
CREATE TABLE runs (
    id TEXT PRIMARY KEY,
    skill TEXT NOT NULL,
    kind TEXT NOT NULL,
    route TEXT NOT NULL,
    version TEXT NOT NULL,
    started TEXT NOT NULL,
    duration_ms INTEGER NOT NULL,
    tool_calls INTEGER NOT NULL,
    tool_errors INTEGER NOT NULL,
    tokens INTEGER NOT NULL,
    outcome TEXT NOT NULL,
    marks TEXT NOT NULL,
    prescribed_ms INTEGER NOT NULL,
    model TEXT NOT NULL,
    session TEXT NOT NULL,
    project TEXT NOT NULL,
    base_dir TEXT NOT NULL,
    prompt TEXT NOT NULL,
    origin TEXT NOT NULL,
    rank INTEGER NOT NULL
);
CREATE INDEX runs_by_time ON runs (started, id);
CREATE INDEX runs_by_skill ON runs (skill, started, id);

-- Each version's text, redacted: the file's own if it was seen, else as one run had it, with `inserted` in it.
-- A project keeps its own copy, so that forgetting one takes nothing from another.
CREATE TABLE texts (
    version TEXT NOT NULL,
    skill TEXT NOT NULL,
    project TEXT NOT NULL,
    text TEXT NOT NULL,
    inserted TEXT NOT NULL,
    from_file INTEGER NOT NULL,
    PRIMARY KEY (version, skill, project)
);
CREATE INDEX texts_by_skill ON texts (skill);

CREATE TABLE ratings (
    run TEXT PRIMARY KEY,
    rating INTEGER NOT NULL,
    friction TEXT NOT NULL,
    suggestions TEXT NOT NULL,
    rated TEXT NOT NULL,
    project TEXT NOT NULL
);

-- The files that have been read. `key` is a hash of the path, which would give away a forgotten project's name.
CREATE TABLE sources (
    key TEXT PRIMARY KEY,
    state TEXT NOT NULL,
    host TEXT NOT NULL,
    runs INTEGER NOT NULL,
    skipped TEXT NOT NULL
) WITHOUT ROWID;
