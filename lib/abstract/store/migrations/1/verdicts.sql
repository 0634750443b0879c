-- Regressions that have been found, so that a session can start without judging runs, and each is announced once.
CREATE TABLE regressions (
    change TEXT PRIMARY KEY,
    skill TEXT NOT NULL,
    counts TEXT NOT NULL,
    undoable INTEGER NOT NULL,
    standing INTEGER NOT NULL,
    announced TEXT NOT NULL DEFAULT '',
    project TEXT NOT NULL
);
