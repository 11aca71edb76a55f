"""Write the copy, as a table or a document, and with codes in place of the subjects."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import pandas as pd

from skfairsum._core.outputs import Staged
from skfairsum.io.tables.writing import table_writer
from skfairsum.review import document
from skfairsum.review.explanation import Explanation, Method
from skfairsum.review.key import Key
from skfairsum.review.packet import Section, write_packet

Write = Callable[[pd.DataFrame, Explanation], None]  # some rows of the copy, and their texts


@contextmanager
def table_copy(
    out: Staged, header: list[str], types: Mapping[str, Any], key: Key | None, coded: str
) -> Iterator[Write]:
    """With a key, the column `coded` gets the codes, and the rows wait to be shuffled."""
    if key is None:
        with table_writer(out.path, header, types, out.scratch) as append:
            yield lambda rows, _: append(rows)
        return
    frames, labels = [], []

    def hold(rows: pd.DataFrame, explanation: Explanation) -> None:
        frames.append(rows)
        labels.extend(document.labels_of(explanation))

    header = list(dict.fromkeys([coded, *header]))
    with table_writer(out.path, header, {**types, coded: "string"}, out.scratch) as append:
        yield hold
        if frames:
            append(pd.concat(frames).assign(**{coded: key.codes(labels)}).sort_values(coded))


@contextmanager
def document_copy(
    out: Staged, method: Method, tally: Counter[str], key: Key | None
) -> Iterator[Write]:
    """`tally` is read at the end, for the first page."""
    sections: list[Section] = []
    labels: list[str] = []

    def hold(_: pd.DataFrame, explanation: Explanation) -> None:
        sections.extend(document.sections_of(explanation))
        labels.extend(document.labels_of(explanation))

    yield hold
    ordered = sections if key is None else document.coded(sections, key.codes(labels))
    write_packet(out.path, ordered, document.about(method, tally, key is not None), out.scratch)
