-- Columns are the fields of changes.ledger.Change. titles, context, evidence, files and fingerprints hold JSON.
CREATE TABLE changes (
    id TEXT PRIMARY KEY,
    skill TEXT NOT NULL,
    path TEXT NOT NULL,
    applied TEXT NOT NULL,
    summary TEXT NOT NULL,
    titles TEXT NOT NULL,
    diff TEXT NOT NULL,
    version_before TEXT NOT NULL,
    version_after TEXT NOT NULL,
    "commit" TEXT NOT NULL,
    undone TEXT NOT NULL,
    context TEXT NOT NULL,
    evidence TEXT NOT NULL,
    project TEXT NOT NULL,
    origin TEXT NOT NULL,
    release_before TEXT NOT NULL,
    release_after TEXT NOT NULL,
    score_before REAL,
    score_after REAL,
    backup TEXT NOT NULL,
    files TEXT NOT NULL,
    fingerprints TEXT NOT NULL,
    plugin TEXT NOT NULL,
    plugin_folder TEXT NOT NULL
);
CREATE INDEX changes_by_skill ON changes (skill, applied);

CREATE TABLE declined_changes (
    skill TEXT NOT NULL,
    declined TEXT NOT NULL,
    titles TEXT NOT NULL,
    context TEXT NOT NULL,
    evidence TEXT NOT NULL,
    project TEXT NOT NULL
);
