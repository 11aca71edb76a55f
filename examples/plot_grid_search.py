"""
GridSearchCV over alpha
=======================

Choose the alpha with the least leakage among those that cost at most 0.02 of macro-F1. The
group reaches FairSum and the scorers by metadata routing.
"""

from tempfile import TemporaryDirectory

import matplotlib.pyplot as plt
import pandas as pd
from sklearn import config_context
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline

from skfairsum import FairSumTransformer
from skfairsum.datasets import make_inspections
from skfairsum.metrics import best_within_tolerance, make_fairness_scorer, make_leakage_scorer

texts, decisions, ethnicity = make_inspections(600, random_state=0)
scoring = {
    "f1": "f1_macro",
    "leakage": make_leakage_scorer(),
    "parity": make_fairness_scorer("demographic_parity", pos_label="Pass"),
}

# %%
# With ``memory``, the rule is fitted once for all alphas, in each fold. The folds are
# independent, so ``n_jobs=2`` on the search would work too.
with TemporaryDirectory() as cache, config_context(enable_metadata_routing=True):
    fairsum = FairSumTransformer(selection="faithful", memory=cache, random_state=0)
    search = GridSearchCV(
        Pipeline(
            [("fairsum", fairsum), ("tfidf", TfidfVectorizer()), ("clf", LogisticRegression())]
        ),
        {"fairsum__alpha": [0, 0.1, 0.3, 1]},
        scoring=scoring,
        refit=best_within_tolerance("f1", "leakage", 0.02),
        cv=2,
        error_score="raise",
    )
    search.fit(texts, decisions, sensitive_features=ethnicity)
print(search.best_params_)

# %%
# Scorers are negated so that greater is better; the plot turns them back.
results = pd.DataFrame(search.cv_results_).set_index("param_fairsum__alpha")
scores = results[[f"mean_test_{name}" for name in scoring]].abs()
scores.columns = ["Macro-F1", "Leakage (AUC)", "Demographic parity gap"]
scores.plot(style=["o-", "s--", "^:"], xlabel="alpha").legend(loc=(0.5, 0.15))
plt.show()
