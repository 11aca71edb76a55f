"""Redactor: scrub, mask and apply criteria, with no model."""

from typing import Any, Self

from sklearn.utils import Tags

from skfairsum._core import dask
from skfairsum._core.docstrings import documented_like
from skfairsum._reading import Reading
from skfairsum._scrubber import TextScrubber
from skfairsum._summarizer import Summarizer
from skfairsum.rules.selection import Selection


class Redactor(Summarizer, auto_wrap_output_keys=None):  # type: ignore[call-arg]
    """Scrub each text, mask and drop what the criteria say, and keep all the rest.

    It needs no decision, no group, no fit and no download. It reduces what a reader learns of the
    person; it does not anonymise, and a determined reader can still often guess the group.

    Parameters
    ----------
    scrubber : TextScrubber, default=None
        None stands for ``TextScrubber(mode="role")``.
    always_keep : str, pattern, callable, Topic or list of them, default=None
        Sentences that must stay, even where ``always_drop`` matches them.
    always_drop : str, pattern, callable, Topic or list of them, default=None
        Sentences that must go, as for :class:`FairSumTransformer`.
    always_mask : str, pattern, list of them or dict, default=None
        Words to replace by their criterion's name, as in ``{"course": "algebra|biology"}``.
    cut_marker : str, default=None
        What to put where sentences were left out, such as ``"[…]"``.
    text_column : str, default=None
        The column that holds the texts, when ``X`` is a DataFrame with several.
    language : str, default="en"
        The language code for splitting sentences.
    n_jobs : int, default=None
        How many worker processes share the texts; -1 means all cores, and None this process.

    Examples
    --------
    >>> from skfairsum import Redactor
    >>> Redactor(always_drop="dress").transform(["She explains well. Nice dresses."]).tolist()
    ['They explain well.']
    """

    def __init__(
        self,
        *,
        scrubber: TextScrubber | None = None,
        always_keep: Any = None,
        always_drop: Any = None,
        always_mask: Any = None,
        cut_marker: str | None = None,
        text_column: Any = None,
        language: str = "en",
        n_jobs: int | None = None,
    ) -> None:
        self.scrubber = scrubber
        self.always_keep = always_keep
        self.always_drop = always_drop
        self.always_mask = always_mask
        self.cut_marker = cut_marker
        self.text_column = text_column
        self.language = language
        self.n_jobs = n_jobs

    @documented_like(TextScrubber.fit)
    def fit(self, X: Any, y: Any = None) -> Self:
        """Check the parameters and the input. Nothing is learned."""
        self._check_ready()
        self._texts(getattr(X, "_meta", []) if dask.is_collection(X) else X)
        return self

    @property
    def scrubber_(self) -> TextScrubber:
        """The scrubber in use."""
        return TextScrubber(mode="role") if self.scrubber is None else self.scrubber

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.requires_fit = False
        return tags

    def _check_ready(self) -> None:
        self._check_wording()
        self._reader().criteria.check()

    def _select(self, reading: Reading) -> Selection:
        return Selection.of_all(len(reading.sentences.spans)).within_criteria(reading)
