"""An explanation as the sections of the document to hand on."""

from __future__ import annotations

import re
import warnings
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from skfairsum._core.outputs import Staged
from skfairsum._core.validation import count
from skfairsum.io.tables.values import as_text, is_missing, label_key
from skfairsum.review.counts import Counts
from skfairsum.review.key import Key
from skfairsum.review.packet import About, Quote, Section, write_packet
from skfairsum.review.record import serious_of
from skfairsum.review.result import Result, sources_of
from skfairsum.review.summaries import quotes_of

KEY_ADVICE = "--key gives each subject a code and shuffles the order"


def write_document(result: Result, counts: Counts, out: Staged, key: Key | None) -> None:
    sections = list(_sections(result))
    if key is not None:
        codes = key.codes(labels_of(result))
        coded = (replace(one, heading=code) for one, code in zip(sections, codes, strict=True))
        sections = sorted(coded, key=lambda one: one.heading)  # random codes, so a random order
    write_packet(out, sections, About(result.method, counts, any(result.names), key is not None))


def _sections(result: Result) -> Iterator[Section]:
    """One for each text. Without a subject it has no heading, and the document numbers it."""
    serious: list[dict[str, str]] = [{} for _ in result.texts]
    marked = result.table.assign(kind=serious_of(result)).query("kept and kind.notna()")
    for row in marked.itertuples():
        serious[row.document][row.sentence] = row.kind
    for source, quotes, own in zip(sources_of(result), quotes_of(result), serious, strict=True):
        is_one_column = len(source.columns) == 1
        parts = []
        for text, cell in quotes:
            beside = ["" if is_one_column else cell.column, cell.citation]
            kinds = [kind for sentence, kind in own.items() if sentence in text]
            parts.append(Quote(text, ", ".join(filter(None, beside)), cell.row, kinds))
        heading = "" if is_missing(source.subject) else as_text(source.subject)
        yield Section(heading, source.details, parts)


def labels_of(result: Result) -> list[str]:
    """What a key calls each text: its subject, or else its first row in the file."""
    return [
        f"row {source.row}" if is_missing(source.subject) else as_text(source.subject)
        for source in sources_of(result)
    ]


def names_shown(result: Result, is_coded: bool) -> Counter[str]:
    """How many texts have their subject's name beside them, by the flag that did it.

    Under a key the subject counts as a name. It may be part of a cell, as in "Letter on Quill".
    """
    shown: Counter[str] = Counter()
    for source, name in zip(sources_of(result), result.names, strict=True):
        beside = {f"--keep {column}": cell for column, cell in source.details.items()}
        beside["--cite"] = " ".join({cell.citation for cell in source.cells})
        beside["--subject"] = None if is_coded else source.subject
        names = [name, source.subject] if is_coded else [name]
        shown.update(flag for flag, cell in beside.items() if _holds(cell, names))
    return shown


def warn_of_names(shown: Mapping[str, int]) -> None:
    for flag, n_texts in shown.items():
        mend = KEY_ADVICE if flag == "--subject" else "Leave that column out"
        warnings.warn(
            f"{flag} seems to put the person's name or id in the copy, beside "
            f"{count(n_texts, 'text')}. {mend}.",
            stacklevel=3,
        )


def _holds(cell: Any, names: Sequence[Any]) -> bool:
    """Any word of a name tells. An id, such as CHEM-2024-017, tells only as a whole."""
    if not isinstance(cell, str) or not cell:
        return False
    words = f" {' '.join(_words(cell))} "
    for own in (_words(name) for name in names if not is_missing(name)):
        is_id = any(map(str.isdigit, own))
        telling = [" ".join(own)] if is_id else own
        if any(len(one) > 2 and f" {one} " in words for one in telling):
            return True  # shorter ones agree by chance, as the id 5 does with a rating
    return False


def _words(cell: Any) -> list[str]:
    return re.findall(r"[^\W\d_]+|\d+", label_key(cell))
