"""Synthetic corpora for examples and tests, and fetchers of the paper's real ones."""

from skfairsum.datasets._chicago import fetch_chicago_inspections
from skfairsum.datasets._synthetic import make_evaluations, make_inspections
from skfairsum.datasets._teaching import fetch_teaching_evaluations

__all__ = [
    "fetch_chicago_inspections",
    "fetch_teaching_evaluations",
    "make_evaluations",
    "make_inspections",
]
