"""Keep the import paths of earlier releases working. `table` says where each thing went."""

from __future__ import annotations

import importlib
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType

from abstract._moved.table import MODULES, NAMES

_PREFIX = "abstract."


def spec_for(name: str) -> ModuleSpec | None:
    return ModuleSpec(name, _Forwarder()) if name.removeprefix(_PREFIX) in MODULES else None  # type: ignore[arg-type]


def keep_former_names(name: str) -> None:
    """Have the module answer to the names that it, or the module that it replaced, once had."""
    path = name.removeprefix(_PREFIX)

    def former(attribute: str) -> object:
        home, _, renamed = NAMES.get(f"{path}.{attribute}", "").rpartition(".")
        if home:
            return getattr(importlib.import_module(_PREFIX + home), renamed)
        if path in MODULES and not attribute.startswith("__"):
            return getattr(_successor(path), attribute)
        raise AttributeError(f"module {name!r} has no attribute {attribute!r}")

    vars(sys.modules[name])["__getattr__"] = former


def _successor(path: str) -> ModuleType:
    module = importlib.import_module(_PREFIX + MODULES[path])
    keep_former_names(module.__name__)
    return module


class _Forwarder:
    """Puts the very module that took over in the old one's place, so that patching either patches both."""

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = _successor(module.__name__.removeprefix(_PREFIX))
