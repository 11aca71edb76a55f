"""`skfairsum summarize --scheduler`: Parquet to Parquet on a Dask cluster.

Workers read and write the shared folders themselves, so no text passes through the client.
"""

from __future__ import annotations

import uuid
from argparse import Namespace
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from skfairsum._core.files import atomic
from skfairsum._core.runtime import progress, require
from skfairsum._transformer import FairSumTransformer
from skfairsum.cli.console import on_terminal
from skfairsum.cli.copying import Copier, Tally
from skfairsum.tables.formats import kind_of
from skfairsum.tables.parquet import Piece, find_pieces
from skfairsum.tables.table import in_chunks

distributed: Any = require("distributed", "dask")

_CONNECT_SECONDS = 15
_WORKER_SECONDS = 120


class _Model(distributed.WorkerPlugin):
    """Carries the model once to each worker, also to one that joins or restarts later."""

    def __init__(self, model: FairSumTransformer) -> None:
        self.model = model


def summarize_on_cluster(model: FairSumTransformer, copied: list[str], options: Namespace) -> Tally:
    source = Path(options.file).resolve()
    if options.subject:
        raise ValueError(
            "--subject needs all of a subject's rows in one place, so it cannot run with "
            "--scheduler. Merge the rows first, or copy the column with --keep."
        )
    if not source.exists() or not (source.is_dir() or kind_of(source) == "parquet"):
        raise ValueError(
            f"--scheduler reads Parquet, and {options.file} is no such file or folder."
        )
    columns = list(dict.fromkeys([options.text, *copied]))
    pieces, types = find_pieces(source, columns)
    if not pieces:
        raise ValueError(f"{options.file} has no rows.")
    copier = Copier(options.text, copied, None, types)

    with ExitStack() as stack:
        out, record = (
            name and stack.enter_context(atomic(name, folder=True))
            for name in (options.out, options.record)
        )
        client = stack.enter_context(_connect(options.scheduler))
        name = f"skfairsum-{uuid.uuid4().hex}"
        client.register_plugin(_Model(model.set_params(n_jobs=1)), name=name)
        stack.callback(client.unregister_worker_plugin, name)
        parts = [f"part-{number:06d}.parquet" for number in range(len(pieces))]
        futures = client.map(
            _summarize_piece,
            pieces,
            parts,
            plugin=name,
            copier=copier,
            columns=columns,
            out=out,
            record=record,
            pure=False,
        )
        tally = Tally()
        with progress("Summarizing", len(pieces), "parts", on_terminal()) as bar:
            for future in distributed.as_completed(futures, loop=client.loop):
                tally += future.result()
                bar.update()
    return tally


def _connect(address: str) -> Any:
    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise OSError(
            f"No Dask scheduler answers at {address}. Check the address that `dask scheduler` "
            "printed, such as tcp://host:8786."
        ) from error
    try:
        client.wait_for_workers(1, timeout=_WORKER_SECONDS)
    except TimeoutError as error:
        client.close()
        raise OSError(f"The cluster has no workers. Start some: dask worker {address}") from error
    return client


def _summarize_piece(
    piece: Piece,
    part: str,
    plugin: str,
    copier: Copier,
    columns: list[str],
    out: Path,
    record: Path | None,
) -> Tally:
    if not out.is_dir() or not piece.path.exists():
        raise OSError("A worker cannot see the input or the output. Use folders that all share.")
    model = distributed.get_worker().plugins[plugin].model
    chunks = in_chunks(piece.rows(), columns)
    return copier.run(model, chunks, out / part, record and record / part, piece.first_row)
