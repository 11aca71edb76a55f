"""The page's tables, as frames of text. A cell's second line is its note."""

from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd

from skfairsum.evaluation.report.labels import LABELS, number
from skfairsum.evaluation.report.verdict import Comparison, Verdict

_FEWEST_LISTED, _MOST_LISTED = 10, 25
_ACTIONS = {"keep": "always kept", "drop": "always dropped", "mask": "always masked"}


def figures(frame: pd.DataFrame, shows_tone: bool) -> pd.DataFrame:
    def cell(row: Mapping[str, float], name: str) -> str:
        low, high = (row.get(f"{name}_{end}", 0) for end in ("low", "high"))
        # Leakage has one upper limit, the bound, which has its own row.
        shown = low < high and "leakage_auc" not in name
        return number(name, row[name]) + f"\n{number(name, low)}–{number(name, high)}" * shown

    names, rows = _labelled(frame, shows_tone), frame.to_dict("index")
    cells = {setting: [cell(row, name) for name in names] for setting, row in rows.items()}
    return pd.DataFrame(cells, pd.Index([LABELS[name] for name in names], name="Figure"))


def groups(found: Comparison, shows_tone: bool) -> pd.DataFrame:
    own, full = found.cut.by_group, found.full.by_group
    table = pd.DataFrame({LABELS["size"]: own["size"].map("{:,}".format)})
    names = _labelled(own.drop(columns="size"), shows_tone)
    for name in sorted(names, key=lambda name: not name.startswith("leakage")):
        is_compared = name in ("error", "mean_prediction", "leakage_auc") or name.endswith("_rate")
        table[LABELS[name]] = [
            number(name, now) + f"\nfull {number(name, then)}" * is_compared
            for now, then in zip(own[name], full[name], strict=True)
        ]
    return table.rename_axis("Group")


def _labelled(names: Iterable[str], shows_tone: bool) -> list[str]:
    return [name for name in names if name in LABELS and (shows_tone or "tone" not in name)]


def criteria(by_group: pd.DataFrame, actions: Mapping[str, str] | None) -> pd.DataFrame:
    hits = by_group.filter(like="hits (").T.rename(lambda name: name[len("hits (") : -1])
    hits.insert(0, "All", hits.sum(axis=1), allow_duplicates=True)
    labels = {name: f"{name} ({_ACTIONS[action]})" for name, action in (actions or {}).items()}
    return hits.rename(labels).map("{:,.0f}".format).rename_axis("Criterion")


def subjects(poor: pd.DataFrame, furthest: pd.DataFrame, verdict: Verdict) -> pd.DataFrame:
    """The poorly represented and, if they are few, the next furthest in tone."""
    others = furthest[~furthest.index.isin(poor.index) & verdict.shows_tone]
    names = ["tone_error", "parts_quoted", "words_kept"]
    rows = {
        str(subject): [mark, *(number(name, row[name]) for name in names)]
        for mark, table in (("Poorly", poor), ("Within limits", others))
        for subject, row in table.iterrows()
    }
    table = pd.DataFrame.from_dict(rows, "index", columns=["Represented", *map(LABELS.get, names)])
    table = table[: np.clip(len(poor), _FEWEST_LISTED, _MOST_LISTED)].rename_axis("Subject")
    return table.iloc[:, 1:] if verdict.poorly_represented is None else table


def phrases(table: pd.DataFrame, headings: list[str]) -> pd.DataFrame:
    cells = table.set_index("phrase").set_axis(headings, axis=1).rename_axis("Phrase")
    return cells.map(lambda cell: f"{cell:.1%}" if isinstance(cell, float) else str(cell))
