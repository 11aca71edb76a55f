"""The commands' options."""

from __future__ import annotations

import argparse
from typing import Any, NoReturn

from skfairsum import __version__

_TABLE = "a CSV, TSV, JSON Lines (each also gzipped), xlsx or Parquet file, or a folder of Parquet"
_ENCODER = "static (no download), minilm, use, a Hugging Face id or a folder"


class _Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        # An abbreviation that works today would break when an option is added.
        super().__init__(allow_abbrev=False, **options)

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"skfairsum: error: {message}\nSee: {self.prog} --help\n")


def build_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="skfairsum",
        description="Cut written justifications down to the sentences that explain the decision "
        "and say least about the person's group.",
        epilog="Start with `skfairsum demo`. On your own data: audit, then fit, then summarize.",
    )
    parser.add_argument("--version", action="version", version=f"skfairsum {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, summary: str, example: str) -> argparse.ArgumentParser:
        return commands.add_parser(
            name,
            help=summary,
            description=f"{summary[0].upper()}{summary[1:]}.",
            epilog=f"Example: skfairsum {name} {example}",
        )

    columns = "reviews.xlsx --text review --decision rating --sensitive gender"
    demo = command("demo", "try it on synthetic reviews, offline", "--out demo.html")
    demo.add_argument(
        "--out", default="skfairsum-demo.html", metavar="FILE", help="the audit page (%(default)s)"
    )

    audit = command(
        "audit",
        "measure how well it works on your data, and write a report",
        f"{columns} --selection balanced --out report.html",
    )
    _add_table(audit, "the report: .html, or .json")
    _add_training(audit)
    add = audit.add_argument_group("the report").add_argument
    add("--pos-label", metavar="LABEL", help="the passing decision; gaps between groups need it")
    add("--neg-label", metavar="LABEL", help="the failing decision (default: every other)")
    add("--no-samples", action="store_true", help="leave the sample texts out")

    fit = command(
        "fit", "train a model and save it", f"{columns} --selection balanced --out model.fairsum"
    )
    _add_table(fit, "the model file, such as model.fairsum")
    _add_training(fit)

    summarize = command(
        "summarize",
        "write a copy that holds the summaries, and neither the text nor the group",
        "reviews.xlsx --text review --model model.fairsum --keep id --out summaries.xlsx",
    )
    _add_table(summarize, "the copy: .xlsx, .csv, .tsv, .jsonl or .parquet")
    _add_summarizing(summarize)
    return parser


def _add_table(parser: argparse.ArgumentParser, output: str) -> None:
    add = parser.add_argument
    add("file", metavar="FILE", help=_TABLE)
    add("--text", required=True, metavar="COL", help="the column with the texts")
    add("--out", required=True, metavar="FILE", help=output)
    add(
        "--subject",
        metavar="COL",
        help="merge the rows that share this column: whom they are about",
    )
    add("--sheet", metavar="NAME", help="the workbook's sheet, if several have these columns")


def _add_training(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--decision", required=True, metavar="COL", help="the column with the outcome or rating")
    add(
        "--sensitive",
        required=True,
        action="append",
        metavar="COL",
        help="the column with the protected group; repeat it for intersections",
    )
    add = parser.add_argument_group("the model").add_argument
    add(
        "--selection",
        choices=("paper", "balanced"),
        default="paper",
        help="the published rule (the default), or balanced, which leaks less (recommended)",
    )
    add("--alpha", type=float, default=1.0, help="how hard to cut; 0 keeps everything (default: 1)")
    add("--scrub", action="store_true", help="first neutralize pronouns, titles and gendered nouns")
    add(
        "--always-drop",
        action="append",
        metavar="PATTERN",
        help="drop every sentence with this word or regular expression; repeat it for more",
    )
    add("--min-sentences", type=int, default=0, metavar="N", help="keep at least N of each text")
    add(
        "--task",
        choices=("auto", "classification", "regression"),
        default="auto",
        help="auto takes three or more different numbers as ratings, and all else as classes",
    )
    add("--encoder", default="static", metavar="NAME", help=f"{_ENCODER} (default: static)")
    add("--language", default="en", metavar="CODE", help="for splitting sentences (default: en)")
    add("--seed", type=int, default=0, metavar="N", help="the same seed repeats a run (default: 0)")


def _add_summarizing(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--model", required=True, metavar="FILE", help="what `skfairsum fit` wrote")
    add("--keep", action="extend", nargs="+", default=[], metavar="COL", help="columns to copy")
    add(
        "--record",
        metavar="FILE",
        help="also write every sentence's fate; this holds the full text",
    )
    add("--alpha", type=float, help="cut more or less hard than the model does")
    add("--encoder", metavar="FOLDER", help="where the model's own encoder is, if it has moved")
    add = parser.add_argument_group("scale").add_argument
    add("--n-jobs", type=int, metavar="N", help="worker processes; -1 means all cores")
    add(
        "--scheduler",
        metavar="ADDRESS",
        help="run on this Dask cluster, from Parquet to a new folder of Parquet",
    )
