"""The one way to change a skill: preview, validate, back up, write, commit and undo."""
