"""The commands' options."""

from __future__ import annotations

import argparse
import re
from collections.abc import Sequence
from decimal import Decimal
from typing import Any, NoReturn

from skfairsum import __version__

# The keys of rules.registry.RULES, which cannot be imported without NumPy.
RULE_NAMES = ("paper", "balanced", "faithful")

_TABLE = (
    "a CSV, TSV, JSON Lines (each also gzipped), xlsx or Parquet file; a folder of Parquet; or a "
    "folder of .docx, .pdf and .txt files, which has the columns text, file and folder"
)
_COPY = "the copy: a table as .xlsx, .csv, .tsv, .jsonl or .parquet, or a packet as .docx or .html"
_ROLE = (
    "what to call the subject, such as instructor; others are numbered, and pronouns become they"
)
_ENCODER = "static (no download), minilm, use, a Hugging Face id or a folder"
_LENGTH = "for the faithful rule: a share of the words, such as 50%%, or a number, such as 150"
_CRITERIA = "builtin:people, or a TOML file of what must stay, go or be masked; repeat it for more"
_FORCE = "go on with a warning where the run would be refused for your safety; the receipt says so"
# Whoever gives one of these twice means both values. Of any other, the last stands.
_ONLY_ONCE = ("subject", "sheet", "roster", "key", "overrides", "pos_label", "neg_label")


class _Once(argparse.Action):
    """Stores a value, and notes one that it replaces."""

    def __call__(self, parser: Any, options: Any, value: Any, flag: str | None = None) -> None:
        earlier = vars(options).setdefault("stored", {}).setdefault(self.dest, value)
        if earlier != value:
            twice = f"{flag} takes one value, and got {earlier} and {value}"
            if self.dest in _ONLY_ONCE:
                parser.error(f"{twice}. Give only one.")
            vars(options).setdefault("repeats", []).append(f"{twice}. The last one is used.")
        setattr(options, self.dest, value)


class _Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        # An abbreviation that works today would break when an option is added.
        super().__init__(allow_abbrev=False, **options)
        self.register("action", None, _Once)

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"skfairsum: error: {message}\nSee: {self.prog} --help\n")


def parse(argv: Sequence[str]) -> argparse.Namespace:
    """The options, and in `given` the flags that were typed, which a default cannot show."""
    options = build_parser().parse_args(argv)
    options.given = {word.partition("=")[0] for word in argv if word.startswith("--")}
    return options


def refuse(options: argparse.Namespace, flags: Sequence[str], reason: str) -> None:
    """Fail on flags that would be ignored."""
    if typed := [flag for flag in flags if flag in options.given]:
        raise ValueError(f"Leave out {' and '.join(typed)}: {reason}.")


def build_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="skfairsum",
        description="Cut written justifications down to the sentences that explain the decision "
        "and say least about the person's group.",
        epilog="Start with `skfairsum demo`. On your own data: redact. With labels and some "
        "hundred subjects: audit, then fit, then summarize.",
    )
    parser.add_argument("--version", action="version", version=f"skfairsum {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, summary: str, example: str) -> argparse.ArgumentParser:
        subparser = commands.add_parser(
            name,
            help=summary,
            description=f"{summary[0].upper()}{summary[1:]}.",
            epilog=f"Example: skfairsum {name} {example}",
        )
        subparser.add_argument("--force", action="store_true", help=_FORCE)
        return subparser

    training = "reviews.xlsx --text review --decision rating --sensitive gender"
    demo = command("demo", "try it on a synthetic workbook, offline", "--out demo.html")
    demo.add_argument(
        "--out",
        default="skfairsum-demo.html",
        metavar="FILE",
        help="the audit page (%(default)s); the other files go beside it",
    )

    redact = command(
        "redact",
        "write a copy without names, pronouns and what the criteria drop; it needs no model",
        "reviews.xlsx --text review --subject instructor --name name --role instructor "
        "--criteria builtin:people --page review.html --out copy.xlsx",
    )
    _add_table(redact, _COPY)
    add = redact.add_argument_group("what stays and goes").add_argument
    add("--role", default="person", metavar="NOUN", help=f"{_ROLE} (default: person)")
    _add_reading(add)
    _add_copying(redact)

    criteria = command(
        "criteria", "print the built-in criteria, to copy and edit", "builtin:people > ours.toml"
    )
    criteria.add_argument(
        "criteria", nargs="?", default="builtin:people", metavar="NAME", help="(%(default)s)"
    )

    audit = command(
        "audit",
        "measure how well it works on your data, and write a report",
        f"{training} --out report.html",
    )
    _add_table(audit, "the report: .html, or .json")
    _add_training(audit, "--model", metavar="FILE", help="audit this saved model as it is")
    add = audit.add_argument_group("the report").add_argument
    add("--pos-label", metavar="LABEL", help="the passing decision, for wrong passes and fails")
    add("--neg-label", metavar="LABEL", help="the failing decision (default: every other)")
    add("--redact", action="store_true", help="audit what `redact` does with these options")
    add("--samples", action="store_true", help="show original texts, and name subjects")
    add("--no-samples", action="store_true", help="do not (the default): a page to hand on")

    fit = command("fit", "train a model and save it", f"{training} --out model.fairsum")
    _add_table(fit, "the model file, such as model.fairsum")
    _add_training(
        fit,
        "--max-leakage",
        type=float,
        metavar="AUC",
        help="find the longest summaries whose leakage is at most this, such as 0.65",
    )

    summarize = command(
        "summarize",
        "write a copy that holds the summaries, and neither the text nor the group",
        "reviews.xlsx --text review --model model.fairsum --keep id --out summaries.xlsx",
    )
    _add_table(summarize, _COPY)
    _add_saved_model(summarize)
    _add_copying(summarize)
    return parser


def _add_table(parser: argparse.ArgumentParser, output: str) -> None:
    add = parser.add_argument
    add("file", metavar="FILE", help=_TABLE)
    add(
        "--text",
        required=True,
        action="append",
        metavar="COL",
        help="the column with the texts; repeat it for more, which are parts of one text",
    )
    add("--out", required=True, metavar="FILE", help=output)
    add(
        "--subject",
        metavar="COL",
        help="merge the rows that share this column: whom they are about",
    )
    add(
        "--name",
        action="append",
        metavar="COL",
        help="take the name in this column out of each text; repeat it for first and last names",
    )
    add(
        "--roster",
        metavar="FILE",
        help="a second table, joined on --subject, with columns that FILE lacks",
    )
    add("--sheet", metavar="NAME", help="the workbook's sheet, if several have these columns")
    add("--encoding", metavar="NAME", help="the text file's encoding, such as cp1250")


def _add_training(parser: argparse.ArgumentParser, own_flag: str, **own_options: Any) -> None:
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
        choices=RULE_NAMES,
        default="faithful",
        help="faithful (the default), where people read the summaries; balanced, where only a "
        "model does; or paper, the published rule",
    )
    add("--length", type=_length, help=f"{_LENGTH} (default: 50%%, more of short texts)")
    add(
        "--alpha", type=float, default=1.0, help="how much the group counts in cutting (default: 1)"
    )
    add(own_flag, **own_options)
    add("--role", metavar="NOUN", help=f"always scrub, for people to read: {_ROLE}")
    add("--scrub", action="store_true", help="always scrub, for a model to read")
    add("--no-scrub", action="store_true", help="do not scrub, even where pronouns tell the group")
    _add_reading(add, "; none leaves out the built-in serious remarks, which otherwise stay")
    add("--min-sentences", type=int, default=1, metavar="N", help="the fewest to keep (default: 1)")
    add(
        "--task",
        choices=("auto", "classification", "regression"),
        default="auto",
        help="auto takes three or more different numbers as ratings, and all else as classes",
    )
    add("--encoder", default="static", metavar="NAME", help=f"{_ENCODER} (default: static)")
    add("--seed", type=int, default=0, metavar="N", help="the same seed repeats a run (default: 0)")


