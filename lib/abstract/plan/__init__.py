"""The improvement plan's format. `reader.read` parses one, and `writer.render` writes one."""
