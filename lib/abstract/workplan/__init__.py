"""Work plans. `document.read` parses one, `check.report` checks it, and `updates` edits it."""
