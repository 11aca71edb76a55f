"""What the commands tell the user, and their checks of where they will write."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Sequence
from pathlib import Path


def on_terminal() -> bool:
    return sys.stderr.isatty()


def say(result: str) -> None:
    """Print to standard output, whose encoding may lack the letters of a group's name."""
    encoding = sys.stdout.encoding or "utf-8"
    print(result.encode(encoding, "backslashreplace").decode(encoding))


def note(message: str) -> None:
    print(message, file=sys.stderr)


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def check_outputs(
    outputs: Iterable[str | None], inputs: Sequence[str], folders: bool = False
) -> None:
    """Fail before the slow work if an output could not be written, or would destroy an input."""
    taken = [Path(name).resolve() for name in inputs]
    for name in filter(None, outputs):
        path = Path(name).resolve()
        for other in taken:
            is_link = path.exists() and other.exists() and path.samefile(other)
            if is_link or path.is_relative_to(other):
                raise ValueError(
                    f"{name} would write over or into {other}, which this command also uses. "
                    "Choose another name."
                )
        if not path.parent.is_dir():
            raise ValueError(f"The folder {path.parent} does not exist. Create it first.")
        if folders and path.exists() and (path.is_file() or any(path.iterdir())):
            raise ValueError(f"{name} already exists. Name a new or empty folder.")
        if not folders and path.exists() and not path.is_file():
            raise ValueError(f"{name} is a folder or a device. Name a file.")
        taken.append(path)
