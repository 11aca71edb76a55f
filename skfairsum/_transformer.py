"""FairSumTransformer: checks the input and wires the stages together."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, fields
from numbers import Integral
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.exceptions import NotFittedError
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from skfairsum._base import SentenceCNNBase
from skfairsum._core import dask, targets, validation
from skfairsum._core.docstrings import documented_like
from skfairsum._core.runtime import cached_property, thread_map
from skfairsum._core.warn import warn
from skfairsum._reading import Texts
from skfairsum._scrubber import TextScrubber
from skfairsum._summarizer import Summarizer
from skfairsum.criteria.matching import NamedPattern, listed
from skfairsum.io.models import state as models
from skfairsum.io.models.parameters import describe_encoder
from skfairsum.network.training import TrainingSettings
from skfairsum.review.explanation import Explanation, explanation_of
from skfairsum.rules.base import Request, Rule
from skfairsum.rules.corpus import Corpus
from skfairsum.rules.folds import check_cv, folds_of, replaced
from skfairsum.rules.pronouns import pronouns_tell
from skfairsum.rules.registry import RULES, name_of, rule_for
from skfairsum.rules.selection import Selection
from skfairsum.rules.training import Sample, Training

_NETWORK_PARAMETERS = [
    *(setting.name for setting in fields(TrainingSettings)),
    *("attribution", "n_steps", "sensitive_loss_weight"),
]
_NO_GROUPS = """FairSumTransformer needs each text's group, and got no sensitive_features. Pass it:
  alone:                       fit(X, y, sensitive_features=groups)
  in a Pipeline, routing off:  pipe.fit(X, y, fairsum__sensitive_features=groups)
  in a Pipeline, routing on:   sklearn.set_config(enable_metadata_routing=True)
                               pipe.fit(X, y, sensitive_features=groups)
  as a column of X:            FairSumTransformer(text_column="text", sensitive_column="group")
