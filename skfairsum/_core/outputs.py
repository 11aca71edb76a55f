"""Check where results will go before the slow work, and publish them together after it."""

from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple

from skfairsum._core.files import PathLike, atomic, check_destination, naming_errors


class Staged(NamedTuple):
    path: Path
    scratch: Path  # which becomes `path` once every output is whole

    def write_text(self, content: str) -> None:
        with naming_errors(self.path):
            self.scratch.write_text(content, "utf-8")


def stage(stack: ExitStack, name: PathLike | None, folder: bool = False) -> Any:
    """A scratch file for `name`, if given. It is published when the stack closes."""
    if not name:
        return None
    return Staged(Path(name).expanduser(), stack.enter_context(atomic(name, folder)))


def write_text(path: PathLike, content: str) -> None:
    with ExitStack() as stack:
        stage(stack, path).write_text(content)


def check_outputs(
    outputs: Iterable[PathLike | None], inputs: Iterable[PathLike | None], folders: bool = False
) -> None:
    """Fail if an output could not be written, or would destroy an input."""
    taken = [Path(name).expanduser().resolve() for name in filter(None, inputs)]
    for name in filter(None, outputs):
        path = Path(name).expanduser().resolve()
        for other in taken:
            is_link = path.exists() and other.exists() and path.samefile(other)
            if is_link or path.is_relative_to(other):
                raise ValueError(
                    f"{name} would write over or into {other}, which this run also uses. "
                    "Choose another name."
                )
        check_destination(name, folders)
        taken.append(path)


def check_ending(name: PathLike | None, what: str, *endings: str) -> None:
    if name is not None and Path(name).suffix.lower() not in endings:
        shown = " or ".join(ending for ending in endings if ending != ".htm")
        raise ValueError(f"The {what}'s name must end in {shown}; got {name}.")
