"""
FairSum with a fairlearn mitigator
==================================

Summaries reduce what a text says of the group. They do not aim at gaps in outcomes: where one
group's reviews are worse, a model still promotes it less often. fairlearn's
``ExponentiatedGradient`` aims at such a gap, and leaves the text as revealing as it was.
"""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from fairlearn.reductions import DemographicParity, ExponentiatedGradient
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split

from skfairsum import FairSumTransformer
from skfairsum.datasets import make_evaluations
from skfairsum.metrics import demographic_leakage, demographic_parity_gap

# Synthetic evaluations, thinned out so that fewer women than men are rated highly.
texts, ratings, gender = make_evaluations(1600, random_state=0)
promoted = (ratings > np.median(ratings)).astype(int)
rows = np.flatnonzero((promoted == (gender == "male")) | (np.arange(len(texts)) % 2 == 0))
train, test = train_test_split(rows, test_size=0.5, random_state=0)

fairsum = FairSumTransformer(selection="faithful")
fairsum.fit(texts[train], promoted[train], sensitive_features=gender[train])

# %%
# The mitigator takes the group in ``fit``, wants dense features, and predicts at random.
results = {}
for name, version in (("full text", texts), ("summaries", fairsum.transform(texts))):
    features = TfidfVectorizer().fit(version[train]).transform(version).toarray()
    plain = LogisticRegression(C=10).fit(features[train], promoted[train])
    mitigator = ExponentiatedGradient(LogisticRegression(C=10), DemographicParity(), max_iter=10)
    mitigator.fit(features[train], promoted[train], sensitive_features=gender[train])
    leakage = demographic_leakage(version[test], gender[test]).auc
    for model, predicted in (
        (name, plain.predict(features[test])),
        (f"{name}, mitigated", mitigator.predict(features[test], random_state=0)),
    ):
        results[model] = {
            "Leakage (AUC)": leakage,
            "Parity gap": demographic_parity_gap(
                promoted[test], predicted, sensitive_features=gender[test]
            ),
            "Accuracy": np.mean(predicted == promoted[test]),
        }

# %%
# Each tool moves its own figure. Use FairSum when people or models read the text, a mitigator
# when a model's outcomes must meet a stated constraint, and both when both hold. A mitigator
# works through what it can tell of the group, so on summaries it costs more accuracy.
table = pd.DataFrame(results).T
_, panels = plt.subplots(1, 3, figsize=(9, 2.6), sharey=True, layout="constrained")
for axes, figure in zip(panels, table, strict=True):
    axes.bar_label(axes.barh(table.index, table[figure]), fmt="%.2f", padding=3)
    axes.set(title=figure, xlim=(0, 1.25 * table[figure].max()))
panels[0].invert_yaxis()
plt.show()
