"""The scrubber's speed, and whether it treats twins alike, on the teaching reviews.

python benchmarks/scrubber.py DATA_FOLDER
"""

from __future__ import annotations

import json
import re
from functools import cache
from pathlib import Path

from corpora import teaching
from harness import at_least, at_most, run, scratch, timed

from skfairsum import TextScrubber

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
    at_least("the speed of role over that of neutralize", now["neutralize"] / now["role"], 0.5)
    for mode, then in zip(modes[:2], timed(setup, *jobs[:2], release=True), strict=True):
        at_most(f"{mode}, time over the release's", now[mode] / then, 1.1)


def twins(folder: Path) -> None:
    """Only reviews with "him" or "his", since "her" is the hard word."""
    men = [t for t in _reviews(folder) if re.search(r"(?i)\bhi[ms]\b", t) and not NO_TWIN.search(t)]
    men = men[:N_REVIEWS]
    women = [re.sub(r"\w+", _twin, text) for text in men]
    scrub = TextScrubber(mode="role").transform
    print(f"{len(men):,} reviews")
    at_most("twins that differ, per 1,000", 1000 * (scrub(men) != scrub(women)).mean(), 3)


def _twin(match: re.Match[str]) -> str:
    if not (twin := TWINS.get(match[0].lower())):
        return match[0]
    return twin.upper() if match[0].isupper() else twin.title() if match[0].istitle() else twin


@cache
def _reviews(folder: Path) -> list[str]:
    return "\n".join(teaching(folder, pronouns=True)["text"]).split("\n")


if __name__ == "__main__":
    run(__doc__, speed, twins)
