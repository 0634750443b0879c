-- No foreign key: a run's row is replaced when its transcript is read again, and the answer must stay.
CREATE TABLE corrections (
    id TEXT PRIMARY KEY,
    run TEXT NOT NULL,
    signature TEXT NOT NULL,
    confirmed INTEGER NOT NULL,
    settled TEXT NOT NULL,
    project TEXT NOT NULL
);
