-- What has been imported, as team.merging.Held. `project` is always empty, so that `forget --all` finds these rows.
CREATE TABLE team_records (
    type TEXT NOT NULL,
    id TEXT NOT NULL,
    as_of TEXT NOT NULL,
    facts TEXT NOT NULL,
    text_as_of TEXT NOT NULL,
    text_of TEXT NOT NULL,
    text TEXT NOT NULL,
    project TEXT NOT NULL DEFAULT '',
    PRIMARY KEY (type, id)
);
