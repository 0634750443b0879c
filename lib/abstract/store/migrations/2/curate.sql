-- What happened outside skills, redacted. Columns are the fields of the records in curate.records; lists are JSON.
CREATE TABLE curated_sessions (
    id TEXT PRIMARY KEY,
    project TEXT NOT NULL,
    started TEXT NOT NULL,
    ended TEXT NOT NULL,
    prompts INTEGER NOT NULL,
    listed TEXT NOT NULL,
    used TEXT NOT NULL,
    read TEXT NOT NULL,
    did TEXT NOT NULL
);

-- A fork repeats its parent's events under the same ids, and they stay the parent's.
CREATE TABLE curated_requests (
    id TEXT PRIMARY KEY,
    session TEXT NOT NULL,
    project TEXT NOT NULL,
    time TEXT NOT NULL,
    text TEXT NOT NULL,
    length INTEGER NOT NULL,
    wrapped INTEGER NOT NULL,
    calls INTEGER NOT NULL,
    commands TEXT NOT NULL,
    files TEXT NOT NULL,
    skills TEXT NOT NULL,
    typed_next TEXT NOT NULL,
    answers TEXT NOT NULL
);

CREATE TABLE curated_errors (
    id TEXT PRIMARY KEY,
    session TEXT NOT NULL,
    project TEXT NOT NULL,
    time TEXT NOT NULL,
    key TEXT NOT NULL,
    line TEXT NOT NULL,
    call TEXT NOT NULL,
    fix TEXT NOT NULL,
    action TEXT NOT NULL,
    job TEXT NOT NULL,
    path TEXT NOT NULL
);

-- What the user made of a candidate.
CREATE TABLE curated_choices (
    kind TEXT NOT NULL,
    key TEXT NOT NULL,
    summary TEXT NOT NULL,
    sessions INTEGER NOT NULL,
    answer TEXT NOT NULL,
    time TEXT NOT NULL,
    change TEXT NOT NULL,
    project TEXT NOT NULL,
    skill TEXT NOT NULL
);

-- The files that have been read, by the same hash as in `sources`.
CREATE TABLE curated_sources (key TEXT PRIMARY KEY, state TEXT NOT NULL) WITHOUT ROWID;

-- What the model drafted and a script checked, by the digest of its diff, until the user answers.
CREATE TABLE curated_drafts (digest TEXT PRIMARY KEY, draft TEXT NOT NULL, time TEXT NOT NULL, project TEXT NOT NULL);
