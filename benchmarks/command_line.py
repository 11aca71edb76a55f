"""How the command line starts, streams and spreads over Dask workers."""

from __future__ import annotations

import subprocess
import sys
from contextlib import chdir
from functools import cache, partial
from itertools import count
from pathlib import Path

import numpy as np
import pandas as pd
from corpora import teaching, tenfold
from harness import MEGABYTE, PYTHON, at_least, at_most, run, run_process, scratch, seconds

from skfairsum import cli

SKFAIRSUM = [*PYTHON, "-m", "skfairsum"]
OPTIONS = ["--text", "text", "--model", "model.fairsum"]
N_TEXTS = 100_000


@cache
def workspace(folder: Path) -> pd.DataFrame:
    """Ten times the teaching corpus. Leaves a model of the release's in the scratch folder."""
    table = teaching(folder)
    table[:1000].to_parquet(sample := scratch() / "sample.parquet")
    roles = ["--text", "text", "--decision", "decision", "--sensitive", "group"]
    options = ["--selection", "paper", "--out", scratch() / "model.fairsum"]
    run_process([*SKFAIRSUM, "fit", sample, *roles, *options], release=True)
    return pd.DataFrame({"text": tenfold(table.text)})


def summarize(name: str, out: str, release: bool = False) -> tuple[float, int]:
    with chdir(scratch()):
        spent, peak = run_process([*SKFAIRSUM, "summarize", name, *OPTIONS, "--out", out], release)
    print(f"{name}: {spent:.1f} s, {peak / MEGABYTE:.0f} MB", flush=True)
    return spent, peak


def against_release(folder: Path) -> None:
    many = workspace(folder)
    table = many.take(np.arange(N_TEXTS) % len(many))
    table.to_parquet(scratch() / (name := f"{N_TEXTS}.parquet"), index=False)
    then, _ = summarize(name, "then.parquet", release=True)
    now, _ = summarize(name, "now.parquet")
    print(f"summarize, time over the release's: {now / then:.2f}")


def start(folder: Path) -> None:
    commands = ([sys.executable, "-c", ""], [*SKFAIRSUM, "--help"])
    jobs = [partial(subprocess.run, c, check=True, capture_output=True) for c in commands]
    python, help_ = seconds(*jobs, repeats=10)
    at_most("--help over an empty Python start", help_ / python, 10)


def streaming(folder: Path) -> None:
    many = workspace(folder)
    for ending in ("csv", "parquet"):
        runs = []
        for table in (many[: len(many) // 10], many):
            name = f"{len(table)}.{ending}"
            getattr(table, f"to_{ending}")(scratch() / name, index=False)
            runs.append(summarize(name, f"out-{name}"))
        time, memory = np.divide(runs[1], runs[0])
        at_most(f"{ending}, time for ten times the texts", time, 12)
        at_most(f"{ending}, peak memory for ten times the texts", memory, 1.5)


def dask_workers(folder: Path) -> None:
    from distributed import LocalCluster

    numbers = count()

    def on_cluster(source: str, address: str) -> None:
        out = f"out-{next(numbers)}"
        if cli.main(["summarize", source, *OPTIONS, "--out", out, "--scheduler", address]):
            raise SystemExit("summarize failed.")

    many = workspace(folder)
    with chdir(scratch()):
        for name, table, n_files in (("warm-up", many[:400], 8), ("texts", many, 40)):
            Path(name).mkdir()
            for number, rows in enumerate(np.array_split(table.index, n_files)):
                table.loc[rows].to_parquet(f"{name}/{number}.parquet", index=False)
        times = []
        local = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
        for n in (1, 2):
            with LocalCluster(n_workers=n, **local) as cluster:
                on_cluster("warm-up", cluster.scheduler_address)
                times += seconds(partial(on_cluster, "texts", cluster.scheduler_address))
    print(f"texts a second: {len(many) / times[0]:.0f} and {len(many) / times[1]:.0f}")
    at_least("two workers, times as fast as one", times[0] / times[1], 1.8)


if __name__ == "__main__":
    run(__doc__, against_release, dask_workers, streaming, start)
