"""What an audit returns."""

from __future__ import annotations

import html
import json
import math
import os
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from skfairsum._core.files import atomic
from skfairsum.evaluation._trial import Measurement, tabulate
from skfairsum.evaluation._verdict import Verdict
from skfairsum.review.explanation import Explanation

if TYPE_CHECKING:
    from skfairsum.evaluation._plots import AuditDisplay


@dataclass(frozen=True, eq=False)
class Finding:
    """All that concerns one summarizer."""

    summarizer: Any
    verdict: Verdict
    dropped: pd.DataFrame
    revealing: pd.DataFrame
    samples: Explanation | None


class AuditReport:
    """The result of :func:`audit`. All figures are from the test rows.

    Attributes
    ----------
    verdict : str
        What was found, in plain words. ``print(report)`` shows it.
    """

    def __init__(
        self,
        measurements: dict[str, Measurement],
        findings: dict[str, Finding],
        provenance: dict[str, Any],
    ) -> None:
        self._measurements = measurements
        self._findings = findings
        self._provenance = _plain(provenance)
        self.verdict = "\n\n".join(
            "\n- ".join([f"{name}: {finding.verdict.headline}", *finding.verdict.details])
            for name, finding in findings.items()
        )

    def to_frame(self) -> pd.DataFrame:
        """Give the figures of each setting.

        Returns
        -------
        DataFrame
            Indexed by setting, with ``micro_f1`` and ``macro_f1`` or ``mae``, ``leakage_auc``,
            ``leakage_micro_f1``, ``leakage_macro_f1``, the gaps, ``words_kept`` and
            ``empty_summaries``. Each has a ``_low`` and a ``_high`` column, the ends of its
            95% bootstrap interval.
        """
        return tabulate(self._measurements, "setting")

    def by_group(self) -> pd.DataFrame:
        """Show how each group was cut.

        Returns
        -------
        DataFrame
            Indexed by setting and group, with ``size``, ``error`` (the MAE, or the share of
            wrong decisions), ``words_kept`` and ``empty_summaries``.
        """
        return pd.concat({k: m.by_group for k, m in self._measurements.items()}, names=["setting"])

    def dropped_phrases(self) -> pd.DataFrame:
        """List the phrases that are dropped most, for how common they are.

        Returns
        -------
        DataFrame
            With ``setting``, ``phrase``, ``texts`` (how many have it), ``dropped_from`` (how
            many of their summaries do not) and ``share``.
        """
        return _stacked({name: finding.dropped for name, finding in self._findings.items()})

    def revealing_phrases(self) -> pd.DataFrame:
        """List the phrases that are clearly commoner in one group's summaries than in the rest.

        Returns
        -------
        DataFrame
            With ``setting``, ``group``, ``phrase``, ``share_in_group`` and ``share_in_others``.
        """
        return _stacked({name: finding.revealing for name, finding in self._findings.items()})

    def plot(self, ax: Any = None) -> AuditDisplay:
        """Plot each setting's leakage and utility, with their intervals.

        Parameters
        ----------
        ax : sequence of two matplotlib Axes, default=None
            Where to draw; by default, on a new figure.

        Returns
        -------
        Display
            With ``figure_`` and ``ax_``.
        """
        from skfairsum.evaluation._plots import AuditDisplay

        return AuditDisplay(self.to_frame().drop("Empty")).plot(ax)

    def to_html(self, path: str | os.PathLike[str] | None = None, *, samples: bool = True) -> str:
        """Make one self-contained page for a reviewer.

        Parameters
        ----------
        path : str or path, default=None
            Where to write it too.
        samples : bool, default=True
            Whether to show some test texts with their kept and dropped sentences. Without them
            the page quotes only phrases of one or two words that 5 or more texts share.

        Returns
        -------
        str
            The page.
        """
        from skfairsum.evaluation._page import render

        return _written(render(self, samples), path)

    def to_json(self, path: str | os.PathLike[str] | None = None) -> str:
        """Give all that the page holds, except the sample texts, as JSON.

        Parameters
        ----------
        path : str or path, default=None
            Where to write it too.

        Returns
        -------
        str
            The document. Each of its ``verdicts`` has an ``outcome``: ``"no_leak"``,
            ``"too_small"``, ``"reduced_to_chance"``, ``"reduced"``, ``"not_reduced"`` or
            ``"increased"``. An undefined figure is null.
        """
        document = {
            "verdicts": {name: asdict(f.verdict) for name, f in self._findings.items()},
            "figures": self.to_frame().to_dict("index"),
            "strongest_attackers": {name: m.attacker for name, m in self._measurements.items()},
            "by_group": self.by_group().reset_index().to_dict("records"),
            "dropped_phrases": self.dropped_phrases().to_dict("records"),
            "revealing_phrases": self.revealing_phrases().to_dict("records"),
            **self._provenance,
        }
        return _written(json.dumps(_plain(document), indent=1, allow_nan=False), path)

    def __repr__(self) -> str:
        return self.verdict

    def _repr_html_(self) -> str:
        page = html.escape(self.to_html())
        return f'<iframe sandbox srcdoc="{page}" style="width:100%;height:40em;border:0"></iframe>'


def _stacked(tables: dict[str, pd.DataFrame]) -> pd.DataFrame:
    return pd.concat(tables, names=["setting"]).reset_index("setting").reset_index(drop=True)


def _written(text: str, path: str | os.PathLike[str] | None) -> str:
    if path is not None:
        with atomic(path) as scratch:
            scratch.write_text(text, encoding="utf-8", errors="replace")
    return text


def _plain(value: Any) -> Any:
    """As JSON can hold it; anything else by its repr."""
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None
    return value if isinstance(value, str | int | float | None) else repr(value)