("fairsum" is this step's name in the Pipeline. In a ColumnTransformer, turn routing on: it asks at
predict for every column that it was fitted on.)"""


@documented_like(SentenceCNNBase)
class FairSumTransformer(Summarizer, SentenceCNNBase, auto_wrap_output_keys=None):  # type: ignore[call-arg]
    """Cut each text down to the sentences that explain its decision and say least of its group.

    It learns how much each sentence adds to the decision and to the protected group: from a
    sentence CNN, from linear probes, or from both, as the rule has it. The summaries reduce what
    a model can learn of the group; they do not anonymise. :func:`skfairsum.evaluation.audit`
    measures what is left.

    ``fit_transform`` cross-fits, as :class:`~sklearn.preprocessing.TargetEncoder` does, so it
    differs from ``fit(...).transform(...)``: see ``cv``. FairSum exactly as published is
    ``FairSumTransformer(scrubber=None, cv=None, drop_giveaways=False, min_sentences=0)``.

    Parameters
    ----------
    alpha : float, default=1.0
        How much the group counts. At 0 the faithful rule gives a plain sample, and the other
        rules keep everything. Changing it needs no refit.
    selection : {"paper", "balanced", "faithful"}, default="paper"
        The rule. ``"paper"`` is the published one, on the Keras CNN. ``"faithful"`` keeps a
        representative sample whose evidence for the group cancels out: choose it where people
        read the summaries. ``"balanced"`` leaks least: choose it where only a model does.
    length : "auto", float or int, default="auto"
        For the faithful rule: the share of words to keep (a float), or a number of words (an
        int). ``"auto"`` is half, rising to three quarters where the fitted texts are short. The
        other rules ignore it, with a warning. Changing it needs no refit.
    min_sentences : int, default=1
        Top a shorter summary up with the least revealing of its dropped sentences.
    drop_giveaways : bool, default=True
        Whether the paper's rule first drops the sentences that point to the group on their own,
        such as a planted trigger. The other rules always do.
    always_keep : str, pattern, callable, Topic or list of them, default=None
        Sentences that must stay, in the form of ``always_drop``. This outranks ``always_drop``
        and ``length``.
    always_drop : str, pattern, callable, Topic or list of them, default=None
        Sentences that must go: regular expressions (strings ignore case) to search each sentence
        for, functions from a sentence to a bool, or topics. Such sentences are left out of
        training and of every summary, whatever ``min_sentences`` is.
    always_mask : str, pattern, list of them or dict, default=None
        Words that must go from a sentence that may stay. Each match is replaced by its
        criterion's name in brackets: ``{"course": "algebra|biology"}`` gives ``[course]``, and
        a pattern with no name gives ``[masked]``.
    scrubber : "auto", TextScrubber or None, default="auto"
        Scrubs each text first. ``"auto"`` is ``TextScrubber()`` where pronouns and titles predict
        the group in the fitted texts, and otherwise None, which leaves the words alone. Summaries
        have the scrubbed wording, criteria see both wordings, and ``explain`` points into yours.
    cut_marker : str, default=None
        What to put where sentences were left out, such as ``"[…]"``.
    attribution : {"logit", "probability"}, default="logit"
        What to attribute: the predicted class's logit less the mean logit, or its probability.
    n_steps : int, default=50
        Steps of the integral in integrated gradients.
    sensitive_loss_weight : float, default=1.0
        The weight of the group's loss beside the decision's.
    sensitive_column : str or list of str, default=None
        The column of a DataFrame ``X`` that holds the group. Several mean their intersections.
        Only ``fit`` reads it. A ``ColumnTransformer`` still asks for each of its columns at
        ``predict``: give it a blank one there, or route ``sensitive_features`` instead.
    task : {"auto", "classification", "regression"}, default="auto"
        With ``"auto"``, strings, booleans, categoricals and any two distinct values are
        classes, other floats are ratings, and other integers are classes, with a warning.
    cv : "auto", int, splitter or None, default="auto"
        ``fit_transform`` summarizes each text by a rule fitted to the other folds, so that its
        labels are not written into its summary for the next model to read. ``"auto"`` is 3 folds.
        A number gives folds that are stratified by group and decision, follow ``random_state``,
        and keep a subject's texts together. Their networks train for the number of epochs that
        was best on all the texts. With None, ``fit_transform`` is ``fit`` and then ``transform``.
        A model file does not store it.

    Attributes
    ----------
    scrubber_ : TextScrubber or None
        The scrubber in use.
    length_ : float or int
        The length in use, under the faithful rule.
    task_ : str
        ``"classification"`` or ``"regression"``.
    classes_ : ndarray
        The decisions' labels; only for classification.
    sensitive_groups_ : ndarray
        The groups seen in ``fit``.
    group_signal_ : float
        The cross-validated AUC of a linear probe for the group on the full training texts.
        ``fit`` warns when the rule finds the group no better than chance in held-out texts,
        since it then cuts no better than at random.
    n_iter_ : int
        The number of epochs that were run; 0 for the faithful rule, which trains no network.

    Examples
    --------
    >>> from skfairsum import FairSumTransformer
    >>> from skfairsum.datasets import make_evaluations
    >>> texts, ratings, gender = make_evaluations(300, random_state=0)
    >>> fairsum = FairSumTransformer(selection="faithful", length=0.5)
    >>> summaries = fairsum.fit_transform(texts, ratings, sensitive_features=gender)
    >>> sum(map(len, summaries)) < sum(map(len, texts))
    True
    """

    # Weights that are routed to other steps must not be an error here, nor change the summaries.
    __metadata_request__fit: ClassVar[dict[str, bool]] = {
        "sensitive_features": True,
        "sample_weight": False,
        "groups": True,
    }

    selection: str
    _scrubbers = ("auto", None)
    _rule: Rule
    _pronouns_tell: bool
    _strength: float
    _top_up_by: str

    def __init__(
        self,
        alpha: float = 1.0,
        *,
        selection: str = "paper",
        length: float | int | str = "auto",
        min_sentences: int = 1,
        drop_giveaways: bool = True,
        always_keep: Any = None,
        always_drop: Any = None,
        always_mask: Any = None,
        scrubber: TextScrubber | str | None = "auto",
        cut_marker: str | None = None,
        attribution: str = "logit",
        n_steps: int = 50,
        sensitive_loss_weight: float = 1.0,
        sensitive_column: Any = None,
        task: str = "auto",
        cv: Any = "auto",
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
        self.drop_giveaways = drop_giveaways
        self.length = length
        self.always_keep = always_keep
        self.always_drop = always_drop
        self.always_mask = always_mask
        self.scrubber = scrubber
        self.cut_marker = cut_marker
        self.attribution = attribution
        self.n_steps = n_steps
        self.sensitive_loss_weight = sensitive_loss_weight
        self.sensitive_column = sensitive_column
        self.task = task
        self.cv = cv

    @property
    def scrubber_(self) -> TextScrubber | None:
        """The scrubber in use, or None where the words are left alone."""
        if self.scrubber != "auto":
            return self.scrubber
        check_is_fitted(self, "_pronouns_tell")
        return TextScrubber() if self._pronouns_tell else None

    @property
    def length_(self) -> float | int:
        """The length in use; 1.0 under a rule that takes none."""
        check_is_fitted(self, "_strength")
        if not RULES[self.selection].takes_length:
            return 1.0
        if isinstance(self.length, str):
            return min(round(1 - self._strength / 2, 2), 0.75)
        return validation.check_length(self.length)

    def fit(
        self,
        X: Any,
        y: Any,
        sensitive_features: Any = None,
        sample_weight: Any = None,
        groups: Any = None,
    ) -> Self:
        """Learn which sentences explain the decision and which reveal the group.

        Parameters
        ----------
        X : list, array, Series or DataFrame of str
            The texts, of at most 2,000,000 characters each. Blank ones are not trained on.
        y : array-like of shape (n_texts,)
            The decisions: class labels or ratings.
        sensitive_features : array-like of shape (n_texts,) or (n_texts, n_columns), default=None
            Each text's protected group. Needed unless ``sensitive_column`` gives it. A text whose
            group is missing teaches only the decision.
        sample_weight : array-like of shape (n_texts,), default=None
            How much each text counts in training; only the ratios matter. At 0 it teaches nothing.
        groups : array-like of shape (n_texts,), default=None
            Whom each text is about, so that one subject's texts stay in one fold.

        Returns
        -------
        self
            The fitted transformer.
        """
        self._fit(X, y, sensitive_features, sample_weight, groups)
        return self

    @documented_like(fit)
    def fit_transform(
        self,
        X: Any,
        y: Any,
        sensitive_features: Any = None,
        sample_weight: Any = None,
        groups: Any = None,
    ) -> Any:
        """Fit, and summarize each text by a rule that never saw it, as far as ``cv`` says.

        Returns
        -------
        Series or ndarray of shape (n_texts,)
            The summaries, in the form of :meth:`transform`'s.
        """
        sample = self._fit(X, y, sensitive_features, sample_weight, groups)
        summaries = self._joined(sample.corpus, CrossFit(self, sample).selection())
        return validation.like_input(X, summaries, self._output_name)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the fitted model to one file, with no pickle and no training text.

        Parameters
        ----------
        path : str or path
            Where to write; ``.fairsum`` is the usual ending.
        """
        self._check_ready()
        parameters = self.get_params(deep=False)
        if isinstance(self.scrubber, TextScrubber):
            parameters["scrubber"] = self.scrubber.get_params()
        state = models.State(
            parameters,
            self.encoder_,
            self.network_,
            self._rule,
            self.task_,
            getattr(self, "classes_", None),
            self.sensitive_groups_,
            self.group_signal_,
            self.n_iter_,
            self._pronouns_tell,
            self._strength,
            self._top_up_by,
        )
        models.save(state, path)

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
        return models.load(path, encoder, cls._from_state)

    @classmethod
    def _from_state(cls, state: models.State) -> Self:
        model = cls(**state.parameters)
        if isinstance(model.scrubber, dict):
            model.scrubber = TextScrubber(**model.scrubber)
        model._pronouns_tell, model._top_up_by = state.pronouns_tell, state.top_up_by
        model.encoder_, model.network_, model._rule = state.encoder, state.network, state.rule
        model.task_, model.sensitive_groups_ = state.task, state.groups
        model.group_signal_, model.n_iter_ = state.group_signal, state.n_iter
        model._strength = state.strength
        if state.classes is not None:
            model.classes_ = state.classes
        model._check_ready()
        return model

    def _fit(self, X: Any, y: Any, sensitive_features: Any, weights: Any, subjects: Any) -> Sample:
        self._check_selection()
        check_cv(self.cv)
        validation.check_real("sensitive_loss_weight", self.sensitive_loss_weight)
        self._warn_of_length()
        self._warn_of_unused()
        sample = self._sample(X, y, sensitive_features, weights, subjects)
        targets.check_enough_texts(len(sample.rows))
        decisions, groups = sample.decisions.take(sample.rows), sample.groups.take(sample.rows)
        decisions.check_varied()
        targets.check_known_groups(groups)
        targets.check_several_groups(groups)
        targets.check_distinct_roles(decisions, groups)
        targets.warn_of_small_groups(groups)

        training = sample.training(sample.rows)
        self._strength = 1 - training.brevity * 2 / 3
        self._learn(training)
        self._rule.warn_of(training)
        self.task_, self.sensitive_groups_ = decisions.task, groups.names
        self.group_signal_ = training.signal.auc
        self.__dict__.pop("classes_", None)
        if not decisions.are_ratings:
            self.classes_ = targets.Labels.of(decisions.values).names
        if not self._rule.beats_random(training):
            warn(
                f"The group looks independent of the text (cross-validated AUC "
                f"{self.group_signal_:.2f} on {groups.known.sum():,} texts), so the model cuts no "
                "better than at random and buys nothing: use `skfairsum redact` or Redactor, "
                "which need no model, or add texts."
            )
        return sample

    def _sample(self, X: Any, y: Any, features: Any, weights: Any, subjects: Any) -> Sample:
        dask.refuse_in_fit(X)
        texts = self._texts(X)
        n_texts = len(texts.strings)
        decisions = targets.check_decisions(y, n_texts, self.task)
        groups = targets.find_groups(X, features, self.sensitive_column, n_texts)
        if groups is None:
            raise ValueError(_NO_GROUPS)
        weights = validation.check_weights(weights, n_texts)
        subjects = targets.check_subjects(subjects, n_texts)
        self._pronouns_tell = pronouns_tell(texts.strings, groups)
        self._top_up_by = "discrimination"
        corpus = self._training_corpus(texts)
        corpus.reader.criteria.check()
        return Sample(corpus, decisions, groups, weights, subjects)

    def _learn(self, training: Training) -> Self:
        rule, corpus = rule_for(self.selection, self.drop_giveaways), training.corpus
        if rule.needs_network:
            group = training.group.balanced(float(self.sensitive_loss_weight))
            self._train(corpus, training.rows, [training.decision, group])
        else:
            self.network_, self.n_iter_, self.encoder_ = None, 0, corpus.encoder
        self._rule = rule.fit(training, self._request())
        return self

    def _for_folds(self) -> Self:
        """If this fit stopped early, a copy that trains as long as was best, with none held out."""
        if self.n_iter_ == self.max_epochs:
            return self
        best_epoch = max(self.n_iter_ - (self.n_iter_no_change or 0), 1)
        return copy(self).set_params(max_epochs=best_epoch, n_iter_no_change=None)

    def _warn_of_length(self) -> None:
        if RULES[self.selection].takes_length:
            if isinstance(self.length, Integral) and self.length == 1:
                warn(
                    "length=1 asks for one word, so each summary is its text's shortest sentence. "
                    "For all the words, write length=1.0."
                )
        elif not any(_is_same(self.length, usual) for usual in ("auto", 0.5)):
            warn(
                f'length={self.length!r} has no effect: selection="{self.selection}" ignores it. '
                'Use selection="faithful", or cut more or less with alpha.'
            )

    def _warn_of_unused(self) -> None:
        under = f'no effect under selection="{self.selection}"'
        if not self.drop_giveaways and self.selection != "paper":
            warn(f"drop_giveaways=False has {under}, which always drops them. Leave it out.")
        usual = FairSumTransformer().get_params()
        given = [n for n in _NETWORK_PARAMETERS if not _is_same(getattr(self, n), usual[n])]
        if given and not RULES[self.selection].needs_network:
            warn(
                f"Setting {', '.join(given)} has {under}, which trains no network. Leave it out, "
                'or use selection="paper" or "balanced".'
            )

    def _check_selection(self) -> None:
        validation.check_real("alpha", self.alpha)
        validation.check_choice("selection", self.selection, list(RULES))
        if RULES[self.selection].takes_length and not _is_same(self.length, "auto"):
            validation.check_length(self.length)
        validation.check_integer("min_sentences", self.min_sentences, 0)
        if not isinstance(self.drop_giveaways, bool | np.bool_):
            raise ValueError(f"drop_giveaways must be True or False; got {self.drop_giveaways!r}.")
        validation.check_choice("attribution", self.attribution, ("logit", "probability"))
        validation.check_integer("n_steps", self.n_steps, 1)
        self._check_wording()

    def _check_ready(self) -> None:
        check_is_fitted(self, "task_")
        self._check_selection()
        self._chosen_rule()
        self._warn_of_length()

    def _chosen_rule(self) -> Rule:
        """The fitted rule, or another that needs nothing but the fitted network."""
        wanted = rule_for(self.selection, self.drop_giveaways)
        if type(self._rule) is wanted:
            return self._rule
        if wanted.ARRAYS or (wanted.needs_network and self.network_ is None):
            fitted = next(name for name, kind in RULES.items() if isinstance(self._rule, kind))
            raise NotFittedError(
                f'This transformer was fitted with selection="{fitted}", '
                f'and lacks what the rule "{name_of(wanted)}" needs. Refit it.'
            )
        return wanted()

    def _known_groups(self) -> list[Any]:
        return list(self.sensitive_groups_)

    def _described(self) -> dict[str, Any]:
        return super()._described() | {"encoder": describe_encoder(self.encoder_, self.encoder)}

    def _read(self, texts: Texts, n_threads: int | None = None) -> Corpus:
        return SentenceCNNBase._read(self, texts, n_threads)

    def _works_on_threads(self) -> bool:
        """Patterns are safe on threads; a user's function or splitter need not be."""
        criteria = listed(self.always_keep, "always_keep") + listed(self.always_drop, "always_drop")
        are_patterns = all(isinstance(one, str | re.Pattern | NamedPattern) for one in criteria)
        return are_patterns and self.splitter is None and self._has_thread_safe_encoder()

    def _n_dimensions(self) -> int | None:
        return self._rule.n_dimensions or super()._n_dimensions()

    def _request(self) -> Request:
        alpha, n_steps = float(self.alpha), int(self.n_steps)
        return Request(
            alpha, self.length_, self.network_, self.attribution, n_steps, self._strength
        )

    def _changed(self, change: Mapping[str, Any]) -> Self:
        changed = copy(self).set_params(**change)
        changed._check_selection()
        return changed

    def _select(self, corpus: Corpus) -> Selection:
        selection = self._chosen_rule().select(corpus, self._request())
        return selection.within_criteria(corpus, self.min_sentences, self._top_up_by)


