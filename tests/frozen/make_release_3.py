"""How the files in release-3/ were made, with the code of commit 013a202. Never run it again.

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

from skfairsum import (
    FairSumCV,
    FairSumTransformer,
    Redactor,
    TextScrubber,
    read_criteria,
    read_texts,
)
from skfairsum.cli import main
from skfairsum.evaluation import alpha_path, audit
from skfairsum.metrics import make_fairness_scorer, make_leakage_scorer
from tests.browser import CHROMIUM
from tests.frozen.make_release_1 import NARROW, results, reviews
from tests.frozen.make_release_2 import ROWS
from tests.frozen.surface import flags, signatures
from tests.page.helpers import choose, reword, sentence, toggle

FOLDER = Path(__file__).parent / "release-3"
CRITERIA = """[always_keep.safety]
phrases = ['unsafe', 'no goggles']

[always_drop.looks]
pattern = 'dress'

[always_mask.work]
pattern = 'homework'
"""
REDACT = (
    "redact reviews.csv --text review --subject id --name name --role instructor "
    "--criteria criteria.toml"
)


def freeze_files():
    """Keys, an edited record and the review page's download, with the copies that they gave."""
    for ending in ("csv", "xlsx"):
        outputs = f"--key key.{ending} --record record.{ending} --out coded-by-{ending}.csv"
        assert not main(f"{REDACT} {outputs} --page page.html".split())
    record = pd.read_csv("record.csv", keep_default_na=False)
    record["sentence"] = record["sentence"].replace("Exams are long.", "Exams take three hours.")
    record.loc[record["sentence"].str.contains("late"), ["kept", "note"]] = False, "on appeal"
    record.to_csv("record.csv", index=False)
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=CHROMIUM).new_page()
        page.goto(Path("page.html").resolve().as_uri())
        choose(page, "a")
        toggle(page, "red dress")
        sentence(page, "red dress").get_by_label("Note").fill("on appeal")
        reword(page, "Exams are long", "Exams take three hours.")
        page.get_by_label("Checked", exact=True).check()
        with page.expect_download() as download:
            page.get_by_role("button", name="Download").click()
        download.value.save_as("overrides.csv")
    for name in ("record", "overrides"):
        assert not main(f"{REDACT} --overrides {name}.csv --out copy-by-{name}.csv".split())
    Path("page.html").unlink()


def freeze():
    pd.DataFrame(ROWS, columns=["id", "name", "review"]).to_csv("reviews.csv", index=False)
    Path("criteria.toml").write_text(CRITERIA)
    freeze_files()
    criteria = read_criteria("criteria.toml")
    training = reviews(200, 0)
    texts = {"reviews": reviews(40, 1)[0], "pronouns": reviews(20, 2, pronouns=True)[0]}
    rules = ("paper", "balanced", "faithful")
    fitted = {r: FairSumTransformer(selection=r, **NARROW).fit(*training) for r in rules}
    # Later defaults would scrub these texts, so the stored model shows that it does not.
    fitted["verbatim"] = FairSumTransformer(**NARROW).fit(*reviews(200, 0, pronouns=True))
    role = TextScrubber(mode="role", role="instructor")
    fitted["role"] = FairSumTransformer(
        selection="faithful", scrubber=role, random_state=0, **criteria
    ).fit(*reviews(200, 0, pronouns=True))
    models = {}
    for name, model in fitted.items():
        model.save(f"{name}.fairsum")
        Path(f"{name}.pickle").write_bytes(pickle.dumps(model))
        kind = "reviews" if name in rules else "pronouns"
        found = {"texts": kind, "alphas": results(model, texts[kind])}
        models |= {f"{name}.fairsum": found, f"{name}.pickle": found}

    faithful = FairSumTransformer(selection="faithful", random_state=0)
    search = FairSumCV(faithful, max_leakage=0.8).fit(*training)
    search.best_estimator_.save("cv.fairsum")
    redactor = Redactor(scrubber=role, cut_marker="[…]", **criteria)
    frame = read_texts("reviews.csv", text="review", subject="id", name="name")
    explanation = fitted["role"].set_params(alpha=1).explain(frame["review"])
    split = (range(40), range(40, 80))
    report = audit(faithful, *reviews(80, 0), split=split, random_state=0)
    path = alpha_path(faithful, *reviews(80, 0), alphas=[0, 1], split=split, random_state=0)
    pickled = {
        "cv": search,
        "redactor": redactor,
        "builtin": Redactor(**read_criteria("builtin:people")),
        "frame": frame,
        "explanation": explanation,
        "redaction": redactor.explain(frame["review"]),
        "report": report,
        "path": path,
        "scorers": [make_fairness_scorer("equalized_odds"), make_leakage_scorer()],
    }
    for name, item in pickled.items():
        Path(f"{name}.pickle").write_bytes(pickle.dumps(item))
    table = explanation.to_frame()
    expected = {
        "scikit-learn": sklearn.__version__,
        "pandas": pd.__version__,
        "texts": texts,
        "models": models,
        "cv": {"length": search.length_, "summaries": search.transform(texts["reviews"]).tolist()},
        "redactor": redactor.transform(texts["pronouns"]).tolist(),
        "builtin": pickled["builtin"].transform(texts["pronouns"]).tolist(),
        "redaction": pickled["redaction"].summaries,
        "reversed": explanation.with_overrides(table.assign(kept=~table["kept"])).summaries,
        "report": report.to_frame()["leakage_auc"].round(5).to_dict(),
        "path": path.to_frame()["leakage_auc"].round(5).tolist(),
    }
    Path("expected.json.gz").write_bytes(gzip.compress(json.dumps(expected).encode(), mtime=0))
    surface = {"signatures": signatures(), "flags": flags()}
    Path("surface.json").write_text(json.dumps(surface, indent=1) + "\n")


if __name__ == "__main__":
    FOLDER.mkdir()
    with contextlib.chdir(FOLDER):
        freeze()
