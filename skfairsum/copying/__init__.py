"""`write_copy`: from a file to the copy, the record, the page and the receipt."""

from __future__ import annotations

import logging
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any

from joblib import effective_n_jobs

from skfairsum._core.files import PathLike
from skfairsum._core.outputs import Staged, check_ending, check_outputs, stage
from skfairsum._core.runtime import progress
from skfairsum._core.validation import count
from skfairsum.copying.copier import Copier
from skfairsum.copying.receipt import counts_of, receipt_of
from skfairsum.copying.summarizers import for_file, name_columns
from skfairsum.review import overrides as overriding
from skfairsum.review.explanation import Explanation
from skfairsum.review.page import page_of
from skfairsum.tables.columns import Columns
from skfairsum.tables.reading import open_table
from skfairsum.tables.texts import Names

_CHUNKS_PER_CORE = 4
_log = logging.getLogger(__name__)


def write_copy(
    summarizer: Any,
    path: PathLike,
    out: PathLike,
    *,
    text: str | Sequence[str],
    subject: str | None = None,
    name: Names = None,
    keep: Names = None,
    mean: Names = None,
    sheet: str | None = None,
    encoding: str | None = None,
    page: PathLike | None = None,
    record: PathLike | None = None,
    overrides: PathLike | None = None,
    receipt: PathLike | None = None,
    model_file: PathLike | None = None,
    scheduler: str | None = None,
    verbose: bool = False,
) -> dict[str, Any]:
    """Write a copy of a file that holds the summaries, and neither the texts nor the group.

    This is the command's ``summarize``: the arguments are its flags, and errors call them so.
    Rows that need no merging are streamed. No file appears unless all are whole.

    Parameters
    ----------
    summarizer : FairSumTransformer
        A fitted one; it is not changed.
    path : str or path
        The file to read, as for :func:`read_texts`.
    out : str or path
        The copy: ``.xlsx``, ``.csv``, ``.tsv``, ``.jsonl`` or ``.parquet``.
    text : str or list of str
        The column with the texts. Several are chosen from together, and each gets a summary.
    subject : str, default=None
        Merge the rows that share this column.
    name : str or list of str, default=None
        The columns with the name to take out of each text, in place of the scrubber's own.
    keep : str or list of str, default=None
        Columns to copy.
    mean : str or list of str, default=None
        Columns of numbers to average and count for each subject.
    sheet : str, default=None
        The workbook's sheet.
    encoding : str, default=None
        A text file's encoding.
    page : str or path, default=None
        Where to write the review page, which holds the original texts.
    record : str or path, default=None
        Where to write a row for each sentence, which holds the original texts too.
    overrides : str or path, default=None
        The page's download, or an edited record, to apply.
    receipt : str or path, default=None
        Where to write the settings, counts and hashes, as JSON.
    model_file : str or path, default=None
        The file that the summarizer was loaded from, for the receipt.
    scheduler : str, default=None
        The address of a Dask cluster to run on, from Parquet to a new folder of Parquet.
    verbose : bool, default=False
        Whether to show a progress bar.

    Returns
    -------
    dict
        The counts that the receipt holds.
    """
    path, on_cluster = Path(path), scheduler is not None
    if on_cluster:
        reason = "they are for a file that one machine reads, and --scheduler is for Parquet"
        _refuse(
            {"sheet": sheet, "encoding": encoding, "page": page, "overrides": overrides}, reason
        )
        reason = "with --scheduler a subject's rows are in several places. Merge the rows first"
        _refuse({"subject": subject, "mean": mean}, reason)
    summarizer = for_file(summarizer, name)
    columns = Columns.of(path, text, subject, name_columns(summarizer), keep, mean)
    inputs = {"input": path, "model": model_file, "overrides": overrides}
    check_ending(page, "page", ".html", ".htm")
    check_outputs([out, record], inputs.values(), folders=on_cluster)
    check_outputs([page, receipt], [*inputs.values(), out, record])
    explains = any((record, page, overrides, receipt)) or len(columns.text) > 1
    copier = Copier(columns, explains, overriding.read_file(overrides) if overrides else None)

    with ExitStack() as stack:
        copy, record_file = (stage(stack, file, on_cluster) for file in (out, record))
        page_file, receipt_file = (stage(stack, file) for file in (page, receipt))
        if scheduler is not None:
            from skfairsum.copying.cluster import copy_on_cluster

            tally = copy_on_cluster(summarizer, copier, path, scheduler, copy, record_file, verbose)
        else:
            table = open_table(path, columns.wanted, sheet, encoding)
            tally = _copy_here(summarizer, copier, table, copy, record_file, page_file, verbose)
        if receipt_file:
            flags = dict(text=text, subject=subject, name=name, sheet=sheet, encoding=encoding)  # noqa: C408
            flags |= {"keep": keep, "mean": mean}
            receipt_file.write_text(receipt_of(summarizer, flags, tally, inputs, copy))

    if overrides:
        _log.info(f"Applied {count(tally['overrides'], 'override')} from {overrides}.")
    if tally["unnamed"]:
        _log.info(f"{count(tally['unnamed'], 'text')} had no name to take out: check them for one.")
    _log.info(
        f"Wrote {count(tally['copy_rows'], 'row')} to {out}; {tally['empty_summaries']:,} empty."
    )
    for file in filter(None, [record, page]):
        _log.info(f"Wrote {file}, which holds the dropped sentences too: do not hand it on.")
    if receipt:
        _log.info(f"Wrote {receipt}.")
    return counts_of(tally)


def _refuse(arguments: Mapping[str, Any], reason: str) -> None:
    if given := [f"--{name}" for name, value in arguments.items() if value]:
        raise ValueError(f"Leave out {' and '.join(given)}: {reason}.")


def _copy_here(
    summarizer: Any,
    copier: Copier,
    table: Any,
    out: Staged,
    record: Staged | None,
    page: Staged | None,
    verbose: bool,
) -> Counter[str]:
    scale = _CHUNKS_PER_CORE * effective_n_jobs(summarizer.n_jobs or -1)
    shown: list[Explanation] = []
    with progress("Summarizing", None, "texts", verbose) as bar:
        tally = replace(copier, types=table.types, scale=scale).run(
            summarizer,
            [table.read()] if copier.columns.subject else table.chunks(scale),
            out,
            record,
            show=shown.append if page else lambda explanation: None,
            advance=bar.update,
        )
    if copier.overrides is not None:
        copier.overrides.check_within(tally["copy_rows"])
    if page:
        page.write_text(page_of(shown))
    return tally
