"""Warnings that point at the user's own line, however deep in the package they arise."""

import inspect
import traceback
import warnings


def warn(message: str) -> None:
    here = inspect.currentframe()
    modules = (frame.f_globals.get("__name__", "") for frame, _ in traceback.walk_stack(here))
    depth = next((n for n, name in enumerate(modules) if not name.startswith("skfairsum.")), 0)
    warnings.warn(message, stacklevel=depth + 1)
