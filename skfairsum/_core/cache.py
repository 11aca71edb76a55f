"""The `memory` parameter: results on disk, found by a digest of all that they depend on."""

import hashlib
import os
from collections.abc import Callable
from dataclasses import fields, is_dataclass
from typing import Any, TypeVar

import numpy as np
from sklearn.utils.validation import check_memory

from skfairsum import __version__

Result = TypeVar("Result")


class UnhashableError(Exception):
    """Raised by a key that cannot be made; the result is then computed afresh."""


class Cache:
    def __init__(self, memory: Any) -> None:
        memory = check_memory(os.fspath(memory) if isinstance(memory, os.PathLike) else memory)
        is_off = getattr(memory, "location", "") is None
        self._stored = None if is_off else memory.cache(_stage, ignore=["compute"])

    def get(self, stage: str, key: Callable[[], Any], compute: Callable[[], Result]) -> Result:
        """`compute()`, or its stored result. `key` is called only if there is a store."""
        if self._stored is None:
            return compute()
        try:
            name = digest((__version__, key()))
        except UnhashableError:
            return compute()
        return self._stored(stage, name, compute)


def _stage(stage: str, key: str, compute: Callable[[], Any]) -> Any:
    # joblib records the arguments beside the result: a digest, and so no text.
    return compute()


def digest(value: Any) -> str:
    """A hash of strings, numbers and arrays, nested in sequences and dataclasses."""
    hasher = hashlib.sha256()

    def add(item: Any) -> None:
        if isinstance(item, np.ndarray) and item.dtype != object:
            hasher.update(f"{item.dtype}{item.shape}".encode())
            hasher.update(item.tobytes())
        elif isinstance(item, list | tuple | np.ndarray):
            hasher.update(b"[%d" % len(item))
            for part in item:
                add(part)
        elif is_dataclass(item):
            add([getattr(item, field.name) for field in fields(item)])
        else:
            data = (item if isinstance(item, str) else repr(item)).encode("utf-8", "surrogatepass")
            hasher.update(b"%d:%b" % (len(data), data))

    add(value)
    return hasher.hexdigest()
