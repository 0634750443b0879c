-- A hunk that the user changed and that has an owner. `learned` and `change` stay empty until it is classified and acted on.
CREATE TABLE retro_edits (
    project TEXT NOT NULL,
    id TEXT NOT NULL,
    skill TEXT NOT NULL,
    target TEXT NOT NULL,
    path TEXT NOT NULL,
    start INTEGER NOT NULL,
    end INTEGER NOT NULL,
    category TEXT NOT NULL,
    summary TEXT NOT NULL,
    seen TEXT NOT NULL,
    run TEXT NOT NULL,
    confidence TEXT NOT NULL,
    learned TEXT NOT NULL DEFAULT '',
    change TEXT NOT NULL DEFAULT '',
    PRIMARY KEY (project, id)
);

-- A copy of the label dataset, which an uninstall deletes.
CREATE TABLE retro_labels (
    id TEXT PRIMARY KEY,
    project TEXT NOT NULL,
    row TEXT NOT NULL
);

-- What one retrospective found, so that the model's answer is checked against it and not against a file it could edit.
CREATE TABLE retro_runs (
    project TEXT NOT NULL,
    name TEXT NOT NULL,
    record TEXT NOT NULL,
    delivered TEXT NOT NULL, -- each edited file as it was delivered, redacted
    proposals TEXT NOT NULL DEFAULT '[]',
    PRIMARY KEY (project, name)
);
