"""What every selection rule does, and what it is given."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any, ClassVar, Self

import numpy as np

from skfairsum.network.weights import Network
from skfairsum.rules.corpus import Corpus
from skfairsum.rules.selection import Selection
from skfairsum.rules.training import Training


@dataclass(frozen=True, eq=False)
class Request:
    """What a rule may read of the transformer. None is part of a fitted rule."""

    alpha: float
    length: float | int
    network: Network | None
    attribution: str
    n_steps: int
    strength: float  # 1, or down to a third where the fitted texts were short

    def attributions(self, corpus: Corpus, among: np.ndarray | None = None) -> np.ndarray:
        """Each sentence's, to the decision and to the group."""
        assert self.network is not None, "the rule must set needs_network"
        return corpus.attributions(self.network, self.attribution, self.n_steps, among)


class Rule(ABC):
    """A fitted rule is frozen, and holds every number that `select` reads.

    A model file stores its `settings`, and the attributes that `ARRAYS` names.
    """

    needs_network: ClassVar[bool]
    takes_length: ClassVar[bool] = False
    settings: Any  # its constants, so that those of new fits may change
    SETTINGS: ClassVar[Any] = None  # their dataclass, if it has any
    # The stored arrays, with the names of their axes. Axes of one name have one size.
    ARRAYS: ClassVar[Mapping[str, tuple[str, ...]]] = {}

    @classmethod
    @abstractmethod
    def fit(cls, training: Training, request: Request) -> Self: ...

    @abstractmethod
    def select(self, corpus: Corpus, request: Request) -> Selection:
        """The selection among `corpus.sentences`. A text's depend on no other text."""

    def warn_of(self, training: Training) -> None:  # noqa: B027 (most rules suit any texts)
        """Warn if such texts do not suit the rule."""

    @classmethod
    def beats_random(cls, training: Training) -> bool:
        """Whether what it learns of the group holds in texts that it has not seen."""
        return training.signal.beats_chance

    def state(self) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
        """The settings and the arrays."""
        settings = asdict(self.settings) if self.SETTINGS else {}
        return settings, {name: np.asarray(getattr(self, name)) for name in self.ARRAYS}

    @classmethod
    def from_state(cls, settings: Mapping[str, Any], arrays: Mapping[str, np.ndarray]) -> Self:
        values: dict[str, Any] = {k: v if v.ndim else v.item() for k, v in arrays.items()}
        if settings:
            values["settings"] = cls.SETTINGS(**settings)
        return cls(**values)

    @property
    def is_sound(self) -> bool:
        """Whether a loaded state makes sense beyond its shapes, as a fitted one does."""
        return True

    @property
    def n_dimensions(self) -> int | None:
        """The size of the sentence vectors that its probes were fitted to, if it has probes."""
        for name, axes in self.ARRAYS.items():
            if axes[:1] == ("features",):  # the phrases, the vectors and the offset
                return len(getattr(self, name)) - len(vars(self)["phrases"]) - 1
        return None
