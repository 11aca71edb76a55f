"""How often FairSumCV's target holds on fresh texts, over 20 splits of the teaching corpus."""

from __future__ import annotations

from pathlib import Path

import pandas as pd
from corpora import columns, halves, teaching
from harness import at_least, run, show
from joblib import Parallel, delayed

from skfairsum import FairSumCV, FairSumTransformer
from skfairsum.metrics import demographic_leakage

TARGET = 0.7
N_SPLITS = 20


def one_split(table: pd.DataFrame, seed: int) -> dict[str, float]:
    """Search on one half, and attack the refitted summarizer, which is what users ship."""
    train, test = halves(table, seed)
    summarizer = FairSumTransformer(selection="faithful", random_state=seed)
    try:
        search = FairSumCV(summarizer, max_leakage=TARGET).fit(*columns(table.iloc[train]))
    except ValueError as refusal:  # counts as a miss
        print(refusal)
        return dict.fromkeys(("length", "bound", "fresh"), float("nan"))
    summaries = search.transform(table["text"])
    # The stronger of an attacker taught by the fresh summaries, and one taught by the fitted.
    attacks = [
        demographic_leakage(summaries.iloc[test], table["group"].iloc[test], random_state=seed),
        demographic_leakage(summaries, table["group"], cv=[(train, test)], random_state=seed),
    ]
    fresh = max(attack.auc for attack in attacks)
    return {"length": search.length_, "bound": search.leakage_bound_, "fresh": fresh}


def splits(data: Path) -> None:
    table = teaching(data)
    jobs = (delayed(one_split)(table, seed) for seed in range(N_SPLITS))
    frame = pd.DataFrame(Parallel(n_jobs=-1, verbose=10)(jobs))
    show(frame)
    at_least(f"splits in which {TARGET} held", (frame["fresh"] <= TARGET).sum(), 18)


if __name__ == "__main__":
    run(__doc__, splits)
