"""What `builtin:people` catches, whether it treats twins alike, and its speed.

python benchmarks/builtin_criteria.py DATA_FOLDER

`labelled` needs remarks.csv.gz in the folder, with the columns sentence and label (serious,
personal, neither or unsure).
"""

from __future__ import annotations

import re
import zlib
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
from corpora import teaching
from harness import at_least, at_most, run, seconds, show

from skfairsum import Redactor
from skfairsum.criteria.file import PEOPLE, read_criteria
from skfairsum.criteria.matching import Criteria, Matches
from skfairsum.criteria.serious import serious_remarks
from skfairsum.encoders import StaticEncoder
from skfairsum.text.sentences import Sentences
from skfairsum.text.spelling import plain_lines
from skfairsum.text.splitting import Splitter

CRITERIA = Criteria.of(**read_criteria(PEOPLE))
CHUNK = 8000  # sentences, about as many as `transform` takes at a time
TWINS = dict(
    pair.split(":")
    for pair in str.split(
        "he:she hes:shes him:her his:her himself:herself man:woman men:women male:female "
        "males:females guy:lady guys:ladies boy:girl boys:girls mr:mrs husband:wife father:mother "
        "dad:mom son:daughter brother:sister boyfriend:girlfriend grandpa:grandma"
    )
)
TWINS |= {twin: word for word, twin in TWINS.items()}


def labelled(folder: Path) -> None:
    """The serious criteria were improved on one half of the sentences, and not on the other."""
    rows = pd.read_csv(folder / "remarks.csv.gz").query("label != 'unsure'")
    matches = _match(plain_lines(rows["sentence"].tolist()))
    held_back = np.array([zlib.crc32(s.encode()) % 2 for s in rows["sentence"]], bool)
    for label, found, targets in [
        ("serious", matches.must_stay, (0.85, 0.0041)),
        ("personal", matches.must_go, (0.91, 0.001)),
    ]:
        right, neither = (
            (rows["label"] == label).to_numpy(),
            (rows["label"] == "neither").to_numpy(),
        )
        table = {
            name: [(right & part).sum(), found[right & part].mean(), found[neither & part].mean()]
            for name, part in {"read": ~held_back, "held back": held_back}.items()
        }
        show(pd.DataFrame(table, index=[label, "recall", "wrong"]).T)
        at_least(f"{label}: recall", found[right].mean(), targets[0])
        at_most(f"{label}: wrong matches", found[neither].mean(), targets[1])


def twins(folder: Path) -> None:
    sentences = _sentences(folder)
    others = [re.sub(r"\w+", _twin, sentence) for sentence in sentences]
    names = _match(sentences).names
    print(f"{len(sentences):,} sentences, of which {pd.notna(names).sum():,} match")
    at_most("twins that match otherwise", (names != _match(others).names).sum(), 0)
    matched = np.flatnonzero(_match(sentences).must_go)
    redactor = Redactor(**read_criteria(PEOPLE))
    cut, twins_cut = (
        redactor.transform([some[at] for at in matched]) for some in (sentences, others)
    )
    print(f"{len(matched):,} have a personal remark, and {np.mean(cut != ''):.0%} keep a piece")
    scrubbed = [Redactor().transform([some[at] for at in matched]) for some in (sentences, others)]
    differ = (cut != twins_cut) & (scrubbed[0] == scrubbed[1])
    at_most("twins that are scrubbed alike and cut otherwise", differ.sum(), 0)


def speed(folder: Path) -> None:
    sentences, encoder = _sentences(folder)[: 8 * CHUNK], StaticEncoder()
    chunks = [sentences[start : start + CHUNK] for start in range(0, len(sentences), CHUNK)]
    jobs = {"encoding": encoder.encode, "serious": serious_remarks, "all criteria": _match}
    times = seconds(*[lambda job=job: [*map(job, chunks)] for job in jobs.values()])
    plain = [criterion.spellings[0] for criterion in (*CRITERIA.keep, *CRITERIA.drop)]
    (slow,) = seconds(lambda: [p.search(s) for p in plain for s in sentences[:1000]], repeats=1)
    each = pd.Series([*np.divide(times, len(sentences)), slow / 1000], [*jobs, "all, by re alone"])
    show((each * 1e6).to_frame("microseconds a sentence"))
    at_least("all criteria, times as fast as re", each.iloc[-1] / each["all criteria"], 20)


def _match(sentences: list[str]) -> Matches:
    return CRITERIA.match(sentences)


def _twin(word: re.Match[str]) -> str:
    twin = TWINS.get(word[0].lower(), word[0])
    return twin[0].upper() + twin[1:] if word[0][0].isupper() else twin


@cache
def _sentences(folder: Path) -> list[str]:
    texts = teaching(folder, pronouns=True)["text"].tolist()
    return Sentences.split(texts, Splitter("en", None)).plain


if __name__ == "__main__":
    run(__doc__, labelled, twins, speed)
