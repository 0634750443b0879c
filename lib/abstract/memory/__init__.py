"""The JSON files behind the two public memory classes. `document` reads and edits one under a lock."""
