"""How the command line starts, streams and spreads over Dask workers."""

from __future__ import annotations

import subprocess
import sys
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from corpora import columns, teaching, tenfold
from harness import MEGABYTE, at_least, at_most, run, run_process, seconds

from skfairsum import FairSumTransformer, cli

SKFAIRSUM = Path(sys.executable).with_name("skfairsum")
OPTIONS = ["--text", "text", "--model", "model.fairsum"]


@contextmanager
def workspace(folder: Path) -> Iterator[pd.DataFrame]:
    """Ten times the teaching corpus, in a scratch folder that holds a model."""
    table = teaching(folder)
    with TemporaryDirectory() as scratch, chdir(scratch):
        model = FairSumTransformer(selection="balanced", random_state=0)
        model.fit(*columns(table[:1000])).save("model.fairsum")
        yield pd.DataFrame({"text": tenfold(table.text)})


def start(folder: Path) -> None:
    commands = ([sys.executable, "-c", ""], [SKFAIRSUM, "--help"])
    jobs = [partial(subprocess.run, c, check=True, capture_output=True) for c in commands]
    python, help_ = seconds(*jobs, repeats=10)
    at_most("--help over an empty Python start", help_ / python, 10)


def streaming(folder: Path) -> None:
    with workspace(folder) as many:
        for ending in ("csv", "parquet"):
            runs = []
            for table in (many[: len(many) // 10], many):
                getattr(table, f"to_{ending}")(name := f"texts.{ending}", index=False)
                runs.append(
                    run_process([SKFAIRSUM, "summarize", name, *OPTIONS, "--out", f"out.{ending}"])
                )
                print(f"{len(table)} texts: {runs[-1][0]:.1f} s, {runs[-1][1] / MEGABYTE:.0f} MB")
            time, memory = np.divide(runs[1], runs[0])
            at_most(f"{ending}, time for ten times the texts", time, 12)
            at_most(f"{ending}, peak memory for ten times the texts", memory, 1.5)


def dask_workers(folder: Path) -> None:
    from distributed import LocalCluster

    def summarize(source: str, out: str, address: str) -> None:
        if cli.main(["summarize", source, *OPTIONS, "--out", out, "--scheduler", address]):
            raise SystemExit("summarize failed.")

    with workspace(folder) as many:
        for name, table, n_files in (("warm-up", many[:400], 8), ("texts", many, 20)):
            Path(name).mkdir()
            for number, rows in enumerate(np.array_split(table.index, n_files)):
                table.loc[rows].to_parquet(f"{name}/{number}.parquet", index=False)
        times = []
        local = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
        for n in (1, 2):
            with LocalCluster(n_workers=n, **local) as cluster:
                summarize("warm-up", f"warm-{n}", cluster.scheduler_address)
                job = partial(summarize, "texts", f"out-{n}", cluster.scheduler_address)
                times += seconds(job, repeats=1)
        print(f"{len(many)} texts: {times[0]:.1f} s and {times[1]:.1f} s")
        at_least("two workers, times as fast as one", times[0] / times[1], 1.6)


if __name__ == "__main__":
    run(__doc__, start, streaming, dask_workers)
