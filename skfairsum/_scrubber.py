"""TextScrubber: the paper's preprocessing as a Pipeline step."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import TransformerMixin
from sklearn.utils import Tags

from skfairsum._base import TextEstimator, TextOutputMixin
from skfairsum._core import validation
from skfairsum.scrub import Scrubber, gendered, normal

Words = Iterable[str] | Mapping[str, str]


class TextScrubber(TextOutputMixin, TransformerMixin, TextEstimator, auto_wrap_output_keys=None):  # type: ignore[call-arg]
    """Take pronouns, titles, gendered nouns and names out of English texts.

    This handles the blatant signs of gender, so that :class:`FairSumTransformer` need not drop
    a sentence for its pronoun alone. It learns nothing. The mode ``"role"`` looks for every name;
    the others find one only after a title or where ``name_column`` gives it. Words that tell how
    others are treated stay, as in "rude to women". A sentence that is clearly in another language
    loses only its names.

    Parameters
    ----------
    mode : {"neutralize", "delete", "role"}, default="neutralize"
        ``"neutralize"`` puts neutral words in their place, and ``"delete"`` none. ``"role"``
        writes a copy for people to read: the subject's name becomes "the" and ``role``, other
        names "[Person 2]", pronouns singular "they", and addresses and phone numbers a label
        such as "[email]". A text and its twin about the other gender nearly always come out the
        same in every mode.
    role : str, default="person"
        What the mode ``"role"`` calls the subject, such as ``"instructor"``. Without
        ``name_column`` the subject is the person whom a text is mainly about; where that is in
        doubt, everyone gets a number.
    words : list of str or dict, default=None
        Words or phrases to scrub *instead of* the built-in pronouns, titles and nouns. A dict
        gives each its neutral word; a listed word that has no built-in one is deleted.
    extra_words : list of str or dict, default=None
        Words or phrases to scrub as well, in the same form.
    text_column : str, default=None
        The column of a DataFrame ``X`` to scrub. The output is then the whole frame, so that
        its other columns reach the next step.
    name_column : str or list of str, default=None
        The column of ``X`` with the name of the person whom each text is about. Each part of
        it is scrubbed, except where it is an everyday word, as in "too long" for Tessa Long.

    Examples
    --------
    >>> from skfairsum import TextScrubber
    >>> TextScrubber().fit_transform(["Mrs. Doe is a kind lady. Her notes help; ask her for them."])
    array(['This person is kind. Their notes help; ask them for them.'], dtype=object)
    >>> TextScrubber(mode="role", role="tutor").transform(["Ms. Doe is fair. She helps Omar."])
    array(['The tutor is fair. They help [Person 2].'], dtype=object)
    """

    _output_name = "text"
    role = "person"  # for pickles that are older than the parameter

    def __init__(
        self,
        *,
        mode: str = "neutralize",
        role: str = "person",
        words: Words | None = None,
        extra_words: Words | None = None,
        text_column: Any = None,
        name_column: Any = None,
    ) -> None:
        self.mode = mode
        self.role = role
        self.words = words
        self.extra_words = extra_words
        self.text_column = text_column
        self.name_column = name_column

    def fit(self, X: Any, y: Any = None) -> Self:
        """Check the parameters and the input.

        Parameters
        ----------
        X : list, array, Series or DataFrame of str
            The texts.
        y : None
            Ignored.

        Returns
        -------
        self
            This transformer.
        """
        compiled(self)
        own_names(self, X, len(validation.check_texts(X, self.text_column, self.name_column)))
        self._columns = list(X.columns) if self._returns_frame(X) else [self._output_name]
        return self

    def transform(self, X: Any) -> Any:
        """Scrub texts.

        Parameters
        ----------
        X : list, array, Series or DataFrame of str
            The texts.

        Returns
        -------
        DataFrame, Series or ndarray
            With ``text_column``, a copy of the frame with that column scrubbed. Otherwise one
            string for each text: a Series for pandas input, else an object array.
        """
        texts = validation.check_texts(X, self.text_column, self.name_column)
        scrubbed = [r.text for r in map(compiled(self), texts, own_names(self, X, len(texts)))]
        if not self._returns_frame(X):
            return validation.like_input(X, scrubbed, self._output_name)
        if not isinstance(X, pd.DataFrame):  # Polars
            return X.with_columns(type(X[self.text_column])(self.text_column, scrubbed))
        frame = X.copy()
        frame[self.text_column] = scrubbed
        return frame

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """Name the output.

        Parameters
        ----------
        input_features : array-like of str, default=None
            Ignored.

        Returns
        -------
        ndarray of str
            The frame's columns when the output is a frame, else ``["text"]``.
        """
        return np.array(getattr(self, "_columns", [self._output_name]), object)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.requires_fit = False
        return tags

    def _returns_frame(self, X: Any) -> bool:
        return self.text_column is not None and validation.is_frame(X)


def own_names(scrubber: TextScrubber, X: Any, n_rows: int) -> list[str]:
    """The name of the person whom each text is about, or ""."""
    columns = [
        validation.column(X, name, "name_column").to_list()
        for name in validation.as_list(scrubber.name_column)
    ]
    rows = zip(*columns, strict=True) if columns else [()] * n_rows
    return [" ".join(part for part in row if isinstance(part, str)) for row in rows]


def compiled(scrubber: TextScrubber) -> Scrubber:
    """The function of one text that the parameters stand for."""
    validation.check_choice("mode", scrubber.mode, ("neutralize", "delete", "role"))
    role = _role(scrubber.role) if scrubber.mode == "role" else None
    built_in = gendered.NEUTRAL_WORDS if role is None else gendered.ROLE_WORDS
    titles, given = gendered.TITLES | gendered.PROFESSIONAL_TITLES, scrubber.words
    listed = _stand_ins("words", given, built_in)
    listed |= _stand_ins("extra_words", scrubber.extra_words, built_in)
    words = built_in | listed if given is None else listed
    if given is not None and role is None:
        titles = titles.intersection(words)
    return Scrubber(words, frozenset(listed), titles, scrubber.mode == "delete", role)


def _role(role: Any) -> str:
    """The noun alone, without any article that the user gave it."""
    words = role.split() if isinstance(role, str) else []
    if not any(map(str.isalpha, "".join(words))):
        raise ValueError(f'role must be a noun, such as "instructor"; got {role!r}.')
    has_article = len(words) > 1 and words[0].lower() in ("the", "a", "an")
    return " ".join(words[has_article:])


def _stand_ins(parameter: str, words: Any, built_in: Mapping[str, str]) -> dict[str, str]:
    if words is None:
        return {}
    if isinstance(words, str) or not isinstance(words, Iterable) or iter(words) is words:
        raise ValueError(f'{parameter} must be a list or a dict, such as ["word"]; got {words!r}.')
    given = words if isinstance(words, Mapping) else {}
    if not all(isinstance(word, str) for word in [*words, *given.values()]):
        raise ValueError(f"{parameter} must hold only strings; got {words!r:.80}.")
    keys = {word: normal(word) for word in words}
    return {key: given.get(word, built_in.get(key, "")) for word, key in keys.items()}
