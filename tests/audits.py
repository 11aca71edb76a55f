"""What the tests of the audit share."""

import json

import numpy as np
import pytest
from sklearn.base import BaseEstimator
from sklearn.preprocessing import FunctionTransformer

from skfairsum import FairSumTransformer, _search, evaluation
from skfairsum.evaluation import _trial
from skfairsum.metrics import _leakage
from skfairsum.metrics._attackers import Attacker
from skfairsum.metrics._bags import tfidf

FAITHFUL = FairSumTransformer(selection="faithful", length=0.5)


class _Ridge(BaseEstimator):
    """One solve, with none of the checks that take most of a small fit's time."""

    def fit(self, X, codes):
        self.classes_, self.X_ = np.unique(codes), X
        targets = codes[:, None] == self.classes_
        self.dual_ = np.linalg.solve(X @ X.T + 0.2 * np.eye(len(X)), targets - targets.mean(axis=0))
        return self

    def predict_proba(self, X):
        return X @ (self.X_.T @ self.dual_) + 1 / len(self.classes_)


def _on_words(bags, seed):
    features = tfidf(bags.words[0], np.arange(len(bags.texts)))
    return [Attacker("words", _Ridge(), features.toarray())]


@pytest.fixture(scope="module", autouse=True)
def quick_attacker():
    """The real ones take most of an audit's time. test_leakage.py and the demo run them."""
    with pytest.MonkeyPatch.context() as patch:
        for module in (_trial, _search, _leakage):
            patch.setattr(module, "default_attackers", _on_words)
        yield


def halves(n_texts):
    return np.split(np.arange(n_texts), 2)


def audit_once(summarizer, X, *arguments, **options):
    return evaluation.audit(summarizer, X, *arguments, split=halves(len(X)), **options)


def editor(edit):
    return FunctionTransformer(lambda texts: [edit(text) for text in texts])


def verdict_of(report, name="FairSum"):
    return json.loads(report.to_json())["verdicts"][name]
