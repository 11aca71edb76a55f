"""How many reworded sentences topics catch, and how many real sentences they match.

python benchmarks/topics.py DATA_FOLDER
"""

from __future__ import annotations

import tomllib
from pathlib import Path

import pandas as pd
from corpora import chicago, teaching
from harness import at_least, at_most, run, show

from skfairsum import Topic
from skfairsum.criteria.topics import match
from skfairsum.text.sentences import Sentences
from skfairsum.text.splitting import Splitter

SETS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
N_ORDINARY = 3000


def reviews(folder: Path) -> None:
    _measure(SETS["teaching"], teaching(folder, pronouns=True)["text"])


def inspections(folder: Path) -> None:
    _measure(SETS["chicago"], chicago(folder)["text"])


def _measure(sets: dict[str, dict], texts: pd.Series) -> None:
    """Every real sentence counts as ordinary, though some are truly on a topic."""
    sentences = Sentences.split(texts.sample(1000, random_state=0).tolist(), Splitter("en", None))
    ordinary = pd.Series(sentences.strings).sample(N_ORDINARY, random_state=0).tolist()
    topics = {name: Topic(name, t["examples"]) for s in sets.values() for name, t in s.items()}
    matched = pd.DataFrame(match(tuple(topics.values()), ordinary), columns=list(topics))
    for title, three in sets.items():
        caught = {name: match((topics[name],), t["reworded"])[:, 0] for name, t in three.items()}
        table = pd.DataFrame(
            {name: [len(hits), hits.mean(), matched[name].mean()] for name, hits in caught.items()},
            index=["reworded", "caught", "ordinary matched"],
        ).T
        show(table)
        share = (table["caught"] * table["reworded"]).sum() / table["reworded"].sum()
        at_least(f"{title}: reworded sentences caught", share, 0.7)
        at_most(f"{title}: ordinary ones matched", matched[list(three)].any(axis=1).mean(), 0.02)


if __name__ == "__main__":
    run(__doc__, reviews, inspections)
