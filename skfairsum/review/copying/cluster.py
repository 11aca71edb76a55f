"""A copy from Parquet to Parquet on a Dask cluster.

Workers read and write the shared folders themselves, so no text passes through the client.
"""

import uuid
from contextlib import ExitStack
from copy import copy
from dataclasses import replace
from pathlib import Path
from typing import Any

from skfairsum._core.guards import forcing, refuse
from skfairsum._core.outputs import Staged, stage
from skfairsum._core.runtime import progress, require
from skfairsum.io.documents import holds_documents
from skfairsum.io.tables.parquet import Piece, find_pieces
from skfairsum.io.tables.table import in_chunks, kind_of
from skfairsum.review.copying.copier import Copier
from skfairsum.review.counts import Counts
from skfairsum.review.summarizer import Summarizer

distributed: Any = require("distributed", "dask")

_CONNECT_SECONDS = 15
_WORKER_SECONDS = 120


class _Model(distributed.WorkerPlugin):
    """Carries the model once to each worker, also to one that joins or restarts later."""

    def __init__(self, model: Summarizer) -> None:
        self.model = model


def copy_on_cluster(
    model: Summarizer,
    copier: Copier,
    path: Path,
    scheduler: str,
    out: Staged,
    record: Staged | None,
    verbose: bool,
    force: bool,
) -> Counts:
    source = path.resolve()
    if not source.exists() or not (
        not holds_documents(source) if source.is_dir() else kind_of(source) == "parquet"
    ):
        raise ValueError(f"--scheduler reads Parquet, and {path} is no such file or folder.")
    pieces, types = find_pieces(source, copier.columns.wanted)
    if not pieces:
        raise ValueError(f"{path} has no rows.")

    counts = Counts()
    with ExitStack() as stack:
        client = stack.enter_context(_connect(scheduler))
        name = f"skfairsum-{uuid.uuid4().hex}"
        client.register_plugin(_Model(model.set_params(n_jobs=1)), name=name)
        stack.callback(client.unregister_worker_plugin, name)
        parts = [f"part-{number:06d}.parquet" for number in range(len(pieces))]
        futures = client.map(
            _summarize_piece,
            pieces,
            parts,
            plugin=name,
            copier=replace(copier, types=types),
            out=out.scratch,
            record=record and record.scratch,
            force=force,
            pure=False,
        )
        with progress("Summarizing", len(pieces), "parts", verbose) as bar:
            for future in distributed.as_completed(futures, loop=client.loop):
                own, forced = future.result()
                for message, kind in forced.items():
                    refuse(kind, message)
                counts += own
                bar.update()
    return counts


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
    out: Path,
    record: Path | None,
    force: bool,
) -> tuple[Counts, dict[str, str]]:
    """Its counts, and the refusals that were forced, for the client to repeat."""
    if not out.is_dir() or not piece.path.exists():
        raise OSError("A worker cannot see the input or the output. Use folders that all share.")
    model = distributed.get_worker().plugins[plugin].model
    chunks = in_chunks(piece.rows(), copier.columns.wanted)
    copier = replace(copier, check=copy(copier.check))  # which counts its own masks
    with forcing(force) as forced, ExitStack() as stack:
        files = stage(stack, out / part), stage(stack, record and record / part)
        return copier.run(model, chunks, *files, first_row=piece.first_row), forced
