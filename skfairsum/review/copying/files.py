"""The files that one run reads and writes."""

from __future__ import annotations

from pathlib import Path
from typing import Any, NamedTuple

from skfairsum._core.outputs import check_ending, check_outputs
from skfairsum.io.tables.table import kind_of
from skfairsum.review.overwriting import check_replaceable
from skfairsum.review.packet import is_packet


class Files(NamedTuple):
    input: Path
    out: Path
    model: Path | None
    overrides: Path | None
    roster: Path | None
    record: Path | None
    page: Path | None
    key: Path | None
    receipt: Path | None

    @classmethod
    def of(cls, *names: Any) -> Files:
        return cls._make(Path(name).expanduser() if name else None for name in names)

    @property
    def inputs(self) -> dict[str, Path | None]:
        """By their names in the receipt."""
        roster = {"roster": self.roster} if self.roster else {}
        return {"input": self.input, "model": self.model, "overrides": self.overrides, **roster}

    def check(self, on_cluster: bool) -> None:
        """Fail before the slow work if an output cannot be written, or would destroy something."""
        check_ending(self.page, "page", ".html", ".htm")
        if on_cluster and is_packet(self.out):
            raise ValueError(
                f"--scheduler writes a folder of Parquet, so it cannot write {self.out}."
            )
        if not on_cluster and not is_packet(self.out):
            kind_of(self.out, "For a document, use .docx or .html.")
        tables = [self.out, self.record]
        check_outputs(tables, self.inputs.values(), folders=on_cluster)
        check_outputs([self.page, self.key, self.receipt], [*self.inputs.values(), *tables])
        for output in (*tables, self.receipt):
            check_replaceable(output, self.overrides)
