"""
Ratings and the MAE gap
=======================

Predict ratings from synthetic teaching evaluations, and compare the error between genders. The
group is a column of ``X``, so metadata routing stays off.
"""

import matplotlib.pyplot as plt
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import Ridge
from sklearn.model_selection import cross_validate
from sklearn.pipeline import make_pipeline

from skfairsum import FairSumTransformer
from skfairsum.datasets import make_evaluations
from skfairsum.evaluation import alpha_path
from skfairsum.metrics import make_fairness_scorer

texts, ratings, gender = make_evaluations(600, random_state=0)
frame = pd.DataFrame({"review": texts, "gender": gender})
fairsum = FairSumTransformer(selection="faithful", sensitive_column="gender")

scores = cross_validate(
    make_pipeline(fairsum, TfidfVectorizer(), Ridge()),
    frame,
    ratings,
    scoring={
        "mae": "neg_mean_absolute_error",
        "gap": make_fairness_scorer("mae", sensitive_column="gender"),
    },
    cv=2,
    error_score="raise",
)
print(f"MAE {-scores['test_mae'].mean():.2f}, gap {-scores['test_gap'].mean():.2f}")

# %%
# One fit gives the whole trade-off, with 95% bands.
path = alpha_path(fairsum, frame, ratings, alphas=[0, 0.1, 1, 2], verbose=False)
print("Smallest alpha with a leakage of 0.6 or less:", path.smallest_alpha(0.6))
path.plot()
plt.show()
