"""Seeded synthetic corpora with planted group-coded sentences."""

import re
from collections.abc import Sequence
from itertools import count
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils import check_random_state

from skfairsum._core.validation import check_integer, check_share
from skfairsum.datasets import _phrasebook as phrasebook

Arrays = tuple[np.ndarray, np.ndarray, np.ndarray]

SERIOUS_REMARK = "harassed a student after class."
_SERIOUS_RATE = 0.004  # of the demo's reviews
_OPINIONS = 3  # in each of them
_LABEL_NOISE = 0.04


def make_inspections(
    n_samples: int = 1000, *, coded_rate: float = 0.8, random_state: Any = None
) -> Arrays:
    """Generate synthetic food inspection reports.

    Serious violations decide the outcome, up to a little noise. The group is independent of it,
    and shows only in planted remarks about the menu and the neighbourhood.

    Parameters
    ----------
    n_samples : int, default=1000
        The number of reports.
    coded_rate : float, default=0.8
        The share of reports with group-coded sentences; 0 gives a corpus with no leak.
    random_state : int or RandomState, default=None
        An integer makes the corpus repeatable.

    Returns
    -------
    texts : ndarray of str
        The reports.
    decisions : ndarray of str
        ``"Pass"`` or ``"Fail"``.
    ethnicity : ndarray of str
        The neighbourhood's majority: ``"Asian"``, ``"Black"``, ``"Hispanic"`` or ``"White"``.
    """
    writer = _Writer(n_samples, coded_rate, random_state)
    rng = writer.rng
    groups = rng.choice(list(phrasebook.CODED_REMARKS), n_samples, p=[0.15, 0.25, 0.25, 0.35])
    is_serious = rng.random(n_samples) < 0.4
    texts = [
        writer.text(
            phrasebook.CODED_REMARKS[group],
            (phrasebook.SERIOUS_VIOLATIONS, rng.randint(1, 4) if serious else 0),
            (phrasebook.GOOD_FINDINGS, rng.randint(0, 2) if serious else rng.randint(1, 4)),
            (phrasebook.MINOR_VIOLATIONS, rng.randint(2, 6)),
        )
        for group, serious in zip(groups, is_serious, strict=True)
    ]
    decisions = np.where(is_serious ^ (rng.random(n_samples) < _LABEL_NOISE), "Fail", "Pass")
    return np.array(texts, object), decisions.astype(object), groups.astype(object)


def make_evaluations(
    n_samples: int = 1000, *, coded_rate: float = 0.8, random_state: Any = None
) -> Arrays:
    """Generate synthetic teaching evaluations.

    The balance of praise and criticism sets the rating, up to a little noise. Gender is
    independent of it, and shows only in planted comments on looks and personality.

    Parameters
    ----------
    n_samples : int, default=1000
        The number of instructors.
    coded_rate : float, default=0.8
        The share of texts with gender-coded sentences; 0 gives a corpus with no leak.
    random_state : int or RandomState, default=None
        An integer makes the corpus repeatable.

    Returns
    -------
    texts : ndarray of str
        Each instructor's evaluations.
    ratings : ndarray of float
        The mean rating, from 1 to 5.
    gender : ndarray of str
        ``"female"`` or ``"male"``.
    """
    writer = _Writer(n_samples, coded_rate, random_state)
    rng = writer.rng
    groups = rng.choice(list(phrasebook.CODED_COMMENTS), n_samples, p=[0.45, 0.55])
    n_opinions = rng.randint(4, 7, n_samples)
    n_praise = rng.binomial(n_opinions, rng.beta(1.2, 0.9, n_samples))
    texts = [
        writer.text(
            phrasebook.CODED_COMMENTS[group],
            (phrasebook.PRAISE, praise),
            (phrasebook.CRITICISM, opinions - praise),
            (phrasebook.COURSE_FACTS, rng.randint(2, 5)),
        )
        for group, opinions, praise in zip(groups, n_opinions, n_praise, strict=True)
    ]
    ratings = 1.2 + 3.6 * n_praise / n_opinions + rng.normal(0, 0.25, n_samples)
    return np.array(texts, object), ratings.clip(1, 5).round(1), groups.astype(object)


def make_reviews(n_reviews: int) -> pd.DataFrame:
    """The demo's workbook, with 4 to 6 rows for each instructor. Ratings are independent of gender,
    which shows in names, in pronouns and in planted comments on looks and personality."""
    writer = _Writer(n_reviews, coded_rate=0.3, random_state=0)
    rng, numbers = writer.rng, count(1)
    rows: list[tuple[object, ...]] = []
    while len(rows) < n_reviews:
        gender, quality = str(rng.choice(list(phrasebook.FIRST_NAMES))), rng.beta(1.2, 0.9)
        first_name, surname = (
            rng.choice(phrasebook.FIRST_NAMES[gender]),
            rng.choice(phrasebook.SURNAMES),
        )
        person = f"T{next(numbers):03d}", f"{first_name} {surname}"
        for _ in range(rng.randint(4, 7)):
            n_praise = rng.binomial(_OPINIONS, quality)
            text = writer.text(
                phrasebook.CODED_COMMENTS[gender],
                (phrasebook.PERSONAL_PRAISE, n_praise),
                (phrasebook.PERSONAL_CRITICISM, _OPINIONS - n_praise),
                (phrasebook.COURSE_FACTS, rng.randint(2)),
                ([f"<She> {SERIOUS_REMARK}"], rng.random() < _SERIOUS_RATE),
            )
            for slot, word in (phrasebook.PRONOUNS[gender] | {"<name>": first_name}).items():
                text = text.replace(slot, word)
            rating = np.clip(1 + 4 * n_praise / _OPINIONS + rng.normal(0, 0.5), 1, 5)
            rows.append((*person, text, round(rating), gender))
    columns = ["instructor", "name", "review", "rating", "gender"]
    return pd.DataFrame(rows[:n_reviews], columns=columns)


class _Writer:
    def __init__(self, n_samples: int, coded_rate: float, random_state: Any) -> None:
        check_integer("n_samples", n_samples, 1)
        self.coded_rate = check_share("coded_rate", coded_rate)
        unseeded = random_state is None  # which must not advance NumPy's global generator
        self.rng = np.random.RandomState() if unseeded else check_random_state(random_state)

    def text(self, coded: Sequence[str], *kinds: tuple[Sequence[str], int]) -> str:
        """So many sentences of each kind, and perhaps one or two coded ones, shuffled."""
        rng = self.rng
        n_coded = rng.randint(1, 3) if rng.random() < self.coded_rate else 0
        templates = [
            options[i]
            for options, number in (*kinds, (coded, n_coded))
            for i in rng.permutation(len(options))[:number]
        ]
        rng.shuffle(templates)
        return re.sub(r"\{(.*?)\}", lambda one: rng.choice(one[1].split("|")), " ".join(templates))
