ALTER TABLE runs ADD COLUMN host TEXT NOT NULL DEFAULT 'claude-code';
ALTER TABLE runs ADD COLUMN turns INTEGER NOT NULL DEFAULT 1;
-- The id of the run that called it, if one did.
ALTER TABLE runs ADD COLUMN parent TEXT NOT NULL DEFAULT '';
-- What the signals need, as runs.facts.Facts in JSON. Empty until the run's session has been read again.
ALTER TABLE runs ADD COLUMN facts TEXT NOT NULL DEFAULT '';
CREATE INDEX runs_by_session ON runs (session);
