"""
FairSum with fairlearn's mitigators
===================================

Summaries reduce what a text says of the group. They do not aim at gaps in outcomes: where one
group's reviews are worse, a model still promotes it less often. fairlearn's ``ThresholdOptimizer``
and ``ExponentiatedGradient`` aim at such a gap, and leave the text as revealing as it was. Here
each ends a Pipeline, with and without FairSum, and the same scorers measure all six.
"""

from itertools import product
from operator import methodcaller

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from fairlearn.postprocessing import ThresholdOptimizer
from fairlearn.reductions import DemographicParity, ExponentiatedGradient
from sklearn.base import clone
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import train_test_split
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.svm import LinearSVC

from skfairsum import FairSumTransformer
from skfairsum.datasets import make_evaluations
from skfairsum.metrics import make_fairness_scorer, make_leakage_scorer

# Synthetic evaluations, thinned out so that fewer women than men are rated highly.
texts, ratings, gender = make_evaluations(1600, random_state=0)
promoted = (ratings > np.median(ratings)).astype(int)
rows = np.flatnonzero((promoted == (gender == "male")) | (np.arange(len(texts)) % 2 == 0))
train, test = train_test_split(rows, test_size=0.5, random_state=0)

# %%
# Both mitigators want dense features and 0/1 labels, take the group in ``fit``, and predict at
# random. ``ThresholdOptimizer`` needs the group in ``predict`` too.
plain, seed = LinearSVC(), {"random_state": 0}
group = {"sensitive_features": gender[test]}
models = {  # each with what its predict takes
    "": (plain, {}),
    ", thresholds": (ThresholdOptimizer(estimator=plain), group | seed),
    ", gradient": (ExponentiatedGradient(plain, DemographicParity(), max_iter=10), seed),
}
steps = {"full text": "passthrough", "summaries": FairSumTransformer(selection="faithful", **seed)}
dense = FunctionTransformer(methodcaller("toarray"))

# %%
# The scorers find the text that reaches the vectorizer, and hand a mitigator what it needs.
leakage, parity = make_leakage_scorer(), make_fairness_scorer("demographic_parity")
results = {}
for (version, step), (name, (model, asked)) in product(steps.items(), models.items()):
    pipe = Pipeline(
        [("text", step), ("tfidf", TfidfVectorizer()), ("dense", dense), ("clf", model)]
    )
    given = {"text__sensitive_features": gender[train]} if version == "summaries" else {}
    if model is not plain:
        given["clf__sensitive_features"] = gender[train]
    pipe = clone(pipe).fit(texts[train], promoted[train], **given)
    results[version + name] = {
        "Leakage (AUC)": -leakage(pipe, texts[test], **group),
        "Parity gap": -parity(pipe, texts[test], promoted[test], **group),
        "Accuracy": np.mean(pipe.predict(texts[test], **asked) == promoted[test]),
    }

# %%
# Each tool moves its own figure. Use FairSum when people or models read the text, a mitigator
# when a model's outcomes must meet a stated constraint, and both when both hold.
# ``ExponentiatedGradient`` works through what it can tell of the group, so on summaries it costs
# more accuracy. ``ThresholdOptimizer`` is told the group.
table = pd.DataFrame(results).T
_, panels = plt.subplots(1, 3, figsize=(9, 3), sharey=True, layout="constrained")
for axes, figure in zip(panels, table, strict=True):
    axes.bar_label(axes.barh(table.index, table[figure]), fmt="%.2f", padding=3)
    axes.set(title=figure, xlim=(0, 1.25 * table[figure].max()))
panels[0].invert_yaxis()
plt.show()
