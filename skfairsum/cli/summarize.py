"""`skfairsum summarize`."""

from __future__ import annotations

from argparse import Namespace
from collections import Counter
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from joblib import effective_n_jobs

from skfairsum._core.files import naming_errors
from skfairsum._core.runtime import progress
from skfairsum._transformer import FairSumTransformer
from skfairsum.cli.arguments import refuse
from skfairsum.cli.cases import Columns, distinct
from skfairsum.cli.console import check_ending, check_outputs, count, note, on_terminal
from skfairsum.cli.copying import Copier, Staged, stage
from skfairsum.cli.models import name_columns, saved_model
from skfairsum.cli.receipt import receipt_of
from skfairsum.review import overrides
from skfairsum.review.page import ReviewPage
from skfairsum.tables.reading import open_table
from skfairsum.tables.writing import unguarded

_CHUNKS_PER_CORE = 4
_CUT_MARKER = "[…]"


def run(options: Namespace) -> None:
    on_cluster = options.scheduler is not None
    _check_flags(options, on_cluster)
    model = saved_model(options)
    if options.mark_cuts:
        model.set_params(cut_marker=_CUT_MARKER)
    copier = _copier(options, Columns.of(options, name_columns(model)))

    with ExitStack() as stack:
        out, record = (stage(stack, name, on_cluster) for name in (options.out, options.record))
        page, receipt = (stage(stack, name) for name in (options.page, options.receipt))
        if on_cluster:
            from skfairsum.cli.cluster import summarize_on_cluster

            tally = summarize_on_cluster(model, copier, options, out, record)
        else:
            tally = _summarize_here(model, copier, options, out, record, page)
        if receipt:
            _write(receipt, receipt_of(options, model, tally, out))
    _report(options, tally)


def _check_flags(options: Namespace, on_cluster: bool) -> None:
    if on_cluster:
        reason = "they are for a file that one machine reads, and --scheduler is for Parquet"
        refuse(options, ["--sheet", "--encoding", "--page", "--overrides"], reason)
        reason = "with --scheduler a subject's rows are in several places. Merge the rows first"
        refuse(options, ["--subject", "--mean"], reason)
    if options.mean and not options.subject:
        raise ValueError("--mean averages each subject's rows. Add --subject, or use --keep.")
    check_ending(options.page, "page", ".html", ".htm")
    inputs = [options.file, options.model, options.overrides, *(options.criteria or [])]
    tables = [options.out, options.record]
    check_outputs(tables, inputs, folders=on_cluster)
    check_outputs([options.page, options.receipt], [*inputs, *tables])


def _copier(options: Namespace, columns: Columns) -> Copier:
    details = (options.record, options.page, options.overrides, options.receipt)
    return Copier(
        columns,
        distinct(filter(None, [options.subject, *options.keep])),
        distinct(options.mean),
        explains=any(details) or len(columns.texts) > 1,
        overrides=_read_overrides(options.overrides) if options.overrides else None,
    )


def _read_overrides(name: str) -> overrides.Overrides:
    cells = open_table(Path(name), overrides.REQUIRED, optional=overrides.OPTIONAL).read()
    if "note" in cells:
        cells["note"] = cells["note"].map(unguarded)
    return overrides.Overrides.read(cells, name)


def _summarize_here(
    model: FairSumTransformer,
    copier: Copier,
    options: Namespace,
    out: Staged,
    record: Staged | None,
    page_file: Staged | None,
) -> Counter[str]:
    table = open_table(Path(options.file), copier.wanted, options.sheet, options.encoding)
    scale = _CHUNKS_PER_CORE * effective_n_jobs(options.n_jobs or -1)
    page = ReviewPage(source=Path(options.file).name, columns=copier.columns.texts)
    with progress("Summarizing", None, "texts", on_terminal()) as bar:
        tally = replace(copier, types=table.types, scale=scale).run(
            model.set_params(n_jobs=options.n_jobs),
            [table.read()] if options.subject else table.chunks(scale),
            out,
            record,
            show=page.add if page_file else lambda record: None,
            advance=bar.update,
        )
    if copier.overrides is not None:
        copier.overrides.check_within(tally["summaries"])
    if page_file:
        _write(page_file, page.to_html())
    return tally


def _write(file: Staged, content: str) -> None:
    with naming_errors(file.path):
        file.scratch.write_text(content, "utf-8")


def _report(options: Namespace, tally: Counter[str]) -> None:
    if options.overrides:
        note(f"Applied {count(tally['overrides'], 'override')} from {options.overrides}.")
    if tally["unnamed"]:
        note(f"{count(tally['unnamed'], 'text')} had no name to take out: check them for one.")
    note(f"Wrote {count(tally['summaries'], 'row')} to {options.out}; {tally['empty']:,} empty.")
    for name in filter(None, [options.record, options.page]):
        note(f"Wrote {name}, which holds the dropped sentences too: do not hand it on.")
    if options.receipt:
        note(f"Wrote {options.receipt}.")
