"""Word and PDF files: their words beside another reader's, and the speed of reading PDFs.

The data folder is any folder of .docx and .pdf files. `words` needs LibreOffice and pdftotext.
"""

from __future__ import annotations

import re
import shutil
import subprocess
import unicodedata
import warnings
from collections import Counter
from pathlib import Path

import pypdfium2
from harness import MEGABYTE, PYTHON, at_least, at_most, run, run_process, scratch, timed

from skfairsum.io.documents import open_documents

SETUP = """
    import warnings
    from skfairsum import read_texts
    warnings.simplefilter("ignore")
    def read(folder):
        return read_texts(folder, text="text")
"""


def words(folder: Path) -> None:
    """Lists where the readers differ. Look at those pages: either reader may be the wrong one."""
    paths = _documents(folder, ".docx", ".pdf")
    copies = [_alone(path, f"words-{number}") for number, path in enumerate(paths)]
    profile = f"-env:UserInstallation={(scratch() / 'profile').as_uri()}"
    convert = ["soffice", profile, "--headless", "--convert-to", "pdf", "--outdir", scratch()]
    subprocess.run([*convert, *(c for c in copies if c.suffix == ".docx")], capture_output=True)
    counts: Counter[str] = Counter()
    for path, copy in zip(paths, copies, strict=True):
        printed = copy if copy.suffix == ".pdf" else scratch() / f"{copy.stem}.pdf"
        theirs = subprocess.run(["pdftotext", printed, "-"], capture_output=True).stdout.decode()
        try:
            ours, notes = _read(copy)
        except ValueError as error:
            counts["refused"] += 1
            reason = str(error).replace(str(copy), "it").partition(". ")[0]
            print(
                f"{path.relative_to(folder)}: refused, of {_words(theirs).total()} words: {reason}"
            )
            continue
        # By letters, since the readers break and hyphenate words differently.
        if _letters(theirs) - _letters(ours):
            counts["lacking letters that the other reader has"] += 1
            lacking = [word for word, _ in (_words(theirs) - _words(ours)).most_common(8)]
            print(f"{path.relative_to(folder)}: lacks {' '.join(lacking):.120} {notes}")
        else:
            counts["with all of the other reader's letters"] += 1
    print(f"Of {len(paths)} files:", ", ".join(f"{n} {what}" for what, n in counts.items()))


def speed(folder: Path) -> None:
    """On the PDFs of 2 to 20 pages that are read."""
    (chosen := scratch() / "speed").mkdir()
    n_pages = 0
    for number, path in enumerate(_documents(folder, ".pdf")):
        try:
            if 2 <= (n_own := len(pypdfium2.PdfDocument(path))) <= 20:
                _read(copy := _alone(path, f"speed-{number}"))
                shutil.move(copy, chosen)
                n_pages += n_own
        except (ValueError, pypdfium2.PdfiumError):
            continue
    now, before = (
        timed(SETUP, f"read({str(chosen)!r})", release=r, repeats=2)[0] for r in (False, True)
    )
    print(f"{n_pages} pages, in {now / before:.2f} times the last release's time")
    at_least("PDF pages a second", n_pages / now, 20)


def growth(folder: Path) -> None:
    """On the pages of the first PDF that has ten or more and is read, over and over."""
    source = next(pdf for path in _documents(folder, ".pdf") if (pdf := _if_long(path)))
    times, peaks = [], []
    for n_pages in (20, 200):
        document = pypdfium2.PdfDocument.new()
        document.import_pages(source, [number % 10 for number in range(n_pages)])
        (own := scratch() / f"growth-{n_pages}").mkdir()
        document.save(own / "a.pdf")
        statement = f"read({str(own)!r})"
        times += timed(SETUP, statement, repeats=2 if n_pages == 20 else 1)
        peaks.append(run_process([*PYTHON, "-c", f"if True:{SETUP}    {statement}"])[1])
    print(f"Peak memory: {peaks[0] / MEGABYTE:.0f} and {peaks[1] / MEGABYTE:.0f} MB")
    at_most("Time for ten times the pages", times[1] / times[0], 12)
    at_most("Memory for ten times the pages", peaks[1] / peaks[0], 1.25)


def _if_long(path: Path) -> pypdfium2.PdfDocument | None:
    try:
        document = pypdfium2.PdfDocument(path)
        return document if len(document) >= 10 and _read(_alone(path, "long")) else None
    except (ValueError, pypdfium2.PdfiumError):
        return None


def _documents(folder: Path, *endings: str) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.suffix in endings)


def _alone(path: Path, name: str) -> Path:
    """A copy in a folder of its own."""
    (folder := scratch() / name).mkdir(exist_ok=True)
    return Path(shutil.copyfile(path, folder / f"{name}{path.suffix}"))


def _read(path: Path) -> tuple[str, list[str]]:
    with warnings.catch_warnings(record=True, action="always") as caught:
        text = open_documents(path.parent, ["text"]).read()["text"].item()
    return text, [str(own.message).partition(" in ")[0] for own in caught]


def _words(text: str) -> Counter[str]:
    return Counter(re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text).lower()))


def _letters(text: str) -> Counter[str]:
    return Counter("".join(_words(text).elements()))


if __name__ == "__main__":
    run(__doc__, words, speed, growth)
