"""FairSumTransformer: checks the input and wires the stages together."""

from __future__ import annotations

import os
import warnings
from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np
import pandas as pd
from sklearn.base import TransformerMixin
from sklearn.exceptions import NotFittedError
from sklearn.utils.validation import check_is_fitted

from skfairsum import _dask, _storage
from skfairsum import _validation as validation
from skfairsum._base import SentenceCNNBase, TextOutputMixin, with_shared_parameters
from skfairsum._corpus import Corpus
from skfairsum._explanation import Explanation, concatenate, tabulate
from skfairsum.network.training import Target
from skfairsum.selection import paper
from skfairsum.selection.balanced import BalancedRule
from skfairsum.selection.fates import Fates
from skfairsum.selection.rounds import fit_balanced
from skfairsum.selection.signal import GroupSignal, measure_signal
from skfairsum.text.policy import Rule, compile_policy

if TYPE_CHECKING:
    from skfairsum._scrubber import TextScrubber

_NO_GROUPS = """FairSumTransformer needs each text's group, and got no sensitive_features. Pass it:
  alone:                       fit(X, y, sensitive_features=groups)
  in a Pipeline, routing off:  pipe.fit(X, y, fairsum__sensitive_features=groups)
  in a Pipeline, routing on:   sklearn.set_config(enable_metadata_routing=True)
                               pipe.fit(X, y, sensitive_features=groups)
  as a column of X:            FairSumTransformer(text_column="text", sensitive_column="group")
("fairsum" is this step's name in the Pipeline. A ColumnTransformer needs routing on.)"""


