"""How the files in release-1/ were made, with the code of commit 525a664. Never run it again.

The networks are narrow so that the files stay small. All text is synthetic.
"""

import gzip
import json
import pickle
import tempfile
from pathlib import Path
from unittest import mock

import numpy as np
import pandas as pd
import sklearn
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline

from skfairsum import FairSumTransformer, SentenceCNNRegressor, TextScrubber
from skfairsum.cli import fit, main
from skfairsum.datasets import make_evaluations, make_inspections
from skfairsum.metrics import best_within_tolerance, make_fairness_scorer, make_leakage_scorer
from tests.frozen.surface import flags, signatures

FOLDER = Path(__file__).parent / "release-1"
NARROW = {"n_filters": 8, "n_hidden": 8, "max_epochs": 8, "learning_rate": 0.01, "random_state": 0}
ALPHAS = (0.3, 1, 1.5)
REMARKS = {
    "female": ("She answers questions quickly.", "Her exams are long.", "Mrs. Doe is on time."),
    "male": ("He answers questions quickly.", "His exams are long.", "Mr. Doe is on time."),
}


def reviews(n_texts, seed, pronouns=False):
    """Three reviews of each subject, with enough noise in the group to need the whole search."""
    rng = np.random.default_rng(seed)
    texts, ratings, gender = make_evaluations(4 * n_texts, coded_rate=0.5, random_state=seed)
    rows = []
    for group in rng.choice(["female", "male"], n_texts):
        chances = np.where(gender == group, 4.0, 1.0)
        chosen = rng.choice(len(texts), 3, replace=False, p=chances / chances.sum())
        parts = [texts[i] + f" {rng.choice(REMARKS[group])}" * pronouns for i in chosen]
        rows.append(("\n\n".join(parts), ratings[chosen].mean(), str(group)))
    return [list(column) for column in zip(*rows, strict=True)]


def results(model, texts):
    found = {}
    for alpha in ALPHAS:
        explanation = model.set_params(alpha=alpha).explain(texts)
        scores = explanation.to_frame()[["utility", "discrimination", "score"]]
        found[str(alpha)] = {
            "summaries": explanation.summaries,
            "scores": scores.round(5).to_numpy().tolist(),
        }
    return found


def fit_with_scrub(path):
    build = fit.build

    def narrow(*arguments):
        scrubber, model = build(*arguments)
        return scrubber, model.set_params(**NARROW)

    with tempfile.TemporaryDirectory() as folder, mock.patch.object(fit, "build", narrow):
        table = pd.DataFrame(dict(zip("trg", reviews(400, 0, pronouns=True), strict=True)))
        table.to_csv(file := f"{folder}/reviews.csv", index=False)
        columns = ["--text", "t", "--decision", "r", "--sensitive", "g"]
        options = ["--scrub", "--selection", "balanced", "--out", str(path)]
        assert main(["fit", file, *columns, *options]) == 0


def search_over_alpha(table, decisions):
    column = {"sensitive_column": "group"}
    fairsum = FairSumTransformer(selection="balanced", **column, **NARROW)
    steps = [("fairsum", fairsum), ("tfidf", TfidfVectorizer()), ("clf", LogisticRegression())]
    return GridSearchCV(
        Pipeline(steps),
        {"fairsum__alpha": [0.5, 1]},
        scoring={
            "f1": "f1_macro",
            "leakage": make_leakage_scorer(**column),
            "parity": make_fairness_scorer("demographic_parity", pos_label="Pass", **column),
        },
        refit=best_within_tolerance("f1", "leakage", 0.05),
        cv=2,
        error_score="raise",
    ).fit(table, decisions)


def freeze():
    FOLDER.mkdir()
    training, unseen = reviews(400, 0), reviews(100, 1)[0]
    reports, decisions, ethnicity = make_inspections(400, random_state=0)
    texts = {
        "reviews": unseen,
        "pronouns": reviews(50, 2, pronouns=True)[0],
        "reports": make_inspections(100, random_state=1)[0].tolist(),
    }
    for rule in ("paper", "balanced"):
        model = FairSumTransformer(selection=rule, **NARROW).fit(*training)
        model.save(FOLDER / f"{rule}.fairsum")
    fit_with_scrub(FOLDER / "scrub.fairsum")
    models = {}
    for name, kind in (("paper", "reviews"), ("balanced", "reviews"), ("scrub", "pronouns")):
        model = FairSumTransformer.load(FOLDER / f"{name}.fairsum")
        models[f"{name}.fairsum"] = {"texts": kind, "alphas": results(model, texts[kind])}

    transformer = FairSumTransformer(selection="balanced", **NARROW)
    steps = [("scrub", TextScrubber()), ("fairsum", FairSumTransformer(**NARROW))]
    pipeline = Pipeline([*steps, ("model", SentenceCNNRegressor(**NARROW))])
    search = search_over_alpha(pd.DataFrame({"text": reports, "group": ethnicity}), decisions)
    pickles = {
        "transformer": transformer.fit(reports, decisions, ethnicity),
        "scrub": FairSumTransformer.load(FOLDER / "scrub.fairsum"),
        "pipeline": pipeline.fit(*training[:2], fairsum__sensitive_features=training[2]),
        "search": search,
    }
    for name, estimator in pickles.items():
        (FOLDER / f"{name}.pickle").write_bytes(pickle.dumps(estimator))
    for name, kind in (("transformer", "reports"), ("scrub", "pronouns")):
        models[f"{name}.pickle"] = {"texts": kind, "alphas": results(pickles[name], texts[kind])}

    expected = {
        "scikit-learn": sklearn.__version__,
        "texts": texts,
        "models": models,
        "pipeline": pipeline.predict(unseen).round(5).tolist(),
        "search": search.predict_proba(pd.DataFrame({"text": texts["reports"]})).round(5).tolist(),
    }
    (FOLDER / "expected.json.gz").write_bytes(gzip.compress(json.dumps(expected).encode(), mtime=0))
    surface = {"signatures": signatures(), "flags": flags()}
    (FOLDER / "surface.json").write_text(json.dumps(surface, indent=1) + "\n")


if __name__ == "__main__":
    freeze()
