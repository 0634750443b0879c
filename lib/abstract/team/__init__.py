"""Bundles for pooling a team's runs. `gathering` selects records, `bundle` writes and reads them, `merging` imports."""
