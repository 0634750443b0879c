"""A change to someone else's plugin, as a patch for `git apply` in their repository."""

from __future__ import annotations

import os
import posixpath
import re
from pathlib import Path

from abstract import markup, owned, paths, redaction
from abstract.changes import kept
from abstract.changes.preview import Preview
from abstract.skill import plugins, source
from abstract.text import diff

_SHAPE = re.compile(r"Improve .*\n\n(?:\* .*\n)*\ndiff --git a/")
_PATCH = owned.Output("an earlier patch", _SHAPE.match, "Give --patch another name.")


def save(preview: Preview, path: Path) -> None:
    owned.write(path, _render(preview), _PATCH)


def advice(preview: Preview) -> str:
    """What to do with the saved patch. Applied to a generated or synced file, it would be lost like any edit."""
    origin = preview.target.source
    if preview.is_kept and origin.keeper in (source.GENERATOR, source.SYNC):
        maker = markup.one_line(redaction.redact(origin.upstream)) or "what generates the skill"
        place = f"in {maker}" if origin.keeper == source.GENERATOR else "on claude.ai"
        return f"make the patch's edits by hand {place}, since the patch shows them in a copy that gets replaced."
    return "send the patch upstream, where `git apply` takes it."


def _render(preview: Preview) -> bytes:
    """The text above the first diff is the explanation, which git skips."""
    path = preview.target.component.path
    plugin, folder = kept.holder(path)
    top = (folder if "@" in plugin else "") or paths.repository_root(path) or os.path.dirname(os.path.realpath(path))
    if preview.target.in_cache and preview.target.source.keeper in (source.INSTALLER, source.SYNC):
        top = folder  # upstream's layout is not ours, so the patch is for the skill's own folder
    parts = [f"Improve {preview.target.component.name}\n\n"]
    parts += [f"* {redaction.redact(markup.one_line(outcome.item.title))}\n" for outcome in preview.applied]
    parts.append("\n")
    for write in preview.writes:
        name = posixpath.normpath(f"{_subfolder(plugin)}/{Path(os.path.relpath(write.path, top)).as_posix()}")
        parts.append(f"diff --git a/{name} b/{name}\n")
        if write.before is None:
            parts.append(f"new file mode {'100755' if write.mode else '100644'}\n")
        # Not decoded as text: a BOM is part of the first line that git must match.
        sides = (
            None if data is None else data.decode("utf-8", "surrogateescape") for data in (write.before, write.after)
        )
        parts.append(diff.unified(name, next(sides), next(sides)))
    return "".join(parts).encode("utf-8", "surrogateescape")


def _subfolder(plugin: str) -> str:
    """Where the plugin lies in the repository that it comes from."""
    name, _, offered_by = plugin.partition("@")
    marketplace = plugins.marketplaces().get(offered_by)
    origin = plugins.entries(marketplace.folder).get(name, {}).get("source") if marketplace else None
    return str((origin.get("path") if isinstance(origin, dict) else origin) or ".")
