"""`write_copy`: from a file to the copy, the record, the page and the receipt."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from joblib import effective_n_jobs

from skfairsum._core.files import PathLike
from skfairsum._core.guards import forcing
from skfairsum._core.outputs import Staged, check_ending, check_outputs, stage
from skfairsum._core.runtime import progress
from skfairsum.io.columns import Columns, distinct
from skfairsum.io.tables.formats import kind_of
from skfairsum.io.tables.table import Table
from skfairsum.io.texts import Names, open_with_roster
from skfairsum.review import overrides as overriding
from skfairsum.review.copying.copier import Copier
from skfairsum.review.copying.exposure import warn_of_exposure
from skfairsum.review.copying.notes import note_run
from skfairsum.review.copying.receipt import Receipt
from skfairsum.review.counts import Counts
from skfairsum.review.key import Key
from skfairsum.review.packet import is_packet
from skfairsum.review.summarizer import HasSummarizer, Summarizer

_CHUNKS_PER_CORE = 4


def write_copy(
    summarizer: HasSummarizer,
    path: PathLike,
    out: PathLike,
    *,
    text: str | Sequence[str],
    subject: str | None = None,
    name: Names = None,
    keep: Names = None,
    mean: Names = None,
    cite: Names = None,
    key: PathLike | None = None,
    roster: PathLike | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    page: PathLike | None = None,
    record: PathLike | None = None,
    overrides: PathLike | None = None,
    receipt: PathLike | None = None,
    model_file: PathLike | None = None,
    scheduler: str | None = None,
    verbose: bool = False,
    force: bool = False,
) -> dict[str, Any]:
    """Write a copy of a file that holds the summaries, and neither the texts nor the group.

    This is the command's ``summarize`` and ``redact``, whose flags name the arguments in errors.
    Rows that need no merging are streamed. No file appears unless all are whole.

    Parameters
    ----------
    summarizer : Redactor or fitted FairSumTransformer
        It is not changed.
    path : str or path
        The file to read, as for :func:`read_texts`.
    out : str or path
        The copy: ``.xlsx``, ``.csv``, ``.tsv``, ``.jsonl`` or ``.parquet``, or a document as
        ``.docx`` or ``.html``.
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
    cite : str or list of str, default=None
        Columns whose cells stand beside each quoted part.
    key : str or path, default=None
        A table of random codes, which is made or extended. The copy then has the codes in
        place of the subjects, in a shuffled order.
    roster : str or path, default=None
        A second table, joined on ``subject``, with the columns that ``path`` lacks.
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
    force : bool, default=False
        Whether to go on with a warning where the result would probably be wrong or leak, in place
        of raising. The receipt lists these under ``"forced"``.

    Returns
    -------
    dict
        The counts that the receipt holds.
    """
    path, on_cluster = Path(path).expanduser(), scheduler is not None
    if on_cluster:
        reason = "they are for a file that one machine reads, and --scheduler is for Parquet"
        _refuse(
            {"sheet": sheet, "encoding": encoding, "page": page, "overrides": overrides}, reason
        )
        reason = "with --scheduler a subject's rows are in several places. Merge the rows first"
        _refuse({"subject": subject, "mean": mean, "key": key, "roster": roster}, reason)
    if not isinstance(summarizer, HasSummarizer):
        raise ValueError(
            f"summarizer must be a Redactor or a FairSumTransformer; got {summarizer!r:.80}."
        )
    model = summarizer._for_file(distinct(name))
    columns = Columns.of(path, text, subject, model._name_columns(), keep, mean, cite)
    with forcing(force) as forced:
        model._check_ready()
        model._reader().criteria.check(refuses=True)
        given = {"input": path, "model": model_file, "overrides": overrides}
        inputs = {role: Path(file).expanduser() if file else None for role, file in given.items()}
        inputs |= {"roster": Path(roster).expanduser()} if roster else {}
        check_ending(page, "page", ".html", ".htm")
        if on_cluster and is_packet(out):
            raise ValueError(f"--scheduler writes a folder of Parquet, so it cannot write {out}.")
        if not on_cluster and not is_packet(out):
            kind_of(Path(out), "For a document, use .docx or .html.")
        check_outputs([out, record], inputs.values(), folders=on_cluster)
        check_outputs([page, key, receipt], [*inputs.values(), out, record])

        flags = {
            "text": text,
            "subject": subject,
            "name": name,
            "sheet": sheet,
            "encoding": encoding,
        }
        flags |= {"keep": keep, "mean": mean, "cite": cite}
        # A missing input is refused in better words when it is opened.
        pending = Receipt(model, flags, inputs) if receipt and path.exists() else None
        copier = Copier(
            columns,
            overrides=overriding.read_file(overrides) if overrides else None,
            key=Key.read(Path(key).expanduser()) if key else None,
        )
        table = open_with_roster(path, columns, columns.wanted, roster, sheet, encoding)
        warn_of_exposure(model, path, table, columns, bool(key), sheet=sheet, encoding=encoding)

        with ExitStack() as stack:
            # Published from the last to the first: no copy without its key, and the receipt last.
            receipt_file, page_file = (stage(stack, file) for file in (receipt, page))
            record_file, copy = (stage(stack, file, on_cluster) for file in (record, out))
            key_file = stage(stack, key)
            if scheduler is not None:
                from skfairsum.review.copying.cluster import copy_on_cluster

                counts = copy_on_cluster(model, copier, path, scheduler, copy, record_file, verbose)
            else:
                counts = _copy_here(model, copier, table, copy, record_file, page_file, verbose)
            if copier.key is not None:
                copier.key.write(*key_file)
            if pending:
                receipt_file.write_text(
                    pending.finished(counts, forced.values(), copy=copy, key=key_file)
                )

    files = {"out": out, "record": record, "page": page, "key": key, "receipt": receipt}
    note_run(counts, files | {"overrides": overrides})
    return asdict(counts)


def _refuse(arguments: Mapping[str, Any], reason: str) -> None:
    if given := [f"--{name}" for name, value in arguments.items() if value]:
        raise ValueError(f"Leave out {' and '.join(given)}: {reason}.")


def _copy_here(
    summarizer: Summarizer,
    copier: Copier,
    table: Table,
    out: Staged,
    record: Staged | None,
    page: Staged | None,
    verbose: bool,
) -> Counts:
    scale = _CHUNKS_PER_CORE * effective_n_jobs(summarizer.n_jobs or -1)
    chunks = [table.read()] if copier.columns.subject else table.chunks(scale)
    with progress("Summarizing", None, "texts", verbose) as bar:
        copier = replace(copier, types=table.types, scale=scale)
        counts = copier.run(summarizer, chunks, out, record, page, advance=bar.update)
    if copier.overrides is not None:
        copier.overrides.check_within(counts.copy_rows)
    return counts
