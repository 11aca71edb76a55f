"""An audit as one self-contained HTML page."""

from __future__ import annotations

import base64
import io
from collections.abc import Mapping
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from skfairsum._core.html import render
from skfairsum.evaluation.report.answers import answers
from skfairsum.evaluation.report.labels import decisive_leakage
from skfairsum.evaluation.report.plots import AuditDisplay
from skfairsum.evaluation.report.samples import samples_of
from skfairsum.evaluation.report.tables import figures_table, shows_tone, tables_of
from skfairsum.review.explanation import Explanation


def page_of(document: Mapping[str, Any], samples: Mapping[str, Explanation | None] | None) -> str:
    """`document` is what the JSON holds. Without `samples`, by summarizer, the page quotes no
    text and names no subject."""
    parts = {}
    for name, verdict in document["verdicts"].items():
        explanation = (samples or {}).get(name)
        parts[name] = {
            "answers": answers(document, name),
            "shows_tone": shows_tone(verdict),
            "tables": tables_of(document, name),
            "samples": [] if explanation is None else samples_of(explanation),
        }
    return render(
        "evaluation/report/page.html",
        **document,
        parts=parts,
        leak=decisive_leakage(document["figures"]["Full"]),
        names_subjects=samples is not None,
        figures_table=figures_table(document),
        plots=_plots(pd.DataFrame(document["figures"]).T.drop("Empty")),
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