@with_shared_parameters
class FairSumTransformer(
    TextOutputMixin,
    TransformerMixin,
    SentenceCNNBase,
    auto_wrap_output_keys=None,  # type: ignore[call-arg]
):
    """Cut each text down to the sentences that explain its decision and say least of its group.

    A sentence CNN learns both the decision and the protected group, and integrated gradients
    say how much each sentence adds to either. The summaries reduce what a model can learn of
    the group; they do not anonymise. :func:`skfairsum.evaluation.audit` measures what is left.

    Parameters
    ----------
    alpha : float, default=1.0
        How hard to cut: 0 keeps everything, and more drops more. Changing it needs no refit.
    selection : {"paper", "balanced"}, default="paper"
        The published rule, or our own, which leaves less leakage, cuts the groups alike and
        resists poisoning.
    min_sentences : int, default=0
        Top a shorter summary up with the best of its dropped sentences.
    always_drop : str, pattern, callable or list of them, default=None
        Sentences that policy forbids: regular expressions (strings ignore case) to search each
        sentence for, or functions from a sentence to a bool. Such sentences are left out of
        training and of every summary, whatever ``min_sentences`` is.
    attribution : {"logit", "probability"}, default="logit"
        What to attribute: the predicted class's logit less the mean logit, or its probability.
    n_steps : int, default=50
        Steps of the integral in integrated gradients.
    sensitive_loss_weight : float, default=1.0
        The weight of the group's loss beside the decision's.
    sensitive_column : str or list of str, default=None
        The column of a DataFrame ``X`` that holds the group. Several mean their intersections.
    task : {"auto", "classification", "regression"}, default="auto"
        With ``"auto"``, strings, booleans, categoricals and any two distinct values are
        classes, other floats are ratings, and other integers are classes, with a warning.
    {shared}

    Attributes
    ----------
    task_ : str
        ``"classification"`` or ``"regression"``.
    classes_ : ndarray
        The decisions' labels; only for classification.
    sensitive_groups_ : ndarray
        The groups seen in ``fit``.
    group_signal_ : float
        The cross-validated AUC of a linear probe for the group on the full training texts.
        ``fit`` warns when it is no better than chance, since cutting then buys nothing.
    n_iter_ : int
        The number of epochs that were run.

    Examples
    --------
    >>> from skfairsum import FairSumTransformer
    >>> from skfairsum.datasets import make_evaluations
    >>> texts, ratings, gender = make_evaluations(300, random_state=0)
    >>> fairsum = FairSumTransformer(selection="balanced", random_state=0)
    >>> summaries = fairsum.fit_transform(texts, ratings, sensitive_features=gender)
    >>> sum(map(len, summaries)) < sum(map(len, texts))
    True
    """

    __metadata_request__fit: ClassVar[dict[str, bool]] = {"sensitive_features": True}

    _output_name = "summary"
    # Set only on a model that `skfairsum fit --scrub` made.
    _scrubber: TextScrubber | None = None

    def __init__(
        self,
        alpha: float = 1.0,
        *,
        selection: str = "paper",
        min_sentences: int = 0,
        always_drop: Any = None,
        attribution: str = "logit",
        n_steps: int = 50,
        sensitive_loss_weight: float = 1.0,
        sensitive_column: Any = None,
        task: str = "auto",
        encoder: Any = "static",
        splitter: Callable[[str], Iterable[Any]] | None = None,
        language: str = "en",
        window_sizes: Sequence[int] = (2, 3, 4),
        n_filters: int = 100,
        n_hidden: int = 64,
        dropout: float = 0.4,
        learning_rate: float = 1e-3,
        batch_size: int = 32,
        max_epochs: int = 30,
        validation_fraction: float = 0.1,
        n_iter_no_change: int | None = 2,
        text_column: Any = None,
        memory: Any = None,
        n_jobs: int | None = None,
        random_state: Any = None,
        verbose: bool | int = False,
    ) -> None:
        super().__init__(
            encoder=encoder,
            splitter=splitter,
            language=language,
            window_sizes=window_sizes,
            n_filters=n_filters,
            n_hidden=n_hidden,
            dropout=dropout,
            learning_rate=learning_rate,
            batch_size=batch_size,
            max_epochs=max_epochs,
            validation_fraction=validation_fraction,
            n_iter_no_change=n_iter_no_change,
            text_column=text_column,
            memory=memory,
            n_jobs=n_jobs,
            random_state=random_state,
            verbose=verbose,
        )
        self.alpha = alpha
        self.selection = selection
        self.min_sentences = min_sentences
        self.always_drop = always_drop
        self.attribution = attribution
        self.n_steps = n_steps
        self.sensitive_loss_weight = sensitive_loss_weight
        self.sensitive_column = sensitive_column
        self.task = task

    def fit(self, X: Any, y: Any, sensitive_features: Any = None) -> Self:
        """Learn which sentences explain the decision and which reveal the group.

        Parameters
        ----------
        X : list, array, Series or DataFrame of str
            The texts, of at most 2,000,000 characters each. Blank ones are not trained on.
        y : array-like of shape (n_texts,)
            The decisions: class labels or ratings.
        sensitive_features : array-like of shape (n_texts,) or (n_texts, n_columns), default=None
            Each text's protected group. Needed unless ``sensitive_column`` gives it.

        Returns
        -------
        self
            The fitted transformer.
        """
        self._fit(X, y, sensitive_features)
        return self

    def fit_transform(self, X: Any, y: Any, sensitive_features: Any = None) -> Any:
        """Fit, then summarize the same texts.

        Parameters
        ----------
        X : list, array, Series or DataFrame of str
            The texts.
        y : array-like of shape (n_texts,)
            The decisions: class labels or ratings.
        sensitive_features : array-like of shape (n_texts,) or (n_texts, n_columns), default=None
            Each text's protected group. Needed unless ``sensitive_column`` gives it.

        Returns
        -------
        Series or ndarray of shape (n_texts,)
            The summaries, as from :meth:`transform`.
        """
        summaries = self._summarize(self._fit(X, y, sensitive_features))
        return validation.like_input(X, summaries, self._output_name)

    def transform(self, X: Any) -> Any:
        """Summarize texts. Their groups are not needed, and each is treated on its own.

        Parameters
        ----------
        X : list, array, Series or DataFrame of str
            The texts. A Dask Series or DataFrame gives a lazy Dask Series.

        Returns
        -------
        Series or ndarray of shape (n_texts,)
            Each text's kept sentences, verbatim and in order; ``""`` for a missing or blank
            text. A Series with the same index for pandas input, else an object array.
        """
        self._check_ready()
        if _dask.is_collection(X):
            return _dask.transform_lazily(self, X)
        chunks = self._in_chunks(self._summarize, self._texts(X))
        return validation.like_input(X, list(chain.from_iterable(chunks)), self._output_name)

    def explain(self, X: Any) -> Explanation:
        """Give every sentence's offsets, scores and fate.

        Parameters
        ----------
        X : list, array, Series or DataFrame of str
            The texts.

        Returns
        -------
        Explanation
            A table through ``to_frame()``, and highlighted text in a notebook.
        """
        self._check_ready()
        parts = list(self._in_chunks(self._explain, self._texts(X)))
        return concatenate(parts or [self._explain(self._corpus([]))])

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the fitted model to one file, with no pickle and no training text.

        Parameters
        ----------
        path : str or path
            Where to write; ``.fairsum`` is the usual ending.
        """
        self._check_ready()
        _storage.save(self, path)

    @classmethod
    def load(cls, path: str | os.PathLike[str], *, encoder: Any = None) -> Self:
        """Read a model that :meth:`save` or ``skfairsum fit`` wrote.

        Parameters
        ----------
        path : str or path
            The file.
        encoder : str, path or encoder, default=None
            Where the model's encoder is now, if its files have moved. Any other is refused.

        Returns
        -------
        FairSumTransformer
            The fitted model, which gives the same summaries as the one saved.
        """
        return _storage.load(cls, path, encoder)

    def _fit(self, X: Any, y: Any, sensitive_features: Any) -> Corpus:
        self._check_selection()
        group_weight = validation.check_real("sensitive_loss_weight", self.sensitive_loss_weight)
        _dask.refuse_in_fit(X)
        texts = validation.check_texts(X, self.text_column, self.sensitive_column)
        decisions = validation.check_decisions(y, len(texts), self.task)
        groups = validation.find_groups(X, sensitive_features, self.sensitive_column, len(texts))
        if groups is None:
            raise ValueError(_NO_GROUPS)

        corpus = self._training_corpus(texts)
        rows = np.flatnonzero(corpus.sentences.layout.counts)
        validation.check_enough_texts(len(rows))
        decisions, groups = decisions.take(rows), groups.take(rows)
        decisions.check_varied()
        validation.check_several_groups(groups)
        validation.warn_of_small_groups(groups)

        decision, group = _targets(decisions, groups, group_weight)
        self._train(corpus, rows, [decision, group])
        self._rule = self._fit_rule(corpus, rows, decision, group)
        signal = corpus.cache.get(
            "signal",
            lambda: (corpus.key, rows, group.values),
            lambda: measure_signal(corpus.features.take(rows), group),
        )
        self._scrubber = None
        self.task_, self.sensitive_groups_ = decisions.task, groups.names
        self.group_signal_ = signal.auc
        self.__dict__.pop("classes_", None)
        if not decisions.are_ratings:
            self.classes_ = validation.Labels.of(decisions.values).names
        self._warn_of_futile_cuts(signal, corpus.sentences.layout.counts[rows])
        return corpus

    def _fit_rule(
        self, corpus: Corpus, rows: np.ndarray, decision: Target, group: Target
    ) -> BalancedRule | None:
        if self.selection == "paper":
            return None
        utility = self._attributions(corpus)[:, 0]
        return corpus.cache.get(
            "balanced rule",
            lambda: (corpus.key, rows, utility, decision, group),
            lambda: fit_balanced(corpus.features.take(rows), utility, decision, group),
        )

    def _warn_of_futile_cuts(self, signal: GroupSignal, n_sentences: np.ndarray) -> None:
        if not signal.beats_chance:
            warnings.warn(
                f"The group looks independent of the text: a probe finds it no better than chance "
                f"(cross-validated AUC {signal.auc:.2f} on {len(n_sentences)} texts). Cutting such "
                "texts buys nothing. Use alpha=0, or add texts if these are too few to tell.",
                stacklevel=4,
            )
        if self.selection == "paper" and np.mean(n_sentences == 1) > 0.5:
            warnings.warn(
                "Most texts have only one sentence, and the paper's rule keeps such a text up to "
                'alpha 1 and empties it beyond. Use selection="balanced", or merge the texts '
                "about each subject.",
                stacklevel=4,
            )

    def _check_selection(self) -> None:
        validation.check_real("alpha", self.alpha)
        validation.check_choice("selection", self.selection, ("paper", "balanced"))
        validation.check_integer("min_sentences", self.min_sentences, 0)
        validation.check_choice("attribution", self.attribution, ("logit", "probability"))
        validation.check_integer("n_steps", self.n_steps, 1)

    def _check_ready(self) -> None:
        check_is_fitted(self, "task_")
        self._check_selection()
        if self.selection == "balanced" and self._rule is None:
            raise NotFittedError(
                'This transformer was fitted with selection="paper". Refit it to use "balanced".'
            )

    def _policy(self) -> list[Rule]:
        return compile_policy(self.always_drop)

    def _texts(self, X: Any) -> list[str]:
        texts = validation.check_texts(X, self.text_column, self.sensitive_column)
        return texts if self._scrubber is None else list(self._scrubber.transform(texts))

    def _attributions(self, corpus: Corpus) -> np.ndarray:
        return corpus.attributions(self.network_, self.attribution, int(self.n_steps))

    def _fates(self, corpus: Corpus) -> Fates:
        attributions, layout = self._attributions(corpus), corpus.sentences.layout
        if self.selection == "balanced" and self._rule is not None:
            fates = self._rule.select(corpus.features, attributions[:, 0], self.alpha)
        else:
            fates = paper.select(attributions, layout, self.alpha)
        return fates.topped_up(layout, self.min_sentences).among(corpus.allowed)

    def _summarize(self, corpus: Corpus) -> list[str]:
        return corpus.all_sentences.join(self._fates(corpus).kept, corpus.splitter)

    def _explain(self, corpus: Corpus) -> Explanation:
        fates, sentences = self._fates(corpus), corpus.all_sentences
        summaries = sentences.join(fates.kept, corpus.splitter)
        return Explanation(corpus.texts, summaries, tabulate(sentences, fates))


def _targets(
    decisions: validation.Decisions, groups: validation.Labels, group_weight: float
) -> tuple[Target, Target]:
    """What the two heads learn, with the groups weighted to balance.

    Labels are numbered as they first appear, so that renaming them changes no summary.
    """
    values, ones = decisions.values, np.ones(len(groups.codes))
    if decisions.are_ratings:
        decision = Target((values - values.mean()) / values.std(), 1, ones)
    else:
        codes, classes = pd.factorize(values)
        decision = Target(codes, len(classes), ones)
    balance = groups.counts.mean() / groups.counts[groups.codes]
    return decision, Target(
        pd.factorize(groups.codes)[0], len(groups.names), balance * group_weight
    )
