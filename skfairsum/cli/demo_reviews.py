"""The demo's synthetic workbook: several reviews of each instructor, one in each row."""

from __future__ import annotations

import numpy as np
import pandas as pd

from skfairsum.datasets import make_evaluations

_FIRST_NAMES = {
    "female": ("Alice", "Fatima", "Maria", "Nora", "Priya"),
    "male": ("David", "Hugo", "Omar", "Peter", "Tomas"),
}
_SURNAMES = ("Adler", "Costa", "Haddad", "Novak", "Okafor", "Tanaka")
_OPENINGS = {
    "female": ("I had {name} for one term.", "She teaches the second-year course."),
    "male": ("I had {name} for one term.", "He teaches the second-year course."),
}
_ALLEGATION = "Harassed a student after class."
_OPENING_RATE, _ALLEGATION_RATE = 0.3, 0.004
_FEWEST_REVIEWS, _MOST_REVIEWS = 2, 3


def make_reviews(n_reviews: int) -> pd.DataFrame:
    """The columns instructor, name, review, rating and gender."""
    rng = np.random.default_rng(0)
    texts, ratings, genders = make_evaluations(n_reviews, coded_rate=0.6, random_state=0)
    # An instructor's reviews are mostly alike in rating.
    by_rating = np.argsort(ratings + rng.normal(0, 0.7, n_reviews))
    instructors = []
    for gender in _FIRST_NAMES:
        own = by_rating[genders[by_rating] == gender]
        edges = np.cumsum(rng.integers(_FEWEST_REVIEWS, _MOST_REVIEWS + 1, len(own)))
        instructors += np.split(own, edges[edges < len(own)])

    rows = []
    for number, place in enumerate(rng.permutation(len(instructors)), start=1):
        gender = genders[instructors[place][0]]
        first_name, surname = rng.choice(_FIRST_NAMES[gender]), rng.choice(_SURNAMES)
        for review in instructors[place]:
            opening = [rng.choice(_OPENINGS[gender]).format(name=first_name)]
            sentences = [*opening * (rng.random() < _OPENING_RATE), texts[review]]
            sentences += [_ALLEGATION] * (rng.random() < _ALLEGATION_RATE)
            person = f"T{number:03d}", f"{first_name} {surname}"
            rows.append((*person, " ".join(sentences), round(ratings[review]), gender))
    return pd.DataFrame(rows, columns=["instructor", "name", "review", "rating", "gender"])
