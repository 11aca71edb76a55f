import gc
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd
import psutil
import pytest

from skfairsum.cli import main
from tests.cli.files import MODEL, table

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")


@pytest.fixture
def heeded_signals():
    """Under nohup or in the background they are ignored, and a command inherits that."""
    wanted = {signal.SIGINT: signal.default_int_handler, signal.SIGHUP: signal.SIG_DFL}
    usual = {number: signal.signal(number, handler) for number, handler in wanted.items()}
    yield
    for number, handler in usual.items():
        signal.signal(number, handler)


@pytest.mark.parametrize(("name", "n_jobs"), [("SIGTERM", 2), ("SIGHUP", 1)])
def test_a_signal_leaves_no_files_and_no_workers(run, heeded_signals, name, n_jobs):
    pd.concat([table()] * 300).to_parquet("many.parquet")
    before = set(Path().iterdir())
    words = f"summarize many.parquet {MODEL} --n-jobs {n_jobs} --record r.csv --out a.csv".split()
    with subprocess.Popen(
        [sys.executable, "-m", "skfairsum", *words], stderr=subprocess.PIPE, text=True
    ) as command:
        process = psutil.Process(command.pid)

        def is_working():
            is_writing = any(Path(file.path).name[0] == "." for file in process.open_files())
            return is_writing and (n_jobs == 1 or len(process.children()) > n_jobs)

        while not is_working():
            assert command.poll() is None
            time.sleep(0.02)
        workers = process.children(recursive=True)
        command.send_signal(signal.Signals[name])
        assert "stopped" in command.communicate(timeout=60)[1]
    assert command.returncode == 128 + signal.Signals[name]
    assert set(Path().iterdir()) == before
    _, left = psutil.wait_procs(workers, timeout=8)
    assert all(worker.status() == psutil.STATUS_ZOMBIE for worker in left)


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_that_lands_in_a_finalizer_still_stops(heeded_signals, monkeypatch, number):
    class Finalized:
        def __del__(self):
            signal.raise_signal(number)

    def work(_):
        Finalized()
        for _ in range(500):
            time.sleep(0.01)

    monkeypatch.setattr("skfairsum.cli.models.summarize", work)
    assert main(f"summarize reviews.csv {MODEL} --out a.csv".split()) == 128 + number


def test_an_error_in_the_cleaning_is_still_a_stop(monkeypatch):
    def work(_):
        try:
            signal.raise_signal(signal.SIGTERM)
        finally:
            raise RuntimeError("cannot join thread before it is started")

    monkeypatch.setattr("skfairsum.cli.models.summarize", work)
    assert main(f"summarize reviews.csv {MODEL} --out a.csv".split()) == 128 + signal.SIGTERM


def test_the_callers_handlers_come_back_and_nohup_holds(run, monkeypatch):
    seen = []
    monkeypatch.setattr(
        "skfairsum.cli.models.summarize", lambda _: seen.append(signal.getsignal(signal.SIGHUP))
    )
    on_term, on_hangup = (
        signal.getsignal(signal.SIGTERM),
        signal.signal(signal.SIGHUP, signal.SIG_IGN),
    )
    try:
        run(f"summarize reviews.csv {MODEL} --out a.csv")
    finally:
        signal.signal(signal.SIGHUP, on_hangup)
    assert seen == [signal.SIG_IGN]
    assert signal.getsignal(signal.SIGTERM) == on_term


def test_the_callers_garbage_collection_comes_back(run):
    usual = gc.get_threshold()
    run(f"summarize absent.csv {MODEL} --out a.csv", 1)
    assert gc.get_threshold() == usual
