"""What this folder needs of the estimators, which are above it and so cannot be imported."""

from collections.abc import Collection
from typing import Any, Protocol, Self, runtime_checkable

from skfairsum._reading import Reader


class Summarizer(Protocol):
    """`skfairsum._summarizer.Summarizer` meets this, and describes each member."""

    cut_marker: str | None
    selection: str | None
    n_jobs: int | None

    def explain(self, X: Any) -> Any: ...
    def set_params(self, **parameters: Any) -> Self: ...
    def _check_ready(self) -> None: ...
    def _reader(self) -> Reader: ...
    def _knowing(self, names: Collection[str]) -> Self: ...
    def _name_columns(self) -> list[str]: ...
    def _known_groups(self) -> list[Any]: ...
    def _described(self) -> dict[str, Any]: ...


@runtime_checkable
class HasSummarizer(Protocol):
    """A summarizer, or a search that has found one."""

    def _for_file(self, name_columns: list[str]) -> Summarizer: ...
