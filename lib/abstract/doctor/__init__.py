"""The health check. `examination` runs each part's checks."""