def _add_reading(add: Any, of_criteria: str = "") -> None:
    for action in ("keep", "drop"):
        add(
            f"--always-{action}",
            action="append",
            metavar="PATTERN",
            help=f"{action} every sentence in which this regular expression is found, also inside "
            "a word: age matches average, and '\\bage\\b' does not; repeat it for more",
        )
    add("--criteria", action="append", metavar="FILE", help=_CRITERIA + of_criteria)
    _add_recognizing(add)
    add("--language", default="en", metavar="CODE", help="for splitting sentences (default: en)")


def _add_recognizing(add: Any) -> None:
    add(
        "--recognizer",
        metavar="MODEL",
        help="also find names with this trained model, such as dslim/distilbert-NER, or its "
        "folder; it needs the extra ner",
    )
    add(
        "--keep-kinds",
        action="extend",
        nargs="+",
        metavar="KIND",
        help="do not mask these: person, place, organization, name, contact, id, birthdate, age, "
        "origin or field",
    )


def _add_saved_model(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("the model").add_argument
    add("--model", required=True, metavar="FILE", help="what `skfairsum fit` wrote")
    add("--length", type=_length, help=f"{_LENGTH} (default: the model's)")
    add("--alpha", type=float, help="cut more or less hard than the model does")
    add("--criteria", action="append", metavar="FILE", help=f"beside the model's own: {_CRITERIA}")
    add("--encoder", metavar="FOLDER", help="where the model's own encoder is, if it has moved")
    _add_recognizing(add)


def _add_copying(parser: argparse.ArgumentParser) -> None:
    columns: dict[str, Any] = {"action": "extend", "nargs": "+", "default": [], "metavar": "COL"}
    add = parser.add_argument_group("the copy").add_argument
    add("--keep", **columns, help="columns to copy")
    add("--mean", **columns, help="columns of numbers to average and count for each subject")
    add("--cite", **columns, help="columns whose cells stand beside each quoted part")
    add(
        "--key",
        metavar="FILE",
        help="give each subject a code and shuffle the order; the codes go to this table alone, "
        "which is reused and extended",
    )
    add("--mark-cuts", action="store_true", help="mark where sentences were left out")
    add = parser.add_argument_group("checking and answering for it").add_argument
    add("--page", metavar="FILE", help="also write the review page; this holds the full text")
    add(
        "--record",
        metavar="FILE",
        help="also write a row for each sentence; this holds the full text",
    )
    add("--overrides", metavar="FILE", help="apply the page's download, or an edited record")
    add("--receipt", metavar="FILE", help="also write the settings, counts and hashes, as JSON")
    add = parser.add_argument_group("scale").add_argument
    add("--n-jobs", type=int, metavar="N", help="worker processes; -1 means all cores")
    add(
        "--scheduler",
        metavar="ADDRESS",
        help="run on this Dask cluster, from Parquet to a new folder of Parquet",
    )


def _length(text: str) -> float | int:
    """A share for 50% or 0.5, and a number of words for 50. A bare 1 could be either."""
    if re.fullmatch(r"\d+", text) and int(text) > 1:
        return int(text)
    if match := re.fullmatch(r"(\d*\.?\d+) ?%|(\d*\.\d+)", text):
        share = Decimal(match[2]) if match[2] else Decimal(match[1]) / 100
        if 0 < share <= 1:
            return float(share)
    raise argparse.ArgumentTypeError(
        f"expected a share up to 100%, such as 50%, or a number of words, such as 150; got {text}"
    )
