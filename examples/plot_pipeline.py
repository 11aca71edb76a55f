"""
FairSum in a Pipeline
=====================

Summarize synthetic inspection reports, and predict the outcome from the summaries alone.
"""

import matplotlib.pyplot as plt
from sklearn.metrics import ConfusionMatrixDisplay
from sklearn.pipeline import Pipeline

from skfairsum import FairSumTransformer, SentenceCNNClassifier
from skfairsum.datasets import make_inspections
from skfairsum.metrics import demographic_leakage

texts, decisions, ethnicity = make_inspections(500, random_state=0)
new_texts, new_decisions, new_ethnicity = make_inspections(300, random_state=1)

pipe = Pipeline(
    [
        ("fairsum", FairSumTransformer(selection="faithful")),
        ("clf", SentenceCNNClassifier(random_state=0)),
    ]
)
pipe.fit(texts, decisions, fairsum__sensitive_features=ethnicity)

# %%
# The group is needed only in ``fit``. A fresh attacker finds less of it in unseen summaries.
summaries = pipe["fairsum"].transform(new_texts)
for name, version in (("full texts", new_texts), ("summaries", summaries)):
    print(f"Leakage in {name}: AUC {demographic_leakage(version, new_ethnicity).auc:.2f}")

# %%
# The summaries still explain the decision.
ConfusionMatrixDisplay.from_predictions(new_decisions, pipe.predict(new_texts), cmap="Blues")
plt.show()
