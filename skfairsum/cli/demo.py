"""`skfairsum demo`: the route from a workbook to a committee, by the commands themselves."""

from __future__ import annotations

import shlex
import sys
import textwrap
from argparse import Namespace
from pathlib import Path

from skfairsum._transformer import FairSumTransformer
from skfairsum.cli import audit, fit, summarize
from skfairsum.cli.arguments import parse
from skfairsum.cli.console import check_ending, check_outputs, say
from skfairsum.cli.demo_reviews import make_reviews
from skfairsum.tables.writing import table_writer

_REVIEWS = 750
_TEXTS = "--text review --subject instructor --name name"
_TRAINING = "--decision rating --sensitive gender --scrub --selection faithful --always-keep harass"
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

    step = _step("1. Audit: does it work on this file?", "audit", workbook, _TRAINING, options.out)
    report = audit.written_report(step)
    say("\nFresh models on unseen texts. Leakage 0.5 is chance; MAE is the error in the rating.\n")
    table = report.to_frame()[list(_FIGURES)].rename(columns=_FIGURES).rename_axis(None)
    say(table.to_string(float_format="{:.2f}".format, col_space=12))
    say(f"\n{textwrap.fill(report.verdict.splitlines()[0], 100)}")

    fit.run(_step("2. Fit a model.", "fit", workbook, _TRAINING, model))
    checks = shlex.join(
        ["--model", model, "--mean", "rating", "--page", page, "--receipt", receipt]
    )
    summarize.run(
        _step("3. Write the copy and its review page.", "summarize", workbook, checks, copy)
    )

    say("\nWhat it does to one review:")
    for row in (
        FairSumTransformer.load(model)
        .explain(reviews[["review", "name"]][:1])
        .to_frame()
        .itertuples()
    ):
        line = f"  {'kept' if row.kept else 'DROPPED':8} {row.sentence}"
        say(line if row.kept or not sys.stdout.isatty() else f"\033[2m{line}\033[0m")
    say(
        f"\nNow open:\n  {options.out}, the audit\n  {page}, to check and change each summary\n"
        f"  {copy}, the copy for the committee\n"
        "Synthetic text is easy: real text keeps some leakage, so audit your own."
    )


def _step(title: str, command: str, workbook: str, flags: str, out: str) -> Namespace:
    """Show a command as the user would type it."""
    words = [command, workbook, *shlex.split(f"{_TEXTS} {flags}"), "--out", out]
    say(f"\n{title}\n$ skfairsum {shlex.join(words)}")
    return parse(words)
