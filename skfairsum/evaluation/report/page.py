"""An audit as one self-contained HTML page."""

import base64
import io
from collections.abc import Iterator, Mapping
from difflib import SequenceMatcher
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from skfairsum._core.html import render
from skfairsum.evaluation.report import tables
from skfairsum.evaluation.report.answers import Wording
from skfairsum.evaluation.report.plots import AuditDisplay
from skfairsum.evaluation.report.verdict import Finding
from skfairsum.review.explanation import Explanation


def page_of(
    frame: pd.DataFrame,
    findings: Mapping[str, Finding],
    provenance: Mapping[str, Any],
    with_samples: bool,
) -> str:
    """Without samples the page quotes no text and names no subject."""
    shows_tone = any(finding.verdict.shows_tone for finding in findings.values())
    parts = {}
    for name, finding in findings.items():
        found, verdict = finding.comparison, finding.verdict
        subjects = tables.subjects(finding.poorly_represented, found.cut.least_faithful, verdict)
        parts[name] = {
            "verdict": verdict,
            "found": found,
            "answers": Wording(finding, provenance).answers(),
            "groups": tables.groups(found, shows_tone),
            "criteria": tables.criteria(found.cut.by_group, verdict.criteria),
            "subjects": subjects if with_samples else [],
            "dropped": tables.phrases(
                finding.dropped.drop(columns="dropped_from"), ["In texts", "Gone from"]
            ),
            "revealing": tables.phrases(
                finding.revealing, ["Group", "In that group", "In the others"]
            ),
            "samples": _samples(finding.samples) if with_samples and finding.samples else [],
        }
    return render(
        "evaluation/report/page.html",
        **provenance,
        parts=parts,
        figures=tables.figures(frame, shows_tone),
        plots=_plots(frame.drop("Empty")),
    )


def _plots(frame: pd.DataFrame) -> list[str]:
    """A picture for each panel, so that they can stack on a narrow screen."""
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
        (explanation.summaries[number], [*_pieces(text, table[table["document"] == number])])
        for number, text in enumerate(explanation.texts)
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
