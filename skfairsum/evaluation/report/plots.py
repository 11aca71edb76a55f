"""Plots in scikit-learn's Display style: `plot` draws, and keeps `ax_` and `figure_`."""

import textwrap
from collections.abc import Callable
from typing import Any, Self

import numpy as np
import pandas as pd

from skfairsum.evaluation.report.labels import LABELS, decisive_leakage, number

_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#555555", "#e69f00")
_MARKERS = "os^Dvx"  # so that colour is not the only cue


class _Display:
    _grid: tuple[int, int]
    _size: tuple[float, float]
    _draw: Callable[[], None]

    def __init__(self, frame: pd.DataFrame) -> None:
        self.frame = frame

    def plot(self, ax: Any = None) -> Self:
        n_panels = self._grid[0] * self._grid[1]
        if ax is None:
            import matplotlib.pyplot as plt

            _, ax = plt.subplots(*self._grid, figsize=self._size, layout="constrained")
        self.ax_ = np.ravel(ax)
        if len(self.ax_) != n_panels:
            raise ValueError(f"This plot needs {n_panels} axes, one a panel; got {len(self.ax_)}.")
        self.figure_ = self.ax_[0].figure
        self._draw()
        for axes in self.ax_:
            axes.spines[["top", "right"]].set_visible(False)
        return self

    @property
    def _panels(self) -> dict[str, str]:
        """The figures of leakage and of utility, with their titles."""
        leakage = decisive_leakage(self.frame)
        title = f"{'Leakage' if leakage == 'leakage_auc' else 'Worst leakage'} (AUC)"
        utility, better = ("mae", "lower") if "mae" in self.frame else ("macro_f1", "higher")
        return {
            leakage: f"{title}: lower is better",
            utility: f"{LABELS[utility]}: {better} is better",
        }


class AuditDisplay(_Display):
    """Leakage and utility of each setting."""

    _grid, _size = (1, 2), (9, 3)

    def _draw(self) -> None:
        frame, places = self.frame, np.arange(len(self.frame))
        names = [textwrap.fill(name, 18, max_lines=2, placeholder="…") for name in frame.index]
        for axes, (name, title) in zip(self.ax_, self._panels.items(), strict=True):
            high = frame["leakage_bound" if "leakage" in name else f"{name}_high"]
            arms = [frame[name] - frame[f"{name}_low"], (high - frame[name]).clip(lower=0)]
            axes.errorbar(frame[name], places, xerr=arms, fmt="o", color=_COLOURS[0], capsize=3)
            for place, value in enumerate(frame[name]):
                axes.text(value, place - 0.15, number(name, value), ha="center")
            axes.set_yticks(places, names, parse_math=False)
            axes.set(title=title, ylim=(len(frame) - 0.5, -0.8))
            axes.margins(x=0.1)
        self.ax_[0].set_xlabel("Dotted: chance. A bar ends at the 95% bound.")
        self.ax_[0].axvline(0.5, color="grey", linestyle=":")


class AlphaPathDisplay(_Display):
    """Leakage, utility, gaps and length over alpha, with error bands."""

    _grid, _size = (2, 2), (9, 6.5)

    def _draw(self) -> None:
        frame, gaps = self.frame, [name for name in self.frame if name.endswith("_gap")]
        panels = {title: [name] for name, title in self._panels.items()}
        panels |= {"Gaps between groups": gaps, "Length": ["words_kept", "empty_summaries"]}
        for axes, (title, names) in zip(self.ax_, panels.items(), strict=True):
            for name, color, marker in zip(names, _COLOURS, _MARKERS, strict=False):
                axes.plot(frame.index, frame[name], color=color, marker=marker, label=LABELS[name])
                low, high = frame[f"{name}_low"], frame[f"{name}_high"]
                axes.fill_between(frame.index, low, high, color=color, alpha=0.15, linewidth=0)
            axes.set(title=title, xlabel="alpha")
            if axes is self.ax_[0]:
                axes.axhline(0.5, color="grey", linestyle=":", label="Chance")
            if len(names) > 2:  # a long legend gets a strip of its own above the lines
                bottom, top = axes.get_ylim()
                axes.set_ylim(top=top + 0.35 * (top - bottom))
                axes.legend(fontsize="x-small", frameon=False, loc="upper center", ncols=2)
            else:
                axes.legend(fontsize="small", frameon=False)
