-- While this has a row, store.redacting_again has yet to finish. It is here so that being killed only delays that.
CREATE TABLE redaction_due (since_format INTEGER NOT NULL);
INSERT INTO redaction_due VALUES (1);
