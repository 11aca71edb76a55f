"""The commands' options."""

import argparse
import re
from collections.abc import Callable, Sequence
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
_TEXT = "the column with the texts; repeat it for more, which are parts of one text"
_NAME = "take the name in this column out of each text; repeat it for first and last names"
_SENSITIVE = "the column with the protected group; repeat it for intersections"
_SELECTION = (
    "faithful (the default), where people read the summaries; balanced, where only a model does; "
    "or paper, the published rule"
)
_TASK = "auto takes three or more different numbers as ratings, and all else as classes"
_MATCHING = (
    "every sentence in which this regular expression is found, also inside a word: age matches "
    "average, and '\\bage\\b' does not; repeat it for more"
)
_RECOGNIZER = (
    "also find names with this trained model, such as dslim/distilbert-NER, or its folder; it "
    "needs the extra ner"
)
_KINDS = "person, place, organization, name, contact, id, birthdate, age, origin or field"
_KEY = (
    "give each subject a code and shuffle the order; the codes go to this table alone, which is "
    "reused and extended"
)
# Whoever gives one of these twice means both values. Of any other, the last stands.
_ONLY_ONCE = ("subject", "sheet", "roster", "key", "overrides", "pos_label", "neg_label")

_Add = Callable[..., None]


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

    def section(self, title: str | None = None) -> _Add:
        """A function that adds an option as typed: "--out FILE", or "--force" for a switch."""
        group = self.add_argument_group(title) if title else self

        def add(usage: str, help: str, **options: Any) -> None:
            flag, _, metavar = usage.partition(" ")
            options |= {"metavar": metavar} if metavar else {}
            group.add_argument(flag, help=help, **options or {"action": "store_true"})

        return add

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"skfairsum: error: {message}\nSee: {self.prog} --help\n")


def parse(argv: Sequence[str]) -> argparse.Namespace:
    """The options, and in `given` the flags that were typed, which a default cannot show."""
    options = build_parser().parse_args(argv)
    options.given = {word.partition("=")[0] for word in argv if word.startswith("--")}
    return options


def flags(options: argparse.Namespace, *names: str) -> dict[str, Any]:
    """Some options, as the arguments of the same names."""
    return {name: vars(options)[name] for name in names}


def refuse(options: argparse.Namespace, names: Sequence[str], reason: str) -> None:
    """Fail on flags that would be ignored."""
    if typed := [flag for flag in names if flag in options.given]:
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

    def command(name: str, summary: str, example: str) -> _Parser:
        subparser = commands.add_parser(
            name,
            help=summary,
            description=f"{summary[0].upper()}{summary[1:]}.",
            epilog=f"Example: skfairsum {name} {example}",
        )
        subparser.section()("--force", _FORCE)
        return subparser

    training = "reviews.xlsx --text review --decision rating --sensitive gender"
    add = command("demo", "try it on a synthetic workbook, offline", "--out demo.html").section()
    page = "skfairsum-demo.html"
    add("--out FILE", f"the audit page ({page}); the other files go beside it", default=page)

    redact = command(
        "redact",
        "write a copy without names, pronouns and what the criteria drop; it needs no model",
        "reviews.xlsx --text review --subject instructor --name name --role instructor "
        "--criteria builtin:people --page review.html --out copy.xlsx",
    )
    _add_table(redact, _COPY)
    add = redact.section("what stays and goes")
    add("--role NOUN", f"{_ROLE} (default: person)", default="person")
    _add_reading(add)
    _add_copying(redact)

    criteria = command(
        "criteria", "print the built-in criteria, to copy and edit", "builtin:people > ours.toml"
    )
    criteria.section()("criteria NAME", "(%(default)s)", nargs="?", default="builtin:people")

    audit = command(
        "audit",
        "measure how well it works on your data, and write a report",
        f"{training} --out report.html",
    )
    _add_table(audit, "the report: .html, or .json")
    _add_training(audit, "--model FILE", "audit this saved model as it is")
    add = audit.section("the report")
    add("--pos-label LABEL", "the passing decision, for wrong passes and fails")
    add("--neg-label LABEL", "the failing decision (default: every other)")
    add("--redact", "audit what `redact` does with these options")
    add("--samples", "show original texts, and name subjects")
    add("--no-samples", "do not (the default): a page to hand on")

    fit = command("fit", "train a model and save it", f"{training} --out model.fairsum")
    _add_table(fit, "the model file, such as model.fairsum")
    search = "find the longest summaries whose leakage is at most this, such as 0.65"
    _add_training(fit, "--max-leakage AUC", search, type=float)

    summarize = command(
        "summarize",
        "write a copy that holds the summaries, and neither the text nor the group",
        "reviews.xlsx --text review --model model.fairsum --keep id --out summaries.xlsx",
    )
    _add_table(summarize, _COPY)
    add = summarize.section("the model")
    add("--model FILE", "what `skfairsum fit` wrote", required=True)
    add("--length LENGTH", f"{_LENGTH} (default: the model's)", type=_length)
    add("--alpha ALPHA", "cut more or less hard than the model does", type=float)
    add("--criteria FILE", f"beside the model's own: {_CRITERIA}", action="append")
    add("--encoder FOLDER", "where the model's own encoder is, if it has moved")
    _add_recognizing(add)
    _add_copying(summarize)
    return parser


