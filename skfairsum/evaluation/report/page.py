"""An audit as one self-contained HTML page."""

from __future__ import annotations

import base64
import io
from collections.abc import Mapping
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from skfairsum._core.html import render
from skfairsum.evaluation.report.labels import LABELS
from skfairsum.evaluation.report.plots import AuditDisplay


def page_of(document: Mapping[str, Any], samples: Mapping[str, str] | None) -> str:
    """`document` is what the JSON holds. `samples` has each summarizer's fragment of HTML;
    without it the page quotes no text and names no subject."""
    plots = _plots(pd.DataFrame(document["figures"]).T.drop("Empty"))
    return render(
        "evaluation/report/page.html", **document, labels=LABELS, plots=plots, samples=samples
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
