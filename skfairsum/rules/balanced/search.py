"""Find, for each text, a summary whose evidence for the group cancels out.

A summary of n sentences costs

    |sum of group evidence|^2 / n  +  |drift of the decision from its goal|^2
        +  (its length less the wanted length)^2  -  sum of values

and an empty one costs extra. The search drops or restores one sentence at a time, in all texts
at once, for as long as that lowers the cost.
"""

from dataclasses import dataclass

import numpy as np

from skfairsum._core.ragged import Ragged
from skfairsum.rules.balanced.settings import BalancedSettings


@dataclass(frozen=True, eq=False)
class Search:
    """All evidence is already weighted, and has a row for each sentence."""

    settings: BalancedSettings
    layout: Ragged
    group: np.ndarray
    decision: np.ndarray
    length: np.ndarray
    value: np.ndarray
    usual: np.ndarray  # what the decision probe says of the average summary
    goal: np.ndarray  # for each text, how far from `usual` its summary should be
    wanted_length: np.ndarray  # for each text

    def descend(self, start: np.ndarray) -> np.ndarray:
        """Which sentences to keep."""
        kept = start.copy()
        parts = (np.ones((len(kept), 1)), self.length[:, None], self.group, self.decision)
        sums = [self.layout.sum(part * kept[:, None]) for part in parts]
        texts = np.arange(len(self.layout))
        while len(texts):
            layout, items = self.layout.take(texts)
            owner, sign = texts[layout.owner], np.where(kept[items], -1, 1).astype(np.int8)
            now = self._cost(texts, *(total[texts] for total in sums))
            moved = [t[owner] + sign[:, None] * p[items] for t, p in zip(sums, parts, strict=True)]
            gain = now[layout.owner] - self._cost(owner, *moved) + sign * self.value[items]
            best = np.flatnonzero(
                (gain == layout.max(gain)[layout.owner]) & (gain > self.settings.least_gain)
            )
            texts, first = np.unique(owner[best], return_index=True)
            kept[items[best[first]]] ^= True
            for total, candidates in zip(sums, moved, strict=True):
                total[texts] = candidates[best[first]]
        return kept

    def _cost(self, texts: np.ndarray, *sums: np.ndarray) -> np.ndarray:
        count, length, group, decision = sums
        size, goal = np.maximum(count, 1), self.goal[texts]
        drift = decision / np.sqrt(size) - self.usual - goal
        drift[drift * goal > 0] *= self.settings.overshoot
        surplus = length[:, 0] - self.wanted_length[texts]
        cost = _squares(group) / size[:, 0] + _squares(drift) + np.square(surplus)
        return cost + self.settings.empty_cost * (count[:, 0] == 0)


def _squares(rows: np.ndarray) -> np.ndarray:
    return np.einsum("ij,ij->i", rows, rows)
