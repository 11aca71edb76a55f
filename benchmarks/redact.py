"""The time and memory of `skfairsum redact`, on the teaching reviews with their pronouns."""

from __future__ import annotations

from contextlib import chdir
from pathlib import Path

import numpy as np
import pandas as pd
from corpora import teaching, tenfold
from harness import MEGABYTE, PYTHON, at_most, run, run_process, scratch

SKFAIRSUM = [*PYTHON, "-m", "skfairsum"]
REDACT = ["--text", "text", "--role", "instructor", "--criteria", "builtin:people"]


def reviews(folder: Path) -> pd.DataFrame:
    """One in each row."""
    table = teaching(folder, pronouns=True)
    return table.assign(text=table["text"].str.split("\n")).explode("text")[["subject", "text"]]


def measured(*words: str, release: bool = False) -> tuple[float, int]:
    with chdir(scratch()):
        spent, peak = run_process([*SKFAIRSUM, *words], release)
    print(f"{' '.join(words[:2])}: {spent:.1f} s, {peak / MEGABYTE:.0f} MB", flush=True)
    return spent, peak


def against_release(folder: Path) -> None:
    reviews(folder).to_csv(scratch() / "reviews.csv", index=False)
    for name, merging in (("by row", []), ("by subject", ["--subject", "subject"])):
        words = ["redact", "reviews.csv", *merging, *REDACT, "--out"]
        then, _ = measured(*words, f"then {name}.csv", release=True)
        now, _ = measured(*words, f"now {name}.csv")
        at_most(f"{name}, time over the release's", now / then, 1)


def streaming(folder: Path) -> None:
    many, runs = tenfold(reviews(folder)["text"][:20_000]), []
    for texts in (many[: len(many) // 10], many):
        pd.DataFrame({"text": texts}).to_csv(scratch() / (name := f"{len(texts)}.csv"), index=False)
        runs.append(measured("redact", name, *REDACT, "--out", "copy.csv"))
    time, memory = np.divide(runs[1], runs[0])
    at_most("time for ten times the rows", time, 12)
    at_most("peak memory for ten times the rows", memory, 1.5)


if __name__ == "__main__":
    run(__doc__, against_release, streaming)
