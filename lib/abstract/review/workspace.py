"""What lies around the components of one review, each part found once and only when a rule asks."""

from __future__ import annotations

import os
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from abstract import folders, paths
from abstract.hosts.claude import grants
from abstract.loose_json import mapping
from abstract.review import graph
from abstract.review.bundle import Bundle, Document
from abstract.review.names import NameIndex
from abstract.review.repository import ProjectFiles
from abstract.review.tree import Tree
from abstract.skill import discovery, frontmatter, layout, listing, plugins
from abstract.skill.discovery import Component

if TYPE_CHECKING:
    from abstract.review.tasks import ProjectTasks


def project_of(component: Component) -> str:
    """The folder whose `.claude` holds it, or ""."""
    return os.fspath(component.path).rpartition(f"{os.sep}.claude{os.sep}")[0] if component.scope == "project" else ""


class Workspace:
    """It goes by the disk and not by what is reviewed, so a skill gets the same findings alone as in company."""

    def __init__(self) -> None:
        self.tree = Tree()
        self.here = os.fspath(paths.project_dir())
        self.listing_rules = cache(lambda project: listing.rules(Path(project or self.here)))
        self.granted = cache(lambda project: _granted(Path(project or self.here)))
        self._repository = cache(folders.repository_root)
        self._files = cache(ProjectFiles)
        self.tasks_of = cache(self._tasks_of)
        self._installed = cache(lambda project: NameIndex(discovery.installed(Path(project or self.here))))
        self._under = cache(
            lambda folder, is_whole: NameIndex(discovery.under([folder]) if is_whole else _beside(folder))
        )
        self._text = cache(_text_of)
        self._graph = cache(graph.CallGraph)

    def names(self, component: Component) -> list[NameIndex]:
        """Where a name that it calls may be found: beside it first, then among all that is installed."""
        project = project_of(component)
        if component.scope in ("project", "personal"):
            above = project and self._repository(project)
            return [self._installed(project), *([self._installed(above)] if above and above != project else [])]
        return [self._under(*self._library_of(component)), self._installed("")]

    def files_of(self, folder: str) -> ProjectFiles:
        return self._files(self._repository(folder) or folder)

    def find(self, name: str, kind: str, caller: Component) -> list[Component]:
        return next(filter(None, (index.named(name, kind, caller) for index in self.names(caller))), [])

    def why_hidden(self, component: Component, project: str) -> str:
        """The key or setting that keeps it from the model, or ""."""
        override = self.listing_rules(project).override(component)
        if override in ("off", "user-invocable-only"):
            return f"`{override}` in `skillOverrides`"
        header = layout.header_of(component.path)
        is_off = "disable-model" in header and frontmatter.parse(f"---\n{header}---\n").flag("disable-model-invocation")
        return "`disable-model-invocation`" * is_off

    def callers(self, component: Component) -> list[graph.Caller]:
        return self._graph(self.names(component)[0]).callers(component)

    def text_of_all(self, component: Component) -> str:
        """That of every component beside it."""
        return self._text(self.names(component)[0])

    def whereabouts(self, path: str, near: str) -> str:
        """Where git saw an absent file go, as an absolute path, or "". `near` is a folder of its repository."""
        project = self.files_of(near)
        if not project.has_git:
            return ""
        name = os.path.relpath(path, project.root).replace(os.sep, "/")
        now = project.moved_to(name) if name in project.once_ending_in(name) else ""
        return now and os.path.join(project.root, now)

    def _tasks_of(self, project: str) -> ProjectTasks:
        from abstract.review.tasks import ProjectTasks

        return ProjectTasks(self.files_of(project))

    def _library_of(self, component: Component) -> tuple[str, bool]:
        """Its repository, marketplace or plugin, all of which is searched; or else merely the folder that it is in."""
        repository = self._repository(os.fspath(component.root))
        if repository and repository != os.path.expanduser("~"):
            return repository, True
        plugins = [folder for folder in [*component.path.parents][:5] if self.tree.exists(f"{folder}/.claude-plugin")]
        if plugins:
            return os.fspath(plugins[-1]), True
        return os.fspath(component.root.parent if component.path.name == "SKILL.md" else component.root), False


def _text_of(index: NameIndex) -> str:
    bundle = Bundle("", {})
    read = (bundle.read(os.fspath(each.path)) for each in index.components if each.scope == "project")
    return "\n".join(document.text for document in read if isinstance(document, Document))


def _beside(folder: str) -> list[Component]:
    """The components in a folder that may hold anything else too, such as a home."""
    kinds = ("skills", "agents", "commands")
    if os.path.basename(folder) in kinds:
        return discovery.under(path for kind in kinds if (path := Path(folder).with_name(kind)).is_dir())
    found = sorted(Path(folder).glob("*/SKILL.md"))
    return [Component(path.parent.name, "skill", path, path.parent, "path") for path in found]


def _granted(project: Path) -> list[str]:
    """The permission rules of the host's settings, which add up."""
    allowed = (mapping(layer.get("permissions")).get("allow") for layer in plugins.host_settings(project))
    return [rule for rules in allowed for rule in grants.rules(rules)]
