"""A copy from Parquet to Parquet on a Dask cluster.

Workers read and write the shared folders themselves, so no text passes through the client.
"""

import uuid
from contextlib import ExitStack
from copy import copy
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from skfairsum._core.guards import forcing, refuse
from skfairsum._core.outputs import Staged, stage
from skfairsum._core.runtime import progress, require
from skfairsum.io.documents import holds_documents
from skfairsum.io.tables.parquet import Piece, find_pieces
from skfairsum.io.tables.table import in_chunks, kind_of
from skfairsum.review.copying.copier import Copier
from skfairsum.review.record import Counts

distributed: Any = require("distributed", "dask")

_CONNECT_SECONDS = 15
_WORKER_SECONDS = 120


@dataclass
class Job(distributed.WorkerPlugin):
    """It goes once to each worker, with the model, also to one that joins or restarts later."""

    copier: Copier
    out: Staged
    record: Staged | None
    force: bool


def copy_on_cluster(job: Job, path: Path, scheduler: str, verbose: bool) -> Counts:
    source = path.resolve()
    if not source.exists() or not (
        not holds_documents(source) if source.is_dir() else kind_of(source) == "parquet"
    ):
        raise ValueError(f"--scheduler reads Parquet, and {path} is no such file or folder.")
    pieces, types = find_pieces(source, job.copier.columns.wanted)
    if not pieces:
        raise ValueError(f"{path} has no rows.")

    job.copier = replace(job.copier, types=types)
    job.copier.summarizer.set_params(n_jobs=1)
    counts, name = Counts(), f"skfairsum-{uuid.uuid4().hex}"
    with ExitStack() as stack:
        client = stack.enter_context(_connect(scheduler))
        client.register_plugin(job, name=name)
        stack.callback(client.unregister_worker_plugin, name)
        futures = client.map(_copy_piece, pieces, range(len(pieces)), plugin=name, pure=False)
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


def _copy_piece(piece: Piece, number: int, plugin: str) -> tuple[Counts, dict[str, str]]:
    """Its counts, and the refusals that were forced, for the client to repeat."""
    job, part = distributed.get_worker().plugins[plugin], f"part-{number:06d}.parquet"
    if not job.out.scratch.is_dir() or not piece.path.exists():
        raise OSError("A worker cannot see the input or the output. Use folders that all share.")
    copier = replace(job.copier, check=copy(job.copier.check))  # which counts its own masks
    chunks = in_chunks(piece.rows(), copier.columns.wanted)
    with forcing(job.force) as forced, ExitStack() as stack:
        out, record = (stage(stack, one and one.scratch / part) for one in (job.out, job.record))
        return copier.run(chunks, out, record, first_row=piece.first_row), forced
