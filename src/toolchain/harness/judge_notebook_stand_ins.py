"""Modules that notebooks import, and that have nothing to do outside their own surroundings."""

from __future__ import annotations

import importlib.util
import sys
from types import ModuleType


class Idle(ModuleType):
    """Whatever is asked of it does nothing."""

    __path__: list[str] = []

    def __getattr__(self, name: str) -> Idle:
        if name.startswith("_"):
            raise AttributeError(name)
        return self

    def __call__(self, *_: object, **__: object) -> Idle:
        return self


def install(source: str) -> None:
    """Colab mounts drives, and otter runs the student's own copy of the tests."""
    if "colab" in source:
        if importlib.util.find_spec("google") is None:
            sys.modules["google"] = Idle("google")
        sys.modules["google.colab"] = Idle("google.colab")
    if "otter" in source:
        sys.modules.setdefault("otter", Idle("otter"))
