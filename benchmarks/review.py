"""How fast the review page is with 5,000 subjects, and what it flags. It needs chromium on PATH."""

from __future__ import annotations

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from corpora import columns, teaching
from harness import MEGABYTE, PYTHON, at_most, environment, run, scratch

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

N_INSTRUCTORS = 80
GIVEN_NAMES = {
    "female": ["Tessa", "Nadia", "Imani", "Priya"],
    "male": ["Omar", "Felix", "Bruno", "Anders"],
}
SURNAMES = [
    *("Quill", "Okafor", "Lindqvist", "Walls", "Moreau", "Tanaka", "Long", "Castellano", "Novak"),
    *("O'Connell", "Marsh", "Haddad", "Petrov", "Young", "Mbeki", "Larsen", "Ferreira", "Kaplan"),
    *("Rahman", "Whitlock"),
]
# For each subject: its flags, and the words to read so as to see every cut and every rewrite.
# Without rewrites marked in the summary, that takes the whole original too.
EACH_SUBJECT = """[...document.querySelectorAll("#subjects li")].map((entry) => {
    entry.click();
    const all = (selector) => [...document.querySelectorAll(selector)];
    const texts = (selector) => all(selector).map((one) => one.dataset.was ?? one.textContent);
    const read = all("#cast").length ? ".rewrite, .who, .sentence:not(.kept) .words" : ".words";
    const words = texts(`.summary, ${read}`).join(" ").match(/\\S+/g).length;
    return { subject: texts("#name")[0], flags: texts("#flags li").join("; "), words };
})"""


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


def instructors(data: Path, seed: int = 0) -> pd.DataFrame:
    """The reviews of some instructors, with an invented name where the corpus has [NAME]."""
    table = pd.read_csv(data / "teaching.csv.gz")
    ids = np.random.default_rng(seed).choice(table["instructor_id"].unique(), N_INSTRUCTORS, False)
    table = table[table["instructor_id"].isin(ids)]
    numbers = table["instructor_id"].map(list(ids).index)
    surnames = [SURNAMES[n % len(SURNAMES)] for n in numbers]
    given = [
        GIVEN_NAMES[g][n // len(SURNAMES)] for g, n in zip(table["gender"], numbers, strict=True)
    ]
    return table.assign(
        name=[*map(" ".join, zip(given, surnames, strict=True))],
        text=[t.replace("[NAME]", name) for t, name in zip(table["text"], surnames, strict=True)],
    )


def flags(data: Path) -> None:
    """Whether a flag is worth a look is for its reader to judge, so they are listed."""
    source, path = scratch() / "reviews.csv", scratch() / "review.html"
    instructors(data).to_csv(source, index=False)
    options = "--text text --subject instructor_id --name name --role instructor"
    command = [*PYTHON, "-m", "skfairsum", "redact", source, *options.split(), "--page", path]
    command += ["--criteria", "builtin:people", "--out", scratch() / "copy.csv"]
    for release in (True, False):
        subprocess.run(command, env=environment(release), check=True, capture_output=True)
        with chromium() as browser:
            tab = browser.new_page(offline=True)
            tab.goto(path.as_uri())
            found = pd.DataFrame(tab.evaluate(EACH_SUBJECT))
        flagged = found[found["flags"] != ""]
        print(
            "The last release:" if release else "Today:", f"{found['words'].sum():,} words to read"
        )
        print(flagged[["subject", "flags"]].to_string(index=False))
        print(f"{len(flagged)} of {len(found)} flagged")
    at_most("share of subjects flagged", len(flagged) / len(found), 0.25)


if __name__ == "__main__":
    run(__doc__, page, flags)
