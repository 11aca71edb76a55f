"""What the commands tell the user, and their checks of where they will write."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from pathlib import Path

from skfairsum._core.files import check_destination


def on_terminal() -> bool:
    return sys.stderr.isatty()


def say(result: str) -> None:
    """Print to standard output, whose encoding may lack the letters of a group's name."""
    encoding = sys.stdout.encoding or "utf-8"
    print(result.encode(encoding, "backslashreplace").decode(encoding), flush=True)


def note(message: str) -> None:
    print(message, file=sys.stderr)


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def check_outputs(
    outputs: Iterable[str | None], inputs: Iterable[str | None], folders: bool = False
) -> None:
    """Fail before the slow work if an output could not be written, or would destroy an input."""
    taken = [Path(name).resolve() for name in filter(None, inputs)]
    for name in filter(None, outputs):
        path = Path(name).expanduser().resolve()
        for other in taken:
            is_link = path.exists() and other.exists() and path.samefile(other)
            if is_link or path.is_relative_to(other):
                raise ValueError(
                    f"{name} would write over or into {other}, which this command also uses. "
                    "Choose another name."
                )
        check_destination(name, folders)
        taken.append(path)


def check_ending(name: str | None, what: str, *endings: str) -> None:
    if name is not None and Path(name).suffix.lower() not in endings:
        shown = " or ".join(ending for ending in endings if ending != ".htm")
        raise ValueError(f"The {what}'s name must end in {shown}; got {name}.")
