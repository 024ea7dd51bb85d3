"""In Jupyter a figure is closed once it is shown: by `plt.show()`, or at the end of its cell.

Jupyter's own backend would also draw each one, which takes longer than most notebooks do.
"""

from __future__ import annotations

import contextlib
import functools
import sys
from typing import Any

PYPLOT = "matplotlib.pyplot"


def close_all() -> None:
    """For before a cell, so that tests of the whole notebook still find its last figure."""
    with contextlib.suppress(Exception):
        if sys.modules[PYPLOT].get_fignums():
            sys.modules[PYPLOT].close("all")


def let_show_close() -> None:
    pyplot: Any = sys.modules.get(PYPLOT)
    if pyplot is None or hasattr(pyplot, "_shows_as_in_jupyter") or not hasattr(pyplot, "show"):
        return
    show = pyplot.show

    @functools.wraps(show)
    def show_and_close(*arguments: Any, **options: Any) -> None:
        show(*arguments, **options)
        close_all()

    pyplot.show, pyplot._shows_as_in_jupyter = show_and_close, True
