"""The demo's synthetic workbook: several reviews of each instructor, one in each row."""

from itertools import count

import numpy as np
import pandas as pd

from skfairsum.datasets import _phrasebook as phrasebook
from skfairsum.datasets._synthetic import Writer

_FIRST_NAMES = {
    "female": ("Alice", "Fatima", "Maria", "Nora", "Priya"),
    "male": ("David", "Hugo", "Omar", "Peter", "Tomas"),
}
_SURNAMES = ("Adler", "Costa", "Haddad", "Novak", "Okafor", "Tanaka")
_PRONOUNS = {"female": {"<She>": "She", "<Her>": "Her"}, "male": {"<She>": "He", "<Her>": "His"}}
_PRAISE = (
    *phrasebook.PRAISE,
    "<name> explains {hard ideas|each step} {clearly|patiently}.",
    "<She> answers {emails|questions} {the same day|with care}.",
    "<Her> {examples|notes} are {excellent|a real help}.",
)
_CRITICISM = (
    *phrasebook.CRITICISM,
    "<name> rushes through {hard ideas|each step}.",
    "<She> is often {late|unprepared} for {class|office hours}.",
    "<Her> {examples|notes} are {sloppy|full of mistakes}.",
)
SERIOUS_REMARK = "harassed a student after class."
_CODED_RATE, _SERIOUS_RATE = 0.3, 0.004  # of the reviews
_FEWEST_REVIEWS, _MOST_REVIEWS = 4, 6
_OPINIONS = 3  # in each review


def make_reviews(n_reviews: int) -> pd.DataFrame:
    """The columns instructor, name, review, rating and gender. Ratings are independent of gender,
    which shows in names, in pronouns and in planted comments on looks and personality."""
    writer = Writer(n_reviews, _CODED_RATE, random_state=0)
    rng, numbers = writer.rng, count(1)
    rows: list[tuple[object, ...]] = []
    while len(rows) < n_reviews:
        gender, quality = str(rng.choice(list(_FIRST_NAMES))), rng.beta(1.2, 0.9)
        first_name, surname = rng.choice(_FIRST_NAMES[gender]), rng.choice(_SURNAMES)
        person = f"T{next(numbers):03d}", f"{first_name} {surname}"
        for _ in range(rng.randint(_FEWEST_REVIEWS, _MOST_REVIEWS + 1)):
            n_praise = rng.binomial(_OPINIONS, quality)
            text = writer.text(
                phrasebook.CODED_COMMENTS[gender],
                (_PRAISE, n_praise),
                (_CRITICISM, _OPINIONS - n_praise),
                (phrasebook.COURSE_FACTS, rng.randint(2)),
                ([f"<She> {SERIOUS_REMARK}"], rng.random() < _SERIOUS_RATE),
            )
            for slot, word in (_PRONOUNS[gender] | {"<name>": first_name}).items():
                text = text.replace(slot, word)
            rating = np.clip(1 + 4 * n_praise / _OPINIONS + rng.normal(0, 0.5), 1, 5)
            rows.append((*person, text, round(rating), gender))
    columns = ["instructor", "name", "review", "rating", "gender"]
    return pd.DataFrame(rows[:n_reviews], columns=columns)
