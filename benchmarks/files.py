"""What reading and writing cost, and how cheaply a small file that unpacks hugely is refused."""

from __future__ import annotations

import gzip
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from corpora import teaching
from harness import MEGABYTE, PYTHON, at_most, run, run_process, scratch, seconds

from skfairsum.io.reading import open_table
from skfairsum.io.tables.writing import table_writer

MODEL = Path(__file__).absolute().parents[1] / "tests/frozen/release-1/paper.fairsum"
N_TEXTS = 100_000
FILLER, N_FILLERS = b"a" * 1_000_000, 300


def parquet_rows(folder: Path) -> None:
    texts = teaching(folder).text.tolist()
    source, out = scratch() / "in.parquet", scratch() / "out.parquet"
    pq.write_table(
        pa.table({"text": [f"{n} {texts[n % len(texts)]}" for n in range(N_TEXTS)]}), source
    )

    def copy() -> None:
        with table_writer(out, ["text"], {}) as write:
            for chunk in open_table(source, ["text"]).chunks():
                write(chunk)

    ours, arrow = seconds(copy, lambda: pq.write_table(pq.read_table(source), out))
    print(f"{1e6 * ours / N_TEXTS:.0f} microseconds a row")
    at_most("Parquet in and out, over Arrow's own copy", ours / arrow, 3)


def refusals(folder: Path) -> None:
    pd.DataFrame({"text": ["Fine."]}).to_excel(small := scratch() / "small.xlsx", index=False)
    usual, _ = _summarize(small, 0)
    for path in (_line("csv", b"text\n"), _line("jsonl", b'{"text": "'), _book(small), _parquet()):
        spent, peak = _summarize(path, 1)
        at_most(f"{path.name}, seconds over those of a one-row file", spent / usual, 2)
        at_most(f"{path.name}, MB", peak / MEGABYTE, 1000)


def _summarize(path: Path, status: int) -> tuple[float, int]:
    words = ["summarize", path, "--text", "text", "--model", MODEL, "--out", scratch() / "out.csv"]
    code = f"import sys; from skfairsum.cli import main; assert main(sys.argv[1:]) == {status}"
    return run_process([*PYTHON, "-c", code, *words])


def _line(ending: str, start: bytes) -> Path:
    with gzip.open(path := scratch() / f"line.{ending}.gz", "wb", 1) as file:
        file.writelines([start, *[FILLER] * N_FILLERS])
    return path


def _book(small: Path) -> Path:
    path = scratch() / "cell.xlsx"
    with ZipFile(small) as source, ZipFile(path, "w", ZIP_DEFLATED) as book:
        for name in source.namelist():
            before, text, after = source.read(name).partition(b"Fine.")
            with book.open(name, "w") as part:
                part.writelines([before, *[FILLER] * (N_FILLERS if text else 0), after])
    return path


def _parquet() -> Path:
    table = pa.table({"text": ["Fine."] * 1000 + [(FILLER * N_FILLERS).decode()]})
    pq.write_table(table, path := scratch() / "cell.parquet", compression="zstd")
    return path


if __name__ == "__main__":
    run(__doc__, parquet_rows, refusals)