def _is_same(value: Any, usual: Any) -> bool:
    """As objects, since NumPy 2.0 cannot compare a number with a string."""
    return np.array_equal(np.array(value, object), np.array(usual, object))


def explanations_of(
    fairsum: FairSumTransformer, X: Any, changes: Iterable[Mapping[str, Any]] = ({},)
) -> Iterator[Explanation]:
    """A fitted transformer's explanation of `X` under each change of alpha or length in turn.

    The texts are split, encoded and attributed once, and held in memory together.
    """
    fairsum._check_ready()
    corpus = fairsum._read(fairsum._texts(X))
    for change in changes:
        yield fairsum._changed(change)._explain(corpus)


@dataclass(frozen=True, eq=False)
class CrossFit:
    """The texts that `fairsum` was fitted to, each as a rule that never saw it would cut it.

    The folds are fitted when they are first needed, and serve every alpha and length.
    """

    fairsum: FairSumTransformer
    sample: Sample

    @classmethod
    def fit(
        cls,
        fairsum: FairSumTransformer,
        X: Any,
        y: Any,
        sensitive_features: Any = None,
        sample_weight: Any = None,
        groups: Any = None,
    ) -> Self:
        """Fit `fairsum` itself, at the cost of its plain `fit`."""
        return cls(fairsum, fairsum._fit(X, y, sensitive_features, sample_weight, groups))

    def explanation(self, **change: Any) -> Explanation:
        changed = self.fairsum._changed(change)
        return explanation_of(self.sample.corpus, self.selection(**change), changed)

    def selection(self, **change: Any) -> Selection:
        corpus, selection = self.sample.corpus, None
        for model, held in self._models:
            chosen = model._changed(change)._select(corpus)
            sentences = np.isin(corpus.all_sentences.layout.owner, held)
            selection = chosen if selection is None else replaced(selection, sentences, chosen)
        assert selection is not None
        return selection

    @cached_property
    def _models(self) -> list[tuple[FairSumTransformer, np.ndarray]]:
        """Each with the texts that it summarizes. The fit on all takes those in no fold."""
        fairsum, sample, cv, folds = self.fairsum, self.sample, self.fairsum.cv, []
        if cv is not None:
            # Without a seed the folds still repeat, as the faithful rule itself does.
            source = check_random_state(0 if fairsum.random_state is None else fairsum.random_state)
            folds = folds_of(sample, cv, source.randint(2**31 - 1))
        # One network's small batches leave cores idle, so the folds train side by side.
        n_threads = sample.corpus.n_jobs if RULES[fairsum.selection].needs_network else 1
        blank = fairsum._for_folds()
        models = thread_map(
            lambda fold: (copy(blank)._learn(sample.training(fold[0])), fold[1]), folds, n_threads
        )
        rest = np.ones(len(sample.weights), bool)
        for _, held in folds:
            rest[held] = False
        return [*models, (fairsum, np.flatnonzero(rest))] if rest.any() else models
