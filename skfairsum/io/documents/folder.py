"""Which files of a folder are documents."""

import re
from collections.abc import Iterator
from pathlib import Path

from skfairsum._core.files import naming_errors

_READ = frozenset((".docx", ".pdf", ".txt"))
_OTHER_LETTERS = frozenset((".doc", ".docm", ".odt", ".pages", ".rtf"))
_CLUTTER = re.compile(r"(?is)~\$.*|thumbs\.db|desktop\.ini|icon\r|.*(?:\.tmp|\.lock|\.lck|\.swp|~)")
_PARQUET = frozenset((".parquet", ".pq", ".parq"))


def holds_documents(folder: Path) -> bool:
    """Whether it is a folder of documents. One that holds Parquet is a Parquet table."""
    found = False
    for path in _walk(folder):
        if _is_hidden(path):
            continue
        if path.suffix.lower() in _READ | _OTHER_LETTERS:
            found = True
        elif _is_parquet(path):
            return False
    return found


def document_files(folder: Path) -> list[Path]:
    """The documents in the folder and those below it, in the order of the table's rows."""
    return sort_files(folder)[0]


def sort_files(folder: Path) -> tuple[list[Path], list[Path]]:
    """The documents, and the other files. Hidden files, lock files and the like are neither."""
    documents: list[Path] = []
    others: list[Path] = []
    for path in _walk(folder):
        is_special = path.exists() and not path.is_file()
        if not (is_special or _is_hidden(path) or _CLUTTER.fullmatch(path.name)):
            (documents if path.suffix.lower() in _READ else others).append(path)
    return documents, others


def _walk(folder: Path, above: tuple[Path, ...] = ()) -> Iterator[Path]:
    if (real := folder.resolve()) in above:  # a link that leads back up
        return
    with naming_errors(folder, "read"):
        entries = sorted(folder.iterdir(), key=_order)
    for path in entries:
        if path.is_dir() and not _is_hidden(path):
            yield from _walk(path, (*above, real))
        else:
            yield path


def _order(path: Path) -> tuple[str, str]:
    """As a file manager shows them: letter 10 follows letter 9."""
    return re.sub(r"\d+", lambda number: number[0].zfill(20), path.name.casefold()), path.name


def _is_hidden(path: Path) -> bool:
    return path.name.startswith(".") or path.name == "__MACOSX"


def _is_parquet(path: Path) -> bool:
    if not path.is_file():
        return False
    with naming_errors(path, "read"), path.open("rb") as file:
        return path.suffix.lower() in _PARQUET or file.read(4) == b"PAR1"
