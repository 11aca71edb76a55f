"""Whether the audit can be trusted: its bound, its steadiness, another attacker, its time."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from corpora import columns, teaching
from harness import at_least, at_most, run, show, timed

from skfairsum import FairSumTransformer
from skfairsum._core.auc import mean_auc
from skfairsum.evaluation import audit
from skfairsum.metrics._attackers import (
    MeaningAttacker,
    attack,
    default_attackers,
    held_out_schemes,
    stratified_folds,
)
from skfairsum.metrics._bags import Bags
from skfairsum.metrics._leakage import Exposure

FAITHFUL = FairSumTransformer(selection="faithful", random_state=0)
WORDS = np.array([f"w{number}" for number in range(120)])
CORPORA_EACH, FRESH_TEXTS, TRAININGS = 20, 2000, 5


@dataclass(frozen=True)
class World:
    """Synthetic texts of 30 words, in which each group favours some words."""

    n_texts: int
    tilt: float  # of the favoured words' odds, as a logarithm
    n_splits: int = 1
    n_favoured: int = 30
    shares: tuple[float, ...] = (0.5, 0.5)
    texts_each: int = 1  # of a subject, who then has habits too
    is_turned: bool = False  # the training texts have the opposite tilt

    def draw(self, n_texts: int, rng: np.random.Generator) -> tuple[Bags, np.ndarray, np.ndarray]:
        """Texts, groups and subjects. The first `self.n_texts // 2` are for training."""
        subjects = np.arange(n_texts) // self.texts_each
        codes = rng.choice(len(self.shares), n_texts, p=self.shares)[subjects]
        odds = self.tilt * (np.arange(len(WORDS)) // self.n_favoured == codes[:, None])
        odds[: self.n_texts // 2] *= -1 if self.is_turned else 1
        odds += (self.texts_each > 1) * rng.normal(0, 0.7, odds.shape)[subjects]
        chances = np.exp(odds) / np.exp(odds).sum(axis=1, keepdims=True)
        return Bags([" ".join(rng.choice(WORDS, 30, p=p)) for p in chances]), codes, subjects

    def true_leakage(self, rng: np.random.Generator) -> float:
        """The strongest attack's AUC on many fresh texts, with as many to learn from."""
        half, third = self.n_texts // 2, self.n_texts // 3
        aucs = []
        for _ in range(TRAININGS):
            bags, codes, _ = self.draw(self.n_texts + FRESH_TEXTS, rng)
            rows = np.arange(len(codes))
            learnt, fresh = (rows[:half], rows[half : half + third]), rows[self.n_texts :]
            schemes = {str(number): [(one, fresh)] for number, one in enumerate(learnt)}
            guesses = attack(default_attackers(bags, 0), codes, schemes)
            aucs.append([mean_auc(codes[fresh], scores) for scores in guesses.scores.values()])
        return 0.5 + np.abs(np.mean(aucs, axis=0) - 0.5).max()

    def estimate_and_bound(self, rng: np.random.Generator) -> tuple[float, float]:
        bags, codes, subjects = self.draw(self.n_texts, rng)
        halvings = (
            stratified_folds(codes, subjects, 2, seed) for seed in range(self.n_splits // 2)
        )
        splits = [split for pair in halvings for split in pair]
        attackers = default_attackers(bags, 0)
        found = [
            attack(attackers, codes, held_out_schemes(split, codes, subjects, 0))
            for split in splits or [tuple(np.split(np.arange(self.n_texts), 2))]
        ]
        exposure = Exposure(found, codes)
        pairs = zip(found, exposure.strongest()[1], strict=True)
        estimate = np.mean([mean_auc(codes[guesses.rows], scores) for guesses, scores in pairs])
        return float(estimate), np.nanmax(exposure.bounds(subjects))


WORLDS = {
    "no leak": World(300, 0.0),
    "60 texts": World(60, 0.35, n_splits=2),
    "faint": World(600, 0.15),
    "strong": World(300, 0.45, n_splits=2),
    "one word": World(300, 1.0, n_favoured=1),
    "turned around": World(400, 0.25, is_turned=True),
    "three unequal groups": World(400, 0.3, shares=(0.6, 0.3, 0.1)),
    "subjects": World(600, 0.4, n_splits=2, texts_each=5),
    "ten splits, faint": World(300, 0.18, n_splits=10),
    "ten splits, clear": World(300, 0.3, n_splits=10),
}


def coverage(_: Path) -> None:
    """The bound on 200 simulated corpora, through the real attackers."""
    rng, rows = np.random.default_rng(0), {}
    for name, world in WORLDS.items():
        truth = world.true_leakage(rng)
        estimates, bounds = np.transpose(
            [world.estimate_and_bound(rng) for _ in range(CORPORA_EACH)]
        )
        rows[name] = truth, estimates.mean(), bounds.mean(), np.mean(bounds >= truth)
    show(table := pd.DataFrame(rows, ["truth", "estimate", "bound", "covered"]).T)
    at_least("Share of corpora whose bound covers the truth", table["covered"].mean(), 0.93)


def steadiness(folder: Path) -> None:
    instructors = columns(teaching(folder).sample(600, random_state=0))
    reports = [audit(FAITHFUL, *instructors, random_state=seed, verbose=False) for seed in range(5)]
    frames = [report.to_frame() for report in reports]
    show(table := pd.DataFrame([frame["leakage_auc"] for frame in frames], range(5)))
    print(*(report.verdict.splitlines()[0] for report in reports), sep="\n")
    at_most("Widest range of leakage over five seeds", (table.max() - table.min()).max(), 0.04)


def tightness(folder: Path) -> None:
    frame = audit(FAITHFUL, *columns(teaching(folder)), verbose=False).to_frame()
    show(frame[["leakage_auc", "leakage_bound", "fitted_leakage_auc"]])
    margins = frame["leakage_bound"] - frame["leakage_auc"]
    at_most("Bound less estimate, whole corpus", margins.max(), 0.05)


def minilm(folder: Path) -> None:
    """The attacker on MiniLM's vectors beside the strongest default one, on the same halves."""
    table = teaching(folder)
    codes = pd.factorize(table["group"])[0]
    train, test = stratified_folds(codes, None, 2, 0)[0]
    versions = {"full text": table["text"]}
    for rule in ("paper", "balanced", "faithful"):
        fairsum = FairSumTransformer(selection=rule, random_state=0)
        versions[rule] = fairsum.fit(*columns(table.iloc[train])).transform(table["text"])
    meaning, schemes = MeaningAttacker("minilm"), held_out_schemes((train, test), codes, None, 0)
    rows = {}
    for name, texts in versions.items():
        bags = Bags(list(texts))
        teams = ([meaning(bags)], default_attackers(bags, 0))
        best = (Exposure([attack(team, codes, schemes)], codes).strongest()[1][0] for team in teams)
        rows[name] = [mean_auc(codes[test], scores) for scores in best]
    show(pd.DataFrame(rows, ["MiniLM", "default attackers"]).T)


def time(folder: Path) -> None:
    setup = f"""
        from pathlib import Path
        from corpora import columns, teaching
        from skfairsum import FairSumTransformer
        from skfairsum.evaluation import audit
        data = columns(teaching(Path({str(folder)!r})))
    """
    call = "audit(FairSumTransformer(selection={!r}, random_state=0), *data, verbose=False)"
    (then,) = timed(setup, call.format("balanced"), release=True, repeats=1)
    (now,) = timed(setup, call.format("faithful"), repeats=1)
    print(f"The release's balanced rule: {then:.0f} s. The faithful rule: {now:.0f} s.")
    at_most("The whole teaching corpus, against the release", now / then, 2)


if __name__ == "__main__":
    run(__doc__, coverage, steadiness, tightness, minilm, time)
