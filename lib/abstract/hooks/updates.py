"""Say at the start of a session that a plugin update has discarded a kept change, before the old text runs again."""

from __future__ import annotations

import os

from abstract import folders
from abstract.hooks import runtime

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def handle(event: dict[str, Any]) -> dict[str, str] | None:
    """Looking takes a tenth of a second, so it is done once after each install or update, and only with a change."""
    record = os.path.join(folders.plugins(), "installed_plugins.json")
    looked = folders.state("hooks", "plugins-seen")
    if not os.path.exists(record) or not os.path.isdir(folders.state("backups")):
        return None
    updated = os.stat(record).st_mtime_ns
    if os.path.exists(looked) and os.stat(looked).st_mtime_ns == updated:
        return None
    if not runtime.attended(unless_known=True) or not runtime.settings(event).get("notices", True):
        return None
    from abstract import files, paths, store
    from abstract.changes import kept

    with store.connect() as db:
        line = kept.notice(db)
    files.write_atomic(paths.state_dir("hooks") / "plugins-seen", "")
    os.utime(looked, ns=(updated, updated))
    return {"systemMessage": f"abstract: {line}"} if line else None
