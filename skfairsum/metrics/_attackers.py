"""Freshly trained models that try to recover the group from texts, and the folds they learn on."""

import warnings
from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any, NamedTuple, Self

import numpy as np
from scipy.stats import rankdata
from sklearn import config_context
from sklearn.base import BaseEstimator, clone
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold
from sklearn.preprocessing import SplineTransformer, StandardScaler
from sklearn.tree import ExtraTreeClassifier
from sklearn.utils import check_random_state
from sklearn.utils.class_weight import compute_sample_weight

from skfairsum._core.runtime import thread_map
from skfairsum.encoders._vectors import encode, resolve_encoder
from skfairsum.metrics._bags import Bags, tfidf
from skfairsum.text.sentences import Sentences
from skfairsum.text.splitting import Splitter

Fold = tuple[np.ndarray, np.ndarray]


def logistic_regression(C: float, **settings: Any) -> LogisticRegression:
    """scikit-learn 1.10 takes `alpha`, which is 1 / C, and deprecates `C`."""
    takes_alpha = "alpha" in LogisticRegression().get_params()
    return LogisticRegression(**({"alpha": 1 / C} if takes_alpha else {"C": C}), **settings)


# The tight tolerance matters: a solver that stops at its start would report no leakage.
_LINEAR = logistic_regression(C=3, class_weight="balanced", tol=1e-5, max_iter=2000)
_TREES, _FOLDS = 60, 3


class Attacker(NamedTuple):
    name: str
    model: Any
    features: Any

    def guess(self, codes: np.ndarray, fold: Fold) -> np.ndarray:
        """Each group's probability in the rows that the fold tests."""
        (train, test), n_groups = fold, codes.max() + 1
        if len(np.unique(codes[train])) < 2 or not len(test):
            return np.full((len(test), n_groups), 1 / n_groups)
        model = clone(self.model).fit(self.features[train], codes[train])
        scores = np.zeros((len(test), n_groups))
        scores[:, model.classes_] = model.predict_proba(self.features[test])
        return scores


class Guesses(NamedTuple):
    """The rows that were tested, and each attack's scores for them: a column for each group."""

    rows: np.ndarray
    scores: Mapping[str, np.ndarray]


def default_attackers(bags: Bags, seed: int) -> list[Attacker]:
    everything = np.arange(len(bags.texts))  # the texts are no secret; only the groups are
    phrases = bags.phrases[0]
    return [
        Attacker("words", _LINEAR, tfidf(phrases, everything)),
        Attacker("characters", _LINEAR, tfidf(bags.characters, everything)),
        Attacker("trees", _Forest(seed), tfidf(phrases, everything, most_features=1000)),
        Attacker("length", _LINEAR, _length_curves(bags)),
    ]


class _Forest(BaseEstimator):
    """Extra trees, without the checks for each tree that take most of the time on small folds."""

    def __init__(self, seed: int) -> None:
        self.seed = seed

    def fit(self, X: Any, y: np.ndarray) -> Self:
        X, weights = X.astype(np.float32).tocsc(), compute_sample_weight("balanced", y)
        settings = {"min_samples_leaf": 3, "random_state": np.random.RandomState(self.seed)}
        with config_context(skip_parameter_validation=True):
            self.trees_ = [
                ExtraTreeClassifier(**settings).fit(X, y, weights, check_input=False)
                for _ in range(_TREES)
            ]
        self.classes_ = self.trees_[0].classes_
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        X = X.astype(np.float32)
        return np.mean([tree.predict_proba(X, check_input=False) for tree in self.trees_], axis=0)


def _length_curves(bags: Bags) -> np.ndarray:
    """From these a linear model can draw any smooth curve over the texts' lengths."""
    characters = np.array([len(text) for text in bags.texts])
    lengths = np.c_[bags.n_words, characters, characters / np.maximum(bags.n_words, 1)]
    knots = np.linspace([0] * 3, 1, 6)
    return SplineTransformer(knots=knots).fit_transform(rankdata(lengths, axis=0) / len(lengths))


class MeaningAttacker:
    """Makes an attacker on the mean of each text's sentence vectors.

    Summaries repeat their texts' sentences, so each sentence is encoded only once.
    """

    def __init__(self, encoder: Any) -> None:
        self._encoder = resolve_encoder(encoder)
        self._known: dict[str, np.ndarray] = {}

    def __call__(self, bags: Bags) -> Attacker:
        sentences = Sentences.split(bags.unmarked, Splitter())
        new = sentences.filter(np.array([s not in self._known for s in sentences.strings], bool))
        vectors = encode(new, self._encoder)
        self._known.update(zip(new.strings, vectors.table[vectors.rows], strict=True))
        table = np.array([self._known[sentence] for sentence in sentences.strings])
        means = sentences.layout.mean(table.reshape(-1, vectors.table.shape[1]))
        # Rows of about unit length suit the penalty that the other linear attackers have.
        features = StandardScaler().fit_transform(means) / np.sqrt(means.shape[1])
        return Attacker("sentence vectors", _LINEAR, features)


def attack(
    attackers: Sequence[Attacker], codes: np.ndarray, schemes: Mapping[str, Sequence[Fold]]
) -> Guesses:
    """Every attacker's scores under every scheme of folds. The schemes test the same rows, and
    each one's key is appended to the attackers' names."""
    attacks = {a.name + key: (a, schemes[key]) for a, key in product(attackers, schemes)}
    jobs = [(attacker, fold) for attacker, folds in attacks.values() for fold in folds]
    results = iter(thread_map(lambda job: job[0].guess(codes, job[1]), jobs, None))
    scores = {}
    for name, (_, folds) in attacks.items():
        rows = np.concatenate([test for _, test in folds])
        scores[name] = np.vstack([next(results) for _ in folds])[np.argsort(rows, kind="stable")]
    return Guesses(np.sort(rows), scores)


def fixed_seed(random_state: Any) -> int:
    """A seed for a measurement, which should repeat even when none is given."""
    return int(check_random_state(0 if random_state is None else random_state).randint(2**31 - 1))


def stratified_folds(
    codes: np.ndarray, subjects: np.ndarray | None, n_folds: int, seed: int
) -> list[Fold]:
    """Folds with the groups in like shares, and each subject's texts together."""
    if subjects is not None and len(np.unique(subjects)) < n_folds:
        raise ValueError(
            f"groups has {len(np.unique(subjects))} subjects, too few for {n_folds} folds. It "
            "identifies whom each text is about; the protected group goes in sensitive_features."
        )
    splitter = StratifiedKFold if subjects is None else StratifiedGroupKFold
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The least populated class")  # callers name the group
        folds = splitter(n_folds, shuffle=True, random_state=seed).split(codes, codes, subjects)
        return list(folds)


def held_out_schemes(
    split: Fold, codes: np.ndarray, subjects: np.ndarray | None, seed: int
) -> dict[str, list[Fold]]:
    """Both ways to attack a summarizer's test texts: taught by its training texts, and by
    one another. A summarizer treats the two differently, so either may be the stronger."""
    rows = split[1]
    among = None if subjects is None else subjects[rows]
    folds = stratified_folds(codes[rows], among, _FOLDS, seed)
    return {
        ", from training texts": [split],
        ", from unseen texts": [(rows[train], rows[test]) for train, test in folds],
    }
