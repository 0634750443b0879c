"""Make Claude Code skills, agents and commands better from evidence."""

import sys

__version__ = "0.2.0"


class _MovedModules:
    """Comes last among the finders, so it is asked only when an import has failed."""

    @staticmethod
    def find_spec(name: str, path: object = None, target: object = None) -> object:
        if not name.startswith("abstract.") or name.startswith("abstract._moved"):
            return None
        from abstract._moved import spec_for

        return spec_for(name)


sys.meta_path.append(_MovedModules)  # type: ignore[arg-type]
