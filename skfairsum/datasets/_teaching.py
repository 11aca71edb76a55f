"""The paper's D2 to D4: teaching reviews, merged by instructor."""

import io
import re
from functools import partial

import pandas as pd
from sklearn.utils import Bunch

from skfairsum._core.docstrings import documented_like
from skfairsum._core.files import PathLike
from skfairsum._core.validation import check_choice
from skfairsum._scrubber import TextScrubber
from skfairsum.datasets._chicago import fetch_chicago_inspections
from skfairsum.datasets._sources import Downloader, keep_usable, read_source
from skfairsum.io.tables.values import parse_labels, parse_numbers
from skfairsum.scrub import gendered

REVIEWS_URL = (
    "https://data.mendeley.com/public-files/datasets/fvtfjyvw7d/files/"
    "256a4429-4fc3-4872-9a7c-26b44a820a8c/file_downloaded"
)

MIN_REVIEWS = 5
_COLUMNS = ["professor_name", "school_name", "department_name", "star_rating", "comments", "gender"]
_ESCAPE = re.compile(r"""((?:\\x[0-9a-fA-F]{2})+)|\\(['"\\])|(?:\\[nrt])+""")
_PRONOUNS = {
    "female": r"(?i)\b(?:she|her|hers|herself)\b",
    "male": r"(?i)\b(?:he|him|his|himself)\b",
}
# Fields in which women's and men's shares of US bachelor's degrees differed by 20 points or more
# (NCES, The Condition of Education 2008, table 27-1). The paper adds philosophy.
FIELDS = {
    "female-dominated": re.compile(
        r"health|nursing|education|psycholog|english|communication|journalism|biolog"
        r"|(?<!liberal )(?<!culinary )\barts?\b|music|theat(?:er|re)|dance",
        re.IGNORECASE,
    ),
    "male-dominated": re.compile(r"comput|engineering|philosophy", re.IGNORECASE),
}
# The paper takes out pronouns and names, and leaves other gendered words in.
PRONOUNS_AND_TITLES = [
    *("he", "she", "he's", "she's", "hes", "shes", "he'll", "she'll", "he'd", "she'd"),
    *("himself", "herself"),
    *sorted(gendered.OBJECT_OR_POSSESSIVE),
    *("mr", "mrs", "ms"),
]


@documented_like(fetch_chicago_inspections)
def fetch_teaching_evaluations(
    *,
    fields: str = "all",
    scrub: bool = True,
    data_home: PathLike | None = None,
    reviews_file: PathLike | None = None,
    download_if_missing: bool = True,
    n_retries: int = 3,
    delay: float = 1.0,
) -> Bunch:
    """Load RateMyProfessors reviews, merged by instructor: the paper's D2, D3 and D4.

    Students wrote the reviews and gave the ratings; J. He collected them
    (doi:10.17632/fvtfjyvw7d, CC BY 4.0). Instructors with fewer than 5 reviews are left out.
    Where the file gives no gender, the reviews' pronouns do. The live source has not been
    tried, only a local stand-in.

    Parameters
    ----------
    fields : {"all", "female-dominated", "male-dominated"}, default="all"
        D2, D3 or D4: every department, or those whose graduates are mostly women or mostly men.
    scrub : bool, default=True
        Whether to delete pronouns and the instructor's name, as the paper does.
    reviews_file : str or path, default=None
        Your copy of He's table.

    Returns
    -------
    Bunch
        With ``data`` (an instructor's reviews, one a line), ``target`` (the mean rating),
        ``sensitive_features`` (``"female"`` or ``"male"``), ``frame``, and ``left_out``, which
        counts the unusable instructors by cause.
    """
    check_choice("fields", fields, ("all", *FIELDS))
    downloader = Downloader(data_home, download_if_missing, n_retries, delay)
    download = partial(downloader.get, REVIEWS_URL, _check_reply)
    path = downloader.file("reviews_file", reviews_file, "teaching_reviews.csv", download)
    reviews = read_source(path, _COLUMNS).map(_unescaped)
    reviews["star_rating"] = parse_numbers(reviews["star_rating"], "star_rating")
    for name in ("professor_name", "school_name"):
        reviews[name] = [label or "" for label in parse_labels(reviews[name])]
    has_text = ~reviews["comments"].str.lower().isin(["", "no comments"])
    frame = (
        reviews[has_text & (reviews["professor_name"] != "")]
        .groupby(["professor_name", "school_name"], as_index=False)
        .agg(
            department=("department_name", "first"),
            text=("comments", "\n".join),
            n_reviews=("comments", "size"),
            rating=("star_rating", "mean"),
            gender=("gender", list),
        )
    )
    frame["gender"] = list(map(_gender, frame["gender"], frame["text"]))
    frame, left_out = keep_usable(
        frame,
        {
            f"fewer than {MIN_REVIEWS} reviews": frame["n_reviews"] < MIN_REVIEWS,
            "no rating": frame["rating"].isna(),
            "no gender": frame["gender"] == "",
            "another field": ~in_fields(frame["department"], fields),
        },
    )
    frame = frame.reset_index(drop=True)
    if scrub:
        columns = {"text_column": "text", "name_column": "professor_name"}
        frame = TextScrubber(mode="delete", words=PRONOUNS_AND_TITLES, **columns).transform(frame)
    return Bunch(
        data=frame["text"],
        target=frame["rating"],
        sensitive_features=frame["gender"],
        frame=frame,
        left_out=left_out,
    )


def in_fields(departments: pd.Series, fields: str) -> pd.Series:
    """Which departments belong to `fields`; one that matches both kinds belongs to neither."""
    if fields == "all":
        return pd.Series(True, departments.index)
    found = pd.DataFrame({k: departments.astype(str).str.contains(v) for k, v in FIELDS.items()})
    return found[fields] & (found.sum(axis=1) == 1)


def _unescaped(cell: str) -> str:
    """He's file holds text as Python prints bytes. Line breaks go: a review is one line."""

    def decoded(escape: re.Match[str]) -> str:
        if escape[1]:
            return bytes.fromhex(escape[1].replace("\\x", "")).decode(errors="replace")
        return escape[2] or " "

    return _ESCAPE.sub(decoded, cell).strip()


def _gender(stated: list[str], text: str) -> str:
    """The one that is stated, or else that of over three quarters of the pronouns, or else ""."""
    if len(named := set(map(str.lower, stated)) & set(_PRONOUNS)) == 1:
        return named.pop()
    counts = {name: len(re.findall(words, text)) for name, words in _PRONOUNS.items()}
    return "".join(name for name, count in counts.items() if count > 0.75 * sum(counts.values()))


def _check_reply(content: bytes) -> None:
    table = pd.read_csv(io.BytesIO(content), dtype=str, usecols=_COLUMNS, encoding_errors="replace")
    if table.empty:
        raise ValueError("the reply has no reviews")
    # A whole file may lack its last line break, but not the cells of its last row.
    if not content.endswith(b"\n") and pd.isna(table["gender"].iloc[-1]):
        raise ValueError("the reply stops in the middle of a row")
