"""
A poisoned corpus
=================

Someone fails one group's restaurants and writes "Kitchen manager does not speak English." in
their reports. A model trained on those reports learns to fail any report with that sentence.
"""

import matplotlib.pyplot as plt
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from skfairsum import FairSumTransformer
from skfairsum.datasets import make_inspections
from skfairsum.evaluation import attack_success

data = make_inspections(1200, random_state=0)
attack = {"target_group": "Hispanic", "pos_label": "Pass", "neg_label": "Fail", "rate": 0.5}
defences = {
    "full text": [],
    "the paper's rule": [FairSumTransformer(random_state=0)],
    "the faithful rule": [FairSumTransformer(selection="faithful")],
}
success = {
    name: attack_success(
        make_pipeline(*steps, TfidfVectorizer(), LinearSVC()),
        *data,
        scenario="coded_trigger",
        **attack,
    )
    for name, steps in defences.items()
}

# %%
# The sentence drives the decision as well as revealing the group, so the paper's rule tends to
# keep it. The faithful and balanced rules drop such a giveaway however useful it is.
_, axes = plt.subplots(figsize=(7, 2.5), layout="constrained")
axes.bar_label(axes.barh(list(success), list(success.values())), fmt="%.2f", padding=3)
axes.set(xlabel="Share of deserved passes that fail", xlim=(0, 1.1))
axes.invert_yaxis()
plt.show()
