"""Whether documents in, the key and the packet out stay linear at ten times the size."""

from __future__ import annotations

import shutil
import sys
import textwrap
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from corpora import teaching
from harness import MEGABYTE, at_most, run, scratch, seconds, working_bytes

from skfairsum._core.outputs import Staged
from skfairsum.io.reading import open_table
from skfairsum.io.roster import joined
from skfairsum.review.key import Entry, open_key
from skfairsum.review.packet import Packet, Quote, Section, write_packet
from skfairsum.review.record import Counts
from skfairsum.review.result import Method

sys.path.append(str(Path(__file__).absolute().parents[1]))
from tests.documents import lines, write_pdf, write_word

MOST = 13  # times the cost, for ten times the size
N_PARTS = 10


def check_linear(name: str, job_of: Callable[[int], Callable[[], object]], size: int) -> None:
    jobs = job_of(size), job_of(10 * size)
    small, large = seconds(*jobs)
    least, most = map(working_bytes, jobs)
    print(f"{name}, {10 * size:,}: {large:.2f} s, {most / MEGABYTE:.0f} MB")
    at_most(f"{name}: times the seconds", large / small, MOST)
    at_most(f"{name}: times the memory", most / least, MOST)


def paragraphs(data: Path, n: int) -> list[str]:
    texts = teaching(data)["text"].str.replace(r"[^ -~]+", " ", regex=True).str[:400]
    return np.resize(texts[:100].to_numpy(object), n).tolist()


def packet(data: Path) -> None:
    def job(ending: str, n: int) -> Callable[[], object]:
        quotes = [Quote(text, "year 2024") for text in paragraphs(data, n * N_PARTS)]
        details = {"mean_rating": 4.2, "count_rating": N_PARTS}
        sections = [Section(str(at), details, quotes[at::n]) for at in range(n)]
        path = scratch() / f"packet{ending}"
        whole = Packet(sections, Method(), Counts(), False, False)
        return partial(write_packet, Staged(path, path), whole)

    for ending in (".docx", ".html"):
        check_linear(f"subjects written to {ending}", partial(job, ending), 200)


def documents(data: Path) -> None:
    def word(n: int) -> Callable[[], object]:
        path = write_word(scratch() / f"word{n}" / "a.docx", *paragraphs(data, n))
        return open_table(path.parent, ["text"]).read

    def pdf(n: int) -> Callable[[], object]:
        wrapped = [textwrap.fill(text, 90) for text in paragraphs(data, 6 * n)]
        pages = (lines("\n\n".join(wrapped[at : at + 6])) for at in range(0, 6 * n, 6))
        return open_table(write_pdf(scratch() / f"pdf{n}" / "a.pdf", *pages).parent, ["text"]).read

    check_linear("paragraphs read from .docx", word, 400)
    check_linear("pages read from .pdf", pdf, 2)


def subjects(data: Path) -> None:
    def key(n: int) -> Callable[[], object]:
        def extend() -> None:
            with open_key(Path(shutil.copy(path, scratch() / "extended.csv"))) as key:
                key.codes(names)

        path, names = scratch() / f"key{n}.csv", [Entry(f"person {at}") for at in range(n)]
        with open_key(path) as half:
            half.codes(names[::2])
        return extend

    def roster(n: int) -> Callable[[], object]:
        cells, path = pd.DataFrame({"id": range(n)}, dtype=object), scratch() / f"roster{n}.csv"
        cells.assign(group="F").to_csv(path, index=False)
        return partial(joined, cells, "id", path, ["group"])

    check_linear("subjects in a key", key, 500)
    check_linear("subjects in a roster", roster, 500)


if __name__ == "__main__":
    run(__doc__, packet, documents, subjects)
