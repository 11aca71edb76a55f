"""
Why a sentence was dropped
==========================

``explain`` gives every sentence's scores and its fate.
"""

import matplotlib.pyplot as plt

from skfairsum import FairSumTransformer
from skfairsum.datasets import make_evaluations

fairsum = FairSumTransformer(selection="balanced", always_drop="accent", random_state=0)
fairsum.fit(*make_evaluations(500, random_state=0))

explanation = fairsum.explain(
    [
        "Lectures are clear. Always wears lovely dresses. Has a strong accent. "
        "Grading is slow and inconsistent. Office hours really help."
    ]
)
explanation  # noqa: B018

# %%
# The same as a table. A sentence that policy forbids is never scored.
table = explanation.to_frame().set_index("sentence")
print(table[["utility", "discrimination", "kept", "reason"]].round(2).to_string())

# %%
# A sentence tends to go when its discrimination, times alpha, outweighs its utility.
_, axes = plt.subplots(figsize=(8, 3.5), layout="constrained")
table[["utility", "discrimination"]].dropna()[::-1].plot.barh(ax=axes, ylabel="")
plt.show()
