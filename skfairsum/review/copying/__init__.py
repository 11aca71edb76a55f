"""`write_copy`: from a file to the copy, the record, the page and the receipt."""

from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from dataclasses import asdict, replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

import pandas as pd
from joblib import effective_n_jobs

from skfairsum._core.files import PathLike
from skfairsum._core.guards import forcing, peeking
from skfairsum._core.outputs import stage
from skfairsum._core.runtime import progress
from skfairsum.io.columns import Columns, distinct
from skfairsum.io.reading import open_table
from skfairsum.io.roster import open_with_roster, roster_columns
from skfairsum.io.tables.values import as_texts
from skfairsum.io.texts import Names
from skfairsum.review.copying.checks import check_exposure, check_files
from skfairsum.review.copying.copier import Copier, check_header
from skfairsum.review.copying.report import Files, Receipt, note_run
from skfairsum.review.key import open_key
from skfairsum.review.last_check import LastCheck
from skfairsum.review.overrides import read_file
from skfairsum.review.result import Summarizer

_CHUNKS_PER_CORE = 4


@runtime_checkable
class HasSummarizer(Protocol):
    """A summarizer, or a search that has found one."""

    def _for_file(self, name_columns: list[str]) -> Summarizer: ...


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
    given = path, out, model_file, overrides, roster, record, page, key, receipt
    files = Files._make(Path(name).expanduser() if name else None for name in given)
    if scheduler is not None:
        reason = "they are for a file that one machine reads, and --scheduler is for Parquet"
        _reject(reason, sheet=sheet, encoding=encoding, page=page, overrides=overrides)
        reason = "with --scheduler a subject's rows are in several places. Merge the rows first"
        _reject(reason, subject=subject, mean=mean, key=key, roster=roster)
    if not isinstance(summarizer, HasSummarizer):
        raise ValueError(
            f"summarizer must be a Redactor or a FairSumTransformer; got {summarizer!r:.80}."
        )
    model = summarizer._for_file(distinct(name))
    columns = Columns.of(files.input, text, subject, model._name_columns(), keep, mean, cite)
    columns, reading = replace(columns, is_coded=bool(key)), {"sheet": sheet, "encoding": encoding}
    check_header(columns)
    flags = {"text": text, "subject": subject, "name": name, **reading}
    flags |= {"keep": keep, "mean": mean, "cite": cite}

    with forcing(force) as forced, ExitStack() as stack:
        model._reader().criteria.check(refuses=True)
        model._check_ready()
        check_files(files, on_cluster=scheduler is not None)
        # A missing input is refused in better words when it is opened.
        pending = Receipt(model, flags, files) if receipt and files.input.exists() else None
        changes = read_file(files.overrides) if files.overrides else None
        table, columns = open_with_roster(files.input, columns, columns.wanted, roster, **reading)
        reopen = partial(open_table, files.input, sheet=sheet, encoding=encoding)
        check_exposure(table, reopen, columns, model._known_groups())
        scale = _CHUNKS_PER_CORE * effective_n_jobs(model.n_jobs or -1)
        chunks = [table.read()] if subject else table.chunks(scale)
        with peeking():  # rows that are streamed take a first pass for their names
            named = chunks if subject else reopen(columns.name).chunks() if columns.name else []
            check = _last_check(columns, named, files.roster)
        check.check_file_name(files.out)
        model = model._knowing(check.names.names)

        # Published from the last to the first: no copy without its key, and the receipt last.
        receipt_file, page_file = (stage(stack, file) for file in (receipt, page))
        record_file, copy = (stage(stack, file, scheduler is not None) for file in (record, out))
        codes = stack.enter_context(open_key(files.key)) if files.key else None
        copier = Copier(model, columns, check, changes, codes, table.types, scale)
        if scheduler is not None:
            from skfairsum.review.copying.cluster import Job, copy_on_cluster

            job = Job(copier, copy, record_file, force)
            counts = copy_on_cluster(job, files.input, scheduler, verbose)
        else:
            with progress("Summarizing", None, "texts", verbose) as bar:
                counts = copier.run(chunks, copy, record_file, page_file, advance=bar.update)
        if changes is not None:
            changes.check_within(counts.copy_rows)
        if pending:
            written = {"copy": copy, "key": codes.write() if codes else None}
            receipt_file.write_text(pending.finished(counts, forced.values(), written))

    note_run(counts, files)
    return asdict(counts)


def _reject(reason: str, **arguments: Any) -> None:
    if given := [f"--{name}" for name, value in arguments.items() if value]:
        raise ValueError(f"Leave out {' and '.join(given)}: {reason}.")


def _last_check(columns: Columns, chunks: Iterable[pd.DataFrame], roster: Path | None) -> LastCheck:
    """With everyone in the file and the roster, since any text may name any of them."""
    names, ids = set[str](), set[str]()
    wanted = distinct([columns.subject, *columns.name])
    if roster and roster_columns(roster, wanted) == wanted:
        chunks = chain(chunks, open_table(roster, wanted).chunks())
    for cells in chunks:
        names.update(columns.names(cells))
        if columns.is_coded and columns.subject:
            ids.update(as_texts(cells[columns.subject]))
    return LastCheck(names, ids)
