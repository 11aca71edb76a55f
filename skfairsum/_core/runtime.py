"""Optional imports, a quiet TensorFlow, threads, processes and progress bars."""

import functools
import multiprocessing
import os
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from contextvars import ContextVar
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any, TypeVar

from joblib import Parallel, cpu_count, delayed, effective_n_jobs
from threadpoolctl import ThreadpoolController

Item = TypeVar("Item")
Result = TypeVar("Result")

_WATCH_SECONDS = 0.25

_thread_limit: ContextVar[int | None] = ContextVar("thread_limit", default=None)
_native_pools = cache(ThreadpoolController)


class cached_property(functools.cached_property[Result]):
    """As in Python 3.12. In 3.11 all instances share one lock, so threads would wait for it."""

    def __init__(self, compute: Callable[[Any], Result]) -> None:
        super().__init__(compute)
        self.lock = nullcontext()


def require(module: str, extra: str) -> Any:
    """Import an optional dependency, or say how to get it."""
    try:
        return import_module(module)
    except ImportError as error:
        raise ImportError(
            f"This needs {module}, which did not import ({error}). In your copy of the "
            f'skfairsum repository, run: pip install ".[{extra}]"'
        ) from error


def compiled(module: str) -> Any:
    """A kernel's module, or None where no compiler built it and its NumPy version must run."""
    try:
        return import_module(module)
    except ImportError:
        return None


@cache
def tensorflow() -> Any:
    """TensorFlow, started without its log lines unless the user has asked for them."""
    with nullcontext() if "TF_CPP_MIN_LOG_LEVEL" in os.environ else _quiet_start():
        module = import_module("tensorflow")
        import_module("keras")
        module.config.list_physical_devices()  # probes for GPUs, noisily, the first time
    return module


@contextmanager
def _quiet_start() -> Iterator[None]:
    """Mute stderr too, since TensorFlow writes some lines before it reads its log level."""
    variables = set(os.environ)
    os.environ["TF_CPP_MIN_LOG_LEVEL"] = "3"
    with ExitStack() as undo:
        undo.callback(lambda: [os.environ.pop(name) for name in set(os.environ) - variables])
        with suppress(AttributeError, OSError):  # there may be no stderr to keep clean
            sys.stderr.flush()
            undo.callback(os.close, original := os.dup(2))
            undo.callback(os.dup2, original, 2)
            os.dup2(undo.enter_context(Path(os.devnull).open("wb")).fileno(), 2)
        yield


class _SerialBlas:
    """Our own threads use the cores better, and sums then round alike on any number of cores.

    Gives the number of threads that was allowed, by OMP_NUM_THREADS, threadpoolctl or joblib. The
    limit is one for the whole process, so the first to enter sets it and the last lifts it.
    """

    _lock, _users = threading.Lock(), 0

    def __enter__(self) -> int:
        with self._lock:
            if self._users == 0:
                pools = _native_pools()
                self._allowed: int = min([*(p["num_threads"] for p in pools.info()), cpu_count()])
                self._limit = pools.select(user_api="blas").limit(limits=1)
            self._users += 1
            return self._allowed

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._users -= 1
            if self._users == 0:
                self._limit.restore_original_limits()


serial_blas = _SerialBlas()


@contextmanager
def limited_threads(n_threads: int | None) -> Iterator[None]:
    """Bounds `thread_map` in code that is not handed `n_jobs`, such as an encoder."""
    token = _thread_limit.set(count_threads(n_threads))
    try:
        yield
    finally:
        _thread_limit.reset(token)


def count_threads(n_jobs: int | None) -> int:
    """`n_jobs`, or for None as many as NumPy itself would use. One on `thread_map`'s threads."""
    with serial_blas as allowed:
        wanted = allowed if n_jobs is None else effective_n_jobs(n_jobs)
    return min(wanted, _thread_limit.get() or wanted)


def thread_map(
    function: Callable[[Item], Result], items: Sequence[Item], n_jobs: int | None
) -> list[Result]:
    """`map` on threads. After an error or Ctrl-C, no further item is begun."""
    with serial_blas:
        n_threads = min(count_threads(n_jobs), len(items))
        if n_threads <= 1:
            return [function(item) for item in items]
        pool = ThreadPoolExecutor(n_threads, initializer=_thread_limit.set, initargs=(1,))
        try:
            return list(pool.map(function, items))
        finally:
            pool.shutdown(cancel_futures=True)


def process_map(
    function: Callable[[Item], Result], items: Iterable[Item], n_jobs: int
) -> Iterator[Result]:
    """`map` on joblib's workers, which end with this process even if it is killed."""
    pool = Parallel(n_jobs, return_as="generator", initializer=_end_with_parent)
    return iter(pool(map(delayed(function), items)))


def _end_with_parent() -> None:
    def watch(parent: Any) -> None:
        if parent.sentinel is not None:
            parent.join()
        while parent.sentinel is None and os.getppid() == parent.pid:  # loky gives none on POSIX
            time.sleep(_WATCH_SECONDS)
        os._exit(1)

    if parent := multiprocessing.parent_process():
        threading.Thread(target=watch, args=[parent], daemon=True).start()


def progress(description: str, total: int | None, unit: str, verbose: bool | int) -> Any:
    """A progress bar to use in a `with` block; silent unless `verbose`."""
    if not verbose:
        return _NoBar()
    from tqdm import tqdm

    return tqdm(desc=description, total=total, unit=f" {unit}", leave=False)


class _NoBar(ExitStack):
    """Even a disabled tqdm bar starts a monitor thread."""

    def update(self, n: int = 1) -> None:
        pass