def _add_table(parser: _Parser, output: str) -> None:
    add = parser.section()
    add("file FILE", _TABLE)
    add("--text COL", _TEXT, required=True, action="append")
    add("--out FILE", output, required=True)
    add("--subject COL", "merge the rows that share this column: whom they are about")
    add("--name COL", _NAME, action="append")
    add("--roster FILE", "a second table, joined on --subject, with columns that FILE lacks")
    add("--sheet NAME", "the workbook's sheet, if several have these columns")
    add("--encoding NAME", "the text file's encoding, such as cp1250")


def _add_training(parser: _Parser, own_flag: str, own_help: str, **own_options: Any) -> None:
    add = parser.section()
    add("--decision COL", "the column with the outcome or rating", required=True)
    add("--sensitive COL", _SENSITIVE, required=True, action="append")
    add = parser.section("the model")
    add("--selection", _SELECTION, choices=RULE_NAMES, default="faithful")
    add("--length LENGTH", f"{_LENGTH} (default: 50%%, more of short texts)", type=_length)
    add(
        "--alpha ALPHA",
        "how much the group counts in cutting (default: 1)",
        type=float,
        default=1.0,
    )
    add(own_flag, own_help, **own_options)
    add("--role NOUN", f"always scrub, for people to read: {_ROLE}")
    add("--scrub", "always scrub, for a model to read")
    add("--no-scrub", "do not scrub, even where pronouns tell the group")
    _add_reading(add, "; none leaves out the built-in serious remarks, which otherwise stay")
    add("--min-sentences N", "the fewest to keep (default: 1)", type=int, default=1)
    add("--task", _TASK, choices=("auto", "classification", "regression"), default="auto")
    add("--encoder NAME", f"{_ENCODER} (default: static)", default="static")
    add("--seed N", "the same seed repeats a run (default: 0)", type=int, default=0)


def _add_reading(add: _Add, of_criteria: str = "") -> None:
    add("--always-keep PATTERN", f"keep {_MATCHING}", action="append")
    add("--always-drop PATTERN", f"drop {_MATCHING}", action="append")
    add("--criteria FILE", _CRITERIA + of_criteria, action="append")
    _add_recognizing(add)
    add("--language CODE", "for splitting sentences (default: en)", default="en")


def _add_recognizing(add: _Add) -> None:
    add("--recognizer MODEL", _RECOGNIZER)
    add("--keep-kinds KIND", f"do not mask these: {_KINDS}", action="extend", nargs="+")


def _add_copying(parser: _Parser) -> None:
    several = {"action": "extend", "nargs": "+", "default": []}
    add = parser.section("the copy")
    add("--keep COL", "columns to copy", **several)
    add("--mean COL", "columns of numbers to average and count for each subject", **several)
    add("--cite COL", "columns whose cells stand beside each quoted part", **several)
    add("--key FILE", _KEY)
    add("--mark-cuts", "mark where sentences were left out")
    add = parser.section("checking and answering for it")
    add("--page FILE", "also write the review page; this holds the full text")
    add("--record FILE", "also write a row for each sentence; this holds the full text")
    add("--overrides FILE", "apply the page's download, or an edited record")
    add("--receipt FILE", "also write the settings, counts and hashes, as JSON")
    add = parser.section("scale")
    add("--n-jobs N", "worker processes; -1 means all cores", type=int)
    add("--scheduler ADDRESS", "run on this Dask cluster, from Parquet to a new folder of Parquet")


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
