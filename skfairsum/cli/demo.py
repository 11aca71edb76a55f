"""`skfairsum demo`: the route from a workbook to a committee, by the commands themselves."""

import shlex
import textwrap
from argparse import Namespace
from pathlib import Path

import numpy as np
import pandas as pd

from skfairsum._core.outputs import check_ending, check_outputs
from skfairsum.cli import audit, models, redact
from skfairsum.cli.arguments import parse
from skfairsum.cli.console import say
from skfairsum.datasets._synthetic import SERIOUS_REMARK, make_reviews
from skfairsum.evaluation import AuditReport
from skfairsum.io.reading import open_table
from skfairsum.io.tables.writing import table_writer
from skfairsum.review.copying.checks import check_replaceable

_REVIEWS = 2500
_TEXTS = ["--text", "review", "--subject", "instructor", "--name", "name"]
_WORDING = ["--role", "instructor", "--criteria", "builtin:people"]
_TRAINING = [*_WORDING, "--decision", "rating", "--sensitive", "gender"]
_FIGURES = {"leakage_auc": "Leakage (AUC)", "mae": "MAE", "words_kept": "Words kept"}
_FILES = {
    "-review.html": "each summary beside its reviews, to check and change",
    "-copy.xlsx": "the summaries, for the committee",
    "-redacted.xlsx": "the copy that needed no model",
    "-workbook.xlsx": "the synthetic reviews, to practise on",
    ".fairsum": "the model",
    "-receipt.json": "the settings and counts",
}
_WIDTH = 100


def run(options: Namespace) -> None:
    check_ending(options.out, "audit", ".html", ".htm")
    stem = Path(options.out).with_suffix("")
    files = {f"{stem}{ending}": what for ending, what in _FILES.items()}
    page, copy, redacted, workbook, model, receipt = files
    check_outputs([options.out, *files], [])
    check_replaceable(workbook)

    reviews = make_reviews(_REVIEWS)
    with table_writer(Path(workbook), list(reviews), {}) as write:
        write(reviews)
    n_subjects = reviews["instructor"].nunique()
    say(f"Wrote {workbook}: {_REVIEWS:,} synthetic reviews of {n_subjects} instructors.")

    say("\n1. With no ratings and no gender: take out names, pronouns and personal remarks.")
    redact.run(_typed("redact", workbook, [*_WORDING, "--mean", "rating"], redacted))

    say("\n2. With both, would a model hide more? To be quick, this audit splits the file once.")
    halves = np.array_split(np.arange(n_subjects), 2)
    _show_figures(audit.written_report(_typed("audit", workbook, _TRAINING, options.out), halves))

    say("\n3. Fit that model, then write the copy and the page to check it on.")
    models.fit(_typed("fit", workbook, _TRAINING, model))
    flags = ["--model", model, "--mean", "rating", "--page", page, "--receipt", receipt]
    models.summarize(_typed("summarize", workbook, flags, copy))

    _show_review(reviews, copy)
    listed = {options.out: "the audit: did it work, and at what cost?"} | files
    say("\nThe files:")
    for name, what in listed.items():
        say(f"  {name:{max(map(len, listed))}}  {what}")
    say(
        "\nSynthetic text is easy: real text keeps more leakage, so audit your own."
        f"\nOpen {page} first."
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
    say(f"\n{textwrap.fill(report.verdict.splitlines()[0], _WIDTH)}")


def _show_review(reviews: pd.DataFrame, copy: str) -> None:
    """The longest review with a serious remark, and its paragraph in the copy."""
    serious = reviews["review"][reviews["review"].str.contains(SERIOUS_REMARK, regex=False)]
    review = reviews.loc[serious.str.len().idxmax()]
    summaries = open_table(Path(copy), ["instructor", "summary"]).read().set_index("instructor")
    paragraphs = summaries["summary"][review["instructor"]].splitlines()
    after = next(one for one in paragraphs if SERIOUS_REMARK in one)
    say("\nOne review, before and after:")
    for label, text in (("Before", review["review"]), ("After", after)):
        say(textwrap.fill(text, _WIDTH, initial_indent=f"  {label:8}", subsequent_indent=" " * 10))
