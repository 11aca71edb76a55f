"""What the tests of the audit share."""

import json

import numpy as np
import pytest
from sklearn.preprocessing import FunctionTransformer

from skfairsum import FairSumTransformer, evaluation
from skfairsum.evaluation import _trial

FAITHFUL = FairSumTransformer(selection="faithful")


@pytest.fixture(scope="module", autouse=True)
def without_the_forest():
    """It takes most of an audit's time, and test_leakage.py covers it."""
    everyone = _trial.default_attackers
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(
            _trial, "default_attackers", lambda *a: [x for x in everyone(*a) if x.name != "trees"]
        )
        yield


def halves(n_texts):
    return np.split(np.arange(n_texts), 2)


def audit_once(summarizer, X, *arguments, **options):
    return evaluation.audit(summarizer, X, *arguments, split=halves(len(X)), **options)


def editor(edit):
    return FunctionTransformer(lambda texts: [edit(text) for text in texts])


def verdict_of(report, name="FairSum"):
    return json.loads(report.to_json())["verdicts"][name]
