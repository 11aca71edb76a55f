"""Timing, memory and reporting for the benchmarks."""

from __future__ import annotations

import argparse
import atexit
import os
import platform
import re
import shutil
import subprocess
import sys
import time
import tracemalloc
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from tempfile import mkdtemp
from textwrap import dedent

import joblib
import pandas as pd
import psutil

MEGABYTE = 1e6
RELEASE = "013a202"  # the last release, which speeds are measured against
PYTHON = [sys.executable, "-P"]  # not importing from the working directory
_ROOT = Path(__file__).absolute().parents[1]
_missed: list[str] = []


def run(description: str | None, *parts: Callable[[Path], None]) -> None:
    """Run the parts named on the command line, or all. Exits with 1 if a target is missed."""
    by_name = {part.__name__: part for part in parts}
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="the data folder; see corpora.py")
    parser.add_argument("--only", nargs="+", choices=by_name, default=by_name)
    options = parser.parse_args()
    print(_machine())
    for name in options.only:
        print(f"\n## {name}", flush=True)
        by_name[name](options.data)
    sys.exit(f"\nMissed: {'; '.join(_missed)}" if _missed else 0)


def _machine() -> str:
    details = Path("/proc/cpuinfo")
    named = re.search("model name.*: (.*)", details.read_text()) if details.exists() else None
    return f"{joblib.cpu_count()} cores of {named[1] if named else platform.machine()}"


@cache
def scratch() -> Path:
    """A folder that lasts as long as the run."""
    folder = mkdtemp()
    atexit.register(shutil.rmtree, folder)
    return Path(folder)


def at_least(name: str, value: float, target: float) -> None:
    _report(name, value, f"at least {target}", value >= target)


def at_most(name: str, value: float, target: float) -> None:
    _report(name, value, f"at most {target}", value <= target)


def _report(name: str, value: float, target: str, is_met: bool) -> None:
    print(f"{name}: {value:.3g} (target: {target}){'' if is_met else ' MISSED'}", flush=True)
    if not is_met:
        _missed.append(name)


def show(table: pd.DataFrame) -> None:
    print(table.to_string(float_format="{:.3f}".format), flush=True)


def seconds(*jobs: Callable[[], object], repeats: int = 3) -> list[float]:
    """Each job's best time. They take turns, so that a busy spell slows them alike."""
    best = [float("inf")] * len(jobs)
    for _ in range(repeats):
        for number, job in enumerate(jobs):
            start = time.perf_counter()
            job()
            best[number] = min(best[number], time.perf_counter() - start)
    return best


def working_bytes(job: Callable[[], object]) -> int:
    """The peak of Python's and NumPy's allocations, less what the job returns."""
    tracemalloc.start()
    _result = job()
    kept, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak - kept


def environment(release: bool) -> dict[str, str]:
    """For a process in which `skfairsum` is the last release if `release`, else today's."""
    paths = [_unpacked_release() if release else "", str(_ROOT / "benchmarks")]
    paths += os.environ.get("PYTHONPATH", "").split(os.pathsep)
    return {**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, paths))}


@cache
def _unpacked_release() -> str:
    archive, folder = scratch() / f"{RELEASE}.zip", str(scratch() / RELEASE)
    subprocess.run(["git", "archive", "--output", archive, RELEASE], cwd=_ROOT, check=True)
    install = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps"]
    subprocess.run([*install, "--target", folder, archive], check=True)
    return folder


def timed(setup: str, *statements: str, release: bool = False, repeats: int = 3) -> list[float]:
    """Each statement's best seconds in a new process, after `setup`, which is not timed."""
    jobs = ", ".join(f"lambda: {statement}" for statement in statements)
    code = f"{dedent(setup)}\nimport harness\nprint(*harness.seconds({jobs}, repeats={repeats}))"
    output = subprocess.check_output([*PYTHON, "-c", code], env=environment(release), text=True)
    return [float(word) for word in output.splitlines()[-1].split()]


def run_process(command: Sequence[object], release: bool = False) -> tuple[float, int]:
    """A command's seconds, and its peak resident bytes."""
    words, variables = [str(word) for word in command], environment(release)
    start, peak = time.perf_counter(), 0
    process = psutil.Popen(words, stdout=subprocess.DEVNULL, env=variables)
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            peak = max(peak, process.memory_info().rss)
        time.sleep(0.02)
    if process.returncode:
        raise SystemExit(f"{command} failed.")
    return time.perf_counter() - start, peak
