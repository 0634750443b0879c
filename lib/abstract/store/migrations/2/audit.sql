-- What audits found. No foreign keys: a run's row is replaced when its transcript is read again.

-- Columns are the fields of runs.stored.lessons.Lesson. Each project whose runs taught a lesson keeps its own copy,
-- so that forgetting one takes nothing from another.
CREATE TABLE lessons (
    id TEXT NOT NULL,
    skill TEXT NOT NULL,
    path TEXT NOT NULL,
    summary TEXT NOT NULL,
    file TEXT NOT NULL,
    line INTEGER NOT NULL,
    quote TEXT NOT NULL,
    cure TEXT NOT NULL,
    signal TEXT NOT NULL,
    requested INTEGER NOT NULL,
    recorded TEXT NOT NULL,
    project TEXT NOT NULL,
    PRIMARY KEY (id, project)
);
CREATE INDEX lessons_by_skill ON lessons (skill);

-- Whether a run showed a lesson's fault. With `was_read` 0, the run was only counted.
CREATE TABLE lesson_sightings (
    lesson TEXT NOT NULL,
    run TEXT NOT NULL,
    showed INTEGER NOT NULL,
    was_read INTEGER NOT NULL,
    quote TEXT NOT NULL,
    project TEXT NOT NULL,
    PRIMARY KEY (lesson, run)
);

-- The runs that an audit has covered, whether or not its sample held them.
CREATE TABLE audited_runs (
    run TEXT PRIMARY KEY,
    project TEXT NOT NULL
) WITHOUT ROWID;

-- Evidence that a reader found to be noise, by each run that had shown it by then.
CREATE TABLE noise (
    signature TEXT NOT NULL,
    run TEXT NOT NULL,
    skill TEXT NOT NULL,
    why TEXT NOT NULL,
    project TEXT NOT NULL,
    PRIMARY KEY (skill, signature, run)
);

-- What a skill's last packet showed, as checksums and ids in JSON. The packet itself is never stored.
CREATE TABLE packets_shown (
    key TEXT PRIMARY KEY,
    lines TEXT NOT NULL,
    remarks TEXT NOT NULL
) WITHOUT ROWID;
