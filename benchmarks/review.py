"""How fast the review page opens and answers, with 5,000 subjects. It needs chromium on PATH."""

from __future__ import annotations

import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from corpora import columns, teaching
from harness import MEGABYTE, at_most, run

from skfairsum import FairSumTransformer, TextScrubber
from skfairsum.review.page import page_of

sys.path.append(str(Path(__file__).parents[1]))
from tests.browser import chromium

N_SUBJECTS = 5_000
N_CLICKS = 20

# A timer that is set in a frame's callback runs once that frame has been painted.
PAINTED = "new Promise(done => requestAnimationFrame(() => setTimeout(done)))"
SECONDS_OF_CLICK = f"""async element => {{
    const start = performance.now();
    element.click();
    await {PAINTED};
    return (performance.now() - start) / 1000;
}}"""
SECONDS_OF_KEY = f"""async (field, key) => {{
    const start = performance.now();
    field.value += key;
    field.dispatchEvent(new Event("input"));
    await {PAINTED};
    return (performance.now() - start) / 1000;
}}"""


def large_page(data: Path) -> str:
    """Scrubbed, so that the page holds two wordings, and with some instructors twice."""
    table = teaching(data, pronouns=True)
    fairsum = FairSumTransformer(selection="faithful", scrubber=TextScrubber())
    explanation = fairsum.fit(*columns(table[:300])).explain(np.resize(table["text"], N_SUBJECTS))
    return page_of(explanation)


def page(data: Path) -> None:
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        path = Path(folder) / "review.html"
        path.write_text(large_page(data), encoding="utf-8")
        print(f"{N_SUBJECTS:,} subjects, {path.stat().st_size / MEGABYTE:.0f} MB")
        tab = browser.new_page(offline=True)
        start = time.perf_counter()
        tab.goto(path.as_uri())
        tab.locator(".sentence").first.wait_for()
        tab.evaluate(PAINTED)
        at_most("seconds to open", time.perf_counter() - start, 3)

        clicks: dict[str, list[float]] = {"subject": [], "sentence": []}
        for number in range(N_CLICKS):
            subject = tab.locator("#subjects button").nth(number + 1)
            clicks["subject"].append(subject.evaluate(SECONDS_OF_CLICK))
            clicks["sentence"].append(tab.locator(".fate").last.evaluate(SECONDS_OF_CLICK))
        assert tab.inner_text("#changes").startswith(f"{N_CLICKS} changes")
        for name, seconds in clicks.items():
            at_most(f"seconds of the slowest click on a {name}", max(seconds), 0.1)

        search = tab.locator("#search")
        keys = [search.evaluate(SECONDS_OF_KEY, key) for key in "office hours"]
        at_most("seconds of the slowest key in the search", max(keys), 0.25)


if __name__ == "__main__":
    run(__doc__, page)
