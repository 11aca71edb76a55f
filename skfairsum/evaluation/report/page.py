"""An audit as one self-contained HTML page. In its tables, a cell's second line is its note."""

import base64
import io
from collections.abc import Iterable, Iterator, Mapping
from difflib import SequenceMatcher
from typing import Any

import numpy as np
import pandas as pd

from skfairsum._core.html import render
from skfairsum.evaluation._verdict import Comparison, Finding
from skfairsum.evaluation.report.answers import Wording
from skfairsum.evaluation.report.labels import LABELS, number
from skfairsum.evaluation.report.plots import AuditDisplay
from skfairsum.review.explanation import Explanation

_FEWEST_LISTED, _MOST_LISTED = 10, 25
_ACTIONS = {"keep": "always kept", "drop": "always dropped", "mask": "always masked"}


def page_of(
    frame: pd.DataFrame,
    findings: Mapping[str, Finding],
    provenance: Mapping[str, Any],
    with_samples: bool,
) -> str:
    """Without samples the page quotes no text and names no subject."""
    shows_tone = any(finding.verdict.shows_tone for finding in findings.values())
    parts = {
        name: {
            "verdict": finding.verdict,
            "found": finding.comparison,
            "answers": Wording(finding, provenance).answers(),
            "groups": _groups(finding.comparison, shows_tone),
            "criteria": _criteria(finding),
            "subjects": _subjects(finding) if with_samples else [],
            "dropped": _phrases(finding.dropped, "In texts", "Gone from"),
            "revealing": _phrases(finding.revealing, "Group", "In that group", "In the others"),
            "samples": _samples(finding.samples) if with_samples and finding.samples else [],
        }
        for name, finding in findings.items()
    }
    details = {"figures": _figures(frame, shows_tone), "plots": _plots(frame.drop("Empty"))}
    return render("evaluation/report/page.html", parts=parts, **details, **provenance)


def _figures(frame: pd.DataFrame, shows_tone: bool) -> pd.DataFrame:
    def cell(row: Mapping[str, float], name: str) -> str:
        low, high = (row.get(f"{name}_{end}", 0) for end in ("low", "high"))
        # Leakage has one upper limit, the bound, which has its own row.
        shown = low < high and "leakage_auc" not in name
        return number(name, row[name]) + f"\n{number(name, low)}–{number(name, high)}" * shown

    names, rows = _labelled(frame, shows_tone), frame.to_dict("index")
    cells = {setting: [cell(row, name) for name in names] for setting, row in rows.items()}
    return pd.DataFrame(cells, pd.Index([LABELS[name] for name in names], name="Figure"))


def _groups(found: Comparison, shows_tone: bool) -> pd.DataFrame:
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


def _criteria(finding: Finding) -> pd.DataFrame:
    hits, actions = finding.comparison.cut.hits, finding.verdict.criteria or {}
    hits.insert(0, "All", hits.sum(axis=1), allow_duplicates=True)
    labels = {name: f"{name} ({_ACTIONS[action]})" for name, action in actions.items()}
    return hits.rename(labels).map("{:,.0f}".format).rename_axis("Criterion")


def _subjects(finding: Finding) -> pd.DataFrame:
    """The poorly represented and, if they are few, the next furthest in tone."""
    poor, furthest = finding.poorly_represented, finding.comparison.cut.least_faithful
    others = furthest[~furthest.index.isin(poor.index) & finding.verdict.shows_tone]
    names = ["tone_error", "parts_quoted", "words_kept"]
    rows = {
        str(subject): [mark, *(number(name, row[name]) for name in names)]
        for mark, table in (("Poorly", poor), ("Within limits", others))
        for subject, row in table.iterrows()
    }
    table = pd.DataFrame.from_dict(rows, "index", columns=["Represented", *map(LABELS.get, names)])
    table = table[: np.clip(len(poor), _FEWEST_LISTED, _MOST_LISTED)].rename_axis("Subject")
    return table.iloc[:, 1:] if finding.verdict.poorly_represented is None else table


def _phrases(table: pd.DataFrame, *headings: str) -> pd.DataFrame:
    cells = table.drop(columns="dropped_from", errors="ignore").set_index("phrase")
    cells = cells.set_axis(headings, axis=1).rename_axis("Phrase")
    return cells.map(lambda cell: f"{cell:.1%}" if isinstance(cell, float) else str(cell))


def _plots(frame: pd.DataFrame) -> list[str]:
    """A picture for each panel, so that they can stack on a narrow screen."""
    from matplotlib.figure import Figure  # slow to import

    size = (4.6, 1.35 + 0.45 * len(frame))
    figures = [Figure(size, layout="constrained") for _ in range(2)]  # pyplot would keep them
    AuditDisplay(frame).plot([figure.subplots() for figure in figures])
    pictures = []
    for figure in figures:
        figure.savefig(buffer := io.BytesIO(), format="png", dpi=180, metadata={"Software": None})
        pictures.append(base64.b64encode(buffer.getvalue()).decode())
    return pictures


def _samples(explanation: Explanation) -> list[tuple[str, list[tuple[str, str]]]]:
    """Each summary, with its text in pieces that are "cut", "replaced" or the "same"."""
    table = explanation.to_frame()
    return [
        (explanation.summaries[at], [*_pieces(text, table[table["document"] == at])])
        for at, text in enumerate(explanation.texts)
    ]


def _pieces(text: str, sentences: pd.DataFrame) -> Iterator[tuple[str, str]]:
    at = 0
    for row in sentences.itertuples():
        yield "same", text[at : row.start]
        words, at = text[row.start : row.end].split(" "), row.end
        shown, gone = (row.sentence.split(" "), "replaced") if row.kept else ([], "cut")
        for kind, start, end, _, _ in SequenceMatcher(None, words, shown).get_opcodes():
            if start < end:
                yield "same" if kind == "equal" else gone, " ".join(words[start:end])
                yield "same", " " * (end < len(words))
    yield "same", text[at:]
