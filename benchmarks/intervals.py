"""How often the audit's 95% intervals for a gap, and for its change, cover the truth."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from harness import at_least, run, show

from skfairsum.evaluation._bootstrap import Estimate, Gap, resample, resampled_rates
from skfairsum.metrics._gaps import rates

N_CORPORA = 300


@dataclass(frozen=True)
class World:
    """Synthetic decisions, and two models' predictions of them."""

    gap: str = "demographic_parity"
    n_subjects: int = 600
    texts_each: int = 1  # a subject's texts mostly fare alike
    rate: float = 0.5  # of predicted passes, or the mean error, in the least favoured group
    imbalance: float = 1  # the largest group's size over the smallest's

    def draw(self, n_groups: int, gaps: tuple[float, ...], seed: int) -> list[Estimate]:
        """An estimate for each true gap. The groups' rates are evenly spread over it."""
        rng = np.random.default_rng(seed)
        subjects = np.arange(self.n_subjects).repeat(self.texts_each)
        shares = np.geomspace(1, self.imbalance, n_groups)
        codes = rng.choice(n_groups, self.n_subjects, p=shares / shares.sum())[subjects]
        true, shared = rng.integers(2, size=len(codes)), rng.random(self.n_subjects)[subjects]
        weights = resample(subjects, np.ones(len(codes), bool), seed)
        estimates = []
        for gap in gaps:
            luck = np.where(rng.random(len(codes)) < 0.8, shared, rng.random(len(codes)))
            rate = self.rate + np.linspace(0, gap, n_groups)[codes]
            predicted = true - rate * np.log(luck) if self.gap == "mae" else 1 * (luck < rate)
            found = rates(self.gap, true, predicted)
            members = np.eye(n_groups)[codes]
            tables = [resampled_rates(r, members, subjects, weights, seed) for r in found]
            estimates.append(Gap.of(tables, np.inf))
        return estimates


WORLDS = {
    "parity": World(),
    "parity, 120 texts": World(n_subjects=120),
    "parity, rare passes": World(rate=0.05),
    "parity, unequal groups": World(imbalance=10),
    "parity, 4 texts a subject": World(n_subjects=150, texts_each=4),
    "equalized odds": World("equalized_odds"),
    "MAE": World("mae"),
}


def coverage(_: Path) -> None:
    rows = {}
    for (name, world), n_groups in product(WORLDS.items(), (2, 4, 8)):
        covered = []
        for seed in range(N_CORPORA):
            none, again, some = world.draw(n_groups, (0, 0, 0.15), seed)
            cases = {
                "no gap": (none, 0),
                "gap of 0.15": (some, 0.15),
                "no change": (again - none, 0),
                "change of 0.15": (some - none, 0.15),
            }
            found = {case: e.low <= truth <= e.high for case, (e, truth) in cases.items()}
            covered.append(found | {"width": some.high - some.low})
        rows[name, n_groups] = pd.DataFrame(covered).mean()
    show(table := pd.DataFrame(rows).T)
    at_least("Lowest coverage of a gap", table[["no gap", "gap of 0.15"]].min(axis=None), 0.92)
    at_least("Lowest coverage of a change", table.filter(like="change").min(axis=None), 0.92)


if __name__ == "__main__":
    run(__doc__, coverage)
