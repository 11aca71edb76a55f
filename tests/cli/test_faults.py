"""Kill a run with a key, or fill its disk, at each step at which it writes."""

import errno
import os
import random
import shutil
import sys
from pathlib import Path

import pandas as pd
import pytest

from skfairsum.cli import main
from tests.cli.files import read

pytestmark = [
    pytest.mark.skipif(sys.platform != "linux", reason="needs fork and signals"),
    pytest.mark.filterwarnings("ignore:This process .* is multi-threaded"),
]
OUTPUTS = ["key.csv", "copy.csv", "record.csv", "page.html", "receipt.json"]
COMMAND = (
    "redact in.csv --text review --subject id --key key.csv --out copy.csv --record record.csv "
    "--page page.html --receipt receipt.json"
)
FAILED, NOT_REACHED = 10, 11


def write_input(ids):
    pd.DataFrame({"id": ids, "review": "Fair. Late."}).to_csv("in.csv", index=False)


def run_until(step, fault):
    """In a process of its own. A full disk takes no file past a size, from that step on."""
    if pid := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    import resource

    steps = []

    def hook(event, arguments):
        is_write = event == "os.rename" or (event == "open" and arguments[2] & os.O_ACCMODE)
        if not is_write or not (steps or str(arguments[0]).endswith(".lock")):
            return  # until the key is locked, only empty scratch files are made
        steps.append(event)
        if len(steps) == step:
            if fault == "kill":
                os.kill(os.getpid(), 9)
            resource.setrlimit(resource.RLIMIT_FSIZE, (size := step * 7 % 60, size))
            if event == "os.rename":
                raise OSError(errno.ENOSPC, "No space left on device")

    status = 1
    try:
        with open(os.devnull, "w") as sys.stderr:  # noqa: PTH123
            sys.addaudithook(hook)
            status = FAILED * main(COMMAND.split())
    finally:
        os._exit(NOT_REACHED if len(steps) < step else status)


@pytest.mark.parametrize("fault", ["kill", "full disk"])
def test_every_copys_codes_are_in_the_key(tmp_path, monkeypatch, fault):
    ids = [f"E{number}" for number in random.Random(0).sample(range(1000, 9999), 8)]
    (first := tmp_path / "first").mkdir()
    monkeypatch.chdir(first)
    write_input(ids[:5])
    assert not main(COMMAND.split())
    old_key, seen = read("key.csv"), set()
    write_input(ids[2:])
    for step in range(1, 200):
        monkeypatch.chdir(shutil.copytree(first, tmp_path / str(step)))
        if (status := run_until(step, fault)) == NOT_REACHED:
            break
        assert status in ((-9,) if fault == "kill" else (0, FAILED))
        is_new = [Path(name).read_bytes() != (first / name).read_bytes() for name in OUTPUTS]
        assert is_new == sorted(is_new, reverse=True)  # the key first, and the receipt last
        seen.add(sum(is_new))
        key, copy = read("key.csv"), read("copy.csv")
        assert key[:5].equals(old_key)
        assert list(key.subject) == (ids if is_new[0] else ids[:5])
        assert list(key.set_index("code").subject[copy.id].sort_values()) == sorted(
            ids[2:] if is_new[1] else ids[:5]
        )
        assert len(read("record.csv")) == (12 if is_new[2] else 10)
        assert Path("page.html").read_text("utf-8").rstrip().endswith("</html>")
        assert Path("receipt.json").read_text().endswith("}\n")
        if fault == "kill" and sum(is_new) == 1:
            assert not main(COMMAND.split())  # no lock outlives its run
            assert read("key.csv").equals(key)
        elif fault != "kill":
            assert not list(Path().glob(".skfairsum-*"))
    assert status == NOT_REACHED
    assert seen >= {0, 1, 2, 3, 4}
