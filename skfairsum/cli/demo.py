"""`skfairsum demo`: the route from a workbook to a committee, by the commands themselves."""

from __future__ import annotations

import shlex
import sys
import textwrap
from argparse import Namespace
from pathlib import Path

import numpy as np
import pandas as pd

from skfairsum._core.outputs import check_ending, check_outputs
from skfairsum._transformer import FairSumTransformer
from skfairsum.cli import audit, fit, summarize
from skfairsum.cli.arguments import parse
from skfairsum.cli.console import say
from skfairsum.cli.demo_reviews import make_reviews
from skfairsum.evaluation import AuditReport
from skfairsum.tables.writing import table_writer

_REVIEWS = 1500
_TEXTS = ["--text", "review", "--subject", "instructor", "--name", "name"]
_TRAINING = [
    *("--decision", "rating", "--sensitive", "gender"),
    *("--scrub", "--selection", "faithful", "--always-keep", "harass"),
]
_FIGURES = {"leakage_auc": "Leakage (AUC)", "mae": "MAE", "words_kept": "Words kept"}


def run(options: Namespace) -> None:
    check_ending(options.out, "audit", ".html", ".htm")
    stem = Path(options.out).with_suffix("")
    endings = ("-workbook.xlsx", ".fairsum", "-review.html", "-copy.xlsx", "-receipt.json")
    workbook, model, page, copy, receipt = files = [f"{stem}{ending}" for ending in endings]
    check_outputs([options.out, *files], [])

    reviews = make_reviews(_REVIEWS)
    with table_writer(Path(workbook), list(reviews), {}) as write:
        write(reviews)
    say(f"Wrote {workbook}: {_REVIEWS:,} synthetic teaching reviews, one in each row.")

    say("\n1. Does it work on this file? To be quick, the demo's audit splits it only once.")
    halves = np.array_split(np.arange(reviews["instructor"].nunique()), 2)
    _show_figures(audit.written_report(_typed("audit", workbook, _TRAINING, options.out), halves))

    say("\n2. Fit a model.")
    fit.run(_typed("fit", workbook, _TRAINING, model))
    _show_cut(FairSumTransformer.load(model), reviews)

    say("\n3. Write the copy, and the page to check it on.")
    flags = ["--model", model, "--mean", "rating", "--page", page, "--receipt", receipt]
    summarize.run(_typed("summarize", workbook, flags, copy))
    say(
        f"\nNow open:\n  {options.out}, the audit\n  {page}, to check and change each summary\n"
        f"  {copy}, the copy for the committee\n"
        "Synthetic text is easy: real text keeps some leakage, so audit your own."
    )


def _typed(command: str, workbook: str, flags: list[str], out: str) -> Namespace:
    """Show a command as the user would type it."""
    words = [command, workbook, *_TEXTS, *flags, "--out", out]
    say(f"$ skfairsum {shlex.join(words)}")
    return parse(words)


def _show_figures(report: AuditReport) -> None:
    say("\nFresh models on unseen texts. Leakage 0.5 is chance; MAE is the error in the rating.\n")
    table = report.to_frame()[list(_FIGURES)].rename(columns=_FIGURES).rename_axis(None)
    say(table.to_string(float_format="{:.2f}".format, col_space=12))
    say(f"\n{textwrap.fill(report.verdict.splitlines()[0], 100)}")


def _show_cut(model: FairSumTransformer, reviews: pd.DataFrame) -> None:
    say("\nWhat it does to one review:")
    sentences = model.explain(reviews[["review", "name"]][:20]).to_frame()
    telling = sentences["document"][(sentences["reason"] == "giveaway").idxmax()]
    for row in sentences[sentences["document"] == telling].itertuples():
        if row.kept:
            say(f"  kept     {row.sentence}")
        else:
            line = f"  DROPPED  {row.original}"
            say(f"\033[2m{line}\033[0m" if sys.stdout.isatty() else line)
