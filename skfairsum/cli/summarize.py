"""`skfairsum summarize`."""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from skfairsum._core.runtime import progress
from skfairsum._transformer import FairSumTransformer
from skfairsum.cli.console import check_outputs, count, note, on_terminal
from skfairsum.cli.copying import SUMMARY, Copier, Tally
from skfairsum.cli.subjects import merge_texts, subject_numbers
from skfairsum.tables.reading import open_table
from skfairsum.tables.table import in_chunks
from skfairsum.tables.values import as_text, is_blank, label_key

_CHUNKS_PER_WORKER = 4


def run(options: Namespace) -> None:
    on_cluster = options.scheduler is not None
    check_outputs([options.out, options.record], [options.file, options.model], folders=on_cluster)
    copied = list(dict.fromkeys(filter(None, [options.subject, *options.keep])))
    if SUMMARY in map(label_key, copied):
        raise ValueError(f"The copy has its own {SUMMARY} column. Rename yours to keep it.")
    model = FairSumTransformer.load(options.model, encoder=options.encoder)
    if options.alpha is not None:
        model.set_params(alpha=options.alpha)._check_ready()
    if on_cluster:
        from skfairsum.cli.cluster import summarize_on_cluster

        tally = summarize_on_cluster(model, copied, options)
    else:
        tally = _summarize_here(model.set_params(n_jobs=options.n_jobs), copied, options)
    note(f"Wrote {count(tally.summaries, 'row')} to {options.out}; {tally.empty:,} empty.")
    if options.record:
        note(f"Wrote {options.record}, which holds the dropped sentences too: do not hand it on.")


def _summarize_here(model: FairSumTransformer, copied: list[str], options: Namespace) -> Tally:
    table = open_table(Path(options.file), [options.text, *copied], options.sheet)
    n_workers = model._n_workers()
    scale = 1 if n_workers == 1 else _CHUNKS_PER_WORKER * n_workers
    if options.subject:
        chunks = in_chunks(_merged_rows(table.read(), options), table.columns, scale)
        types = {k: v for k, v in table.types.items() if k == options.subject}
    else:
        chunks, types = table.chunks(scale), table.types
    copier = Copier(options.text, copied, options.subject, types)
    record = Path(options.record) if options.record else None
    with progress("Summarizing", None, "texts", on_terminal()) as bar:
        return copier.run(model, chunks, Path(options.out), record, advance=bar.update)


def _merged_rows(cells: pd.DataFrame, options: Namespace) -> Iterator[tuple[int, list[Any]]]:
    """A row for each subject, where its first row stood."""
    merges = [
        merge_texts if name == options.text else _first if name == options.subject else _distinct
        for name in cells.columns
    ]
    table = cells.to_numpy()
    for rows in cells.groupby(subject_numbers(cells[options.subject])).indices.values():
        merged = [merge(column) for merge, column in zip(merges, table[rows].T, strict=True)]
        yield cells.index[rows[0]], merged


def _first(cells: Any) -> Any:
    return cells[0].strip() if isinstance(cells[0], str) else cells[0]


def _distinct(cells: Any) -> Any:
    values = {label_key(cell): cell for cell in reversed(cells) if not is_blank(cell)}
    in_order = [values[key] for key in dict.fromkeys(map(label_key, cells)) if key]
    return in_order[0] if len(in_order) == 1 else "; ".join(map(as_text, in_order))
