"""Write files so that a failure leaves no half of one behind."""

from __future__ import annotations

import os
import re
import secrets
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock

SCRATCH_PREFIX = ".skfairsum-"
_SCRATCH_NAME = re.compile(re.escape(SCRATCH_PREFIX) + "[0-9a-f]{16}")

PathLike = str | os.PathLike[str]


def check_destination(path: PathLike, folder: bool = False) -> None:
    """Fail now if the file, or the new folder, could not be written after the slow work."""
    with _scratch(path, folder):
        pass


@contextmanager
def atomic(path: PathLike, folder: bool = False) -> Iterator[Path]:
    """An empty scratch file or folder, which becomes `path` if the block succeeds."""
    with _scratch(path, folder) as (scratch, target):
        yield scratch
        if folder:
            for leftover in scratch.glob(f"{SCRATCH_PREFIX}*"):  # of a writer that was killed
                _remove(leftover)
            if target.is_dir():
                target.rmdir()
        scratch.replace(target)


@contextmanager
def naming_errors(path: PathLike, action: str = "write") -> Iterator[None]:
    """Say the system's errors of the user's file: they name a scratch file, or none at all."""
    try:
        yield
    except OSError as error:
        if error.errno is None:  # already in words
            raise
        raise type(error)(f"Could not {action} {path}: {os.strerror(error.errno)}.") from error


@contextmanager
def _scratch(path: PathLike, folder: bool) -> Iterator[tuple[Path, Path]]:
    with naming_errors(path):
        target = Path(path).expanduser().resolve()
        _check_replaceable(target, path, folder)
        # Beside the target, so that it gets the permissions that this folder gives.
        with scratch_name(target.parent) as scratch:
            if folder:
                scratch.mkdir()
                shutil.copymode(target.parent, scratch)  # other users may have to fill it
            else:
                scratch.touch(exist_ok=False)
            if target.exists():
                shutil.copymode(target, scratch)  # what was private stays private
            yield scratch, target


@contextmanager
def scratch_name(folder: Path) -> Iterator[Path]:
    """A free name for a file or folder, which goes after the block, or else with the next run."""
    # A cluster's machines share a scratch folder, and may not see one another's locks.
    if not _SCRATCH_NAME.fullmatch(folder.name):
        _clear_dead_scratch(folder)
    scratch = folder / (SCRATCH_PREFIX + secrets.token_hex(8))
    with ExitStack() as stack:
        stack.callback(_remove, _lock_of(scratch))
        with suppress(OSError, NotImplementedError):  # a disk without locks is never cleared
            stack.enter_context(_locked(scratch))
        stack.callback(_remove, scratch)
        yield scratch


def _clear_dead_scratch(folder: Path) -> None:
    """A scratch file is locked before it is made, and the system unlocks it when its run dies."""
    for scratch in folder.glob(f"{SCRATCH_PREFIX}*"):
        if _SCRATCH_NAME.fullmatch(scratch.name):
            with suppress(OSError, NotImplementedError):  # it is in use, or another user's
                with _locked(scratch):
                    _remove(scratch)
                _remove(_lock_of(scratch))


def _lock_of(scratch: Path) -> Path:
    return scratch.with_name(f"{scratch.name}.lock")


def _locked(scratch: Path) -> FileLock:
    return FileLock(_lock_of(scratch), timeout=0)


def _check_replaceable(target: Path, name: PathLike, folder: bool) -> None:
    if not target.parent.is_dir():
        raise FileNotFoundError(f"The folder {target.parent} does not exist. Create it first.")
    if not target.exists():
        return
    if folder and (not target.is_dir() or any(target.iterdir())):
        raise FileExistsError(f"{name} already exists. Name a new or empty folder.")
    if not folder and not target.is_file():
        raise IsADirectoryError(f"{name} is a folder or a device. Name a file.")
    # A rename would replace it all the same, and the administrator has access to anything.
    if not (target.stat().st_mode & 0o222 and os.access(target, os.W_OK)):
        raise PermissionError(f"{name} is read-only. Choose another name, or make it writable.")


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path, ignore_errors=True)
    elif path.exists():
        path.unlink(missing_ok=True)
