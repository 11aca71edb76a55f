"""Write files so that a failure leaves no half of one behind."""

from __future__ import annotations

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def atomic(path: str | os.PathLike[str]) -> Iterator[Path]:
    """A scratch path, in a folder of its own, that becomes `path` if the block succeeds."""
    target = Path(path).expanduser().resolve()
    if not target.parent.is_dir():
        raise FileNotFoundError(f"The folder {target.parent} does not exist. Create it first.")
    with tempfile.TemporaryDirectory(prefix=".skfairsum-", dir=target.parent) as folder:
        scratch = Path(folder, target.name)
        yield scratch
        if target.is_file():
            shutil.copymode(target, scratch)  # a private file stays private
        scratch.replace(target)
