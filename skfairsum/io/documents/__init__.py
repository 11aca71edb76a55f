"""A folder of letters or reports, as a table with a row for each file."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import islice
from pathlib import Path

from skfairsum._core.files import naming_errors
from skfairsum._core.guards import RefusalError, refuse
from skfairsum._core.limits import MAX_DOCUMENT_BYTES, MAX_DOCUMENTS, MAX_TEXT_LENGTH
from skfairsum._core.runtime import require
from skfairsum._core.validation import count, listing
from skfairsum._core.warn import warn
from skfairsum.io.documents.faults import UnreadableError, check_limit, damaged
from skfairsum.io.tables.decoding import find_encoding, read_lines
from skfairsum.io.tables.headers import locate
from skfairsum.io.tables.table import Row, Table, clear_errors, is_parquet, natural_order

_READ = (".docx", ".pdf", ".txt")
_OTHER_LETTERS = (".doc", ".docm", ".odt", ".pages", ".rtf")
# A roster, criteria or a model, if they lie in the top folder.
_NO_LETTERS = (".csv", ".tsv", ".xlsx", ".json", ".jsonl", ".toml", ".fairsum")
_CLUTTER = re.compile(r"(?is)~\$.*|thumbs\.db|desktop\.ini|icon\r|.*(?:\.tmp|\.lock|\.lck|\.swp|~)")
_MOST_FAULTS = 10


def holds_documents(folder: Path) -> bool:
    """Whether it is a folder of documents. One that holds Parquet is a Parquet table."""
    found = False
    for path in _walk(folder):
        if path.suffix.lower() in _READ + _OTHER_LETTERS:
            found = True
        elif path.is_file() and is_parquet(path):
            return False
    return found


def document_files(folder: Path) -> list[Path]:
    """The documents in the folder and those below it, in the order of the table's rows."""
    return [path for path in _files(folder) if path.suffix.lower() in _READ]


def _files(folder: Path) -> Iterator[Path]:
    """Without lock files, devices and the like. A broken link stays, to be reported."""
    for path in _walk(folder):
        if (path.is_file() or not path.exists()) and not _CLUTTER.fullmatch(path.name):
            yield path


def _walk(folder: Path, above: tuple[Path, ...] = ()) -> Iterator[Path]:
    """The files that are not hidden, as a file manager orders them."""
    if (real := folder.resolve()) in above:  # a link that leads back up
        return
    with naming_errors(folder, "read"):
        paths = sorted(folder.iterdir(), key=lambda p: (natural_order(p.name.casefold()), p.name))
    for path in paths:
        if not path.name.startswith(".") and path.name != "__MACOSX":
            yield from _walk(path, (*above, real)) if path.is_dir() else [path]


def open_documents(folder: Path, columns: Sequence[str], encoding: str | None = None) -> Table:
    """Some of the columns text, file, folder and folder_1 on. `encoding` is for .txt files."""
    files = document_files(folder)
    depth = max((len(path.relative_to(folder).parts) - 1 for path in files), default=0)
    header = ("text", "file", "folder", *(f"folder_{level + 1}" for level in range(depth)))
    places = locate(header, columns, f"The folder of documents {folder}")
    if not files:
        raise ValueError(f"The folder {folder} holds no .docx, .pdf or .txt files. Save them so.")
    if len(files) > MAX_DOCUMENTS:
        excess = f"is over the limit of {MAX_DOCUMENTS:,} documents"
        raise ValueError(f"{folder} {excess}. Split it into several folders.")

    def rows() -> Iterator[Row]:
        texts = _texts(folder, files, encoding) if 0 in places else enumerate([""] * len(files))
        for number, text in texts:
            *levels, _ = map(_name, files[number].relative_to(folder).parts)
            cells = [text, _name(files[number].stem), "/".join(levels), *levels, *[""] * depth]
            yield number + 1, [cells[place] for place in places]

    return Table(folder, header, columns, rows)


def _texts(folder: Path, files: list[Path], encoding: str | None) -> Iterator[tuple[int, str]]:
    """Each readable file's place and text. Faults are collected, to be mended all at once."""
    faults: list[str] = []
    empty, earlier = [], (folder / ".none", "")

    def leave_out(path: Path, why: str) -> None:
        try:
            refuse(f"left out {_name(path.relative_to(folder).as_posix())}", why)
        except RefusalError:
            faults.append(why)

    for path in (path for path in _files(folder) if path.suffix.lower() not in _READ):
        if path.parent == folder and path.suffix.lower() in _NO_LETTERS:
            warn(f"Left out {path}, which is no document.")
        elif len(faults) < _MOST_FAULTS:
            fault = f"{path} is not a .docx, .pdf or .txt file, so it cannot be read."
            mend = "Save it as .docx or .pdf (a scan with OCR), or move it out of the folder."
            leave_out(path, f"{fault} {mend}")
    for number, path in enumerate(files):
        if len(faults) >= _MOST_FAULTS:
            break
        try:
            text = _text(path, encoding)
        except ValueError as error:
            leave_out(path, str(error))
            continue
        is_namesake = path.with_suffix("") == earlier[0].with_suffix("")
        if is_namesake and text.split() == earlier[1].split():
            warn(f"{path} says the same as {earlier[0].name}, so only that is read.")
        elif is_namesake and _likeness(text, earlier[1]) > 0.8:
            leave_out(path, f"{path} is nearly a copy of {earlier[0].name}. Take one of them out.")
        elif not faults:
            empty += [path.relative_to(folder).as_posix()] * (not text)
            earlier = path, text
            yield number, text
    if faults:
        refuse("unreadable documents", "\n".join(faults))
    if empty:
        warn(f"These documents in {folder} hold no text: {listing(empty, 5)}.")


def _likeness(one: str, other: str) -> float:
    return SequenceMatcher(None, one.split(), other.split()).quick_ratio()


def _text(path: Path, encoding: str | None) -> str:
    try:
        with clear_errors(path):
            check_limit(path.stat().st_size, MAX_DOCUMENT_BYTES, "bytes")
            parts, n_hidden = _parts(path, encoding)
        check_limit(len(text := "\n\n".join(parts)), MAX_TEXT_LENGTH, "characters")
    except UnreadableError as error:
        raise ValueError("{} {}. {}".format(path, *error.args)) from error
    if n_hidden:
        characters = count(n_hidden, "character")
        warn(f"Left out {characters} of hidden, covered or struck text in {path}.")
    return text.strip()


def _parts(path: Path, encoding: str | None) -> tuple[list[str], int]:
    """The document's paragraphs, and how many characters are hidden."""
    content = path.read_bytes()
    if path.suffix.lower() == ".docx":
        from skfairsum.io.documents.word import read_word

        return read_word(content)
    if path.suffix.lower() == ".pdf":
        require("pypdfium2", "documents")
        from skfairsum.io.documents.pdf import read_pdf

        return read_pdf(content)
    if content.startswith((b"%PDF-", b"PK\x03\x04", b"{\\rtf", b"\xd0\xcf\x11")):
        raise damaged(".txt")
    text = "".join(islice(read_lines(path, find_encoding(path, encoding)), MAX_TEXT_LENGTH + 1))
    if "\0" in text:
        raise damaged(".txt")
    return [text], 0


def _name(name: str) -> str:
    """With escapes for the bytes that an old archive leaves in names, which no file could hold."""
    return name.encode("utf-8", "surrogateescape").decode("utf-8", "backslashreplace")
