"""TextScrubber: the paper's preprocessing as a Pipeline step."""

import os
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import TransformerMixin
from sklearn.utils import Tags

from skfairsum._base import TextEstimator, TextOutputMixin
from skfairsum._core import validation
from skfairsum._core.docstrings import documented_like
from skfairsum.scrub import Scrubber, gendered, titles
from skfairsum.scrub.known import KnownNames
from skfairsum.scrub.spans import KINDS
from skfairsum.scrub.trained import Recognizer, recognizer_for
from skfairsum.scrub.words import normal
from skfairsum.text.findings import rewritten

Words = Iterable[str] | Mapping[str, str]


class TextScrubber(TextOutputMixin, TransformerMixin, TextEstimator, auto_wrap_output_keys=None):  # type: ignore[call-arg]
    """Take pronouns, titles, gendered nouns and names out of English texts.

    It handles the blatant signs of who someone is, and learns nothing. Words that tell how others
    are treated stay, as in "rude to women". A sentence that is clearly in another language loses
    only its names.

    Parameters
    ----------
    mode : {"neutralize", "delete", "role"}, default="neutralize"
        ``"neutralize"`` puts neutral words in their place, and ``"delete"`` none. Both are for a
        model, and find a name only after a title or where it is given. ``"role"`` writes a copy
        for people to read: the subject becomes "the" and ``role``, pronouns singular "they", and
        other people, places, contacts and the like a mask such as "[Person 2]". A text and its
        twin about the other gender nearly always come out the same in every mode.
    role : str, default="person"
        What the mode ``"role"`` calls the subject, such as ``"instructor"``. Only the name in
        ``name_column``, and a ready-made "[NAME]", is taken for the subject.
    recognizer : str, path or callable, default=None
        A further finder of names. A token-classification model's name or folder, such as
        ``"dslim/distilbert-NER"``, needs the extra ``ner``. A function takes a text and returns
        ``(start, end, kind, score)`` tuples.
    keep_kinds : str or list of str, default=None
        Kinds to leave as they are: "person", "place", "organization", "name" (a proper name of
        unknown kind), "contact", "id", "birthdate", "age", "origin" or "field".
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
        In the mode ``"role"``, the names in the other rows are masked too.
    known_names : list of str, default=None
        Names to mask in every text, such as those of all the subjects in a file.

    Examples
    --------
    >>> from skfairsum import TextScrubber
    >>> TextScrubber().fit_transform(["Mrs. Doe is a kind lady. Her notes help; ask her for them."])
    array(['This person is kind. Their notes help; ask them for them.'], dtype=object)
    >>> TextScrubber(mode="role").transform(["Ms. Doe is fair. She teaches in Dayton."])
    array(['[Person 1] is fair. They teach in [Place].'], dtype=object)
    """

    _output_name = "text"

    def __init__(
        self,
        *,
        mode: str = "neutralize",
        role: str = "person",
        recognizer: str | os.PathLike[str] | Recognizer | None = None,
        keep_kinds: str | Iterable[str] | None = None,
        words: Words | None = None,
        extra_words: Words | None = None,
        text_column: Any = None,
        name_column: Any = None,
        known_names: Iterable[str] | None = None,
    ) -> None:
        self.mode = mode
        self.role = role
        self.recognizer = recognizer
        self.keep_kinds = keep_kinds
        self.words = words
        self.extra_words = extra_words
        self.text_column = text_column
        self.name_column = name_column
        self.known_names = known_names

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
        texts = validation.check_texts(X, self.text_column, self.name_column)
        known_names(self, own_names(self, X, len(texts)))
        self._columns = list(X.columns) if self._returns_frame(X) else [self._output_name]
        return self

    @documented_like(fit)
    def transform(self, X: Any) -> Any:
        """Scrub texts.

        Returns
        -------
        DataFrame, Series or ndarray
            With ``text_column``, a copy of the frame with that column scrubbed. Otherwise one
            string for each text: a Series for pandas input, else an object array.
        """
        texts = validation.check_texts(X, self.text_column, self.name_column)
        names = own_names(self, X, len(texts))
        findings = compiled(self).find_all(texts, names, known_names(self, names), cues=False)
        scrubbed = [rewritten(*pair).text for pair in zip(texts, findings, strict=True)]
        if not self._returns_frame(X):
            return validation.like_input(X, scrubbed, self._output_name)
        if not isinstance(X, pd.DataFrame):  # Polars
            return X.with_columns(type(X[self.text_column])(self.text_column, scrubbed))
        frame = X.copy()
        frame[self.text_column] = scrubbed
        return frame

    @documented_like(TextOutputMixin.get_feature_names_out)
    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """Name the output.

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


def known_names(scrubber: TextScrubber, names: Iterable[str]) -> KnownNames:
    """The names to mask in every text. `names` are those of the texts' subjects."""
    listed = _strings("known_names", scrubber.known_names)
    return _known(frozenset([*listed, *names] if scrubber.mode == "role" else listed) - {""})


_known = lru_cache(maxsize=1)(KnownNames)  # a file is read in many batches, with the same names


def described(scrubber: TextScrubber) -> dict[str, Any]:
    """The parameters for a receipt, which must name nobody."""
    parameters = scrubber.get_params()
    del parameters["known_names"]
    if callable(function := scrubber.recognizer):
        parameters["recognizer"] = getattr(function, "__name__", type(function).__name__)
    return parameters


def compiled(scrubber: TextScrubber) -> Scrubber:
    """The function of one text that the parameters stand for."""
    validation.check_choice("mode", scrubber.mode, ("neutralize", "delete", "role"))
    role = _role(scrubber.role) if scrubber.mode == "role" else None
    built_in = gendered.NEUTRAL_WORDS if role is None else gendered.ROLE_WORDS
    given = scrubber.words
    listed = _stand_ins("words", given, built_in)
    listed |= _stand_ins("extra_words", scrubber.extra_words, built_in)
    words = built_in | listed if given is None else listed
    kinds = [scrubber.keep_kinds] if isinstance(scrubber.keep_kinds, str) else scrubber.keep_kinds
    for kind in _strings("keep_kinds", kinds):
        validation.check_choice("keep_kinds", kind, KINDS)
    return Scrubber(
        words,
        frozenset(listed),
        titles.ALL if given is None or role else titles.ALL.intersection(words),
        scrubber.mode == "delete",
        role,
        recognizer_for(scrubber.recognizer),
        frozenset(kinds or ()),
    )


def _role(role: Any) -> str:
    """The noun alone, without any article that the user gave it."""
    words = role.split() if isinstance(role, str) else []
    if not any(map(str.isalpha, "".join(words))):
        raise ValueError(f'role must be a noun, such as "instructor"; got {role!r}.')
    has_article = len(words) > 1 and words[0].lower() in ("the", "a", "an")
    return " ".join(words[has_article:])


def _strings(parameter: str, value: Any) -> list[str]:
    if value is None:
        return []
    if isinstance(value, str) or not isinstance(value, Iterable) or iter(value) is value:
        raise ValueError(f'{parameter} must be a list, such as ["word"]; got {value!r:.80}.')
    items = [*value, *value.values()] if isinstance(value, Mapping) else [*value]
    if not all(isinstance(item, str) for item in items):
        raise ValueError(f"{parameter} must hold only strings; got {value!r:.80}.")
    return [*value]


def _stand_ins(parameter: str, words: Any, built_in: Mapping[str, str]) -> dict[str, str]:
    given = words if isinstance(words, Mapping) else {}
    keys = {word: normal(word) for word in _strings(parameter, words)}
    return {key: given.get(word, built_in.get(key, "")) for word, key in keys.items()}
