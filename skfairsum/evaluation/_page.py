"""An audit as one self-contained HTML page."""

from __future__ import annotations

import base64
import io
from importlib.resources import files
from typing import TYPE_CHECKING

from jinja2 import Environment, StrictUndefined
from matplotlib.figure import Figure

from skfairsum.evaluation._labels import LABELS

if TYPE_CHECKING:
    from skfairsum.evaluation._report import AuditReport


def render(report: AuditReport, samples: bool) -> str:
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters["number"] = lambda x: f"{x:.3f}" if x == x else "undefined"
    environment.filters["percent"] = lambda x: f"{x:.0%}" if x == x else "undefined"
    template = files(__package__).joinpath("page.html").read_text(encoding="utf-8")
    return environment.from_string(template).render(
        measurements=report._measurements,
        findings=report._findings,
        labels=LABELS,
        plots=_plots(report),
        samples=samples,
        **report._provenance,
    )


def _plots(report: AuditReport) -> list[str]:
    """A picture for each panel, so that they can stack on a narrow screen."""
    size = (4.6, 0.9 + 0.45 * len(report._measurements))
    figures = [Figure(size, layout="constrained") for _ in range(2)]  # pyplot would keep them
    report.plot([figure.subplots() for figure in figures])
    pictures = []
    for figure in figures:
        figure.savefig(buffer := io.BytesIO(), format="png", dpi=180, metadata={"Software": None})
        pictures.append(base64.b64encode(buffer.getvalue()).decode())
    return pictures
