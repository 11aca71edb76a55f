"""`skfairsum demo`."""

from __future__ import annotations

import sys
import textwrap
from argparse import Namespace

from skfairsum._transformer import FairSumTransformer
from skfairsum.cli.console import check_outputs, on_terminal
from skfairsum.datasets import make_evaluations
from skfairsum.evaluation import audit
from skfairsum.evaluation._labels import LABELS

_TEXTS = 1200


def run(options: Namespace) -> None:
    check_outputs([options.out], [])
    print(f"Auditing FairSum on {_TEXTS:,} synthetic teaching evaluations.", flush=True)
    fairsum = FairSumTransformer(selection="balanced", random_state=0)
    report = audit(fairsum, *make_evaluations(_TEXTS, random_state=0), verbose=on_terminal())

    unseen, ratings, gender = make_evaluations(3, coded_rate=1, random_state=1)
    sentences = report._findings["FairSum"].summarizer.explain(unseen).to_frame()
    for number, text in sentences.groupby("document"):
        print(f"\nAn unseen text ({gender[number]}, rated {ratings[number]}):")
        for row in text.itertuples():
            line = f"  {'kept' if row.kept else 'DROPPED':8} {row.sentence}"
            print(line if row.kept or not sys.stdout.isatty() else f"\033[2m{line}\033[0m")

    print(
        "\nFresh models on unseen texts. Leakage 0.5 is chance; MAE is the error in the rating.\n"
    )
    table = report.to_frame()[["leakage_auc", "mae", "words_kept"]].rename(columns=LABELS)
    print(table.rename_axis(None).to_string(float_format="{:.2f}".format, col_space=12))
    print(f"\n{textwrap.fill(report.verdict.splitlines()[0], 100)}")
    print("Synthetic text is easy: real text keeps some leakage, so audit your own.")
    report.to_html(options.out)
    print(f"The whole audit is in {options.out}.")
