"""Work on a bounded amount of text at a time, in order, on the cores that are allowed."""

from collections.abc import Callable
from numbers import Integral
from typing import Any, TypeVar

import numpy as np
from joblib import effective_n_jobs

from skfairsum._core.ragged import runs
from skfairsum._core.runtime import count_threads, process_map, progress, thread_map
from skfairsum._reading import Texts

Read = TypeVar("Read")
Result = TypeVar("Result")

_CHUNK_CHARACTERS = 500_000
_SMALLEST_CHUNK = 50_000  # below this, sharing costs more than it gains
_TEXT_OVERHEAD = 250  # in characters, so that a chunk of tiny texts is bounded too


def workers_for(n_jobs: Any) -> int:
    if n_jobs is None:
        return 1
    if not isinstance(n_jobs, Integral) or n_jobs == 0:
        raise ValueError(f"n_jobs must be None, -1 or a number of cores; got {n_jobs!r}.")
    return effective_n_jobs(n_jobs)


def threads_for(n_jobs: Any) -> int:
    return count_threads(None if n_jobs is None else workers_for(n_jobs))


def in_chunks(
    work: Callable[[Read], Result],
    read: Callable[[Texts, int], Read],
    texts: Texts,
    n_jobs: Any,
    on_threads: bool = False,
    verbose: bool | int = False,
) -> list[Result]:
    """`work` on what `read` makes of each chunk, given the threads that it may use."""
    sizes = np.fromiter(map(len, texts.strings), np.intp) + _TEXT_OVERHEAD
    n_workers, n_threads = workers_for(n_jobs), threads_for(n_jobs)
    # Two chunks or more for each thread or process, so that they finish at about one time.
    share = np.clip(sizes.sum() // (2 * n_threads) + 1, _SMALLEST_CHUNK, _CHUNK_CHARACTERS)
    chunks = [texts[run] for run in runs(sizes, share if n_threads > 1 else _CHUNK_CHARACTERS)]
    with progress("Reading", len(sizes), "texts", verbose) as bar:

        def counted(result: Result, chunk: Texts) -> Result:
            bar.update(len(chunk.strings))
            return result

        def here(chunk: Texts) -> Result:
            return counted(work(read(chunk, n_threads)), chunk)

        if n_workers > 1 and sizes.sum() > 2 * _CHUNK_CHARACTERS:
            results = process_map(work, (read(chunk, 1) for chunk in chunks), n_workers)
            return list(map(counted, results, chunks))
        return thread_map(here, chunks, n_threads) if on_threads else list(map(here, chunks))
