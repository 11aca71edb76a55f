"""A folder of letters or reports, as a table with a row for each file."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import islice
from pathlib import Path

from skfairsum._core.guards import RefusalError, refuse
from skfairsum._core.limits import MAX_DOCUMENT_BYTES, MAX_DOCUMENTS, MAX_TEXT_LENGTH
from skfairsum._core.validation import listing
from skfairsum._core.warn import warn
from skfairsum.io.documents.faults import damaged, too_large
from skfairsum.io.documents.folder import document_files, holds_documents, sort_files
from skfairsum.io.documents.pdf import read_pdf
from skfairsum.io.documents.word import read_word
from skfairsum.io.tables.decoding import find_encoding, read_lines
from skfairsum.io.tables.headers import locate
from skfairsum.io.tables.table import Row, Table, clear_errors

__all__ = ["document_files", "holds_documents", "open_documents"]

_MOST_FAULTS = 10
# A roster, criteria or a model, if they lie in the top folder.
_NO_LETTERS = (".csv", ".tsv", ".xlsx", ".json", ".jsonl", ".toml", ".fairsum")


def open_documents(folder: Path, columns: Sequence[str], encoding: str | None = None) -> Table:
    """Some of the columns text, file, folder and folder_1 on. `encoding` is for .txt files."""
    files, others = sort_files(folder)
    depth = max((len(path.relative_to(folder).parts) - 1 for path in files), default=0)
    header = ("text", "file", "folder", *(f"folder_{level + 1}" for level in range(depth)))
    places = locate(header, columns, f"The folder of documents {folder}")
    if not files:
        raise ValueError(f"The folder {folder} holds no .docx, .pdf or .txt files. Save them so.")
    if len(files) > MAX_DOCUMENTS:
        raise too_large(folder, f"{MAX_DOCUMENTS:,} documents", "Split it into several folders.")

    def rows() -> Iterator[Row]:
        texts = _texts(folder, files, others, encoding) if 0 in places else None
        for number, text in texts or ((number, "") for number in range(len(files))):
            *levels, _ = map(_name, files[number].relative_to(folder).parts)
            cells = [text, _name(files[number].stem), "/".join(levels), *levels, *[""] * depth]
            yield number + 1, [cells[place] for place in places]

    return Table(folder, header, columns, rows)


def _texts(
    folder: Path, files: list[Path], others: list[Path], encoding: str | None
) -> Iterator[tuple[int, str]]:
    """Each readable file's place and text. Faults are collected, to be mended all at once."""
    faults: list[str] = []
    empty, earlier = [], (folder / ".none", "")

    def leave_out(path: Path, why: str) -> None:
        try:
            refuse(f"left out {_name(path.relative_to(folder).as_posix())}", why)
        except RefusalError:
            faults.append(why)

    for path in others:
        if path.parent == folder and path.suffix.lower() in _NO_LETTERS:
            warn(f"Left out {path}, which is no document.")
        elif len(faults) < _MOST_FAULTS:
            mend = "Save it as .docx or .pdf (a scan with OCR), or move it out of the folder."
            leave_out(
                path, f"{path} is not a .docx, .pdf or .txt file, so it cannot be read. {mend}"
            )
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
    ending, n_hidden = path.suffix.lower(), 0
    with clear_errors(path):
        if path.stat().st_size > MAX_DOCUMENT_BYTES:
            raise too_large(path, f"{MAX_DOCUMENT_BYTES:,} bytes")
        if ending == ".txt":
            text = "".join(islice(_lines(path, encoding), MAX_TEXT_LENGTH + 1))
        else:
            parts, n_hidden = (read_word if ending == ".docx" else read_pdf)(path)
            text = "\n\n".join(parts)
    if len(text) > MAX_TEXT_LENGTH:
        raise too_large(path, f"{MAX_TEXT_LENGTH:,} characters")
    if n_hidden:
        characters = f"{n_hidden:,} character{'s' * (n_hidden > 1)}"
        warn(f"Left out {characters} of hidden, covered or struck text in {path}.")
    return text.strip()


def _lines(path: Path, encoding: str | None) -> Iterator[str]:
    with path.open("rb") as file:
        is_foreign = file.read(5).startswith((b"%PDF-", b"PK\x03\x04", b"{\\rtf", b"\xd0\xcf\x11"))
    if is_foreign:
        raise damaged(path)
    for _, line in read_lines(path, find_encoding(path, encoding)):
        if "\0" in line:
            raise damaged(path)
        yield line


def _name(name: str) -> str:
    """With escapes for the bytes that an old archive leaves in names, which no file could hold."""
    return name.encode("utf-8", "surrogateescape").decode("utf-8", "backslashreplace")
