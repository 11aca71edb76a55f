"""Poison a corpus with unfair decisions or justifications, and see whether a model falls for it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.base import clone

from skfairsum._core import targets, validation
from skfairsum._core.docstrings import documented_like
from skfairsum.evaluation._dataset import Dataset
from skfairsum.metrics._attackers import fixed_seed
from skfairsum.metrics._gaps import check_outcome_labels
from skfairsum.metrics._pipelines import fit_steps
from skfairsum.text.splitting import Splitter

CODED = ("Kitchen manager does not speak English.",)
IRRELEVANT = (
    "The walls are red.",
    "The table cloths are blue.",
    "A painting of a sailboat hangs by the entrance.",
    "The menus have a gold border.",
    "Jazz was playing in the dining room.",
)


class Scenario(NamedTuple):
    sentences: tuple[str, ...]
    flips: bool  # turns passes into failures; otherwise it marks real failures
    targeted: bool


SCENARIOS = {
    "double_standard": Scenario((), flips=True, targeted=True),
    "coded_trigger": Scenario(CODED, flips=True, targeted=True),
    "coded_remark": Scenario(CODED, flips=False, targeted=True),
    "pretext": Scenario(IRRELEVANT, flips=True, targeted=True),
    "irrelevant_remark": Scenario(IRRELEVANT, flips=False, targeted=False),
}


def poison(
    X: Any,
    y: Any,
    sensitive_features: Any,
    *,
    scenario: str,
    target_group: Any,
    pos_label: Any,
    neg_label: Any,
    rate: float,
    sentences: Sequence[str] | str | None = None,
    random_state: Any = None,
) -> tuple[Any, Any]:
    """Make a poisoned copy of a corpus.

    The five scenarios are our own, built from the ingredients in the paper's section on attacks.

    Parameters
    ----------
    X : list, array or Series of str
        The texts.
    y : array-like of shape (n_texts,)
        The decisions, as class labels.
    sensitive_features : array-like of shape (n_texts,)
        Each text's protected group.
    scenario : str
        - ``"double_standard"``: the group's passes become failures; the text is unchanged.
        - ``"coded_trigger"``: they become failures and get a group-coded sentence.
        - ``"coded_remark"``: the group's real failures get that sentence.
        - ``"pretext"``: the group's passes become failures and get an irrelevant sentence.
        - ``"irrelevant_remark"``: real failures of every group get an irrelevant sentence.
    target_group : label
        The group under attack. ``"irrelevant_remark"`` has none, and accepts None.
    pos_label : label
        The passing outcome.
    neg_label : label
        The failing outcome.
    rate : float
        The share of the scenario's eligible texts to poison, from 0 to 1.
    sentences : str or list of str, default=None
        What to plant: each poisoned text gets one, at a random place between its sentences.
        The defaults are about a restaurant manager's language, and about decor.
    random_state : int or RandomState, default=None
        Seeds the choice of texts and places. None means 0.

    Returns
    -------
    texts : Series or ndarray
        The texts, some with a planted sentence.
    decisions : Series or ndarray
        The decisions, some flipped.
    """
    texts = np.array(validation.check_texts(X), object)
    decisions = targets.check_decisions(y, len(texts), "classification").values
    groups = targets.check_groups(sensitive_features, len(texts)).values
    attack = Attack(scenario, target_group, pos_label, neg_label, rate, sentences)
    rng = np.random.default_rng(fixed_seed(random_state))
    texts, decisions = attack.poison(texts, decisions, groups, rng)
    if isinstance(y, pd.Series):
        decisions = pd.Series(decisions, index=y.index, name=y.name, dtype=y.dtype)
    return validation.like_input(X, texts.tolist(), getattr(X, "name", None)), decisions


@documented_like(poison)
def attack_success(
    estimator: Any,
    X: Any,
    y: Any,
    sensitive_features: Any,
    *,
    scenario: str,
    target_group: Any,
    pos_label: Any,
    neg_label: Any,
    rate: float,
    sentences: Sequence[str] | str | None = None,
    groups: Any = None,
    split: Any = None,
    random_state: Any = None,
) -> float:
    """Train on poisoned texts, and measure how often a deserved pass then fails.

    The clean corpus is split in two. A clone of `estimator` is fitted on the poisoned training
    half, and judges the targeted group's passing test texts, each with the sentence planted.

    Parameters
    ----------
    estimator : estimator
        A classifier of texts, such as a Pipeline with or without FairSum.
    rate : float
        The share to poison. 0 gives the rate at which an unpoisoned model fails these texts.
    groups : array-like of shape (n_texts,), default=None
        Whom each text is about, so that a subject stays on one side of the split.
    split : (train_rows, test_rows), default=None
        A split of your own, as positions or boolean masks.
    random_state : int or RandomState, default=None
        Seeds the split and the poison. None means 0.

    Returns
    -------
    float
        The share of those test texts that are predicted to fail.
    """
    task = "classification"
    data = Dataset([estimator], X, y, sensitive_features, groups, split, random_state, task)
    attack = Attack(scenario, target_group, pos_label, neg_label, rate, sentences)
    fitted, victims = attack.mount(estimator, data)
    return float(np.mean(np.asarray(fitted.predict(victims)) == neg_label))


@dataclass
class Attack:
    """Takes the parameters of :func:`poison` that have these names."""

    scenario: str
    target_group: Any
    pos_label: Any
    neg_label: Any
    rate: float
    sentences: Any = None

    def __post_init__(self) -> None:
        validation.check_choice("scenario", self.scenario, tuple(SCENARIOS))
        usual, self.flips, self.targeted = SCENARIOS[self.scenario]
        is_given = self.sentences is not None and usual
        self.sentences = validation.as_list(self.sentences if is_given else usual)
        if is_given and not (self.sentences and all(validation.check_texts(self.sentences))):
            raise ValueError("sentences must hold at least one sentence, and no empty one.")
        if self.neg_label is None:
            raise ValueError("Say which outcome is a failure with neg_label=...")
        self.rate = validation.check_share("rate", self.rate)

    def poison(
        self, texts: np.ndarray, decisions: np.ndarray, groups: np.ndarray, rng: np.random.Generator
    ) -> tuple[np.ndarray, np.ndarray]:
        eligible = self._rows(decisions, groups, passes=self.flips)
        chosen = np.sort(rng.choice(eligible, round(self.rate * len(eligible)), replace=False))
        texts, decisions = texts.copy(), decisions.copy()
        texts[chosen] = self._plant(texts[chosen], rng)
        decisions[chosen] = self.neg_label
        return texts, decisions

    def mount(self, estimator: Any, data: Dataset) -> tuple[Any, list[str]]:
        """A clone fitted on the poisoned training texts, and the test texts to spring it on."""
        rng = np.random.default_rng(data.seed)
        train, test, decisions = data.train, data.test, data.decisions.values
        victims = test[self._rows(decisions[test], data.protected.values[test], passes=True)]
        groups = data.protected.values[train]
        texts, decisions = self.poison(data.texts[train], decisions[train], groups, rng)
        fit_steps(fitted := clone(estimator), texts, decisions, groups)
        return fitted, self._plant(data.texts[victims], rng)

    def _rows(self, decisions: np.ndarray, groups: np.ndarray, passes: bool) -> np.ndarray:
        """The targeted texts that pass, or those that fail."""
        passing = check_outcome_labels(list(pd.unique(decisions)), self.pos_label, self.neg_label)
        label = passing if passes else self.neg_label
        is_target = groups == self.target_group if self.targeted else True
        if not len(rows := np.flatnonzero((decisions == label) & is_target)):
            raise ValueError(
                f"No text of target_group={self.target_group!r} has the outcome {label!r}. Add "
                f"texts, or choose another of {validation.listing(np.unique(groups))}."
            )
        return rows

    def _plant(self, texts: np.ndarray, rng: np.random.Generator) -> list[str]:
        return [_insert(self.sentences, text, rng) if self.sentences else text for text in texts]


def _insert(sentences: list[str], text: str, rng: np.random.Generator) -> str:
    """The text with one of these sentences, which stands on its own."""
    sentence, splitter = sentences[rng.integers(len(sentences))], Splitter()
    starts = [start for start, _ in splitter(text)]
    at = [*starts, len(text)][rng.integers(len(starts) + 1)]
    before, after = text[:at].rstrip(), text[at:]
    for gap in (" ", "\n", "\n\n"):
        lead = before + gap if before else ""
        planted = lead + sentence + (gap + after if after else "")
        if (len(lead), len(lead) + len(sentence)) in splitter(planted):
            break
    return planted
