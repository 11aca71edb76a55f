"""What an audit returns: its tables, its verdict in words, its page and its JSON."""

import html
import json
import os
from collections.abc import Callable
from typing import Any

import pandas as pd

from skfairsum._core.docstrings import documented_like
from skfairsum._core.outputs import write_text
from skfairsum.evaluation._measurement import Measurement, frame_of, tabulate
from skfairsum.evaluation._verdict import Finding
from skfairsum.evaluation.report.answers import Wording
from skfairsum.evaluation.report.page import page_of
from skfairsum.evaluation.report.plots import AuditDisplay
from skfairsum.evaluation.report.provenance import plain
from skfairsum.io.upgrade import Upgraded


class AuditReport(Upgraded):
    """The result of :func:`audit`. Figures are from the test rows, pooled over the splits.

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
        self._measurements, self._findings, self._provenance = measurements, findings, provenance
        self.verdict = "\n\n".join(
            "\n- ".join([f"{name}: {verdict['headline']}", *verdict["details"]])
            for name, verdict in self._verdicts().items()
        )

    def to_frame(self) -> pd.DataFrame:
        """Give the figures of each setting.

        Returns
        -------
        DataFrame
            Indexed by setting, with ``micro_f1`` and ``macro_f1`` or ``mae``; ``leakage_auc``,
            ``leakage_micro_f1``, ``leakage_macro_f1``, ``leakage_bound`` and
            ``fitted_leakage_auc``; the gaps; ``words_kept``, ``empty_summaries``,
            ``length_spread``, ``parts_quoted``, ``tone_error``, ``worst_tone_error``,
            ``dangling``, and ``hits (name)`` for each criterion. All but the bound have a
            ``_low`` and a ``_high`` column, the ends of a 95% bootstrap interval. With three
            groups or more ``leakage_auc`` is their mean, while ``leakage_bound``,
            ``worst_leakage_auc`` and ``worst_fitted_leakage_auc`` are of the most exposed one.
        """
        return frame_of(self._measurements, "setting")

    def changes(self) -> pd.DataFrame:
        """Give each figure's change from the full text.

        Returns
        -------
        DataFrame
            Shaped like :meth:`to_frame`: each setting's figure less that of Full, with the
            ``_low`` and ``_high`` ends of its paired 95% interval. A change whose interval holds
            0 cannot be told from noise.
        """
        full = self._measurements["Full"].figures
        changes = {
            setting: {name: m.figures[name] - full[name] for name in full}
            for setting, m in self._measurements.items()
            if setting not in ("Empty", "Full")
        }
        return tabulate(changes, "setting")

    def by_group(self) -> pd.DataFrame:
        """Show how each group was cut and how it fared.

        Returns
        -------
        DataFrame
            Indexed by setting and group, with ``size``, ``error`` (the MAE, or the share of
            wrong decisions), ``leakage_auc`` and ``leakage_bound`` against the other groups,
            and the figures of length and fidelity. Ratings add
            ``mean_rating`` and ``mean_prediction``; classes with a passing label add
            ``selection_rate``, ``false_pass_rate`` and ``false_fail_rate``.
        """
        return pd.concat({k: m.by_group for k, m in self._measurements.items()}, names=["setting"])

    def least_faithful(self) -> pd.DataFrame:
        """List the ten subjects whose summaries are furthest in tone from their texts.

        Returns
        -------
        DataFrame
            With ``setting``, ``subject`` (from ``groups``, or else the text's label or position
            in ``X``), ``group``, ``tone_error``, ``parts_quoted`` and ``words_kept``.
        """
        return self._stacked(lambda found: found.comparison.cut.least_faithful.reset_index())

    def dropped_phrases(self) -> pd.DataFrame:
        """List the phrases that are dropped most, for how common they are.

        Returns
        -------
        DataFrame
            With ``setting``, ``phrase``, ``texts`` (how many have it), ``dropped_from`` (how
            many of their summaries do not) and ``share``.
        """
        return self._stacked(lambda finding: finding.dropped)

    def revealing_phrases(self) -> pd.DataFrame:
        """List the phrases that are clearly commoner in one group's summaries than in the rest.

        Returns
        -------
        DataFrame
            With ``setting``, ``group``, ``phrase``, ``share_in_group`` and ``share_in_others``.
        """
        return self._stacked(lambda finding: finding.revealing)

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
        return AuditDisplay(self.to_frame().drop("Empty")).plot(ax)

    def to_html(self, path: str | os.PathLike[str] | None = None, *, samples: bool = True) -> str:
        """Make one self-contained page for a reviewer.

        Parameters
        ----------
        path : str or path, default=None
            Where to write it too.
        samples : bool, default=True
            Whether to show some summaries beside their original texts, and to name the least
            faithfully summarized subjects. The page then opens with a warning. Without them it
            quotes only phrases of one or two words that 5 or more texts share.

        Returns
        -------
        str
            The page.
        """
        return _written(page_of(self.to_frame(), self._findings, self._provenance, samples), path)

    @documented_like(to_html)
    def to_json(self, path: str | os.PathLike[str] | None = None) -> str:
        """Give all that the page holds, except the sample texts, as JSON.

        Returns
        -------
        str
            The document. Each of its ``verdicts`` has an ``outcome``: ``"no_leak"``,
            ``"too_small"``, ``"reduced_to_chance"``, ``"reduced"``, ``"not_reduced"`` or
            ``"increased"``. An undefined figure is null.
        """
        poor = self._stacked(lambda finding: finding.poorly_represented.reset_index())
        document = {
            "verdicts": self._verdicts(),
            "controls": {name: f.controls for name, f in self._findings.items()},
            "figures": self.to_frame().to_dict("index"),
            "changes": self.changes().to_dict("index"),
            "strongest_attackers": {name: m.attacker for name, m in self._measurements.items()},
            "by_group": self.by_group().reset_index().to_dict("records"),
            # A report is handed on, so it must not say which group a person is in.
            "least_faithful": self.least_faithful().drop(columns="group").to_dict("records"),
            "poorly_represented": poor.to_dict("records"),
            "dropped_phrases": self.dropped_phrases().to_dict("records"),
            "revealing_phrases": self.revealing_phrases().to_dict("records"),
        }
        return _written(json.dumps(plain(document) | self._provenance, indent=1), path)

    def _verdicts(self) -> dict[str, dict[str, Any]]:
        return {
            name: vars(finding.verdict) | Wording(finding, self._provenance).as_text()
            for name, finding in self._findings.items()
        }

    def _stacked(self, table_of: Callable[[Finding], pd.DataFrame]) -> pd.DataFrame:
        tables = {name: table_of(finding) for name, finding in self._findings.items()}
        filled = {name: table for name, table in tables.items() if len(table)} or tables
        return pd.concat(filled, names=["setting"]).reset_index("setting").reset_index(drop=True)

    def __repr__(self) -> str:
        return self.verdict

    def _repr_html_(self) -> str:
        page = html.escape(self.to_html())
        return f'<iframe sandbox srcdoc="{page}" style="width:100%;height:40em;border:0"></iframe>'


def _written(text: str, path: str | os.PathLike[str] | None) -> str:
    if path is not None:
        write_text(path, text)
    return text
