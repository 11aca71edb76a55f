"""Lower a quadratic cost by dropping, restoring and swapping units.

A text costs

    sum of its kept units' prices  +  |start + sum of their effects|^2
        +  for each part, (scale * kept words - goal)^2, and a charge while it is unquoted

Each unit in turn takes its best move, if that gains: to change sides alone, or together with one
of the next `reach` units. So a sweep is linear in a text's length. `_search.c` makes the same
moves, and all numbers lie on a binary grid, so that both add them up without rounding.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from skfairsum._core.ragged import Ragged
from skfairsum._core.runtime import compiled

_GRID = 1024


@dataclass(frozen=True, eq=False)
class Search:
    layout: Ragged  # of the units
    words: np.ndarray
    price: np.ndarray
    effect: np.ndarray  # units x terms
    part: np.ndarray  # each unit's row in `parts`
    parts: np.ndarray  # columns: scale, goal, the words that quote it, the charge
    start: np.ndarray  # texts x terms
    band: np.ndarray  # for each text, the fewest and the most words; no move leads further out

    def descend(self, kept: np.ndarray, fixed: np.ndarray, reach: int, sweeps: int) -> np.ndarray:
        """Which units to keep, starting from `kept`. Those in `fixed` do not move."""
        words, price, effect, parts, start, band = (
            np.round(np.ascontiguousarray(values, float) * _GRID) / _GRID
            for values in (self.words, self.price, self.effect, self.parts, self.start, self.band)
        )
        state = _State(
            kept.copy(),
            start + self.layout.sum(effect * kept[:, None]),
            np.bincount(self.part, words * kept, len(parts)).astype(float),
            self.layout.sum(words * kept),
        )
        problem = (self.layout.counts, words, price, effect, self.part, parts, band, fixed)
        if kernel := compiled("skfairsum.rules.faithful._search"):
            kernel.descend(*problem, *vars(state).values(), effect.shape[1], reach, sweeps)
        else:
            on_grid = Search(self.layout, words, price, effect, self.part, parts, start, band)
            texts = np.arange(len(self.layout))
            for _ in range(sweeps):
                texts = on_grid._sweep(texts, state, fixed, reach)
        return state.kept

    def _sweep(self, texts: np.ndarray, state: _State, fixed: np.ndarray, reach: int) -> np.ndarray:
        """Give each unit its turn, in all texts at once. Returns the texts that changed."""
        changed, counts = np.zeros(len(self.layout), bool), self.layout.counts
        for place in range(counts[texts].max(initial=0)):
            texts = texts[counts[texts] > place]
            size, first = counts[texts, None], self.layout.offsets[texts, None]
            steps = np.arange(min(reach + 1, size.max()))
            unit, others = first + place, first + (place + steps) % size
            sign = np.where(state.kept[unit], -1, 1)
            other_sign = -sign * (steps > 0)  # the first candidate moves the unit alone
            change = self._change(texts, state, unit, sign, others, other_sign)
            is_swap = (state.kept[others] != state.kept[unit]) & (steps < size) & ~fixed[others]
            change[~(is_swap | (steps == 0)) | fixed[unit]] = 0
            rows = np.flatnonzero(change.min(axis=1) < 0)
            best = change[rows].argmin(axis=1)
            self._move(state, texts[rows], unit[rows, 0])
            self._move(state, texts[rows[best > 0]], others[rows, best][best > 0])
            changed[texts[rows]] = True
        return np.flatnonzero(changed)

    def _change(
        self,
        texts: np.ndarray,
        state: _State,
        unit: np.ndarray,
        sign: np.ndarray,
        others: np.ndarray,
        other_sign: np.ndarray,
    ) -> np.ndarray:
        """What each move adds to the cost; 0 for one that is not allowed."""
        terms = state.terms[texts, None]
        moved = terms + sign[..., None] * self.effect[unit]
        moved = moved + other_sign[..., None] * self.effect[others]
        change = np.square(moved).sum(axis=2) - np.square(terms).sum(axis=2)
        change += sign * self.price[unit] + other_sign * self.price[others]

        added, also_added = sign * self.words[unit], other_sign * self.words[others]
        part, other_part = self.part[unit], self.part[others]
        change += self._part_change(part, state.part_words[part], added)
        before = state.part_words[other_part] + added * (other_part == part)
        change += self._part_change(other_part, before, also_added)

        now = state.words[texts, None]
        then = now + added + also_added
        fewest, most = self.band[texts].T[..., None]
        return change * (then >= np.minimum(fewest, now)) * (then <= np.maximum(most, now))

    def _part_change(self, part: np.ndarray, words: np.ndarray, added: np.ndarray) -> np.ndarray:
        scale, goal, enough, charge = np.moveaxis(self.parts[part], -1, 0)
        now, then = (
            (scale * n - goal) ** 2 + charge * (n < enough) for n in (words, words + added)
        )
        return then - now

    def _move(self, state: _State, texts: np.ndarray, units: np.ndarray) -> None:
        sign = np.where(state.kept[units], -1, 1)
        state.kept[units] ^= True
        state.terms[texts] += sign[:, None] * self.effect[units]
        state.part_words[self.part[units]] += sign * self.words[units]
        state.words[texts] += sign * self.words[units]


@dataclass(frozen=True, eq=False)
class _State:
    kept: np.ndarray
    terms: np.ndarray  # texts x terms, before they are squared
    part_words: np.ndarray
    words: np.ndarray
