"""How the files in release-2/ were made, with the code of commit ef24054. Never run it again.

The networks are narrow so that the files stay small. All text is synthetic.
"""

import contextlib
import gzip
import json
import pickle
from pathlib import Path

import pandas as pd
import sklearn
from playwright.sync_api import sync_playwright

from skfairsum import FairSumCV, FairSumTransformer, TextScrubber
from skfairsum.cli import main
from skfairsum.evaluation import audit
from tests.browser import CHROMIUM
from tests.frozen.make_release_1 import NARROW, results, reviews
from tests.frozen.surface import flags, signatures

FOLDER = Path(__file__).parent / "release-2"
CRITERIA = "[always_keep.safety]\npattern = 'unsafe'\n\n[always_drop.looks]\npattern = 'dress'\n"
SUMMARIZE = "summarize reviews.csv --text review --subject id --name name --model scrub.fairsum"
ROWS = [
    ("a", "Tessa Quill", "Mrs. Quill is fair. I left her 3 messages. She wears a red dress."),
    ("a", "Tessa Quill", "Tessa explains well. Her labs are unsafe. Exams are long."),
    ("b", "Søren Strauß", "Ask Soren Strauss for notes. He'd been late all term. Exams are fair."),
    ("b", "Søren Strauß", "His lectures are clear. Ask Dr. Th. Vole too. Homework is heavy."),
]


def freeze_overrides():
    """An edited record, and the review page's download. Both reverse every choice."""
    pd.DataFrame(ROWS, columns=["id", "name", "review"]).to_csv("reviews.csv", index=False)
    Path("criteria.toml").write_text(CRITERIA)
    command = [*SUMMARIZE.split(), "--criteria", "criteria.toml"]
    assert not main([*command, "--record", "record.csv", "--page", "page.html", "--out", "a.csv"])
    record = pd.read_csv("record.csv", keep_default_na=False)
    record.assign(kept=~record["kept"], note="on appeal").to_csv("record.csv", index=False)
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=CHROMIUM).new_page()
        page.goto(Path("page.html").resolve().as_uri())
        for subject in page.locator("#subjects button").all():
            subject.click()
            for sentence in page.locator(".sentence button").all():
                sentence.click()
        with page.expect_download() as download:
            page.get_by_role("button", name="Download").click()
        download.value.save_as("overrides.csv")
    assert not main([*command, "--overrides", "overrides.csv", "--out", "copy.csv"])
    for name in ("page.html", "a.csv"):
        Path(name).unlink()


def freeze():
    training = reviews(200, 0)
    texts = {"reviews": reviews(40, 1)[0], "pronouns": reviews(20, 2, pronouns=True)[0]}
    rules = ("paper", "balanced", "faithful")
    fitted = {r: FairSumTransformer(selection=r, **NARROW).fit(*training) for r in rules}
    fitted["scrub"] = FairSumTransformer(
        selection="faithful", scrubber=TextScrubber(), always_drop="dress", random_state=0
    ).fit(*reviews(200, 0, pronouns=True))
    models = {}
    for name, model in fitted.items():
        model.save(f"{name}.fairsum")
        Path(f"{name}.pickle").write_bytes(pickle.dumps(model))
        kind = "pronouns" if name == "scrub" else "reviews"
        found = {"texts": kind, "alphas": results(model, texts[kind])}
        models |= {f"{name}.fairsum": found, f"{name}.pickle": found}

    faithful = FairSumTransformer(selection="faithful", random_state=0)
    search = FairSumCV(faithful, max_leakage=0.8).fit(*training)
    explanation = fitted["scrub"].set_params(cut_marker="[…]").explain(texts["pronouns"][:3])
    report = audit(faithful, *reviews(80, 0), split=(range(40), range(40, 80)), random_state=0)
    for name, item in {"cv": search, "explanation": explanation, "report": report}.items():
        Path(f"{name}.pickle").write_bytes(pickle.dumps(item))
    search.best_estimator_.save("cv.fairsum")
    table = explanation.to_frame()
    expected = {
        "scikit-learn": sklearn.__version__,
        "pandas": pd.__version__,
        "texts": texts,
        "models": models,
        "cv": {"length": search.length_, "summaries": search.transform(texts["reviews"]).tolist()},
        "reversed": explanation.with_overrides(table.assign(kept=~table["kept"])).summaries,
        "report": report.to_frame()["leakage_auc"].round(5).to_dict(),
    }
    Path("expected.json.gz").write_bytes(gzip.compress(json.dumps(expected).encode(), mtime=0))
    surface = {"signatures": signatures(), "flags": flags()}
    Path("surface.json").write_text(json.dumps(surface, indent=1) + "\n")
    freeze_overrides()


if __name__ == "__main__":
    FOLDER.mkdir()
    with contextlib.chdir(FOLDER):
        freeze()
