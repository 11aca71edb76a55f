"""The scrubber's speed, whether it treats twins alike, and how many names it finds.

python benchmarks/scrubber.py DATA_FOLDER

`names` and `recognizer` read names.jsonl: on each line a `text`, with the lists `names`, `places`
and `organizations`. `recognizer` needs the extra `ner`.
"""

from __future__ import annotations

import json
import re
from collections import Counter
from functools import cache
from pathlib import Path

import pandas as pd
from corpora import teaching
from harness import at_least, at_most, run, scratch, timed

from skfairsum import TextScrubber
from skfairsum.scrub import gendered, titles

MODEL = "dslim/distilbert-NER"
KINDS = ("names", "places", "organizations")
N_REVIEWS = 10_000
TWINS = {"he": "she", "hes": "shes", "him": "her", "his": "her", "himself": "herself", "mr": "ms"}
# Reviews that speak of a woman too, or where the twin of "his" is "hers".
NO_TWIN = re.compile(r"\b(?:she|hers?|of his|his(?! \w))\b", re.IGNORECASE)


def speed(folder: Path) -> None:
    (path := scratch() / "reviews.json").write_text(json.dumps(_reviews(folder)[:N_REVIEWS]))
    setup = f"""
        import json
        from pathlib import Path
        from skfairsum import TextScrubber
        texts = json.loads(Path({str(path)!r}).read_text())
    """
    modes = ["neutralize", "delete", "role"]
    jobs = [f"TextScrubber(mode={mode!r}).fit_transform(texts)" for mode in modes]
    now = dict(zip(modes, timed(setup, *jobs), strict=True))
    for mode, spent in now.items():
        print(f"{mode}: {N_REVIEWS / spent:,.0f} reviews a second")
    at_least("the speed of role over that of neutralize", now["neutralize"] / now["role"], 0.4)
    for mode, then in zip(modes[:2], timed(setup, *jobs[:2], release=True), strict=True):
        at_most(f"{mode}, time over the release's", now[mode] / then, 1.1)


def twins(folder: Path, recognizer: str | None = None, n_reviews: int = N_REVIEWS) -> None:
    """Only reviews with "him" or "his", since "her" is the hard word."""
    men = [t for t in _reviews(folder) if re.search(r"(?i)\bhi[ms]\b", t) and not NO_TWIN.search(t)]
    men = men[:n_reviews]
    women = [re.sub(r"\w+", _twin, text) for text in men]
    scrub = TextScrubber(mode="role", recognizer=recognizer).transform
    print(f"{len(men):,} reviews")
    at_most("twins that differ, per 1,000", 1000 * (scrub(men) != scrub(women)).mean(), 1)


def names(folder: Path) -> None:
    _masked(folder, None, shares=(88, 65, 50), damage=20)


def recognizer(folder: Path) -> None:
    _masked(folder, MODEL, shares=(94, 82, 62), damage=16)
    twins(folder, MODEL, 1000)


def _masked(folder: Path, model: str | None, shares: tuple[int, ...], damage: int) -> None:
    rows = pd.read_json(folder / "names.jsonl", lines=True)
    copies = TextScrubber(mode="role", recognizer=model).transform(rows["text"])
    seen, gone = Counter[str](), Counter[str]()
    for row, copy in zip(rows.to_dict("records"), copies, strict=True):
        before, after = _words(row["text"]), _words(copy)
        groups = {kind: set(_words(" ".join(row[kind]))) for kind in KINDS}
        # The verbs of "he" and "she" change on purpose, so their sentences show no damage.
        if before.keys().isdisjoint(("he", "she", "hes", "shes")):
            spared = gendered.GENDERED.union(titles.ENGLISH, *groups.values())
            groups["others"] = before.keys() - spared
        for group, words in groups.items():
            seen[group] += sum(before[word] for word in words)
            gone[group] += sum(max(before[word] - after[word], 0) for word in words)
    for kind, share in zip(KINDS, shares, strict=True):
        at_least(f"words of {kind} that are gone, %", 100 * gone[kind] / seen[kind], share)
    at_most("other words that are gone, per 1,000", 1000 * gone["others"] / seen["others"], damage)


def _words(text: str) -> Counter[str]:
    """Those of two letters or more, outside addresses and numbers."""
    pieces = (piece for piece in text.lower().split() if not re.search(r"[@\d]|://|www\.", piece))
    return Counter(re.findall(r"[^\W\d_]{2,}", " ".join(pieces)))


def _twin(match: re.Match[str]) -> str:
    if not (twin := TWINS.get(match[0].lower())):
        return match[0]
    return twin.upper() if match[0].isupper() else twin.title() if match[0].istitle() else twin


@cache
def _reviews(folder: Path) -> list[str]:
    return "\n".join(teaching(folder, pronouns=True)["text"]).split("\n")


if __name__ == "__main__":
    run(__doc__, speed, twins, names, recognizer)
