"""Write files so that a failure leaves no half of one behind."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

SCRATCH_PREFIX = ".skfairsum-"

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
            for leftover in scratch.glob(f"{SCRATCH_PREFIX}*"):  # from a worker that was killed
                _remove(leftover)
            if target.is_dir():
                target.rmdir()
        else:
            with scratch.open("r+b") as file:  # or a power cut could leave it empty, in its place
                os.fsync(file.fileno())
        scratch.replace(target)


@contextmanager
def naming_errors(path: PathLike, action: str = "write") -> Iterator[None]:
    """Put the user's file in a system error, which names a scratch file or none at all."""
    try:
        yield
    except OSError as error:
        if error.errno is None:  # one of our own messages
            raise
        raise type(error)(f"Could not {action} {path}: {os.strerror(error.errno)}.") from error


@contextmanager
def _scratch(path: PathLike, folder: bool) -> Iterator[tuple[Path, Path]]:
    with naming_errors(path):
        target = Path(path).expanduser().resolve()
        _check_replaceable(target, path, folder)
        # Beside the target and not from tempfile, so that it gets this folder's usual permissions.
        scratch = target.with_name(SCRATCH_PREFIX + secrets.token_hex(8))
        try:
            if folder:
                scratch.mkdir()
                shutil.copymode(target.parent, scratch)  # a cluster's workers may be other users
            else:
                scratch.touch(0o600 if target.exists() else 0o666, exist_ok=False)
            if target.exists():
                _copy_access(target, scratch)
            yield scratch, target
        finally:
            _remove(scratch)


def _copy_access(target: Path, scratch: Path) -> None:
    """Give the new file the old one's readers: its group, access list and mode."""
    old = target.stat()
    if scratch.stat().st_gid != old.st_gid:
        try:
            os.chown(scratch, -1, old.st_gid)
        except PermissionError:
            if old.st_mode >> 3 & 0o7 != old.st_mode & 0o7:  # else the group makes no difference
                raise PermissionError(
                    f"{target} belongs to a group that you are not in, and replacing it would "
                    "change who can read it. Choose another name."
                ) from None
    with suppress(AttributeError, OSError):  # only Linux keeps the list so, and most have none
        os.removexattr(scratch, "system.posix_acl_access")  # as inherited from the folder
    shutil.copystat(target, scratch)
    with suppress(AttributeError, OSError):  # only an administrator may
        os.chown(scratch, old.st_uid, -1)


def _check_replaceable(target: Path, name: PathLike, folder: bool) -> None:
    if not target.parent.is_dir():
        raise FileNotFoundError(f"The folder {target.parent} does not exist. Create it first.")
    if not target.exists():
        return
    if folder and (not target.is_dir() or any(target.iterdir())):
        raise FileExistsError(f"{name} already exists. Name a new or empty folder.")
    if not folder and not target.is_file():
        raise IsADirectoryError(f"{name} is a folder or a device. Name a file.")
    # A rename ignores the file's mode, and so does os.access for root.
    if not (target.stat().st_mode & 0o222 and os.access(target, os.W_OK)):
        raise PermissionError(f"{name} is read-only. Choose another name, or make it writable.")


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path, ignore_errors=True)
    elif path.exists():
        path.unlink(missing_ok=True)
